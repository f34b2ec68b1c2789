"""Joining several classifiers' scores into calibrated logits."""

import numpy as np
import paddle
from paddle import Tensor, nn

from paddle_senti.arrays import Floats, Ints

_PRIOR_STRENGTH = 10.0  # keeps a fit on a few dozen texts near the starting values


class Blend(nn.Layer):
    """A temperature for each part and a bias for each class, fitted on development data."""

    def __init__(self, usual_scales: list[float], classes: int) -> None:
        super().__init__()
        self.usual_scales = usual_scales
        self.register_buffer("scales", paddle.to_tensor(usual_scales, dtype="float32"))
        self.register_buffer("bias", paddle.zeros([classes]))

    def forward(self, scores: Tensor) -> Tensor:
        return (scores * self.scales).sum(axis=2) + self.bias  # [B, C, parts] to [B, C]

    def fit(self, scores: Floats, classes: Ints, importance: Floats, scale_prior: float = _PRIOR_STRENGTH) -> None:
        """`scale_prior` is how firmly the scales are held to the usual ones."""
        from scipy import optimize, special  # only training needs it

        _, class_count, parts = scores.shape
        usual, truth = scores.astype(np.float64) * self.usual_scales, np.eye(class_count)[classes]
        start = np.concatenate([np.ones(parts), np.zeros(class_count)])
        prior = np.repeat([scale_prior, _PRIOR_STRENGTH], [parts, class_count])

        def loss_and_gradient(values: Floats) -> tuple[float, Floats]:
            log_probabilities = special.log_softmax(usual @ values[:parts] + values[parts:], axis=1)
            errors = (np.exp(log_probabilities) - truth) * importance[:, None]
            gradient = np.concatenate([np.einsum("bc,bcp->p", errors, usual), errors.sum(axis=0)])
            loss = -importance @ (log_probabilities * truth).sum(axis=1)
            drift = values - start
            return loss + prior * drift @ drift / 2, gradient + prior * drift

        bounds = [(0, None)] * parts + [(None, None)] * class_count
        best = optimize.minimize(loss_and_gradient, start, jac=True, bounds=bounds).x
        self.scales.set_value((best[:parts] * self.usual_scales).astype(np.float32))
        self.bias.set_value(best[parts:].astype(np.float32))
