"""Fluid's sequence convolution, with its pooling.

The window at position t starts at t - width // 2 and reads zeros outside the text. In both functions
`vectors` [U, D] and `rows` [B, T] name each position's vector, and `weight` is [width * D, F], earliest word first.
"""

from functools import partial

import paddle
from paddle import Tensor, nn

from paddle_senti import runtime
from paddle_senti.ops.cpu import bridge, convolution
from paddle_senti.ops.sequence import Step, distinct, mask_of, peaks_of, running_max, span

_SLAB = 1024
"""Positions that the maximum takes at once. A whole long text's [B, T, F] would not fit in the cache."""
_PIECE = 32
"""The sum cuts texts into pieces of so many positions, and skips those that are all padding."""
_BLOCK = 16
"""Pieces that an export takes at once, so that each operation finds its input in the cache."""
_DYNAMIC_BLOCK = 256
"""The same for the dynamic graph, where each block costs calls from Python and a gradient for all the tables."""
_MOST_TABLE_FLOATS = 32_000_000


def words_to_convolve(embedding: nn.Embedding, words: Tensor, columns: int) -> tuple[Tensor, Tensor]:
    """`vectors` and `rows` for the ids `words` [B, T], where `columns` sums width * F over the convolutions.

    An export gets the whole vocabulary if that is small. Its products then depend on no input, so Paddle
    Inference makes them once, when it loads the graph.
    """
    if not paddle.in_dynamic_mode() and embedding.weight.shape[0] * columns <= _MOST_TABLE_FLOATS:
        return embedding.weight, words
    ids, rows = distinct(words)
    return embedding(ids), rows


def conv_tanh_sqrt_pool(vectors: Tensor, rows: Tensor, lengths: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
    """[B, F]: the sum over time of tanh(convolution + bias), divided by the root of the length."""
    if runtime.uses_kernels():
        sums = bridge.apply(partial(convolution.sum_tanh, *bridge.batch(rows, lengths)), vectors, weight, bias)
    else:
        first, *later = _tables(vectors, weight)
        sums = _sum_tanh([first + bias, *later], rows, lengths)
    return sums * lengths.astype("float32").clip(min=1).rsqrt().unsqueeze(1)


def conv_max_pool(vectors: Tensor, rows: Tensor, lengths: Tensor, weight: Tensor) -> Tensor:
    """[B, F]: the maximum over time of the convolution. A bias and a rising activation can follow the pooling."""
    if runtime.uses_kernels():
        return bridge.apply(partial(convolution.maximum, *bridge.batch(rows, lengths)), vectors, weight)
    tables = _tables(vectors, weight)
    mask = mask_of(rows, lengths)
    taps = _taps(rows, mask, len(tables))
    return runtime.with_loops(_max_of_slabs)(tables, taps, mask) * mask[:, 0]


def _tables(vectors: Tensor, weight: Tensor) -> list[Tensor]:
    """[1 + U, F] for each place in the window: a convolution is a sum of look-ups in these. Row 0 is outside a text."""
    size = vectors.shape[1]
    vectors = paddle.concat([paddle.zeros([1, size]), vectors])
    # Indexing a ParameterList's item crashes the export, and Paddle Inference does not work out a `split` in advance.
    return [paddle.matmul(vectors, span(weight, 0, top, top + size)) for top in range(0, weight.shape[0], size)]


def _taps(rows: Tensor, mask: Tensor, width: int) -> list[Tensor]:
    """[B, T] for each place in the window: the row of its table that each position reads."""
    edge = paddle.zeros([paddle.shape(rows)[0], width // 2], "int64")
    inside = (rows + 1) * mask.squeeze(2).astype("int64")
    padded = paddle.concat([edge, inside, edge], axis=1)
    steps = paddle.shape(rows)[1]
    return [span(padded, 1, tap, steps + tap) for tap in range(width)]


def _convolved(tables: list[Tensor], taps: list[Tensor]) -> Tensor:
    """[n, S, F], from the rows [n, S, 1] that the positions read in each table."""
    total = paddle.gather_nd(tables[0], taps[0])
    for table, rows in zip(tables[1:], taps[1:], strict=True):
        total = total + paddle.gather_nd(table, rows)  # exported, this adds in place, which `add_n` does not
    return total


def _sum_tanh(tables: list[Tensor], rows: Tensor, lengths: Tensor) -> Tensor:
    """[B, F]. The texts are cut into pieces, and those that hold words are taken a block at a time."""
    texts, steps = paddle.shape(rows)[0], paddle.shape(rows)[1]
    filling = paddle.zeros([texts, _PIECE - steps % _PIECE], "int64")
    rows = paddle.concat([rows, filling], axis=1)
    mask = mask_of(rows, lengths)
    taps = [tap.reshape([-1, _PIECE, 1]) for tap in _taps(rows, mask, len(tables))]
    owners = paddle.zeros_like(rows) + paddle.arange(texts, dtype="int64").unsqueeze(1)
    owners = span(owners.reshape([-1, _PIECE, 1]), 1, 0, 1)  # [pieces, 1, 1]
    # An empty text keeps its first piece, so that no tensor is empty.
    is_used = span(mask_of(rows, lengths.clip(min=1)).reshape([-1, _PIECE]), 1, 0, 1)
    used = paddle.nonzero(is_used.flatten()).flatten()
    sums = paddle.zeros([texts, tables[0].shape[1]])
    return runtime.with_loops(_add_blocks)(sums, tables, taps, mask.reshape([-1, 1, _PIECE]), owners, used)


def _add_blocks(
    sums: Tensor, tables: list[Tensor], taps: list[Tensor], mask: Tensor, owners: Tensor, used: Tensor
) -> Tensor:
    block = _DYNAMIC_BLOCK if paddle.in_dynamic_mode() else _BLOCK
    start, pieces = 0, paddle.shape(used)[0]
    while start < pieces:
        sums = _add_block(sums, tables, taps, mask, owners, span(used, 0, start, start + block))
        start = start + block
    return sums


@paddle.jit.not_to_static
def _add_block(
    sums: Tensor, tables: list[Tensor], taps: list[Tensor], mask: Tensor, owners: Tensor, chosen: Tensor
) -> Tensor:
    values = paddle.tanh(_convolved(tables, [paddle.gather(tap, chosen) for tap in taps]))
    piece_sums = paddle.matmul(paddle.gather(mask, chosen), values)  # [pieces, 1, F]
    return paddle.scatter_nd_add(sums, paddle.gather(owners, chosen), piece_sums)


def _max_of_slabs(tables: list[Tensor], taps: list[Tensor], mask: Tensor) -> Tensor:
    peaks = _max_of_slab(tables, taps, mask, 0)
    start, steps = _SLAB, paddle.shape(mask)[1]
    while start < steps:  # an exported loop costs little until it is entered
        peaks = running_max(peaks, _max_of_slab(tables, taps, mask, start))
        start += _SLAB
    return peaks


@paddle.jit.not_to_static
def _max_of_slab(tables: list[Tensor], taps: list[Tensor], mask: Tensor, start: Step) -> Tensor:
    stop, filters = start + _SLAB, tables[0].shape[1]
    mask = span(mask, 1, start, stop)
    values = _convolved(tables, [span(tap, 1, start, stop).unsqueeze(2) for tap in taps])
    return peaks_of(values, mask).reshape([-1, filters])
