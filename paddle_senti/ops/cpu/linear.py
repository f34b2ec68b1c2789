"""A linear layer over windows of packed tokens. Each thread takes a share of the tokens."""

from collections.abc import Sequence

import numpy as np

from paddle_senti.arrays import Floats, Ints
from paddle_senti.core import threads
from paddle_senti.ops.cpu import products
from paddle_senti.ops.cpu.bridge import Backward, summed
from paddle_senti.ops.cpu.matmul import large
from paddle_senti.ops.cpu.products import NO_BIAS, multiply
from paddle_senti.ops.cpu.recurrence import scatter


def affine(
    windows: Ints | None, tokens_learn: bool, may_round: bool, inputs: Sequence[Floats], training: bool
) -> tuple[Floats, Backward]:
    tokens, weight, bias = inputs
    kind = products.for_training() if may_round and training else products.FLOAT32
    panels = products.pack(weight, kind)
    size, out = tokens.shape[1], large(len(tokens), len(bias))
    token_ranges = threads.ranges(len(tokens), worthwhile=len(tokens) > 100)
    parts = [slice(start, stop) for start, stop in token_ranges]
    table = tokens if windows is None else np.vstack([np.zeros((1, size), np.float32), tokens])

    def forward(rows: slice) -> Floats:
        read = tokens[rows] if windows is None else table.take(windows[rows], axis=0).reshape(-1, len(weight))
        multiply(read, panels, bias, out[rows], False)
        return read

    reads = threads.spread(forward, parts)

    def backward(d_out: Floats) -> Sequence[Floats]:
        back = products.pack_transposed(weight, kind) if tokens_learn else panels
        d_reads = large(len(tokens), len(weight))

        def of_part(job: int) -> tuple[Floats, Floats]:
            rows, d_weight = parts[job], large(*weight.shape)
            products.outer(products.pack(reads[job], kind), products.pack(d_out[rows], kind), d_weight, False)
            if tokens_learn:
                multiply(d_out[rows], back, NO_BIAS, d_reads[rows], False)
            return d_weight, d_out[rows].sum(axis=0)

        gradients = summed(threads.spread(of_part, range(len(parts))))
        if windows is None or not tokens_learn:  # the bridge ignores a frozen input's gradient
            return [d_reads, *gradients]
        d_table = np.zeros_like(table)
        scatter(d_reads.reshape(-1, size), windows.ravel(), d_table)
        return [d_table[1:], *gradients]

    return out, backward


def rows_of(rows: Ints, inputs: Sequence[Floats], training: bool) -> tuple[Floats, Backward]:
    """`table[rows]`, whose gradient Paddle adds up several times more slowly."""
    (table,) = inputs

    def backward(d_out: Floats) -> Sequence[Floats]:
        d_table = np.zeros_like(table)
        scatter(d_out.reshape(rows.size, -1), rows.ravel(), d_table)
        return [d_table]

    return table.take(rows, axis=0), backward
