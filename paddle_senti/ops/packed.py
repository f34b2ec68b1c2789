"""A batch's N real tokens without their padding, and the layers that work on them."""

from functools import partial

import numpy as np
import paddle
import paddle.nn.functional as F
from paddle import Tensor

from paddle_senti import runtime
from paddle_senti.ops.cpu import bridge, linear
from paddle_senti.ops.cpu import dropout as cpu_dropout
from paddle_senti.ops.sequence import mask_of, span


class Packing:
    """Moves between padded [B, T, ...] and packed [N, ...]. Packed, no padding is computed or can leak."""

    def __init__(self, rows: Tensor, lengths: Tensor) -> None:
        self.lengths = lengths
        self.mask = mask_of(rows, lengths)
        """[B, T, 1]"""
        places, index = _numbered(self.mask)
        self._places = places
        self.index = index
        """[B, T]: each token's packed row counted from 1, and 0 for padding."""

    def pack(self, padded: Tensor) -> Tensor:
        return paddle.gather(padded.flatten(0, 1), self._places)

    def unpack(self, packed: Tensor) -> Tensor:
        """[N, D] to [B, T, D], with zeros for padding."""
        return take(packed, self.index)

    def windows(self, width: int) -> Tensor:
        """[N, width]: the `index` of the tokens around each one."""
        if runtime.uses_kernels():
            rows = bridge.view(self.index)
            with_edges = np.zeros((len(rows), rows.shape[1] + width), np.int64)
            with_edges[:, width // 2 : width // 2 + rows.shape[1]] = rows
            owners, places = rows.nonzero()
            return bridge.wrap(with_edges[owners[:, None], places[:, None] + np.arange(width)])
        texts, steps = paddle.shape(self.index)[0], paddle.shape(self.index)[1]
        edge = paddle.zeros([texts, width], "int64")
        padded = paddle.concat([edge, self.index, edge], axis=1)
        first = width - width // 2
        shifted = [span(padded, 1, start, start + steps) for start in range(first, first + width)]
        return paddle.stack([self.pack(index) for index in shifted], axis=1)


def _numbered(mask: Tensor) -> tuple[Tensor, Tensor]:
    """The flat places of the ones in `mask` [B, T, 1], and `Packing.index`."""
    if runtime.uses_kernels():
        index = np.zeros(mask.shape[:2], np.int64)
        places = np.flatnonzero(bridge.view(mask))
        index.put(places, np.arange(1, len(places) + 1))
        return bridge.wrap(places), bridge.wrap(index)
    real = mask.astype("int64").flatten()
    return paddle.nonzero(real).flatten(), (real.cumsum(0) * real).reshape(paddle.shape(mask)[:2])


def rows_of(table: Tensor, rows: Tensor) -> Tensor:
    """[N, D]: the `rows` [N] of `table` [U, D]."""
    if runtime.uses_kernels() and bridge.needs_gradient(table):
        return bridge.apply(partial(linear.rows_of, bridge.view(rows)), table)
    return paddle.gather(table, rows)


def take(packed: Tensor, index: Tensor) -> Tensor:
    """The rows of `packed` [N, D] that a matrix of `Packing.index` values names; 0 gives zeros."""
    table = paddle.concat([paddle.zeros([1, packed.shape[1]]), packed])
    return paddle.gather(table, index.flatten()).reshape([-1, paddle.shape(index)[1], packed.shape[1]])


def window_linear(
    tokens: Tensor, windows: Tensor | None, weight: Tensor, bias: Tensor, may_round: bool = False
) -> Tensor:
    """[N, F]: a convolution of `tokens` [N, D] by `weight` [width * D, F] or, with no `windows`, a linear layer.

    If it `may_round`, the CPU kernel learns in bfloat16, unless `runtime.keeps_float32`.
    """
    if runtime.uses_kernels():
        index = None if windows is None else bridge.view(windows)
        return bridge.apply(partial(linear.affine, index, not tokens.stop_gradient, may_round), tokens, weight, bias)
    inputs = tokens if windows is None else take(tokens, windows).reshape([-1, weight.shape[0]])
    return paddle.matmul(inputs, weight) + bias


def window_linear_over_words(vectors: Tensor, words: Tensor, windows: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
    """The same for the tokens `vectors[words]`, with the products made once for each distinct word."""
    width = windows.shape[1]
    table = paddle.concat([paddle.zeros([1, vectors.shape[1]]), vectors])  # row 0 is what lies outside a text
    rows = paddle.concat([paddle.zeros([1], "int64"), words + 1])
    terms = []
    for tap, index in zip(weight.split(width), windows.unbind(1), strict=True):
        responses = window_linear(table, None, tap, bias / width)
        terms.append(responses.gather(rows.gather(index)))
    return paddle.add_n(terms)


def dropout(values: Tensor, rate: float, training: bool) -> Tensor:
    """While `training`, zero each number with probability `rate`, and scale the others up to keep the mean."""
    if not training or rate == 0:
        return values
    if not runtime.uses_kernels():
        return F.dropout(values, rate)
    return bridge.apply(partial(cpu_dropout.dropout, rate), values)  # many times faster than Paddle's on a CPU
