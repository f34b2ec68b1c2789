"""Attention in 16-bit integers, which multiply twice as fast as floats. Only long windows repay the rounding."""

import numpy as np

from paddle_senti.arrays import Array, Floats
from paddle_senti.core.jit import inlined, kernel
from paddle_senti.ops.cpu import bits
from paddle_senti.ops.cpu.bits import ROUNDER
from paddle_senti.ops.cpu.simd import NARROW, Strip, full_narrow, largest, load_whole_narrow, maximum, store_whole
from paddle_senti.ops.cpu.transformer.attention import Triple
from paddle_senti.ops.cpu.transformer.heads import exponentiate, product, read_head, turn, write_head, zeros

IS_AVAILABLE = bits.PAIR_DOT is not None
LEAST_LENGTH = 64

_MOST = 32_000


@inlined
def _scale_to(limit: float, head: Floats, rows: int) -> float:
    """The factor that takes the greatest size in the first rows to `limit`."""
    peak = full_narrow(1e-10)
    for row in range(rows):
        for column in range(0, head.shape[1], NARROW):
            values = load_whole_narrow(head, (row, column))
            peak = maximum(peak, maximum(values, 0 - values))
    return limit / largest(peak)  # type: ignore[no-any-return]


@inlined
def _pair_columns(head: Floats, rows: int, limit: float, words: Array) -> float:
    """Round with two neighbours of a row in each word, and return the factor."""
    factor = _scale_to(limit, head, rows)
    for row in range(rows):
        for column in range(0, head.shape[1], NARROW):
            bits.store_parts(words, (row, column // 2), load_whole_narrow(head, (row, column)) * factor + ROUNDER)
    return factor


@inlined
def _pair_rows(matrix: Floats, rows: int, factor: Strip, words: Array) -> None:
    """Round with two neighbours of a column in each word."""
    for row in range(0, rows, 2):
        for column in range(0, matrix.shape[1], NARROW):
            above = load_whole_narrow(matrix, (row, column)) * factor + ROUNDER
            below = (
                load_whole_narrow(matrix, (row + 1, column)) * factor + ROUNDER if row + 1 < rows else full_narrow(0)
            )
            store_whole(words, (row // 2, column), bits.plus(bits.both(above, 0xFFFF), bits.shifted_up(below, 16)))


@kernel
def attend_rounded(inputs: Triple, start: int, length: int, heads: int, out: Floats) -> None:
    """`attend`, without dropout, for the one window of `length` rows from `start`."""
    size, pairs = out.shape[1] // heads, -(-length // 2)
    head_rows, scores, mixed = zeros(length, size), zeros(length, NARROW), zeros(NARROW, size)
    half, limit = head_rows.shape[1] // 2, np.sqrt(2.0**30 / size)  # so that no score overflows
    keys, queries = zeros(length, half).view(np.uint32), zeros(NARROW, half).view(np.uint32)
    values, weights = zeros(pairs, size).view(np.uint32), zeros(pairs, NARROW).view(np.uint32)
    turned = zeros(half, NARROW).view(np.uint32)
    for head in range(heads):
        read_head(inputs[1], start, length, head * size, size, head_rows)
        key_factor = _pair_columns(head_rows, length, limit, keys)
        read_head(inputs[2], start, length, head * size, size, head_rows)
        value_factor = _scale_to(_MOST, head_rows, length)
        _pair_rows(head_rows, length, value_factor, values)
        for top in range(start, start + length, NARROW):
            count = min(NARROW, start + length - top)
            read_head(inputs[0], top, count, head * size, size, head_rows)
            query_factor = _pair_columns(head_rows, count, limit, queries)
            turn(queries, count, turned)
            product(keys, turned, scores, length, half, False)
            shares = exponentiate(scores, length, size**-0.5 / (key_factor * query_factor))
            _pair_rows(scores, length, shares * _MOST, weights)
            product(weights.T, values, mixed, count, pairs, False)
            write_head(mixed, out, top, count, head * size, size, 1 / (_MOST * value_factor))
