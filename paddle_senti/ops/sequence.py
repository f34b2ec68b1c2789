"""Padded batches: masks, pooling and distinct words."""

from typing import TypeAlias

import numpy as np
import paddle
from paddle import Tensor

from paddle_senti import runtime
from paddle_senti.ops.cpu import bridge

LOWEST = -1e30

Step: TypeAlias = int | Tensor
"""A loop's counter, which becomes a tensor when the loop is exported."""


def distinct(words: Tensor) -> tuple[Tensor, Tensor]:
    """The different ids in `words` [B, T] as [U], and each position's row among them [B, T].

    Whatever depends on a word alone is then computed once a batch, however often the word occurs.
    """
    present = (paddle.bincount(words.flatten()) > 0).astype("int64")  # `paddle.unique` does not export on 3.3
    return paddle.nonzero(present).flatten(), look_up(present.cumsum(0) - 1, words)


def look_up(table: Tensor, rows: Tensor) -> Tensor:
    """`table[rows]` for rows [B, T]. Unlike `F.embedding`, it exports when the table's height varies."""
    return paddle.gather_nd(table, rows.unsqueeze(2))


@paddle.jit.not_to_static
def at(values: Tensor, step: Step) -> Tensor:
    """`values[step]` in a loop. Exported, the brackets would take more operations at every step."""
    return values[step] if isinstance(step, int) else paddle.gather(values, step.reshape([1])).squeeze(0)


@paddle.jit.not_to_static
def span(values: Tensor, axis: int, start: Step, stop: Step) -> Tensor:
    """`values[start:stop]` along an axis, as one operation."""
    return paddle.slice(values, [axis], [start], [stop])


def mask_of(rows: Tensor, lengths: Tensor) -> Tensor:
    """[B, T, 1]: one inside a text and zero in its padding."""
    if runtime.uses_kernels():
        is_inside = np.arange(rows.shape[1]) < bridge.view(lengths)[:, None]
        return bridge.wrap(is_inside.astype(np.float32)[:, :, None])
    positions = paddle.arange(paddle.shape(rows)[1], dtype="int64")
    return (positions.unsqueeze(0) < lengths.unsqueeze(1)).astype("float32").unsqueeze(2)


def max_over_time(values: Tensor, mask: Tensor) -> Tensor:
    """[B, T, D] to [B, D], zero for an empty text."""
    return peaks_of(values, mask) * mask[:, 0]


def peaks_of(values: Tensor, mask: Tensor) -> Tensor:
    """The same, but `LOWEST` for an empty text. Of equal maxima the first gets the gradient, as in Fluid."""
    hidden = values + (1 - mask) * LOWEST
    if not bridge.needs_gradient(values):
        return hidden.max(axis=1)
    return paddle.take_along_axis(hidden, hidden.argmax(axis=1, keepdim=True), axis=1).squeeze(1)


def running_max(peaks: Tensor, values: Tensor) -> Tensor:
    """One step of `max_over_time`."""
    if bridge.needs_gradient(values):
        return paddle.where(values > peaks, values, peaks)
    return paddle.maximum(peaks, values)
