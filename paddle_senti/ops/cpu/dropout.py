"""Dropout that keeps no mask: whether a number is dropped is a hash of a seed and its place."""

from collections.abc import Sequence

import paddle

from paddle_senti.arrays import Floats
from paddle_senti.core.jit import inlined, kernel
from paddle_senti.ops.cpu.bits import uniform
from paddle_senti.ops.cpu.bridge import Backward
from paddle_senti.ops.cpu.matmul import large
from paddle_senti.ops.cpu.simd import WIDTH, Strip, if_greater, load, store


def new_seed() -> int:
    """Drawn from Paddle's generator, so that it follows `paddle.seed`."""
    return int(paddle.randint(0, 2**31 - 1).item())


def dropout(rate: float, inputs: Sequence[Floats], training: bool) -> tuple[Floats, Backward]:
    seed = new_seed()

    def thinned(values: Floats) -> Floats:
        matrix = values.reshape(-1, values.shape[-1])
        out = large(*matrix.shape)
        drop(matrix, rate, seed, 0, out)
        return out.reshape(values.shape)  # type: ignore[no-any-return]

    return thinned(inputs[0]), lambda d_out: [thinned(d_out)]


@inlined
def dropped(values: Strip, rate: float, counter: int) -> Strip:
    """The same `counter` drops the same lanes."""
    return if_greater(uniform(values, counter), (rate - 0.5) * 2.0**32, values * (1 / (1 - rate)), 0)


@kernel
def drop(values: Floats, rate: float, seed: int, first_row: int, out: Floats) -> None:
    """Dropout for the rows of a batch from `first_row` on."""
    rows, size = values.shape
    for row in range(rows):
        for column in range(0, size, WIDTH):
            counter = seed + (first_row + row) * size + column
            store(out, (row, column), dropped(load(values, (row, column)), rate, counter))
