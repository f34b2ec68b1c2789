"""Scores for every possible dependency arc."""

import numpy as np
import paddle
from paddle import Tensor

from paddle_senti import runtime
from paddle_senti.ops.cpu import bridge, eisner
from paddle_senti.ops.sequence import mask_of


def arc_scores(dependents: Tensor, heads: Tensor, vector: Tensor, lengths: Tensor) -> Tensor:
    """[B, T, 1 + T]: `vector . tanh(dependent + head)`, from [B, T, M] and, with the root first, [B, 1 + T, M].

    The scores are for decoding: they carry no gradient, and those outside a sentence are zero.
    """
    if runtime.uses_kernels():
        scores = np.zeros((*dependents.shape[:2], heads.shape[1]), np.float32)
        eisner.score_arcs(
            bridge.view(dependents), bridge.view(heads), bridge.view(vector), bridge.view(lengths), scores
        )
        return bridge.wrap(scores)
    inside = mask_of(dependents, lengths) * mask_of(heads, lengths + 1).transpose([0, 2, 1])
    return (
        paddle.matmul(paddle.tanh(dependents.unsqueeze(2) + heads.unsqueeze(1)), vector.unsqueeze(1)).squeeze(3)
        * inside
    )
