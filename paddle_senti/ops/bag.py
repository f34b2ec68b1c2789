"""Sums of table rows."""

from functools import partial

import numpy as np
import paddle
import paddle.nn.functional as F
from paddle import Tensor

from paddle_senti import runtime
from paddle_senti.core import threads
from paddle_senti.ops.cpu import bag, bridge
from paddle_senti.ops.sequence import look_up


def bag_sum(table: Tensor, ids: Tensor) -> Tensor:
    """[B, D]: the sum of the rows of `table` [V, D] that `ids` [B, N] name. Row 0 pads, and must be zero."""
    if not (runtime.uses_kernels() and table.stop_gradient):
        return F.embedding(ids, table).sum(axis=1)
    rows, chosen = bridge.view(table), bridge.view(ids)
    sums = np.empty((len(chosen), rows.shape[1]), np.float32)
    text_ranges = threads.ranges(len(chosen), worthwhile=chosen.size > 20_000)
    parts = [slice(start, stop) for start, stop in text_ranges]
    threads.spread(lambda texts: bag.sum_rows(rows, chosen[texts], sums[texts]), parts)
    return bridge.wrap(sums)


def span_mean(table: Tensor, rows: Tensor, spans: Tensor) -> Tensor:
    """[B, D]: the mean of `table[rows]` over one span of each text, or zeros for an empty span.

    `table` is [U, D] and `rows` [B, T]. `spans` [B, 2] has each one's first token, and the one after its last.
    """
    if runtime.uses_kernels():
        return bridge.apply(partial(bag.span_mean, bridge.view(rows), bridge.view(spans)), table)
    first, stop = spans.split(2, axis=1)
    sizes = (stop - first).clip(min=1)
    places = first + paddle.arange(sizes.max(), dtype="int64").unsqueeze(0)  # [B, longest]
    is_inside = (places < stop).astype("int64")
    texts = paddle.ones_like(places).cumsum(0) - 1
    words = paddle.gather_nd(rows, paddle.stack([texts, places * is_inside], axis=2))
    weights = is_inside.astype("float32") / sizes.astype("float32")
    return paddle.matmul(weights.unsqueeze(1), look_up(table, words)).squeeze(1)
