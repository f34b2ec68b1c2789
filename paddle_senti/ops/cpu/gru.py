"""A bidirectional GRU over packed steps, as in `recurrence.py`. Each direction has a thread.

The gates are reset, update and candidate, as `paddle.nn.GRU` orders them.
"""

from collections.abc import Sequence

import numpy as np

from paddle_senti.arrays import Floats, Ints
from paddle_senti.core import threads
from paddle_senti.core.jit import kernel
from paddle_senti.ops.cpu.bridge import Backward
from paddle_senti.ops.cpu.matmul import large, matmul, multiply, pack, transposed
from paddle_senti.ops.cpu.recurrence import by_step, flushed, zeros
from paddle_senti.ops.cpu.simd import WIDTH, add_to, load, sigmoid, store, tanh


def directions(
    rows: Ints, index: Ints, lengths: Ints, inputs: Sequence[Floats], training: bool
) -> tuple[Floats, Backward]:
    """`inputs` are the distinct words' vectors, then each direction's two weights and two biases."""
    vectors, units = inputs[0], inputs[2].shape[1]
    by_length = np.argsort(-lengths, kind="stable")
    order, steps = by_step(index[by_length] - 1, lengths[by_length])
    distinct, words = np.unique(by_step(rows[by_length], lengths[by_length])[0], return_inverse=True)
    read, out = vectors[distinct], large(len(order), 2 * units).reshape(-1, 2, units)

    def forward(side: int) -> tuple[Floats, Floats]:
        from_word, from_state, word_bias, state_bias = inputs[1 + 4 * side : 5 + 4 * side]
        table, kept = large(len(read), 3 * units), len(order) * training
        table[:] = word_bias
        matmul(read, transposed(from_word), table, True)
        gates, before = large(kept, 4 * units).reshape(kept, 4, units), large(kept, units)
        by_gate = table.reshape(-1, 3, units), state_bias.reshape(3, units)
        _forward(*by_gate, words, order, steps, side, transposed(from_state), out, gates, before)
        return gates, before

    saved = threads.spread(forward, range(2))

    def backward(d_out: Floats) -> Sequence[Floats]:
        def of_side(side: int) -> list[Floats]:
            (from_word, from_state), (gates, before) = inputs[1 + 4 * side : 3 + 4 * side], saved[side]
            d_table, d_gates = np.zeros((len(read), 3, units), np.float32), large(len(order), 3 * units)
            _backward(gates, before, words, order, steps, side, from_state, d_out.reshape(out.shape), d_gates, d_table)
            d_flat = d_table.reshape(len(read), -1)
            products = [(d_flat, from_word), (d_flat.T, read), (d_gates.T, before)]
            results = [large(len(left), right.shape[1]) for left, right in products]
            for (left, right), result in zip(products, results, strict=True):
                matmul(left, right, result, False)
            return [*results, d_flat.sum(axis=0), d_gates.sum(axis=0)]

        first, second = threads.spread(of_side, range(2))
        d_vectors = np.zeros_like(vectors)
        d_vectors[distinct] = first[0] + second[0]
        return [d_vectors, *first[1:], *second[1:]]

    return out.reshape(len(order), -1), backward


@kernel
def _forward(
    table: Floats,
    bias: Floats,
    words: Ints,
    order: Ints,
    steps: Ints,
    side: int,
    weight: Floats,
    out: Floats,
    gates: Floats,
    before: Floats,
) -> None:
    """`gates` and `before`, unless they are empty, get what the gradient needs."""
    units, panels = len(weight), pack(weight)
    states, flat = zeros(steps[1], units), zeros(steps[1], 3 * units)
    products = flat.reshape(steps[1], 3, units)
    for turn in range(len(steps) - 1):
        step = len(steps) - 2 - turn if side else turn
        first, count = steps[step], steps[step + 1] - steps[step]
        multiply(states[:count], panels, flat[:count], False)
        for text in range(count):
            row, word = first + text, words[first + text]
            for unit in range(0, units, WIDTH):
                reset = sigmoid(load(table, (word, 0, unit)) + load(products, (text, 0, unit)) + load(bias, (0, unit)))
                keep = sigmoid(load(table, (word, 1, unit)) + load(products, (text, 1, unit)) + load(bias, (1, unit)))
                recalled = load(products, (text, 2, unit)) + load(bias, (2, unit))
                candidate, old = tanh(load(table, (word, 2, unit)) + reset * recalled), load(states, (text, unit))
                state = candidate + keep * (old - candidate)
                store(states, (text, unit), state)
                store(out, (order[row], side, unit), state)
                if len(gates):
                    store(before, (row, unit), old)
                    for gate, value in enumerate((reset, keep, candidate, recalled)):
                        store(gates, (row, gate, unit), value)


@kernel
def _backward(
    gates: Floats,
    before: Floats,
    words: Ints,
    order: Ints,
    steps: Ints,
    side: int,
    weight: Floats,
    d_out: Floats,
    d_flat: Floats,
    d_table: Floats,
) -> None:
    """`d_flat` gets the gradient of the products with the previous state."""
    units, panels = weight.shape[1], pack(weight)
    d_states, d_products = zeros(steps[1], units), d_flat.reshape(len(gates), 3, units)
    for turn in range(len(steps) - 1):
        step = turn if side else len(steps) - 2 - turn
        first, count = steps[step], steps[step + 1] - steps[step]
        for text in range(count):
            row, word = first + text, words[first + text]
            for unit in range(0, units, WIDTH):
                reset, keep = load(gates, (row, 0, unit)), load(gates, (row, 1, unit))
                candidate, recalled = load(gates, (row, 2, unit)), load(gates, (row, 3, unit))
                d_state = flushed(load(d_states, (text, unit)) + load(d_out, (order[row], side, unit)))
                d_candidate = d_state * (1 - keep) * (1 - candidate * candidate)
                d_keep = d_state * (load(before, (row, unit)) - candidate) * keep * (1 - keep)
                d_reset = d_candidate * recalled * reset * (1 - reset)
                store(d_states, (text, unit), d_state * keep)
                for gate, d_gate in enumerate((d_reset, d_keep, d_candidate)):
                    add_to(d_table, (word, gate, unit), d_gate)
                    store(d_products, (row, gate, unit), d_gate * reset if gate == 2 else d_gate)
        multiply(d_flat[first : first + count], panels, d_states[:count], True)
