"""Scalars for VisualDL."""

import shutil
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from paddle_senti.training.checkpoint import Progress

Log = Callable[[str, Mapping[str, Any]], None]


@contextmanager
def scalar_log(folder: Path | None, progress: Progress) -> Iterator[Log]:
    """Yield a function that logs a group's floats at the current step. With no folder it does nothing."""
    if folder is None:
        yield lambda group, values: None
        return
    from visualdl import LogWriter  # slow to import

    shutil.rmtree(folder, ignore_errors=True)  # it may have run ahead of the checkpoint
    with LogWriter(str(folder), flush_secs=5) as writer:
        for tag, step, value in progress.scalars:
            writer.add_scalar(tag, value, step)

        def log(group: str, values: Mapping[str, Any]) -> None:
            for name, value in values.items():
                if isinstance(value, float):
                    progress.scalars.append((f"{group}/{name}", progress.step, value))
                    writer.add_scalar(f"{group}/{name}", value, progress.step)

        yield log
