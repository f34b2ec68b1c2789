"""Sums of table rows."""

import numpy as np
import paddle.nn.functional as F
from paddle import Tensor

from paddle_senti import runtime
from paddle_senti.core import threads
from paddle_senti.ops.cpu import bag, bridge


def bag_sum(table: Tensor, ids: Tensor) -> Tensor:
    """[B, D]: the sum of the rows of `table` [V, D] that `ids` [B, N] name. Row 0 pads, and must be zero."""
    if not (runtime.uses_kernels() and table.stop_gradient):
        return F.embedding(ids, table).sum(axis=1)
    rows, chosen = bridge.view(table), bridge.view(ids)
    sums = np.empty((len(chosen), rows.shape[1]), np.float32)
    shares = [slice(*share) for share in threads.shares(len(chosen), worthwhile=chosen.size > 20_000)]
    threads.spread(lambda share: bag.sum_rows(rows, chosen[share], sums[share]), shares)
    return bridge.wrap(sums)
