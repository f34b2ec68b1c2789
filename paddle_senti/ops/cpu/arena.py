"""Memory that one training step hands to the next.

A step's activations take hundreds of megabytes, and the system would zero fresh pages for all of them.
"""

import math
import weakref
from collections.abc import Sequence

import numpy as np

from paddle_senti.arrays import Floats, offsets_of
from paddle_senti.ops.cpu.matmul import large

_MOST_KEPT = 100_000_000  # floats; an outlier's memory goes back to the system
_released: list[Floats] = []


class Arena:
    def __init__(self, floats: int) -> None:
        """Room for matrices of so many floats in all."""
        try:
            self._block = _released.pop()
        except IndexError:
            self._block = large(0, 0)
        if self._block.size < floats + 1024:  # the margin is for alignment
            self._block = large(1, floats * 5 // 4 + 1024).ravel()
        self._used = 0

    def take(self, rows: int, columns: int) -> Floats:
        """An uninitialised matrix that starts on a cache line."""
        start, size = self._used, rows * columns
        self._used += -(-size // 16) * 16
        return self._block[start : start + size].reshape(rows, columns)

    def release(self) -> None:
        """Nothing that was taken may be used after this."""
        if self._block.size <= _MOST_KEPT:
            _released.append(self._block)


class Recycler:
    """For arrays whose end is not known, such as gradients: their memory is used again once nothing refers to it."""

    def __init__(self) -> None:
        self._spare: list[Floats] = []

    def take(self, shapes: Sequence[tuple[int, ...]]) -> list[Floats]:
        """Uninitialised arrays that each start on a cache line."""
        sizes = [math.prod(shape) for shape in shapes]
        starts = offsets_of([-(-size // 16) * 16 for size in sizes]).tolist()
        try:
            block = self._spare.pop()
        except IndexError:
            block = large(1, 0)[0]
        if block.size < starts[-1]:
            block = large(1, starts[-1] * 3 // 2)[0]  # pages that are never touched cost nothing
        lent = np.frombuffer(block.data, np.float32)  # views of it keep this array alive, and not only its memory
        weakref.finalize(lent, self._spare.__setitem__, slice(None), [block])
        return [
            lent[start : start + size].reshape(shape) for start, size, shape in zip(starts, sizes, shapes, strict=False)
        ]

    def release(self) -> None:
        self._spare.clear()
