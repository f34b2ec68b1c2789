"""AdamW on the CPU kernels, with the methods and the stored state of Paddle's own."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
import paddle
from paddle import Tensor

from paddle_senti.arrays import Floats
from paddle_senti.core import threads
from paddle_senti.ops.cpu import adamw, bridge

_STATE = ("moment1", "moment2", "beta1_pow_acc", "beta2_pow_acc")
_BETAS = (np.float32(adamw.BETA1), np.float32(adamw.BETA2))
_SHARED_FROM = 1_000_000  # numbers; fewer are not worth a thread


class FusedAdamW:
    """A weight's `optimize_attr` may give a factor for its `learning_rate`, and ask for `sparse` updates."""

    def __init__(self, rate: float, weights: Sequence[Tensor], decay: float, clip_norm: float | None) -> None:
        """`decay` applies to matrices only. A gradient longer than `clip_norm` is scaled down to it."""
        self._rate, self._weights, self._decay, self._clip_norm = rate, list(weights), decay, clip_norm
        self._state = {
            weight.name: (*np.zeros((2, *weight.shape), np.float32), *(np.array([beta]) for beta in _BETAS))
            for weight in weights
        }

    def set_lr(self, rate: float) -> None:
        self._rate = rate

    def step(self) -> None:
        jobs: list[list[tuple[Tensor, tuple[Floats, ...]]]] = [[] for _ in range(threads.count())]
        learning = [weight for weight in self._weights if weight.grad is not None]
        for weight in learning:
            arrays = (bridge.view(weight), bridge.view(weight.grad), *self._state[weight.name][:2])
            matrices = [array.reshape(-1, array.shape[-1] if array.ndim else 1) for array in arrays]
            for job, (start, stop) in zip(jobs, threads.shares(len(matrices[0])), strict=False):
                job.append((weight, tuple(matrix[start:stop] for matrix in matrices)))
        if sum(matrices[0].size for _, matrices in jobs[0]) < _SHARED_FROM:
            jobs = [[part for job in jobs for part in job]]

        scale = 1.0
        if self._clip_norm:
            squares = threads.spread(lambda job: sum(adamw.sum_of_squares(matrices[1]) for _, matrices in job), jobs)
            scale = self._clip_norm / max(math.sqrt(sum(squares)), self._clip_norm)
        threads.spread(lambda job: [self._update(*part, scale) for part in job], jobs)
        for weight in learning:
            for power, beta in zip(self._state[weight.name][2:], _BETAS, strict=True):
                power *= beta

    def clear_grad(self) -> None:
        for weight in self._weights:
            weight.clear_gradient(False)  # freed and not zeroed, so that the next one is not added to it

    def state_dict(self) -> dict[str, Tensor]:
        """Tensors that share the state's memory."""
        return {name: bridge.wrap(array) for name, array in self._named_state().items()}

    def set_state_dict(self, state: Mapping[str, Tensor]) -> None:
        for name, array in self._named_state().items():
            if name in state:  # Paddle stores none for a weight that has had no gradient
                array[...] = bridge.view(state[name].astype(paddle.float32))

    def _named_state(self) -> dict[str, Floats]:
        return {
            f"{name}_{key}_0": array
            for name, arrays in self._state.items()
            for key, array in zip(_STATE, arrays, strict=True)
        }

    def _update(self, weight: Tensor, matrices: tuple[Floats, ...], scale: float) -> None:
        options, (first, second) = weight.optimize_attr, self._state[weight.name][2:]
        rate, decay = self._rate * options["learning_rate"], self._decay if weight.ndim > 1 else 0
        powers = (first.item(), second.item())
        adamw.update(matrices, powers, float(rate), float(decay), scale, options.get("sparse", False))
