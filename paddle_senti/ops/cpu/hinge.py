"""A dependency parser's hinge loss and its gradient. Each thread takes a group of sentences."""

from collections.abc import Sequence

import numpy as np

from paddle_senti.arrays import Floats, Ints
from paddle_senti.core import threads
from paddle_senti.core.jit import kernel
from paddle_senti.ops.cpu.bridge import Backward, summed
from paddle_senti.ops.cpu.eisner import best_trees, score_arcs
from paddle_senti.ops.cpu.groups import Group, groups_of
from paddle_senti.ops.cpu.simd import WIDTH, add_to, load, tanh, total


def hinge(index: Ints, lengths: Ints, gold: Ints, inputs: Sequence[Floats], training: bool) -> tuple[Floats, Backward]:
    """The sum over the sentences. The gradient is found along with it, from the arcs in which two trees differ."""
    roles, root, vector = inputs
    size = len(vector)
    table = np.vstack([np.hstack([root, root]), roles]).reshape(-1, 2, size)  # row 0 is the root, and the padding
    d_table = np.zeros_like(table)

    def of_group(group: Group) -> list[Floats]:
        rows, own_lengths, own_gold = index[group.texts], lengths[group.texts], gold[group.texts]
        head_rows = np.hstack([np.zeros_like(rows[:, :1]), rows])
        scores = np.zeros((*rows.shape, head_rows.shape[1]), np.float32)
        score_arcs(table[rows, 0], table[head_rows, 1], vector, own_lengths, scores)
        rival = best_trees(scores, own_lengths, own_gold)
        texts, words = np.nonzero((rival != own_gold) & (rows > 0))
        loss = np.array([len(words)], np.float32)
        d_root, d_vector = np.zeros_like(root), np.zeros_like(vector)
        for tree, sign in ((rival, 1.0), (own_gold, -1.0)):
            heads = head_rows[texts, tree[texts, words]]
            loss += _add_arcs(table, vector, rows[texts, words], heads, sign, d_table, d_root, d_vector)
        return [loss, d_root, d_vector]

    loss, d_root, d_vector = summed(threads.spread(of_group, groups_of(lengths, threads.count())))
    gradients = (d_table[1:].reshape(roles.shape), d_root, d_vector)
    return loss, lambda d_loss: [gradient * d_loss[0] for gradient in gradients]


@kernel
def _add_arcs(
    table: Floats,
    vector: Floats,
    dependents: Ints,
    heads: Ints,
    sign: float,
    d_table: Floats,
    d_root: Floats,
    d_vector: Floats,
) -> float:
    """The sum of the arcs' scores times `sign`, whose gradient it adds to the last three."""
    score = 0.0
    for arc in range(len(heads)):
        dependent, head = dependents[arc], heads[arc]
        for unit in range(0, len(vector), WIDTH):
            hidden = tanh(load(table, (dependent, 0, unit)) + load(table, (head, 1, unit)))
            weight = load(vector, (unit,)) * sign
            score += total(hidden * weight)
            add_to(d_vector, (unit,), hidden * sign)
            d_hidden = weight * (1 - hidden * hidden)
            add_to(d_table, (dependent, 0, unit), d_hidden)
            if head:
                add_to(d_table, (head, 1, unit), d_hidden)
            else:  # threads share the root's row
                add_to(d_root, (0, unit), d_hidden)
    return score
