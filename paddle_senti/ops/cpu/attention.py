"""One query's attention over each packed text, and its gradient."""

from collections.abc import Sequence

import numpy as np

from paddle_senti.arrays import Floats, Ints, offsets_of
from paddle_senti.core import threads
from paddle_senti.core.jit import kernel
from paddle_senti.ops.cpu.bridge import Backward
from paddle_senti.ops.cpu.groups import Group, groups_of
from paddle_senti.ops.cpu.matmul import large
from paddle_senti.ops.cpu.memory import dot_rows
from paddle_senti.ops.cpu.simd import WIDTH, add_to, load, store

_SLIGHT = 4000  # tokens that are not worth another thread


def tanh_attention(lengths: Ints, steps: int, inputs: Sequence[Floats], training: bool) -> tuple[Floats, Backward]:
    """[B, H + steps]: each text's weighted mean, then its weights."""
    states, queries = inputs
    starts, scores = offsets_of(lengths), np.empty(len(states), np.float32)
    means, weights = np.zeros_like(queries), np.zeros((len(queries), steps), np.float32)

    def forward(group: Group) -> None:
        _forward(states, queries, starts, group.texts.start, group.texts.stop, scores, weights, means)

    threads.spread(forward, groups_of(lengths, threads.count() if len(states) > _SLIGHT else 1))

    def backward(d_out: Floats) -> Sequence[Floats]:
        d_states, d_queries = large(*states.shape), np.zeros_like(queries)
        d_means = d_out[:, : queries.shape[1]].copy()
        _backward(states, queries, starts, scores, weights, means, d_means, d_states, d_queries)
        return d_states, d_queries

    return np.hstack([means, weights]), backward


@kernel
def _forward(
    states: Floats, queries: Floats, starts: Ints, first: int, stop: int, scores: Floats, weights: Floats, means: Floats
) -> None:
    for text in range(first, stop):
        start, length = starts[text], starts[text + 1] - starts[text]
        total = 0.0
        for place in range(length):
            scores[start + place] = np.tanh(dot_rows(states, start + place, queries, text))
            weights[text, place] = np.exp(scores[start + place])  # a tanh is too small to overflow
            total += weights[text, place]
        for place in range(length):
            weights[text, place] /= total
            for column in range(0, states.shape[1], WIDTH):
                add_to(means, (text, column), load(states, (start + place, column)) * weights[text, place])


@kernel
def _backward(
    states: Floats,
    queries: Floats,
    starts: Ints,
    scores: Floats,
    weights: Floats,
    means: Floats,
    d_means: Floats,
    d_states: Floats,
    d_queries: Floats,
) -> None:
    for text in range(len(queries)):
        expected = dot_rows(means, text, d_means, text)
        for token in range(starts[text], starts[text + 1]):
            weight = weights[text, token - starts[text]]
            d_score = weight * (dot_rows(states, token, d_means, text) - expected)
            d_match = d_score * (1 - scores[token] ** 2)
            for column in range(0, states.shape[1], WIDTH):
                place = (text, column)
                store(d_states, (token, column), load(d_means, place) * weight + load(queries, place) * d_match)
                add_to(d_queries, place, load(states, (token, column)) * d_match)
