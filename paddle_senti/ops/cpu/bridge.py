"""Runs a NumPy function and its hand-written gradient as one Paddle operation, without copying."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import paddle
from paddle import Tensor

from paddle_senti.arrays import Array, Floats, Ints

Backward = Callable[[Floats], Sequence[Floats]]
"""From the output's gradient to each input's."""
Forward = Callable[[Sequence[Floats], bool], tuple[Floats, Backward]]
"""From the inputs, and whether a gradient will be asked for, to the output and its `Backward`."""

_TYPES = {paddle.float32: "<f4", paddle.int64: "<i8", paddle.int32: "<i4"}


class _Memory:
    """Shows a tensor's memory to NumPy, and keeps the tensor alive while an array uses it."""

    def __init__(self, tensor: Tensor) -> None:
        self.tensor = tensor if tensor.is_contiguous() else tensor.detach().contiguous()
        self.__array_interface__ = {
            "version": 3,
            "shape": tuple(tensor.shape),
            "typestr": _TYPES[tensor.dtype],
            "data": (self.tensor.data_ptr(), False),
        }


def view(tensor: Tensor) -> Array:
    return np.asarray(_Memory(tensor))


def wrap(array: Array) -> Tensor:
    return Tensor(value=np.ascontiguousarray(array), place=paddle.CPUPlace(), zero_copy=True)


def batch(rows: Tensor, lengths: Tensor) -> tuple[Ints, Ints]:
    """Views of a padded batch and its lengths. Kernels do not check their indices, so this does."""
    (texts, width), counts = rows.shape, view(lengths).astype(np.int64)
    if counts.shape != (texts,) or counts.min() < 0 or counts.max() > width:
        raise ValueError(f"lengths must be {texts} numbers from 0 to {width}, the width of the batch")
    return view(rows), counts


def summed(by_thread: Sequence[Sequence[Floats]]) -> Sequence[Floats]:
    """Add up the threads' gradients, into the first one's."""
    totals, *others = by_thread
    for gradients in others:
        for total, gradient in zip(totals, gradients, strict=True):
            total += gradient
    return totals


def needs_gradient(*inputs: Tensor) -> bool:
    """Whether a result of these could be asked for its gradient. In an export none is."""
    is_recording = paddle.in_dynamic_mode() and paddle.is_grad_enabled()
    return is_recording and not all(tensor.stop_gradient for tensor in inputs)


def apply(forward: Forward, *inputs: Tensor) -> Tensor:
    if needs_gradient(*inputs):
        return _Operation.apply(forward, *inputs)
    return wrap(forward([view(tensor) for tensor in inputs], False)[0])


class _Operation(paddle.autograd.PyLayer):
    @staticmethod
    def forward(context: Any, forward: Forward, *inputs: Tensor) -> Tensor:
        # Detached, or the graph would hold itself through this context and never be freed.
        output, context.gradients = forward([view(tensor.detach()) for tensor in inputs], True)
        context.frozen = [tensor.stop_gradient for tensor in inputs]
        return wrap(output)

    @staticmethod
    def backward(context: Any, output_gradient: Tensor) -> tuple[Tensor | None, ...]:
        gradients = zip(context.gradients(view(output_gradient)), context.frozen, strict=True)
        return tuple(None if frozen else wrap(gradient) for gradient, frozen in gradients)
