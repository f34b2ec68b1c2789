"""The hops of a memory network, a clause at a time, and their gradient."""

from collections.abc import Sequence

import numpy as np

from paddle_senti.arrays import Floats, Ints, offsets_of
from paddle_senti.core import threads
from paddle_senti.core.jit import inlined, kernel
from paddle_senti.ops.cpu.bridge import Backward
from paddle_senti.ops.cpu.recurrence import scatter
from paddle_senti.ops.cpu.simd import WIDTH, add_to, full, load, store, total


def hops(lengths: Ints, width: int, count: int, inputs: Sequence[Floats], training: bool) -> tuple[Floats, Backward]:
    """The clauses are laid end to end with zeros between them, so that a window is a stretch of memory."""
    tokens, query = inputs
    size, gaps = query.shape[1], np.arange(len(lengths)) * width
    bounds = np.column_stack([offsets_of(lengths)[:-1] + gaps, lengths])
    places = np.arange(len(tokens)) + gaps.repeat(lengths) + width // 2
    spaced = np.zeros((len(tokens) + len(lengths) * width, tokens.shape[1]), np.float32)
    scatter(tokens, places, spaced)
    queries = np.empty((count + 1, *query.shape), np.float32)
    weights = np.zeros((count, len(query), lengths.max()), np.float32)
    queries[0] = query
    windows = _windows(spaced, width)
    clause_ranges = threads.ranges(len(query), worthwhile=len(tokens) > 5000)
    threads.spread(lambda clauses: _forward(windows, bounds, *clauses, queries, weights), clause_ranges)

    def backward(d_out: Floats) -> Sequence[Floats]:
        d_query, d_spaced = d_out[:, :size].copy(), np.zeros_like(spaced)
        _backward(windows, bounds, queries, weights, d_query, _windows(d_spaced, width))
        return d_spaced.take(places, axis=0), d_query

    return np.hstack([queries[-1], weights[-1]]), backward


def _windows(rows: Floats, width: int) -> Floats:
    """Overlapping views, each of `width` rows."""
    return np.ndarray((len(rows) - width + 1, width * rows.shape[1]), rows.dtype, rows, 0, rows.strides)


@inlined
def dot_rows(left: Floats, row: int, right: Floats, other: int) -> float:
    products = full(0)
    for column in range(0, left.shape[1], WIDTH):
        products += load(left, (row, column)) * load(right, (other, column))
    return total(products)  # type: ignore[no-any-return]


@inlined
def _add(target: Floats, row: int, scale: float, source: Floats, other: int) -> None:
    for column in range(0, target.shape[1], WIDTH):
        add_to(target, (row, column), load(source, (other, column)) * scale)


@kernel
def _forward(slots: Floats, bounds: Ints, start: int, stop: int, queries: Floats, weights: Floats) -> None:
    for hop in range(len(weights)):
        query, after, attention = queries[hop], queries[hop + 1], weights[hop]
        for clause in range(start, stop):
            for column in range(0, query.shape[1], WIDTH):
                store(after, (clause, column), load(query, (clause, column)))
            first, length = bounds[clause, 0], bounds[clause, 1]
            peak, mass = -np.inf, 0.0
            for word in range(length):
                attention[clause, word] = dot_rows(slots, first + word, query, clause)
                peak = max(peak, attention[clause, word])
            for word in range(length):
                attention[clause, word] = np.exp(np.float32(max(attention[clause, word] - peak, -40)))  # no denormals
                mass += attention[clause, word]
            for word in range(length):
                attention[clause, word] /= mass
                _add(after, clause, attention[clause, word], slots, first + word)


@kernel
def _backward(slots: Floats, bounds: Ints, queries: Floats, weights: Floats, d_query: Floats, d_slots: Floats) -> None:
    d_weights = np.empty(weights.shape[2], np.float32)
    for hop in range(len(weights) - 1, -1, -1):
        query, attention = queries[hop], weights[hop]
        for clause in range(len(query)):
            first, length, mean = bounds[clause, 0], bounds[clause, 1], 0.0
            for word in range(length):
                d_weights[word] = dot_rows(slots, first + word, d_query, clause)
                mean += attention[clause, word] * d_weights[word]
                _add(d_slots, first + word, attention[clause, word], d_query, clause)
            for word in range(length):
                d_score = attention[clause, word] * (d_weights[word] - mean)
                _add(d_slots, first + word, d_score, query, clause)
                _add(d_query, clause, d_score, slots, first + word)
