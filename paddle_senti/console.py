"""Progress and notices. They go to standard error, which leaves standard output to results."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn, TimeRemainingColumn

console = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)


def say(message: str) -> None:
    console.print(message)


@contextmanager
def progress(title: str, total: int | None = None, done: int = 0) -> Iterator[Callable[[int, str], None]]:
    """Show a bar, and yield a function that takes how much is done and a short status."""
    columns = (TextColumn(title), BarColumn(), TextColumn("{task.description}", markup=False))
    clock = TimeRemainingColumn(elapsed_when_finished=True) if total else TimeElapsedColumn()
    with Progress(*columns, clock, console=console, refresh_per_second=4, redirect_stdout=False) as bar:
        task = bar.add_task("", total=total, completed=done)
        yield lambda completed, status: bar.update(task, completed=completed, description=status)
