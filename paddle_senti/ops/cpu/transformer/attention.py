"""Attention within each window, in float32. The gradient computes the scores again."""

import numpy as np

from paddle_senti.arrays import Floats, Ints
from paddle_senti.core.jit import inlined, kernel
from paddle_senti.ops.cpu.dropout import dropped
from paddle_senti.ops.cpu.matmul import aligned
from paddle_senti.ops.cpu.simd import (
    NARROW,
    Strip,
    full_narrow,
    load_whole_narrow,
    store_whole,
)
from paddle_senti.ops.cpu.transformer.heads import exponentiate, product, read_head, turn, write_head, zeros

Triple = tuple[Floats, Floats, Floats]
"""Queries, keys and values, or their gradients: each [N, D]."""
Dropout = tuple[float, int]
"""A rate and a seed."""


@inlined
def _first_counter(seed: int, row: int, head: int, heads: int) -> int:
    """Where a block of queries starts in dropout's stream. Blocks of up to 1,024 keys do not overlap."""
    return seed + (row * heads + head) * 1024 * NARROW


@kernel
def attend(inputs: Triple, bounds: Ints, heads: int, dropout: Dropout, out: Floats) -> None:
    """Write the heads' mixtures of values to `out`, for the windows whose rows lie between `bounds`."""
    size, longest, (rate, seed) = out.shape[1] // heads, np.max(bounds[1:] - bounds[:-1]), dropout
    queries, keys, values = zeros(NARROW, size), zeros(longest, size), zeros(longest, size)
    turned, scores, mixed = zeros(size, NARROW), zeros(longest, NARROW), zeros(NARROW, size)
    factors = aligned(1, NARROW)
    for window in range(len(bounds) - 1):
        start, length = bounds[window], bounds[window + 1] - bounds[window]
        for head in range(heads):
            read_head(inputs[1], start, length, head * size, size, keys)
            read_head(inputs[2], start, length, head * size, size, values)
            for top in range(start, start + length, NARROW):
                count = min(NARROW, start + length - top)
                read_head(inputs[0], top, count, head * size, size, queries)
                turn(queries, count, turned)
                product(keys, turned, scores, length, size, False)
                store_whole(factors, (0, 0), exponentiate(scores, length, size**-0.5))
                counter = _first_counter(seed, top, head, heads)
                for key in range(length if rate else 0):
                    store_whole(
                        scores, (key, 0), dropped(load_whole_narrow(scores, (key, 0)), rate, counter + key * NARROW)
                    )
                product(scores.T, values, mixed, count, length, False)
                for row in range(count):
                    for column in range(0, size, NARROW):
                        store_whole(mixed, (row, column), load_whole_narrow(mixed, (row, column)) * factors[0, row])
                write_head(mixed, out, top, count, head * size, size)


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
    queries, d_mixed, d_queries = zeros(NARROW, size), zeros(NARROW, size), zeros(NARROW, size)
    keys, values = zeros(longest, size), zeros(longest, size)
    d_keys, d_values = zeros(longest, size), zeros(longest, size)
    turned, scores, d_scores = zeros(size, NARROW), zeros(longest, NARROW), zeros(longest, NARROW)
    for window in range(len(bounds) - 1):
        start, length = bounds[window], bounds[window + 1] - bounds[window]
        for head in range(heads):
            read_head(inputs[1], start, length, head * size, size, keys)
            read_head(inputs[2], start, length, head * size, size, values)
            for top in range(start, start + length, NARROW):
                count = min(NARROW, start + length - top)
                read_head(inputs[0], top, count, head * size, size, queries)
                turn(queries, count, turned)
                product(keys, turned, scores, length, size, False)
                factors = exponentiate(scores, length, size**-0.5)
                read_head(d_out, top, count, head * size, size, d_mixed)
                turn(d_mixed, count, turned)
                product(values, turned, d_scores, length, size, False)
                _softmax_back(scores, factors, d_scores, length, size, rate, _first_counter(seed, top, head, heads))
                product(scores, d_mixed, d_values, length, count, top > start)
                product(d_scores, queries, d_keys, length, count, top > start)
                product(d_scores.T, keys, d_queries, count, length, False)
                write_head(d_queries, inputs[0], top, count, head * size, size)
            write_head(d_keys, inputs[1], start, length, head * size, size)
            write_head(d_values, inputs[2], start, length, head * size, size)
