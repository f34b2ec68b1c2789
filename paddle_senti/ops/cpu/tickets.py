"""Lets threads share a job whose stages last only microseconds, which is too short for them to sleep between.

The job is a list of stages with the same number of parts each. A thread takes the next part's ticket, and spins
until the stages before it are done. No thread waits for another to arrive, so one alone finishes the job.
"""

from typing import Any

import numpy as np
from numba import types
from numba.extending import intrinsic

from paddle_senti.arrays import Ints
from paddle_senti.core.jit import inlined
from paddle_senti.ops.cpu.simd import locate

_TAKEN, _DONE = 0, 16  # on separate cache lines


def new_counters() -> Ints:
    return np.zeros(2 * _DONE, np.int64)


@intrinsic
def _increment(_: Any, array: Any, index: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        address = locate(context, builder, signature, args)[0]
        return builder.atomic_rmw("add", address, context.get_constant(types.int64, 1), "acq_rel")

    return types.int64(array, index), emit


@intrinsic
def _read(_: Any, array: Any, index: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load_atomic(locate(context, builder, signature, args)[0], "acquire", 8)

    return types.int64(array, index), emit


@inlined
def take(counters: Ints, stages: int, parts: int) -> tuple[int, int]:
    """The next stage and part to work on, once it may start. The stage is `stages` when the whole job is done."""
    ticket = _increment(counters, (_TAKEN,))
    stage = min(ticket // parts, stages)
    while _read(counters, (_DONE,)) < stage * parts:
        pass
    return stage, ticket % parts


@inlined
def finish(counters: Ints) -> None:
    _increment(counters, (_DONE,))
