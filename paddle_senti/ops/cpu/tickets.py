"""Lets threads share a job whose stages last only microseconds, which is too short for them to sleep between.

The job is a list of stages with the same number of parts each. A thread spins until the next part may start, and
only then takes its ticket. So no thread waits for one that is late, or that has lost its core between parts.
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
def _increment_from(_: Any, array: Any, index: Any, expected: Any) -> Any:
    """Whether the counter still had the `expected` value, and so was incremented."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        address, following = locate(context, builder, signature, args)[0], builder.add(args[2], args[2].type(1))
        return builder.extract_value(builder.cmpxchg(address, args[2], following, "acq_rel", "acquire"), 1)

    return types.boolean(array, index, types.int64), emit


@intrinsic
def _read(_: Any, array: Any, index: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load_atomic(locate(context, builder, signature, args)[0], "acquire", 8)

    return types.int64(array, index), emit


@inlined
def take(counters: Ints, stages: int, parts: int) -> tuple[int, int]:
    """The next stage and part to work on, once it may start. The stage is `stages` when the whole job is done."""
    while True:
        ticket = _read(counters, (_TAKEN,))
        stage, part = divmod(ticket, parts)
        if _read(counters, (_DONE,)) >= stage * parts and (
            stage == stages or _increment_from(counters, (_TAKEN,), ticket)
        ):
            return stage, part


@inlined
def finish(counters: Ints) -> None:
    _increment(counters, (_DONE,))
