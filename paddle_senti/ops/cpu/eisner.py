"""The best projective dependency tree (Eisner, COLING 1996), and the arc scores that it is found from."""

import numpy as np

from paddle_senti.arrays import Floats, Ints
from paddle_senti.core.jit import inlined, kernel
from paddle_senti.ops.cpu.simd import NARROW, full_narrow, load_narrow, store, tanh


@kernel
def score_arcs(dependents: Floats, heads: Floats, vector: Floats, lengths: Ints, scores: Floats) -> None:
    for text, length in enumerate(lengths):
        across = heads[text, : length + 1].T.copy()  # so that a strip holds many heads
        for word in range(length):
            for head in range(0, length + 1, NARROW):
                total = full_narrow(0)
                for unit in range(len(vector)):
                    total += tanh(load_narrow(across, (unit, head)) + dependents[text, word, unit]) * vector[unit]
                store(scores[text, word, : length + 1], (head,), total)


def best_trees(scores: Floats, lengths: Ints, gold: Ints | None = None) -> Ints:
    """[B, T] heads, 0 being the root, which has one child. `scores[b, word, head]` counts heads the same way.

    With `gold` heads, each arc that differs from them scores one more: the tree that a hinge loss needs.
    """
    if gold is not None:
        scores = scores + (np.arange(scores.shape[2]) != gold[:, :, None]).astype(scores.dtype)
    heads = np.zeros(scores.shape[:2], np.int64)
    _decode(scores, lengths, heads)
    return heads


@inlined
def _best_split(left: Floats, right: Floats, start: int, stop: int, shift: int) -> tuple[float, int]:
    best, where = -np.inf, start
    for split in range(start, stop):
        if left[split] + right[split + shift] > best:
            best, where = left[split] + right[split + shift], split
    return best, where


@kernel
def _decode(scores: Floats, lengths: Ints, heads: Ints) -> None:
    """`whole[h, e]` is the best half-tree from head h to its edge e; `arc[h, d]` the best that ends in h -> d."""
    for text, length in enumerate(lengths):
        whole, arc = np.zeros((length, length)), np.zeros((length, length))
        whole_split, arc_split = np.zeros((length, length), np.int64), np.zeros((length, length), np.int64)
        for width in range(1, length):
            for left in range(length - width):
                right = left + width
                inside, split = _best_split(whole[left], whole[right], left, right, 1)
                arc[left, right], arc_split[left, right] = inside + scores[text, right, left + 1], split
                arc[right, left], arc_split[right, left] = inside + scores[text, left, right + 1], split
                whole[left, right], whole_split[left, right] = _best_split(
                    arc[left], whole[:, right], left + 1, right + 1, 0
                )
                whole[right, left], whole_split[right, left] = _best_split(arc[right], whole[:, left], left, right, 0)
        if length == 0:
            continue
        root = _best_split(whole[:, 0] + scores[text, :length, 0], whole[:, length - 1], 0, length, 0)[1]
        pending = [(root, 0), (root, length - 1)]
        while pending:
            head, edge = pending.pop()
            if head != edge:
                child = whole_split[head, edge]
                heads[text, child], split = head + 1, arc_split[head, child]
                pending += [(child, edge), (min(head, child), split), (max(head, child), split + 1)]
