"""Calibrating models on scores that they gave to held-out rows, and choosing among them."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy import special

from paddle_senti.arrays import Floats, Ints
from paddle_senti.models.layers.blend import Blend

_PARTS = 5
_SCALE_PRIOR = 2.0  # loose, as either part may be worth nothing
_WORTH_A_LARGER_MODEL = 0.02  # of the loss


class Calibrated(NamedTuple):
    scales: Floats
    bias: Floats
    chances: Floats
    """For each row, from a calibration that was fitted without it."""
    loss: float


def calibrated(
    scores: Floats, usual_scales: Sequence[float], classes: Ints, weights: Floats, may_fit: bool = True
) -> Calibrated:
    """`scores` are [rows, C, parts], and `weights` has one for each class. Without `may_fit`, nothing moves."""

    def fitted(rows: Ints) -> tuple[Floats, Floats]:
        blend = Blend(list(usual_scales), len(weights))
        if may_fit:
            blend.fit(scores[rows], classes[rows], weights[classes[rows]], _SCALE_PRIOR)
        return blend.scales.numpy(), blend.bias.numpy()

    every, logits = np.arange(len(classes)), np.zeros(scores.shape[:2])
    for part in range(_PARTS):
        scales, bias = fitted(every[every % _PARTS != part])
        logits[part::_PARTS] = scores[part::_PARTS] @ scales + bias
    log_chances = special.log_softmax(logits, axis=1)
    loss = -weights[classes] @ log_chances[every, classes]
    return Calibrated(*fitted(every), np.exp(log_chances), float(loss))


def best_of(candidates: Mapping[str, Calibrated]) -> str:
    """The first whose loss is about as low as any. List the smaller models first."""
    lowest = min(candidate.loss for candidate in candidates.values())
    return next(name for name, each in candidates.items() if each.loss <= lowest * (1 + _WORTH_A_LARGER_MODEL))
