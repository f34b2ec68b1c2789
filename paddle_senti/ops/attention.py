"""Attention with one query for each text."""

from functools import partial

import paddle
import paddle.nn.functional as F
from paddle import Tensor

from paddle_senti import runtime
from paddle_senti.ops.cpu import attention, bridge
from paddle_senti.ops.packed import Packing
from paddle_senti.ops.sequence import LOWEST


def attend(values: Tensor, scores: Tensor, packing: Packing) -> tuple[Tensor, Tensor]:
    """The softmax of `scores` [B, T] over each text's tokens, and the mean of `values` [B, T, D] under it."""
    weights = F.softmax(scores + (1 - packing.mask.squeeze(2)) * LOWEST)
    return weights, paddle.matmul(weights.unsqueeze(1), values).squeeze(1)


def tanh_attention(states: Tensor, queries: Tensor, packing: Packing) -> tuple[Tensor, Tensor]:
    """The softmax [B, T] of `tanh(state . query)` over each text, and the mean [B, H] of its states under it.

    `states` are [N, H] and `queries` [B, H]. Every text must have a token. The weights carry no gradient.
    """
    if runtime.uses_kernels():
        index, lengths = bridge.batch(packing.index, packing.lengths)
        both = bridge.apply(partial(attention.tanh_attention, lengths, index.shape[1]), states, queries)
        means, weights = both.split([queries.shape[1], -1], axis=1)
    else:
        padded = packing.unpack(states)  # [B, T, H]
        scores = paddle.tanh(paddle.matmul(padded, queries.unsqueeze(2)).squeeze(2))
        weights, means = attend(padded, scores, packing)
    return weights.detach(), means
