"""The hops of a memory network, a clause at a time, and their gradient."""

from collections.abc import Sequence

import numpy as np

from paddle_senti.arrays import Floats, Ints, offsets_of
from paddle_senti.jit import inlined, kernel
from paddle_senti.ops.cpu.bridge import Backward
from paddle_senti.ops.cpu.simd import WIDTH, add_to, full, load, total


def hops(lengths: Ints, width: int, count: int, inputs: Sequence[Floats], training: bool) -> tuple[Floats, Backward]:
    tokens, query = inputs
    offsets, size, longest = offsets_of(lengths), query.shape[1], int(lengths.max())
    slots = np.zeros((len(tokens), size), np.float32)
    _spread(tokens, offsets, slots.reshape(len(tokens), width, -1), False)
    queries, weights = (
        np.empty((count + 1, *query.shape), np.float32),
        np.zeros((count, len(query), longest), np.float32),
    )
    queries[0] = query
    _forward(slots, offsets, queries, weights)

    def backward(d_out: Floats) -> Sequence[Floats]:
        d_query, d_slots, d_tokens = d_out[:, :size].copy(), np.zeros_like(slots), np.zeros_like(tokens)
        _backward(slots, offsets, queries, weights, d_query, d_slots)
        _spread(d_tokens, offsets, d_slots.reshape(len(tokens), width, -1), True)
        return d_tokens, d_query

    return np.hstack([queries[-1], weights[-1]]), backward


@kernel
def _spread(tokens: Floats, offsets: Ints, slots: Floats, back: bool) -> None:
    """Add each token to the windows that hold it or, going `back`, those places to the token."""
    width = slots.shape[1]
    for clause in range(len(offsets) - 1):
        for row in range(offsets[clause], offsets[clause + 1]):
            for slot in range(width):
                source = row + slot - width // 2
                for column in range(0, tokens.shape[1] * (offsets[clause] <= source < offsets[clause + 1]), WIDTH):
                    if back:
                        add_to(tokens, (source, column), load(slots, (row, slot, column)))
                    else:
                        add_to(slots, (row, slot, column), load(tokens, (source, column)))


@inlined
def _dot(left: Floats, row: int, right: Floats, other: int) -> float:
    products = full(0)
    for column in range(0, left.shape[1], WIDTH):
        products += load(left, (row, column)) * load(right, (other, column))
    return total(products)  # type: ignore[no-any-return]


@inlined
def _add(target: Floats, row: int, scale: float, source: Floats, other: int) -> None:
    for column in range(0, target.shape[1], WIDTH):
        add_to(target, (row, column), load(source, (other, column)) * scale)


@kernel
def _forward(slots: Floats, offsets: Ints, queries: Floats, weights: Floats) -> None:
    for hop in range(len(weights)):
        query, after, attention = queries[hop], queries[hop + 1], weights[hop]
        after[:] = query
        for clause in range(len(query)):
            first, length = offsets[clause], offsets[clause + 1] - offsets[clause]
            peak, mass = -np.inf, 0.0
            for word in range(length):
                attention[clause, word] = _dot(slots, first + word, query, clause)
                peak = max(peak, attention[clause, word])
            for word in range(length):
                attention[clause, word] = np.exp(np.float32(max(attention[clause, word] - peak, -40)))  # no denormals
                mass += attention[clause, word]
            for word in range(length):
                attention[clause, word] /= mass
                _add(after, clause, attention[clause, word], slots, first + word)


@kernel
def _backward(slots: Floats, offsets: Ints, queries: Floats, weights: Floats, d_query: Floats, d_slots: Floats) -> None:
    d_weights = np.empty(weights.shape[2], np.float32)
    for hop in range(len(weights) - 1, -1, -1):
        query, attention = queries[hop], weights[hop]
        for clause in range(len(query)):
            first, length, mean = offsets[clause], offsets[clause + 1] - offsets[clause], 0.0
            for word in range(length):
                d_weights[word] = _dot(slots, first + word, d_query, clause)
                mean += attention[clause, word] * d_weights[word]
                _add(d_slots, first + word, attention[clause, word], d_query, clause)
            for word in range(length):
                d_score = attention[clause, word] * (d_weights[word] - mean)
                _add(d_slots, first + word, d_score, query, clause)
                _add(d_query, clause, d_score, slots, first + word)
