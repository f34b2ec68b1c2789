"""A linear layer over windows of packed tokens. Each thread takes a share of the tokens."""

from collections.abc import Sequence

import numpy as np

from paddle_senti.arrays import Floats, Ints
from paddle_senti.core import threads
from paddle_senti.ops.cpu.bridge import Backward, summed
from paddle_senti.ops.cpu.matmul import large, matmul, transposed
from paddle_senti.ops.cpu.recurrence import scatter


def affine(
    windows: Ints | None, tokens_learn: bool, inputs: Sequence[Floats], training: bool
) -> tuple[Floats, Backward]:
    tokens, weight, bias = inputs
    size, out = tokens.shape[1], large(len(tokens), len(bias))
    shares = [slice(*share) for share in threads.shares(len(tokens), worthwhile=len(tokens) > 100)]
    table = tokens if windows is None else np.vstack([np.zeros((1, size), np.float32), tokens])

    def forward(share: slice) -> Floats:
        read = tokens[share] if windows is None else table.take(windows[share], axis=0).reshape(-1, len(weight))
        out[share] = bias
        matmul(read, weight, out[share], True)
        return read

    reads = threads.spread(forward, shares)

    def backward(d_out: Floats) -> Sequence[Floats]:
        back = transposed(weight) if tokens_learn else weight

        def share_of(job: int) -> tuple[Floats, ...]:
            share, d_weight, d_table = shares[job], large(*weight.shape), np.zeros(table.shape, np.float32)
            matmul(reads[job].T, d_out[share], d_weight, False)
            if tokens_learn and windows is None:
                matmul(d_out[share], back, d_table[share], False)
            elif tokens_learn and windows is not None:
                d_read = large(*reads[job].shape)
                matmul(d_out[share], back, d_read, False)
                scatter(d_read.reshape(-1, size), windows[share].ravel(), d_table)
            return d_table[-len(tokens) :], d_weight, d_out[share].sum(axis=0)

        return summed(threads.spread(share_of, range(len(shares))))

    return out, backward
