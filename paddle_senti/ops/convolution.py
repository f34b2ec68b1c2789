"""Fluid's sequence convolution, with its pooling.

The window at position t starts at t - width // 2 and reads zeros outside the text. In both functions
`vectors` [U, D] and `rows` [B, T] come from `distinct`, and `weight` is [width * D, F], earliest word first.
"""

from functools import partial

import paddle
from paddle import Tensor

from paddle_senti import runtime
from paddle_senti.ops.cpu import bridge, convolution
from paddle_senti.ops.sequence import mask_of, max_over_time


def conv_tanh_sqrt_pool(vectors: Tensor, rows: Tensor, lengths: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
    """[B, F]: the sum over time of tanh(convolution + bias), divided by the root of the length."""
    if runtime.uses_kernels():
        sums = bridge.apply(partial(convolution.sum_tanh, *bridge.batch(rows, lengths)), vectors, weight, bias)
    else:
        mask = mask_of(rows, lengths)
        features = paddle.tanh(_convolve(vectors, rows, mask, weight, bias))  # [B, T, F]
        sums = paddle.matmul(mask, features, transpose_x=True).squeeze(1)
    return sums * lengths.astype("float32").clip(min=1).rsqrt().unsqueeze(1)


def conv_max_pool(vectors: Tensor, rows: Tensor, lengths: Tensor, weight: Tensor) -> Tensor:
    """[B, F]: the maximum over time of the convolution. A bias and a rising activation can follow the pooling."""
    if runtime.uses_kernels():
        return bridge.apply(partial(convolution.maximum, *bridge.batch(rows, lengths)), vectors, weight)
    mask = mask_of(rows, lengths)
    return max_over_time(_convolve(vectors, rows, mask, weight), mask)


def _convolve(vectors: Tensor, rows: Tensor, mask: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    """[B, T, F], as a sum of look-ups in `vectors @ weight[position]`: there are fewer words than tokens."""
    size, steps = vectors.shape[1], paddle.shape(rows)[1]
    width = weight.shape[0] // size
    vectors = paddle.concat([paddle.zeros([1, size]), vectors])  # row 0 is what lies outside a text
    inside = (rows + 1) * mask.squeeze(2).astype("int64")
    edge = paddle.zeros([paddle.shape(rows)[0], width], "int64")
    padded = paddle.concat([edge, inside, edge], axis=1)
    terms = []
    for tap, filters in enumerate(paddle.split(weight, width)):  # indexing a ParameterList's item crashes the export
        table = paddle.matmul(vectors, filters)
        start = width - width // 2 + tap
        window_rows = paddle.slice(padded, [1], [start], [start + steps])
        terms.append(paddle.gather(table if tap or bias is None else table + bias, window_rows.flatten()))
    return paddle.add_n(terms).reshape([-1, steps, weight.shape[1]])
