"""Attention within each window, in float32.

A head's scores are held as [keys, NARROW queries], so a softmax runs down the rows and needs no mask. They stay
in cache, and the gradient computes them again.
"""

import numpy as np
from numba import uintp

from paddle_senti.arrays import Floats, Ints
from paddle_senti.core.jit import inlined, kernel
from paddle_senti.ops.cpu.bits import exp2
from paddle_senti.ops.cpu.dropout import dropped
from paddle_senti.ops.cpu.matmul import aligned
from paddle_senti.ops.cpu.simd import (
    NARROW,
    SQUARE,
    Strip,
    full_narrow,
    load_narrow,
    load_whole_narrow,
    maximum,
    store,
    store_whole,
    transpose,
)

_TILE = 8 if NARROW == 32 else 6  # rows whose sums fit in the registers

Triple = tuple[Floats, Floats, Floats]
"""Queries, keys and values, or their gradients: each [N, D]."""
Dropout = tuple[float, int]
"""A rate and a seed."""


@inlined
def _zeros(rows: int, columns: int) -> Floats:
    """Whole strips each way, so that tiles may run past the real rows and columns."""
    matrix = aligned(-(-rows // NARROW) * NARROW, -(-columns // NARROW) * NARROW)
    matrix[:] = 0
    return matrix


@inlined
def _read(states: Floats, start: int, rows: int, first: int, size: int, head: Floats) -> None:
    """Copy a head's columns out of some rows."""
    own = states[:, first : first + size]
    for row in range(rows):
        for column in range(0, size, NARROW):
            store_whole(head, (row, column), load_narrow(own, (start + row, column)))


@inlined
def _write(head: Floats, states: Floats, start: int, rows: int, first: int, size: int) -> None:
    own = states[:, first : first + size]
    for row in range(rows):
        for column in range(0, size, NARROW):
            store(own, (start + row, column), load_whole_narrow(head, (row, column)))


@inlined
def _turn(block: Floats, rows: int, out: Floats) -> None:
    for row in range(0, rows, SQUARE):
        for column in range(0, block.shape[1], SQUARE):
            transpose(block, (row, column), out, (column, row))


@inlined
def _tile(left: Floats, right: Floats, out: Floats, top: int, rows: int, depth: int, add: bool) -> None:
    """`rows` is a constant: 4 or _TILE."""
    for column in range(0, right.shape[1], NARROW):
        s0 = s1 = s2 = s3 = s4 = s5 = s6 = s7 = full_narrow(0)
        for k in range(uintp(depth)):
            strip = load_whole_narrow(right, (k, column))
            s0 += strip * left[uintp(top), k]
            s1 += strip * left[uintp(top + 1), k]
            s2 += strip * left[uintp(top + 2), k]
            s3 += strip * left[uintp(top + 3), k]
            if rows > 4:
                s4 += strip * left[uintp(top + 4), k]
                s5 += strip * left[uintp(top + 5), k]
            if rows > 6:
                s6 += strip * left[uintp(top + 6), k]
                s7 += strip * left[uintp(top + 7), k]
        sums = (s0, s1, s2, s3, s4, s5, s6, s7)
        for row in range(rows):
            place = (top + row, column)
            store_whole(out, place, sums[row] + load_whole_narrow(out, place) if add else sums[row])


@inlined
def _product(left: Floats, right: Floats, out: Floats, rows: int, depth: int, add: bool) -> None:
    """`out[:rows] = left[:rows, :depth] @ right[:depth]`. It may write on to the next multiple of four rows."""
    top, rows = 0, -(-rows // 4) * 4
    while rows - top >= _TILE and rows - top - _TILE != 2:
        _tile(left, right, out, top, _TILE, depth, add)
        top += _TILE
    while top < rows:
        _tile(left, right, out, top, 4, depth, add)
        top += 4


@inlined
def _exponentiate(scores: Floats, keys: int, size: int) -> Strip:
    """A softmax, but for the factor that it returns."""
    peak = other_peak = load_whole_narrow(scores, (keys - 1, 0))
    for key in range(0, keys - 1, 2):  # two chains, as each comparison waits for the one before
        peak = maximum(peak, load_whole_narrow(scores, (key, 0)))
        other_peak = maximum(other_peak, load_whole_narrow(scores, (key + 1, 0)))
    peak, sums, scale = maximum(peak, other_peak), full_narrow(0), size**-0.5 / np.log(2)
    for key in range(keys):
        weights = exp2((load_whole_narrow(scores, (key, 0)) - peak) * scale)
        store_whole(scores, (key, 0), weights)
        sums += weights
    return 1 / sums


@inlined
def _first_counter(seed: int, row: int, head: int, heads: int) -> int:
    """Where a block of queries starts in dropout's stream. Blocks of up to 1,024 keys do not overlap."""
    return seed + (row * heads + head) * 1024 * NARROW


@kernel
def attend(inputs: Triple, bounds: Ints, heads: int, dropout: Dropout, out: Floats) -> None:
    """Write the heads' mixtures of values to `out`, for the windows whose rows lie between `bounds`."""
    size, longest, (rate, seed) = out.shape[1] // heads, np.max(bounds[1:] - bounds[:-1]), dropout
    queries, keys, values = _zeros(NARROW, size), _zeros(longest, size), _zeros(longest, size)
    turned, scores, mixed = _zeros(size, NARROW), _zeros(longest, NARROW), _zeros(NARROW, size)
    factors = aligned(1, NARROW)
    for window in range(len(bounds) - 1):
        start, length = bounds[window], bounds[window + 1] - bounds[window]
        for head in range(heads):
            _read(inputs[1], start, length, head * size, size, keys)
            _read(inputs[2], start, length, head * size, size, values)
            for top in range(start, start + length, NARROW):
                count = min(NARROW, start + length - top)
                _read(inputs[0], top, count, head * size, size, queries)
                _turn(queries, count, turned)
                _product(keys, turned, scores, length, size, False)
                store_whole(factors, (0, 0), _exponentiate(scores, length, size))
                counter = _first_counter(seed, top, head, heads)
                for key in range(length if rate else 0):
                    store_whole(
                        scores, (key, 0), dropped(load_whole_narrow(scores, (key, 0)), rate, counter + key * NARROW)
                    )
                _product(scores.T, values, mixed, count, length, False)
                for row in range(count):
                    for column in range(0, size, NARROW):
                        store_whole(mixed, (row, column), load_whole_narrow(mixed, (row, column)) * factors[0, row])
                _write(mixed, out, top, count, head * size, size)


@inlined
def _softmax_back(weights: Floats, factors: Strip, d: Floats, keys: int, size: int, rate: float, counter: int) -> None:
    """Turn `d` from the gradient of the dropped weights into that of the scores. `weights` are scaled and dropped."""
    mean, scale = full_narrow(0), size**-0.5
    for key in range(keys):
        d_weights = dropped(load_whole_narrow(d, (key, 0)), rate, counter + key * NARROW)
        store_whole(d, (key, 0), d_weights)
        mean += d_weights * load_whole_narrow(weights, (key, 0)) * factors
    for key in range(keys):
        own = load_whole_narrow(weights, (key, 0)) * factors
        store_whole(d, (key, 0), (load_whole_narrow(d, (key, 0)) - mean) * own * scale)
        store_whole(weights, (key, 0), dropped(own, rate, counter + key * NARROW))


@kernel
def attend_back(inputs: Triple, bounds: Ints, heads: int, dropout: Dropout, d_out: Floats) -> None:
    """Replace `inputs` by their gradients."""
    size, longest, (rate, seed) = d_out.shape[1] // heads, np.max(bounds[1:] - bounds[:-1]), dropout
    queries, d_mixed, d_queries = _zeros(NARROW, size), _zeros(NARROW, size), _zeros(NARROW, size)
    keys, values = _zeros(longest, size), _zeros(longest, size)
    d_keys, d_values = _zeros(longest, size), _zeros(longest, size)
    turned, scores, d_scores = _zeros(size, NARROW), _zeros(longest, NARROW), _zeros(longest, NARROW)
    for window in range(len(bounds) - 1):
        start, length = bounds[window], bounds[window + 1] - bounds[window]
        for head in range(heads):
            _read(inputs[1], start, length, head * size, size, keys)
            _read(inputs[2], start, length, head * size, size, values)
            for top in range(start, start + length, NARROW):
                count = min(NARROW, start + length - top)
                _read(inputs[0], top, count, head * size, size, queries)
                _turn(queries, count, turned)
                _product(keys, turned, scores, length, size, False)
                factors = _exponentiate(scores, length, size)
                _read(d_out, top, count, head * size, size, d_mixed)
                _turn(d_mixed, count, turned)
                _product(values, turned, d_scores, length, size, False)
                _softmax_back(scores, factors, d_scores, length, size, rate, _first_counter(seed, top, head, heads))
                _product(scores, d_mixed, d_values, length, count, top > start)
                _product(d_scores, queries, d_keys, length, count, top > start)
                _product(d_scores.T, keys, d_queries, count, length, False)
                _write(d_queries, inputs[0], top, count, head * size, size)
            _write(d_keys, inputs[1], start, length, head * size, size)
            _write(d_values, inputs[2], start, length, head * size, size)
