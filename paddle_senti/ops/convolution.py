"""Fluid's sequence convolution, with its pooling.

The window at position t starts at t - width // 2 and reads zeros outside the text. In both functions
`vectors` [U, D] and `rows` [B, T] come from `distinct`, and `weight` is [width * D, F], earliest word first.
"""

from collections.abc import Callable
from functools import partial

import paddle
from paddle import Tensor

from paddle_senti import runtime
from paddle_senti.ops.cpu import bridge, convolution
from paddle_senti.ops.sequence import mask_of, peaks_of, running_max

Pool = Callable[[Tensor, Tensor], Tensor]
_SLAB = 1024
"""Positions that the portable form convolves at once. A whole long text's [B, T, F] would not fit in the cache."""


def conv_tanh_sqrt_pool(vectors: Tensor, rows: Tensor, lengths: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
    """[B, F]: the sum over time of tanh(convolution + bias), divided by the root of the length."""
    if runtime.uses_kernels():
        sums = bridge.apply(partial(convolution.sum_tanh, *bridge.batch(rows, lengths)), vectors, weight, bias)
    else:
        mask, (first, *later) = mask_of(rows, lengths), _tables(vectors, weight)
        sums = runtime.with_loops(_pool)([first + bias, *later], rows, mask, _sum_tanh, paddle.add)
    return sums * lengths.astype("float32").clip(min=1).rsqrt().unsqueeze(1)


def conv_max_pool(vectors: Tensor, rows: Tensor, lengths: Tensor, weight: Tensor) -> Tensor:
    """[B, F]: the maximum over time of the convolution. A bias and a rising activation can follow the pooling."""
    if runtime.uses_kernels():
        return bridge.apply(partial(convolution.maximum, *bridge.batch(rows, lengths)), vectors, weight)
    mask = mask_of(rows, lengths)
    return runtime.with_loops(_pool)(_tables(vectors, weight), rows, mask, peaks_of, running_max) * mask[:, 0]


def _tables(vectors: Tensor, weight: Tensor) -> list[Tensor]:
    """[1 + U, F] for each place in the window: a convolution is a sum of look-ups in these. Row 0 is outside a text."""
    size = vectors.shape[1]
    vectors = paddle.concat([paddle.zeros([1, size]), vectors])
    # Split, since indexing a ParameterList's item crashes the export.
    return [paddle.matmul(vectors, filters) for filters in paddle.split(weight, weight.shape[0] // size)]


def _pool(tables: list[Tensor], rows: Tensor, mask: Tensor, pool: Pool, join: Pool) -> Tensor:
    """[B, F]: `pool(convolution [B, S, F], mask [B, S, 1])` for each slab of the texts, and those joined."""
    edge = paddle.zeros([paddle.shape(rows)[0], len(tables) // 2], "int64")
    padded = paddle.concat([edge, (rows + 1) * mask.squeeze(2).astype("int64"), edge], axis=1)
    pooled, start, steps = _pool_slab(tables, padded, mask, 0, pool), _SLAB, paddle.shape(rows)[1]
    while start < steps:  # an exported loop costs little until it is entered
        pooled = join(pooled, _pool_slab(tables, padded, mask, start, pool))
        start += _SLAB
    return pooled


@paddle.jit.not_to_static
def _pool_slab(tables: list[Tensor], padded: Tensor, mask: Tensor, start: int | Tensor, pool: Pool) -> Tensor:
    mask = paddle.slice(mask, [1], [start], [start + _SLAB])
    steps, filters = paddle.shape(mask)[1], tables[0].shape[1]
    taps = [paddle.slice(padded, [1], [start + tap], [steps + (start + tap)]) for tap in range(len(tables))]
    terms = [paddle.gather(table, rows.flatten()) for table, rows in zip(tables, taps, strict=True)]
    return pool(paddle.add_n(terms).reshape([-1, steps, filters]), mask).reshape([-1, filters])


def _sum_tanh(values: Tensor, mask: Tensor) -> Tensor:
    return paddle.matmul(mask, paddle.tanh(values), transpose_x=True)
