"""Keeping int8 from changing a label."""

from collections.abc import Callable, Sequence

import numpy as np
from paddle import Tensor

from paddle_senti import runtime
from paddle_senti.ops.cpu import bridge, products

_MARGIN = 0.1
"""A call is close if the two best logits differ by less. That is over four times int8's usual error."""


def with_close_calls_in_float32(
    logits_of: Callable[..., Tensor], by_word: Sequence[Tensor], rows: Tensor, lengths: Tensor, *by_text: Tensor
) -> Tensor:
    """`logits_of(*by_word, rows, lengths, *by_text)`, which is [B, C] or [B, T, C].

    If that ran in int8, the few texts with a close call are run again in float32. `by_word` are the tensors
    whose rows `rows` [B, T] names, and `by_text` have a row for each text.
    """
    logits = logits_of(*by_word, rows, lengths, *by_text)
    if not runtime.uses_kernels() or products.for_prediction() == products.FLOAT32 or bridge.needs_gradient(logits):
        return logits
    values, counts = bridge.view(logits), bridge.view(lengths)
    by_class = np.moveaxis(values, -1, 0).copy()
    is_close = (by_class > by_class.max(axis=0) - _MARGIN).sum(axis=0) > 1
    if is_close.ndim == 2:
        is_inside = np.arange(values.shape[1]) < counts[:, None]
        is_close = (is_close & is_inside).any(axis=1)
    if not is_close.any():
        return logits
    own_rows = bridge.view(rows)[is_close]
    words, places = np.unique(own_rows, return_inverse=True)
    arrays = [bridge.view(tensor)[words] for tensor in by_word]
    arrays.append(places.reshape(own_rows.shape))
    arrays += [bridge.view(tensor)[is_close] for tensor in (lengths, *by_text)]
    with runtime.in_float32():
        values[is_close] = bridge.view(logits_of(*map(bridge.wrap, arrays)))
    return bridge.wrap(values)
