"""How the kernels see a transformer's weights and a batch."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from paddle_senti.arrays import Floats, Ints
from paddle_senti.core.jit import kernel
from paddle_senti.ops.cpu.simd import WIDTH, add_to, load, store

QUERY, KEY, VALUE, MIX, UP, DOWN, FIRST_NORM, SECOND_NORM = range(8)
"""A layer's parts, in the order of its parameters."""

Part = tuple[Floats, Floats]
"""A weight and its bias."""


class Shape(NamedTuple):
    heads: int
    epsilon: float
    relu: bool


class Weights(NamedTuple):
    """The weights, or their gradients."""

    tables: Sequence[Floats]
    norm: Part
    layers: Sequence[Sequence[Part]]

    @classmethod
    def of(cls, arrays: Sequence[Floats], tables: int) -> "Weights":
        """From the parameters in their order, which starts with so many embedding tables."""
        parts = list(zip(arrays[tables::2], arrays[tables + 1 :: 2], strict=True))
        return cls(arrays[:tables], parts[0], [parts[first : first + 8] for first in range(1, len(parts), 8)])


class Batch(NamedTuple):
    """Texts of N pieces in all, and the R states that are wanted of them."""

    ids: Ints
    """[tables, N]: each piece's row in each embedding table."""
    bounds: Ints
    """The first row of each window, and then N."""
    owners: Ints
    """[N]: each piece's text."""
    lengths: Ints
    """[B]: the pieces in each text."""
    wanted: Ints
    """[R]: rows, where R is B * T."""

    def blocks(self, rows: int) -> list[Ints]:
        """`bounds`, cut into runs of at most so many rows or of one window. The later runs are filled first."""
        blocks, last = [], len(self.bounds) - 1
        while last > 0:
            first = min(last - 1, int(self.bounds.searchsorted(self.bounds[last] - rows)))
            blocks.append(self.bounds[first : last + 1])
            last = first
        return blocks[::-1]

    def wanted_in(self, start: int, stop: int) -> slice:
        """The part of `wanted` that belongs to the texts of these rows."""
        width = len(self.wanted) // len(self.lengths)
        return slice(self.owners[start] * width, (self.owners[stop - 1] + 1) * width)


def cut(bounds: Ints, parts: int) -> list[Ints]:
    """At most so many runs of windows, as even in rows as they can be."""
    if parts == 1 or len(bounds) == 2:
        return [bounds]
    middles = (bounds[1:] + bounds[:-1]) / 2
    edges = np.unique(middles.searchsorted(np.linspace(bounds[0], bounds[-1], parts + 1)))
    return [bounds[first : last + 1] for first, last in pairwise(edges.tolist())]


@kernel
def lay_out(
    pieces: Ints, segments: Ints, lengths: Ints, places: Ints, opener: int, first_position: int
) -> tuple[Ints, ...]:
    """The fields of a `Batch`, with ids for words, positions, segments and the task. `opener` starts a window."""
    texts, width = pieces.shape
    if segments.shape != pieces.shape or len(lengths) != texts or len(places) != texts:
        raise ValueError("each text needs a length, a row of places, and a segment for each piece")
    if lengths.min() < 1 or lengths.max() > width:
        raise ValueError("lengths must be from 1 to the width of the batch")
    count, windows, row = lengths.sum(), 0, 0
    ids, bounds, owners = np.zeros((4, count), np.int64), np.empty(count + 1, np.int64), np.empty(count, np.int64)
    wanted = np.empty(places.size, np.int64)
    for text in range(len(lengths)):
        for token in range(places.shape[1]):
            wanted[text * places.shape[1] + token] = row + max(0, min(places[text, token], lengths[text] - 1))
        for place in range(lengths[text]):
            if place == 0 or pieces[text, place] == opener:
                bounds[windows] = row
                windows += 1
            ids[0, row], ids[2, row], owners[row] = pieces[text, place], segments[text, place], text
            ids[1, row] = first_position + row - bounds[windows - 1]
            row += 1
    bounds[windows] = count
    return ids, bounds[: windows + 1], owners, lengths, wanted


@kernel
def look_up(table: Floats, ids: Ints, add: bool, out: Floats) -> None:
    for row in range(len(ids)):
        if not 0 <= ids[row] < len(table):
            raise ValueError("a piece, a position or a segment is beyond the encoder's table")
        for column in range(0, out.shape[1], WIDTH):
            found = load(table, (ids[row], column))
            store(out, (row, column), found + load(out, (row, column)) if add else found)


def embed(tables: Sequence[Floats], ids: Ints, start: int, out: Floats) -> None:
    """The sum of the tables' rows, for the pieces from `start` on."""
    for place, table in enumerate(tables):
        look_up(table, ids[place, start : start + len(out)], place > 0, out)


@kernel
def read_out(states: Floats, start: int, bounds: Ints, wanted: Ints, sums: Floats, chosen: Floats) -> None:
    """From the states of the rows from `start` on, write each window's sum and those that are wanted."""
    for column in range(0, states.shape[1], WIDTH):
        for window in range(len(bounds) - 1):
            for row in range(bounds[window] - start, bounds[window + 1] - start):
                add_to(sums, (window, column), load(states, (row, column)))
    for place, row in enumerate(wanted):
        if 0 <= row - start < len(states):
            for column in range(0, states.shape[1], WIDTH):
                store(chosen, (place, column), load(states, (row - start, column)))


class Results:
    """Collects the means [B, D] and the wanted states [R, D], block by block and from any thread."""

    def __init__(self, batch: Batch, size: int) -> None:
        self._batch, self._sums = batch, np.zeros((len(batch.bounds) - 1, size), np.float32)
        self.chosen = np.empty((len(batch.wanted), size), np.float32)

    def take(self, states: Floats, bounds: Ints) -> None:
        batch = self._batch
        own, first = batch.wanted_in(bounds[0], bounds[-1]), batch.bounds.searchsorted(bounds[0])
        read_out(states, bounds[0], bounds, batch.wanted[own], self._sums[first:], self.chosen[own])

    def means(self) -> Floats:
        batch, sums = self._batch, self._sums
        if len(sums) > len(batch.lengths):
            sums = np.add.reduceat(sums, batch.owners[batch.bounds[:-1]].searchsorted(np.arange(len(batch.lengths))))
        sums /= batch.lengths[:, None].astype(np.float32)
        return sums
