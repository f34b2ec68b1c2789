"""Scores for dependency arcs: `vector . tanh(dependent + head)`.

`roles` [N, 2M] has each token's vector as a dependent and then as a head, `root` [1, M] the root's as a head, and
`vector` is [M]. Heads are counted from 1, and 0 is the root.
"""

from functools import partial

import numpy as np
import paddle
from paddle import Tensor

from paddle_senti import runtime
from paddle_senti.ops.cpu import bridge, eisner, hinge
from paddle_senti.ops.packed import Packing
from paddle_senti.ops.sequence import mask_of


def arc_scores(roles: Tensor, root: Tensor, vector: Tensor, packing: Packing) -> Tensor:
    """[B, T, 1 + T]: the score of each head for each word.

    The scores are for decoding: they carry no gradient, and those outside a sentence are zero.
    """
    dependents, heads = (packing.unpack(role) for role in roles.split(2, axis=1))
    heads = paddle.concat([paddle.zeros_like(heads[:, :1]) + root, heads], axis=1)
    if runtime.uses_kernels():
        scores = np.zeros((*dependents.shape[:2], heads.shape[1]), np.float32)
        lengths = bridge.view(packing.lengths)
        eisner.score_arcs(bridge.view(dependents), bridge.view(heads), bridge.view(vector), lengths, scores)
        return bridge.wrap(scores)
    inside = packing.mask * mask_of(heads, packing.lengths + 1).transpose([0, 2, 1])
    hidden = paddle.tanh(dependents.unsqueeze(2) + heads.unsqueeze(1))  # [B, T, 1 + T, M]
    return paddle.matmul(hidden, vector.unsqueeze(1)).squeeze(3) * inside


def arc_hinge(roles: Tensor, root: Tensor, vector: Tensor, gold: Tensor, packing: Packing) -> Tensor:
    """The mean over sentences of `max over trees [score + wrong arcs] - score of gold`, for heads `gold` [B, T]."""
    if runtime.uses_kernels():
        batch = bridge.batch(packing.index, packing.lengths)
        return bridge.apply(partial(hinge.hinge, *batch, bridge.view(gold)), roles, root, vector).sum() / len(gold)
    with paddle.no_grad():
        scores = arc_scores(roles, root, vector, packing).numpy()
    rival = paddle.to_tensor(eisner.best_trees(scores, packing.lengths.numpy(), gold.numpy()))
    dependents, heads = roles.split(2, axis=1)
    heads = paddle.concat([root, heads])

    def score(tree: Tensor) -> Tensor:  # only the two trees' arcs need a gradient
        is_word = (tree > 0).astype("int64")
        rows = packing.pack((tree + packing.index[:, :1] - 1) * is_word)
        return paddle.matmul(paddle.tanh(dependents + paddle.gather(heads, rows)), vector)

    wrong = packing.pack((rival != gold).astype("float32"))
    return (score(rival) + wrong - score(gold)).sum() / len(gold)
