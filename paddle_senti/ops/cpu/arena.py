"""Memory that one training step hands to the next.

A step's activations take hundreds of megabytes, and the system would zero fresh pages for all of them.
"""

from paddle_senti.arrays import Floats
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
