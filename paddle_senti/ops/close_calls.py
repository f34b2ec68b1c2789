"""Keeping int8 from changing a label: the few close calls are run again in float32.

In both functions the network is `logits_of(*by_word, rows, lengths, ...)`, where `rows` [B, T] names rows of the
tensors in `by_word`.
"""

from collections.abc import Callable, Sequence

import numpy as np
from paddle import Tensor

from paddle_senti import runtime
from paddle_senti.arrays import Array, Floats, Ints
from paddle_senti.ops.cpu import bridge, products

LogitsOf = Callable[..., Tensor]
_MARGIN = 0.1
"""A call is close if the two best logits differ by less. That is over four times int8's usual error."""


def checked_text_logits(logits_of: LogitsOf, by_word: Sequence[Tensor], rows: Tensor, *by_text: Tensor) -> Tensor:
    """[B, C]. `by_text` are the lengths, and any other inputs with a row for each text."""
    logits = logits_of(*by_word, rows, *by_text)
    if not _is_rounded(logits):
        return logits
    values = bridge.view(logits)
    is_close = _close_calls(values)
    if is_close.any():
        own = [bridge.view(tensor)[is_close] for tensor in (rows, *by_text)]
        values[is_close] = _in_float32(logits_of, by_word, *own)
    return bridge.wrap(values)


def checked_token_logits(
    logits_of: LogitsOf, by_word: Sequence[Tensor], rows: Tensor, lengths: Tensor, reach: int
) -> Tensor:
    """[B, T, C], from a network that sees no more than `reach` tokens to either side."""
    logits = logits_of(*by_word, rows, lengths)
    if not _is_rounded(logits):
        return logits
    values, counts, steps = bridge.view(logits), bridge.view(lengths), rows.shape[1]
    is_close = _close_calls(values) & (np.arange(steps) < counts[:, None])
    texts = np.flatnonzero(is_close.any(axis=1))
    if len(texts):  # of each, only the stretch that its close calls see
        is_close = is_close[texts]
        starts = np.maximum(is_close.argmax(axis=1) - reach, 0)
        stops = np.minimum(steps - is_close[:, ::-1].argmax(axis=1) + reach, counts[texts])
        places = starts[:, None] + np.arange((stops - starts).max())
        stretches = bridge.view(rows)[texts[:, None], np.minimum(places, stops[:, None] - 1)]
        exact = _in_float32(logits_of, by_word, stretches, stops - starts)
        owners, tokens = is_close.nonzero()
        values[texts[owners], tokens] = exact[owners, tokens - starts[owners]]
    return bridge.wrap(values)


def _is_rounded(logits: Tensor) -> bool:
    return runtime.uses_kernels() and products.for_prediction() == products.INT8 and not bridge.needs_gradient(logits)


def _close_calls(logits: Floats) -> Array:
    by_class = np.moveaxis(logits, -1, 0).copy()  # NumPy is slow along a short last axis
    contenders: Ints = (by_class > by_class.max(axis=0) - _MARGIN).sum(axis=0)
    return contenders > 1


def _in_float32(logits_of: LogitsOf, by_word: Sequence[Tensor], rows: Ints, *by_text: Array) -> Floats:
    words, places = np.unique(rows, return_inverse=True)
    own = [bridge.view(tensor)[words] for tensor in by_word]
    inputs = [bridge.wrap(array) for array in (*own, places.reshape(rows.shape), *by_text)]
    with runtime.in_float32():
        return bridge.view(logits_of(*inputs))
