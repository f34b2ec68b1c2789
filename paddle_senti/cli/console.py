"""Progress and notices on the terminal. They go to standard error, which leaves standard output to results."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from rich import progress as bars
from rich.console import Console

from paddle_senti.core import progress

console = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)


def say(message: str) -> None:
    console.print(message)


@contextmanager
def showing_work() -> Iterator[None]:
    """Print what the package logs inside the block, and draw a bar for each stage of its jobs."""
    logger, handler = logging.getLogger("paddle_senti"), _Notices()
    logger.addHandler(handler)
    logger.setLevel(logging.INFO)
    logger.propagate = False  # other libraries put handlers on the root logger
    try:
        with progress.reported_to(_Bars()):
            yield
    finally:
        logger.removeHandler(handler)
        logger.propagate = True


class _Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(record.getMessage())


class _Bars:
    def __init__(self) -> None:
        self._open: dict[str, bars.Progress] = {}

    def __call__(self, update: progress.Progress) -> None:
        if update.stage not in self._open:
            self._open[update.stage] = _started_bar(update)
        bar = self._open[update.stage]
        bar.update(bar.task_ids[0], completed=update.done, description=update.status)
        if update.finished:
            self._open.pop(update.stage).stop()


def _started_bar(update: progress.Progress) -> bars.Progress:
    clock = bars.TimeRemainingColumn(elapsed_when_finished=True) if update.total else bars.TimeElapsedColumn()
    status = bars.TextColumn("{task.description}", markup=False)
    columns = (bars.TextColumn(update.stage), bars.BarColumn(), status, clock)
    bar = bars.Progress(*columns, console=console, refresh_per_second=4, redirect_stdout=False)
    bar.add_task("", total=update.total, completed=update.done)
    bar.start()
    return bar
