"""Fluid's sequence convolution, with its pooling.

The window at position t starts at t - width // 2 and reads zeros outside the text. In both functions
`vectors` [U, D] and `rows` [B, T] come from `distinct`, and `weight` is [width * D, F], earliest word first.
"""

from functools import partial

import paddle
import paddle.nn.functional as F
from paddle import Tensor

from paddle_senti import runtime
from paddle_senti.ops.cpu import bridge, convolution
from paddle_senti.ops.sequence import look_up, mask_of, max_over_time


def conv_tanh_sqrt_pool(vectors: Tensor, rows: Tensor, lengths: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
    """[B, F]: the sum over time of tanh(convolution + bias), divided by the root of the length."""
    if runtime.uses_kernels():
        sums = bridge.apply(partial(convolution.sum_tanh, *bridge.batch(rows, lengths)), vectors, weight, bias)
    else:
        mask = mask_of(rows, lengths)
        features = paddle.tanh(_convolve(vectors, rows, mask, weight) + bias)  # [B, T, F]
        sums = paddle.matmul(mask, features, transpose_x=True).squeeze(1)
    return sums * lengths.astype("float32").clip(min=1).rsqrt().unsqueeze(1)


def conv_max_pool(vectors: Tensor, rows: Tensor, lengths: Tensor, weight: Tensor) -> Tensor:
    """[B, F]: the maximum over time of the convolution. A bias and a rising activation can follow the pooling."""
    if runtime.uses_kernels():
        return bridge.apply(partial(convolution.maximum, *bridge.batch(rows, lengths)), vectors, weight)
    mask = mask_of(rows, lengths)
    return max_over_time(_convolve(vectors, rows, mask, weight), mask)


def _convolve(vectors: Tensor, rows: Tensor, mask: Tensor, weight: Tensor) -> Tensor:
    width, steps = weight.shape[0] // vectors.shape[1], paddle.shape(rows)[1]
    words = look_up(vectors, rows) * mask  # [B, T, D]
    padded = F.pad(words, [width // 2, (width - 1) // 2], data_format="NLC")
    windows = paddle.concat([paddle.slice(padded, [1], [tap], [tap + steps]) for tap in range(width)], axis=2)
    return paddle.matmul(windows.reshape([0, 0, weight.shape[0]]), weight)
