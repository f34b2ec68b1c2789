"""Dividing a convolution's part of the logits among the tokens that it read."""

from collections.abc import Iterator

import numpy as np

from paddle_senti.arrays import Floats, Ints

_STEPS_AT_ONCE = 4096


def convolved(embedding: Floats, words: Ints, weight: Floats) -> Iterator[tuple[int, Floats]]:
    """(first position, [positions, filters]) of one text's convolution, a stretch at a time."""
    width = len(weight) // embedding.shape[1]
    for first in range(0, len(words), _STEPS_AT_ONCE):
        places = _windows(np.arange(first, min(len(words), first + _STEPS_AT_ONCE)), width)
        inside = (places >= 0) & (places < len(words))
        vectors = embedding[words[places * inside]] * inside[:, :, None]
        yield first, vectors.reshape(len(places), -1) @ weight


def credit(by_token: Floats, positions: Ints, width: int, values: Floats) -> None:
    """Add each position's `values` [P, C] to `by_token` [T, C], in equal parts for the tokens of its window."""
    places = _windows(positions, width)
    inside = (places >= 0) & (places < len(by_token))
    np.add.at(by_token, places[inside], (values / inside.sum(axis=1, keepdims=True)).repeat(inside.sum(axis=1), axis=0))


def _windows(positions: Ints, width: int) -> Ints:
    return positions[:, None] + np.arange(width) - width // 2
