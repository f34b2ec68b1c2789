"""LSTMs that give every token an output. Each direction has a thread."""

from collections.abc import Sequence

import numpy as np

from paddle_senti.arrays import Floats, Ints
from paddle_senti.core import threads
from paddle_senti.ops.cpu import recurrence
from paddle_senti.ops.cpu.bridge import Backward
from paddle_senti.ops.cpu.matmul import large, matmul


def directions(index: Ints, lengths: Ints, inputs: Sequence[Floats], training: bool) -> tuple[Floats, Backward]:
    gate_inputs, weights = inputs
    tokens, (count, units, _) = len(gate_inputs), weights.shape
    by_length = np.argsort(-lengths, kind="stable")
    order, steps = recurrence.by_step(index[by_length] - 1, lengths[by_length])
    no_peepholes, out = np.zeros((3, units), np.float32), np.empty((tokens, count, units), np.float32)

    def forward(side: int) -> tuple[Floats, Floats]:
        gates, hidden = gate_inputs.reshape(tokens, count, 4, units)[order, side], large(tokens, units)
        before = large(2 * tokens * training, units).reshape(-1, tokens, units)
        recurrence.forward(gates, steps, side == 1, weights[side], no_peepholes, hidden, before)
        out[order, side] = hidden
        return gates, before

    saved = threads.spread(forward, range(count))

    def backward(d_out: Floats) -> Sequence[Floats]:
        d_inputs, d_weights = np.empty((tokens, count, 4 * units), np.float32), np.empty_like(weights)

        def of_side(side: int) -> None:
            gates, before = saved[side][0].copy(), saved[side][1]
            d_hidden = d_out.reshape(out.shape)[order, side]
            recurrence.backward(gates, steps, side == 1, weights[side], no_peepholes, before, d_hidden)
            d_inputs[order, side] = d_gates = gates.reshape(tokens, -1)
            matmul(before[0].T, d_gates, d_weights[side], False)

        threads.spread(of_side, range(count))
        return d_inputs.reshape(gate_inputs.shape), d_weights

    return out.reshape(tokens, -1), backward
