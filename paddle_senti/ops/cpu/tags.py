"""The likeliest well-formed tags O, B and I for a text, by Viterbi's algorithm."""

import numpy as np

from paddle_senti.arrays import Array, Floats
from paddle_senti.core.jit import kernel

_O, _B, _I = range(3)
SPLIT_COST = 3.0
"""The log-probability that a span pays to begin or end inside a piece, which is seldom right."""


@kernel
def likeliest_tags(chances: Floats, shares_piece: Array) -> Array:
    """`chances` are [T, 3], and `shares_piece` [T] says which tokens lie in the piece of the token before.

    An I never opens a span. Each token's own best tag would leave scraps of the spans that the model is unsure of.
    """
    best, came_from = np.array([0, -np.inf, -np.inf]), np.zeros((len(chances), 3), np.uint8)
    for token in range(len(chances)):
        before, best = best, np.full(3, -np.inf)
        for tag in range(3):
            for earlier in range(_B if tag == _I else _O, 3):
                is_border = tag == _B or (tag == _O and earlier != _O)
                score = before[earlier] - SPLIT_COST * (is_border and shares_piece[token])
                if score > best[tag]:
                    best[tag], came_from[token, tag] = score, earlier
            best[tag] += np.log(chances[token, tag] + 1e-9)
    tags, last = np.empty(len(chances), np.uint8), int(best.argmax())
    for token in range(len(chances) - 1, -1, -1):
        tags[token], last = last, int(came_from[token, last])
    return tags
