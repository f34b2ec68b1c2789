"""Optimisers on the CPU kernels, with the methods and the stored state of Paddle's own."""

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence

import numpy as np
import paddle
from paddle import Tensor

from paddle_senti.arrays import Floats
from paddle_senti.core import threads
from paddle_senti.ops.cpu import bridge, updates

_SHARED_FROM = 1_000_000  # numbers; fewer are not worth a thread


class _Fused(ABC):
    """A weight's `optimize_attr` may give a factor for its `learning_rate`."""

    _moments: tuple[str, ...]
    """The names of the state that `_update` gets."""

    def __init__(self, rate: float, weights: Sequence[Tensor], clip_norm: float | None) -> None:
        """A gradient longer than `clip_norm` is scaled down to it."""
        self._rate, self._weights, self._clip_norm = rate, list(weights), clip_norm
        self._state = {weight.name: self._new_state(weight) for weight in weights}

    def set_lr(self, rate: float) -> None:
        self._rate = rate

    def step(self) -> None:
        jobs: list[list[tuple[Tensor, tuple[Floats, ...]]]] = [[] for _ in range(threads.count())]
        learning = [weight for weight in self._weights if weight.grad is not None]
        for weight in learning:
            moments = [self._state[weight.name][key] for key in self._moments]
            arrays = (bridge.view(weight), bridge.view(weight.grad), *moments)
            matrices = [array.reshape(-1, array.shape[-1] if array.ndim else 1) for array in arrays]
            for job, (start, stop) in zip(jobs, threads.ranges(len(matrices[0])), strict=False):
                job.append((weight, tuple(matrix[start:stop] for matrix in matrices)))
        if sum(matrices[0].size for _, matrices in jobs[0]) < _SHARED_FROM:
            jobs = [[part for job in jobs for part in job]]

        scale = 1.0
        if self._clip_norm:
            squares = threads.spread(lambda job: sum(updates.sum_of_squares(matrices[1]) for _, matrices in job), jobs)
            scale = self._clip_norm / max(math.sqrt(sum(squares)), self._clip_norm)
        threads.spread(lambda job: [self._update(*part, scale) for part in job], jobs)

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
        return {f"{name}_{key}_0": array for name, state in self._state.items() for key, array in state.items()}

    def _rate_of(self, weight: Tensor) -> float:
        return float(self._rate * weight.optimize_attr["learning_rate"])

    @abstractmethod
    def _new_state(self, weight: Tensor) -> dict[str, Floats]:
        """Under the names that Paddle's optimiser gives it."""

    @abstractmethod
    def _update(self, weight: Tensor, matrices: tuple[Floats, ...], scale: float) -> None:
        """`matrices` are some rows of the weight, of its gradient and of its `_moments`."""


class FusedAdamW(_Fused):
    """A weight's `optimize_attr` may also ask for `sparse` updates."""

    _moments = ("moment1", "moment2")
    _betas = (("beta1_pow_acc", updates.BETA1), ("beta2_pow_acc", updates.BETA2))

    def __init__(self, rate: float, weights: Sequence[Tensor], decay: float, clip_norm: float | None) -> None:
        """`decay` applies to matrices only."""
        super().__init__(rate, weights, clip_norm)
        self._decay = float(decay)

    def step(self) -> None:
        super().step()
        for weight in self._weights:
            if weight.grad is not None:
                for key, beta in self._betas:
                    self._state[weight.name][key] *= np.float32(beta)

    def _new_state(self, weight: Tensor) -> dict[str, Floats]:
        moments = {key: np.zeros(weight.shape, np.float32) for key in self._moments}
        return {**moments, **{key: np.array([beta], np.float32) for key, beta in self._betas}}

    def _update(self, weight: Tensor, matrices: tuple[Floats, ...], scale: float) -> None:
        first, second = (self._state[weight.name][key].item() for key, _ in self._betas)
        decay = self._decay if weight.ndim > 1 else 0.0
        is_sparse = weight.optimize_attr.get("sparse", False)
        updates.adamw(matrices, (first, second), self._rate_of(weight), decay, scale, is_sparse)


class FusedRmsProp(_Fused):
    _moments = ("mean_square",)

    def _new_state(self, weight: Tensor) -> dict[str, Floats]:
        # Paddle's own needs the other two to go on from a checkpoint, though they have no effect.
        return {key: np.zeros(weight.shape, np.float32) for key in ("mean_square", "momentum", "mean_grad")}

    def _update(self, weight: Tensor, matrices: tuple[Floats, ...], scale: float) -> None:
        updates.rmsprop(matrices, self._rate_of(weight), scale)
