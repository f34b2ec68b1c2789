"""How a long job tells its caller how far it is. The command line draws bars from this, and a page can too."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple


class Progress(NamedTuple):
    stage: str
    """What is being done, such as "Training"."""
    done: int
    total: int | None
    """None if it is not known."""
    status: str = ""
    """A few words for people, such as the epoch and the loss."""
    finished: bool = False


Listener = Callable[[Progress], None]

_listener: ContextVar[Listener | None] = ContextVar("progress_listener", default=None)


@contextmanager
def reported_to(listener: Listener | None) -> Iterator[None]:
    """Send the progress of all work inside the block to `listener`. None leaves it going where it went."""
    token = _listener.set(listener or _listener.get())
    try:
        yield
    finally:
        _listener.reset(token)


@contextmanager
def stage(name: str, total: int | None = None, done: int = 0) -> Iterator[Callable[[int, str], None]]:
    """Announce a stage of `total` steps, and yield a function that takes the steps done and a short status."""
    listener, latest = _listener.get() or (lambda _: None), Progress(name, done, total)

    def report(done: int, status: str) -> None:
        nonlocal latest
        latest = Progress(name, done, total, status)
        listener(latest)

    listener(latest)
    try:
        yield report
    finally:
        listener(latest._replace(finished=True))
