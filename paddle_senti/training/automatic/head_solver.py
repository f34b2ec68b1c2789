"""A label head for an encoder that stays as it is. One reading of the texts serves every fold."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import paddle
import paddle.nn.functional as F
from paddle import Tensor
from scipy import optimize, special

from paddle_senti.arrays import Floats, Ints
from paddle_senti.core.progress import stage
from paddle_senti.models.layers.branches import AttendedLabelBranch
from paddle_senti.ops.sequence import LOWEST
from paddle_senti.store.model import Model

SHARPNESSES = (0.5, 0.0)
"""Factors for the ready model's attention: mostly on the words that judge, or even, as topics want."""
_READ_WITH = (1.0, *SHARPNESSES)
_PENALTY, _PENALTY_FOR_SENTIMENTS = 0.03, 0.1
_CHUNK = 128


class HeadWeights(NamedTuple):
    """Of an `AttendedLabelBranch`. The last row of each is the bias."""

    attention: Floats
    """[D + 1]"""
    votes: Floats
    """[D + 1, C]"""

    @classmethod
    def of(cls, branch: AttendedLabelBranch) -> "HeadWeights":
        both = np.vstack([branch.output.weight.numpy(), branch.output.bias.numpy()])
        return cls(both[:, 0], both[:, 1:])

    def rescaled(self, scale: float, bias: Floats) -> "HeadWeights":
        """For logits that are `scale` times these, plus `bias`. The attention sums to 1, so the votes can hold both."""
        votes = self.votes * scale
        votes[-1] += bias
        return self._replace(votes=votes)

    def write(self, branch: AttendedLabelBranch) -> None:
        both = np.column_stack([self.attention, self.votes]).astype(np.float32)
        branch.output.weight.set_value(both[:-1])
        branch.output.bias.set_value(both[-1])


class HeadSolver:
    """Logistic regression on the texts' vectors, held near what the ready model knows of the labels."""

    def __init__(self, start: Model, texts: Sequence[str]) -> None:
        self._ready = HeadWeights.of(start.heads["label"].network)
        vectors = _vectors(start, texts, self._ready.attention[:-1])
        self._inputs = {
            sharpness: np.column_stack([vectors[:, at], np.ones(len(texts))]) for at, sharpness in enumerate(_READ_WITH)
        }
        self.ready_chances = special.softmax(self._inputs[1.0] @ self._ready.votes, axis=1)

    def logits(self, head: HeadWeights, sharpness: float, rows: Ints) -> Floats:
        return np.asarray(self._inputs[sharpness][rows] @ head.votes)

    def solve(self, sharpness: float, rows: Ints, classes: Ints, weights: Floats, meanings: Ints | None) -> HeadWeights:
        """`classes` are those of the `rows`. For each class, `meanings` may have its place among the ready labels."""
        inputs = self._inputs[sharpness]
        prior = np.zeros((inputs.shape[1], len(weights))) if meanings is None else self._ready.votes[:, meanings]
        penalty = _PENALTY if meanings is None else _PENALTY_FOR_SENTIMENTS
        # Centring the vectors and scaling them to about length 1 is linear, so the result folds into one layer.
        basis = np.eye(inputs.shape[1])
        basis[:, :-1] /= np.linalg.norm(inputs, axis=1).mean()
        basis[-1, :-1] -= (inputs.mean(axis=0) @ basis)[:-1]
        # A sentiment that has no rows is left out of the contest, so that it keeps its ready weights.
        is_absent = (np.bincount(classes, minlength=len(weights)) == 0) & (meanings is not None)
        offsets = inputs[rows] @ prior + LOWEST * is_absent
        change = _regression(inputs[rows] @ basis, offsets, classes, weights[classes], penalty)
        return HeadWeights(self._ready.attention * sharpness, prior + basis @ change)


def _vectors(start: Model, texts: Sequence[str], attention: Floats) -> Floats:
    """[texts, sharpnesses, D]: the tokens' states, weighted by each kind of attention."""
    scoring = paddle.to_tensor(np.outer(attention, _READ_WITH).astype(np.float32))

    def pooled(*inputs: Tensor) -> Tensor:
        reading = start.network.read(*inputs)
        states = reading.padded(reading.tokens)
        scores = paddle.matmul(states, scoring) + (reading.places == 0).astype("float32").unsqueeze(2) * LOWEST
        return paddle.matmul(F.softmax(scores, axis=1), states, transpose_x=True)

    parts = []
    with stage("Reading", len(texts)) as report:
        for first in range(0, len(texts), _CHUNK):
            parts.append(start.network.rows_of(start.featurizer.encode(texts[first : first + _CHUNK]), pooled))
            report(first + len(parts[-1]), "")
    return np.concatenate(parts).astype(np.float64)


def _regression(features: Floats, offsets: Floats, classes: Ints, importance: Floats, penalty: float) -> Floats:
    shape, truth = (features.shape[1], offsets.shape[1]), np.eye(offsets.shape[1])[classes]

    def loss_and_gradient(values: Floats) -> tuple[float, Floats]:
        log_chances = special.log_softmax(features @ values.reshape(shape) + offsets, axis=1)
        gradient = features.T @ ((np.exp(log_chances) - truth) * importance[:, None])
        loss = -importance @ (log_chances * truth).sum(axis=1)
        return loss + penalty * values @ values / 2, gradient.ravel() + penalty * values

    start, stop = np.zeros(shape).ravel(), {"ftol": 1e-6, "maxiter": 100}
    best = optimize.minimize(loss_and_gradient, start, jac=True, method="L-BFGS-B", options=stop)
    return np.asarray(best.x.reshape(shape))
