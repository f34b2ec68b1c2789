"""The NumPy arrays that pass between the parts."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from paddle_senti.core.jit import kernel

Array = NDArray[Any]
Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]


def offsets_of(lengths: Ints | Sequence[int]) -> Ints:
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=offsets[1:])
    return offsets


@dataclass(frozen=True)
class Ragged:
    """Rows of different lengths, end to end: row i is `values[offsets[i]:offsets[i + 1]]`."""

    values: Array
    offsets: Ints

    @classmethod
    def join(cls, parts: Sequence["Ragged"]) -> "Ragged":
        if len(parts) == 1:
            return parts[0]
        lengths = np.concatenate([part.lengths for part in parts])
        return cls(np.concatenate([part.values for part in parts]), offsets_of(lengths))

    @classmethod
    def of(cls, rows: Sequence[Sequence[Any]], width: int | None = None) -> "Ragged":
        """From lists of integers or, with a `width`, of tuples of so many."""
        values = np.array([value for row in rows for value in row], np.int64)
        return cls(values.reshape(-1, width) if width else values, offsets_of(list(map(len, rows))))

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, row: int) -> Array:
        return self.values[self.offsets[row] : self.offsets[row + 1]]

    @cached_property
    def lengths(self) -> Ints:
        return np.diff(self.offsets)

    @cached_property
    def owners(self) -> Ints:
        """Each value's row."""
        return np.repeat(np.arange(len(self)), self.lengths)

    def where(self, kept: Array) -> "Ragged":
        """The same rows with only the values that `kept` marks."""
        return Ragged(self.values[kept], offsets_of(kept)[self.offsets])

    def first(self, counts: Ints | int) -> "Ragged":
        """The first so many values of each row."""
        return self.where(np.arange(len(self.values)) < (self.offsets[:-1] + counts)[self.owners])

    def count(self, wanted: Array) -> Ints:
        """How many values in each row have a true entry in the table `wanted`."""
        return _count(self.values, self.offsets, wanted)

    def padded(self, rows: Ints) -> Array:
        """The chosen rows as a matrix at least one column wide, padded with zeros; integers become int64."""
        kind = np.int64 if self.values.dtype.kind in "iu" else self.values.dtype
        out = np.zeros((len(rows), self.lengths[rows].max(initial=1)), kind)
        _copy_rows(self.values, self.offsets, rows, out)
        return out


@kernel
def _copy_rows(values: Array, offsets: Ints, rows: Ints, out: Array) -> None:
    for place, row in enumerate(rows):
        for column, value in enumerate(values[offsets[row] : offsets[row + 1]]):
            out[place, column] = value


@kernel
def _count(values: Ints, offsets: Ints, wanted: Array) -> Ints:
    counts = np.zeros(len(offsets) - 1, np.int64)
    for row in range(len(counts)):
        for value in values[offsets[row] : offsets[row + 1]]:
            counts[row] += wanted[value]
    return counts
