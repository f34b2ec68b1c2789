"""The threads that every CPU kernel shares.

Kernels are serial and release the GIL. Numba's own parallel layers are not used: one aborts when two
threads call it at once, and the other dies after a fork.
"""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar, copy_context
from functools import cache
from itertools import pairwise
from typing import TypeVar

import joblib

Job = TypeVar("Job")
Result = TypeVar("Result")

_for_process: int | None = None
_for_caller: ContextVar[int | None] = ContextVar("threads")
_is_abandoned: ContextVar[Callable[[], bool] | None] = ContextVar("is_abandoned", default=None)


class AbandonedError(Exception):
    """Nobody waits for this work any more."""


def use(threads: int | None) -> None:
    """Set the number of threads for this process; None means its share of the CPU quota."""
    global _for_process
    _for_process = threads


@contextmanager
def using(threads: int | None) -> Iterator[None]:
    """As `use`, but only for the calling thread and until the block ends."""
    token = _for_caller.set(threads)
    try:
        yield
    finally:
        _for_caller.reset(token)


@contextmanager
def in_background(is_abandoned: Callable[[], bool]) -> Iterator[None]:
    """Give the block's kernels threads of their own, so that no other caller queues behind them.

    Once `is_abandoned` returns True, the block ends with `AbandonedError` at its next `stop_if_abandoned`.
    """
    token = _is_abandoned.set(is_abandoned)
    try:
        yield
    finally:
        _is_abandoned.reset(token)


def stop_if_abandoned() -> None:
    """Long loops call this between their steps."""
    is_abandoned = _is_abandoned.get()
    if is_abandoned is not None and is_abandoned():
        raise AbandonedError


def count() -> int:
    return _for_caller.get(_for_process) or _share_of_quota()


def ranges(size: int, *, worthwhile: bool = True) -> list[tuple[int, int]]:
    """Cut `range(size)` into one (start, stop) a thread, or leave it whole if the work is slight."""
    parts = max(1, min(count(), size)) if worthwhile else 1
    borders = [size * part // parts for part in range(parts + 1)]
    return list(pairwise(borders))


def spread(work: Callable[[Job], Result], jobs: Sequence[Job]) -> list[Result]:
    """Run the jobs side by side and return their results in order. Jobs must not call `spread`."""
    stop_if_abandoned()
    if len(jobs) == 1 or count() == 1:
        return [work(job) for job in jobs]
    callers_settings = copy_context()
    return list(_callers_pool().map(lambda job: callers_settings.copy().run(work, job), jobs))


def with_helpers(work: Callable[[], None], helpers: int) -> None:
    """Run `work` here, and on so many other threads if they are free. It must be able to finish without them."""
    offers = [_callers_pool().submit(work) for _ in range(helpers)]
    work()
    for offer in offers:
        offer.cancel()


def _callers_pool() -> ThreadPoolExecutor:
    return _pool(count(), background=_is_abandoned.get() is not None)


@cache
def _share_of_quota() -> int:
    workers_here = int(os.environ.get("PADDLE_LOCAL_SIZE", "1"))
    return max(1, int(joblib.cpu_count()) // workers_here)


@cache
def _pool(threads: int, *, background: bool) -> ThreadPoolExecutor:
    name = "paddle_senti_background" if background else "paddle_senti"
    return ThreadPoolExecutor(threads, thread_name_prefix=name)


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_pool.cache_clear)  # a child inherits none of the threads
