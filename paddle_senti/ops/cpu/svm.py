"""A linear SVM with the squared hinge loss, on sets of scaled features.

The problem is convex, so dual coordinate descent (Hsieh et al., ICML 2008) solves it in a few passes
and has no learning rate to suit to the data.
"""

import numpy as np

from paddle_senti.arrays import Array, Floats, Ints, Ragged
from paddle_senti.core.jit import kernel

_PASSES = 8
_BIAS_SHARE = 0.05  # the bias is a constant feature with this share of a text's squared length


def solve(texts: Ragged, is_member: Array, costs: Floats, weights: Floats, squares: Floats, bias: float) -> float:
    """Fit one class against the rest. A text scores `sum(weights) / sqrt(1 + sum(squares)) + bias`.

    `squares` has each feature's squared scale, and `costs` each text's C. `weights` is updated in place
    and the bias is returned. Both are zero for a new model; otherwise the solution stays close to them.
    """
    random = np.random.default_rng(0)
    order = np.concatenate([random.permutation(len(texts)) for _ in range(_PASSES)])
    signs = np.where(is_member, 1.0, -1.0)
    return _descend(texts.values, texts.offsets, signs, 0.5 / costs, order, weights, squares, bias)


@kernel
def document_counts(ids: Ints, offsets: Ints, is_member: Array, size: int) -> Floats:
    """[2, size]: how many texts inside the class, and outside it, have each feature."""
    counts = np.zeros((2, size), np.float32)
    for text in range(len(is_member)):
        side = counts[0 if is_member[text] else 1]
        for feature in ids[offsets[text] : offsets[text + 1]]:
            side[feature] += 1
    return counts


@kernel
def _descend(
    ids: Ints, offsets: Ints, signs: Floats, slack: Floats, order: Ints, weights: Floats, squares: Floats, bias: float
) -> float:
    duals, sizes = np.zeros(len(signs)), np.zeros(len(signs))
    for text in range(len(signs)):
        for feature in ids[offsets[text] : offsets[text + 1]]:
            sizes[text] += squares[feature]
    for text in order:
        features, scale, total = ids[offsets[text] : offsets[text + 1]], 1 / np.sqrt(1 + sizes[text]), 0.0
        for feature in features:
            total += weights[feature]
        gradient = signs[text] * (total * scale + bias) - 1 + slack[text] * duals[text]
        dual = max(0.0, duals[text] - gradient / (sizes[text] * scale**2 + _BIAS_SHARE + slack[text]))
        step = (dual - duals[text]) * signs[text]
        if step:
            duals[text] = dual
            bias += step * _BIAS_SHARE
            for feature in features:
                weights[feature] += step * scale * squares[feature]
    return bias
