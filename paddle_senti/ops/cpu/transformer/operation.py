"""The transformer's kernels as one Paddle operation."""

import threading
from collections.abc import Sequence
from typing import Any

import numpy as np
import paddle
from paddle import Tensor
from paddle.base.framework import EagerParamBase

from paddle_senti.ops.cpu import bridge, products
from paddle_senti.ops.cpu.dropout import new_seed
from paddle_senti.ops.cpu.transformer.layout import Batch, Shape, Weights, lay_out
from paddle_senti.ops.cpu.transformer.prediction import PackedTransformer
from paddle_senti.ops.cpu.transformer.training import Step, release_memory

_LEAST_ROUNDED = 128  # a narrower transformer gains no speed from low precision, and loses the most
_SAMPLES = 4


class _Watched(EagerParamBase):
    """A parameter that tells its snapshot of an assignment. Paddle keeps no count of them."""

    assigned: threading.Event

    def set_value(self, value: Any) -> None:
        super().set_value(value)
        self.assigned.set()


class _Snapshot:
    """Tells whether weights have changed. An optimiser moves a whole weight, so some of its numbers show that."""

    def __init__(self, weights: Sequence[Tensor]) -> None:
        self._assigned = threading.Event()
        for weight in weights:
            weight.__class__, weight.assigned = _Watched, self._assigned
        self._weights, self._addresses = weights, list(map(Tensor.data_ptr, weights))
        flat = [bridge.view(weight).ravel() for weight in weights]
        self._samples = [numbers[:: len(numbers) // _SAMPLES + 1] for numbers in flat]
        self._values = list(map(np.ndarray.tobytes, self._samples))

    def is_current(self) -> bool:
        if self._assigned.is_set() or list(map(Tensor.data_ptr, self._weights)) != self._addresses:
            return False  # the samples of memory that has moved must not be read
        return list(map(np.ndarray.tobytes, self._samples)) == self._values


class Kernels:
    _packing = threading.Lock()

    def __init__(
        self,
        weights: Sequence[Tensor],
        tables: int,
        shape: Shape,
        opener: int,
        first_position: int,
        always_float32: bool,
    ) -> None:
        """`weights` are the parameters in the order that `Weights.of` takes, starting with so many `tables`."""
        self._weights, self._tables, self._shape, self._layout = weights, tables, shape, (opener, first_position)
        self._is_wide, self._always_float32 = weights[0].shape[1] >= _LEAST_ROUNDED, always_float32
        self._packed: tuple[products.Kind, _Snapshot, PackedTransformer] | None = None

    def run(
        self, pieces: Tensor, segments: Tensor, lengths: Tensor, places: Tensor, rate: float
    ) -> tuple[Tensor, Tensor]:
        """`Transformer.forward`, with dropout at `rate`."""
        ids, kinds, counts, wanted = map(bridge.view, (pieces, segments, lengths, places))
        batch = Batch(*lay_out(ids, kinds, counts, wanted, *self._layout))
        if rate or bridge.needs_gradient(*self._weights):
            self._packed, seed = None, new_seed() if rate else 0
            kind = products.for_training() if self._is_wide else products.FLOAT32
            step = Step(self._arrays(), self._shape, kind, batch, rate, seed)
            means, chosen = _Learning.apply(step, wanted.shape, *self._weights)
            return means, chosen
        means, chosen = self._packed_transformer().run(batch)
        return bridge.wrap(means), bridge.wrap(chosen.reshape(*wanted.shape, -1))

    def _arrays(self) -> Weights:
        return Weights.of([bridge.view(weight) for weight in self._weights], self._tables)

    def _packed_transformer(self) -> PackedTransformer:
        kind = products.for_prediction() if self._is_wide and not self._always_float32 else products.FLOAT32
        with self._packing:
            if self._packed is None or self._packed[0] != kind or not self._packed[1].is_current():
                self._packed = None  # freed before the next is made
                release_memory()
                snapshot = _Snapshot(self._weights)
                self._packed = kind, snapshot, PackedTransformer(self._arrays(), self._shape, kind)
            return self._packed[2]


class _Learning(paddle.autograd.PyLayer):
    @staticmethod
    def forward(context: Any, step: Step, places: tuple[int, int], *weights: Tensor) -> tuple[Tensor, Tensor]:
        context.step, context.learn = step, [not weight.stop_gradient for weight in weights]
        means, chosen = step.forward()
        return bridge.wrap(means), bridge.wrap(chosen.reshape(*places, -1))

    @staticmethod
    def backward(context: Any, d_means: Tensor, d_chosen: Tensor) -> tuple[Tensor | None, ...]:
        d_rows = bridge.view(d_chosen).reshape(-1, d_chosen.shape[2])
        gradients = context.step.backward(bridge.view(d_means), d_rows, context.learn)
        return tuple(
            bridge.wrap(found) if learns else None for found, learns in zip(gradients, context.learn, strict=True)
        )
