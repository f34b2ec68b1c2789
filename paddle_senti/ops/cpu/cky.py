"""The best set of nested spans, by the Cocke-Kasami-Younger algorithm."""

import numpy as np

from paddle_senti.arrays import Floats, Ints
from paddle_senti.core.jit import kernel


@kernel
def best_spans(gains: Floats, length: int) -> Ints:
    """`gains[first, width - 1]` is what a span adds by being a phrase. The whole sentence always is one.

    Returns rows of (first token, last token, is a leaf) in pre-order, with a leaf for each token.
    """
    starting, ending = np.zeros((length, length), np.float32), np.zeros((length, length), np.float32)
    splits = np.zeros((length, length), np.int64)
    for extent in range(length):
        for first in range(length - extent):
            last, inside = first + extent, -np.inf if extent else 0.0
            for split in range(first, last):
                if starting[first, split] + ending[last, split + 1] > inside:
                    inside, splits[first, last] = starting[first, split] + ending[last, split + 1], split
            starting[first, last] = ending[last, first] = inside + max(0.0, gains[first, extent])
    spans, count = np.empty((3 * length, 3), np.int64), 0
    pending = [(0, length - 1) for _ in range(min(1, length))]
    while pending:
        first, last = pending.pop()
        if count == 0 or gains[first, last - first] > 0:
            spans[count] = first, last, 0
            count += 1
        if first == last:
            spans[count] = first, last, 1
            count += 1
        else:
            pending += [(splits[first, last] + 1, last), (first, splits[first, last])]
    return spans[:count]
