"""What the benchmarks share: each contender runs in a process of its own, one after another."""

import json
import os
import platform
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

from rich import box
from rich.console import Console
from rich.table import Table

HERE = Path(__file__).parent
TORCH_ENVIRONMENT = {"MALLOC_MMAP_MAX_": "0", "MALLOC_TRIM_THRESHOLD_": str(2**32)}
"""Has glibc keep freed memory, as the allocators that PyTorch's tuning guide recommends do."""


def measure(script, *arguments, python=sys.executable, **environment):
    """Run a script of this folder, and return the JSON on the last line of its output."""
    command = [str(python), str(HERE / script), *map(str, arguments)]
    result = subprocess.run(command, capture_output=True, text=True, env=os.environ | environment)
    if result.returncode:
        sys.exit(f"{' '.join(command)} failed with status {result.returncode}:\n{result.stderr[-3000:]}")
    print(script, *arguments, result.stdout.splitlines()[-1], file=sys.stderr)
    return json.loads(result.stdout.splitlines()[-1])


def command(*arguments):
    """Seconds and peak megabytes of one `paddle-senti` command."""
    return measure("peak.py", sys.executable, "-m", "paddle_senti", *arguments)


@contextmanager
def timed(results, name):
    start = time.perf_counter()
    yield
    results[name] = time.perf_counter() - start


def best_time(job, seconds, cpu_time=False):
    """The least time that `job` takes, when it is repeated for so many `seconds` and at least twice."""
    clock = time.process_time if cpu_time else time.perf_counter
    times = []
    while len(times) < 2 or sum(times[1:]) < seconds:  # the first round may compile
        start = clock()
        job()
        times.append(clock() - start)
    return min(times)


def show(title, columns, rows):
    table = Table(*columns, box=box.MARKDOWN)
    for row in rows:
        table.add_row(*(f"{cell:.2f}" if isinstance(cell, float) else str(cell) for cell in row))
    print(f"\n{title} ({os.cpu_count()} cores, {platform.machine()})")
    Console(width=200).print(table)
