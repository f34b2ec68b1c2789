"""The steps of attention, on one head's columns copied into small matrices that stay in cache.

Scores are held as [keys, NARROW queries], so a softmax runs down the rows and needs no mask.
"""

import numpy as np
from numba import uintp

from paddle_senti.arrays import Array, Floats
from paddle_senti.core.jit import inlined
from paddle_senti.ops.cpu.bits import as_floats, dot_short, exp2, per_word
from paddle_senti.ops.cpu.matmul import aligned
from paddle_senti.ops.cpu.simd import (
    NARROW,
    SQUARE,
    Strip,
    full_narrow,
    load_narrow,
    load_whole_narrow,
    maximum,
    prefetch_line,
    store,
    store_whole,
    transpose,
)

_TILE = 8 if NARROW == 32 else 6  # rows whose sums fit in the registers


@inlined
def zeros(rows: int, columns: int) -> Floats:
    """Whole strips each way, so that tiles may run past the real rows and columns."""
    matrix = aligned(-(-rows // NARROW) * NARROW, -(-columns // NARROW) * NARROW)
    matrix[:] = 0
    return matrix


@inlined
def read_head(states: Floats, start: int, rows: int, first: int, size: int, head: Floats) -> None:
    """Copy a head's columns out of some rows."""
    own = states[:, first : first + size]
    for row in range(rows):
        for column in range(0, size, NARROW):
            store_whole(head, (row, column), load_narrow(own, (start + row, column)))
        for column in range(size, 2 * size, 16):
            prefetch_line(own, (start + row, column))  # the next head's


@inlined
def write_head(head: Floats, states: Floats, start: int, rows: int, first: int, size: int, factor: float = 1.0) -> None:
    own = states[:, first : first + size]
    for row in range(rows):
        for column in range(0, size, NARROW):
            store(own, (start + row, column), load_whole_narrow(head, (row, column)) * factor)


@inlined
def turn(block: Array, rows: int, out: Array) -> None:
    for row in range(0, rows, SQUARE):
        for column in range(0, block.shape[1], SQUARE):
            transpose(block, (row, column), out, (column, row))


@inlined
def _tile(left: Array, right: Array, out: Floats, top: int, rows: int, depth: int, add: bool) -> None:
    """`rows` is a constant: 4 or _TILE."""
    for column in range(0, right.shape[1], NARROW):
        s0 = s1 = s2 = s3 = s4 = s5 = s6 = s7 = full_narrow(0)
        for k in range(uintp(depth)):
            strip = load_whole_narrow(right, (k, column))
            s0 = dot_short(s0, left[uintp(top), k], strip)
            s1 = dot_short(s1, left[uintp(top + 1), k], strip)
            s2 = dot_short(s2, left[uintp(top + 2), k], strip)
            s3 = dot_short(s3, left[uintp(top + 3), k], strip)
            if rows > 4:
                s4 = dot_short(s4, left[uintp(top + 4), k], strip)
                s5 = dot_short(s5, left[uintp(top + 5), k], strip)
            if rows > 6:
                s6 = dot_short(s6, left[uintp(top + 6), k], strip)
                s7 = dot_short(s7, left[uintp(top + 7), k], strip)
        sums = (s0, s1, s2, s3, s4, s5, s6, s7)
        for row in range(rows):
            place = (top + row, column)
            result = as_floats(sums[row]) if per_word(left) == 2 else sums[row]
            store_whole(out, place, result + load_whole_narrow(out, place) if add else result)


@inlined
def product(left: Array, right: Array, out: Floats, rows: int, depth: int, add: bool) -> None:
    """`out[:rows] = left[:rows, :depth] @ right[:depth]`. It may write on to the next multiple of four rows."""
    top, rows = 0, -(-rows // 4) * 4
    while rows - top >= _TILE and rows - top - _TILE != 2:
        _tile(left, right, out, top, _TILE, depth, add)
        top += _TILE
    while top < rows:
        _tile(left, right, out, top, 4, depth, add)
        top += 4


@inlined
def exponentiate(scores: Floats, keys: int, scale: float) -> Strip:
    """The softmax of `scores * scale`, but for the factor that it returns."""
    peak = other_peak = load_whole_narrow(scores, (keys - 1, 0))
    for key in range(0, keys - 1, 2):  # two chains, as each comparison waits for the one before
        peak = maximum(peak, load_whole_narrow(scores, (key, 0)))
        other_peak = maximum(other_peak, load_whole_narrow(scores, (key + 1, 0)))
    peak, sums, bits_scale = maximum(peak, other_peak), full_narrow(0), scale / np.log(2)
    for key in range(keys):
        weights = exp2((load_whole_narrow(scores, (key, 0)) - peak) * bits_scale)
        store_whole(scores, (key, 0), weights)
        sums += weights
    return 1 / sums
