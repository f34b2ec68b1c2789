"""One peephole LSTM over packed texts, forwards in time or backwards, and its gradient.

Texts are packed step by step, longest first: step t holds the rows `steps[t]:steps[t + 1]`, one for
each text that is long enough. Gates are [rows, 4, units]: candidate, input, forget, output.
"""

import numpy as np

from paddle_senti.arrays import Floats, Ints, offsets_of
from paddle_senti.core.jit import inlined, kernel
from paddle_senti.ops.cpu.matmul import aligned, multiply, pack
from paddle_senti.ops.cpu.simd import WIDTH, Strip, add_to, if_greater, load, prefetch, sigmoid, store, tanh


def by_step(rows: Ints, lengths: Ints) -> tuple[Ints, Ints]:
    """A padded batch, longest text first, in packed order; and its `steps`."""
    alive = np.arange(lengths[0])[:, None] < lengths  # [steps, texts]
    return rows[:, : lengths[0]].T[alive], offsets_of(alive.sum(axis=1))


@inlined
def zeros(rows: int, columns: int) -> Floats:
    matrix = aligned(rows, columns)
    matrix.fill(0)
    return matrix


@inlined
def flushed(x: Strip) -> Strip:
    """A gradient that fades over hundreds of steps becomes denormal, which is very slow on some processors."""
    return if_greater(1e-25, if_greater(x, 0, x, 0 - x), 0, x)


@kernel
def forward(
    gates: Floats, steps: Ints, reverse: bool, weight: Floats, peepholes: Floats, hidden: Floats, before: Floats
) -> None:
    """Turn `gates` from each row's input into its activations, and write `hidden`.

    `before`, unless it is empty, gets the (hidden, cell) state that each row started from.
    """
    units, panels = gates.shape[2], pack(weight)
    flat = gates.reshape(len(gates), 4 * units)
    states, cells = zeros(steps[1], units), zeros(steps[1], units)
    for turn in range(len(steps) - 1):
        step = len(steps) - 2 - turn if reverse else turn
        first, count = steps[step], steps[step + 1] - steps[step]
        multiply(states[:count], panels, flat[first : first + count], True)
        for text in range(count):
            row = first + text
            for unit in range(0, units, WIDTH):
                cell = load(cells, (text, unit))
                if len(before):
                    store(before, (0, row, unit), load(states, (text, unit)))
                    store(before, (1, row, unit), cell)
                candidate = tanh(load(gates, (row, 0, unit)))
                admit = sigmoid(load(gates, (row, 1, unit)) + load(peepholes, (0, unit)) * cell)
                keep = sigmoid(load(gates, (row, 2, unit)) + load(peepholes, (1, unit)) * cell)
                cell = candidate * admit + cell * keep
                emit = sigmoid(load(gates, (row, 3, unit)) + load(peepholes, (2, unit)) * cell)
                state = emit * tanh(cell)
                store(gates, (row, 0, unit), candidate)
                store(gates, (row, 1, unit), admit)
                store(gates, (row, 2, unit), keep)
                store(gates, (row, 3, unit), emit)
                store(cells, (text, unit), cell)
                store(states, (text, unit), state)
                store(hidden, (row, unit), state)


@kernel
def backward(
    gates: Floats,
    steps: Ints,
    reverse: bool,
    weight: Floats,
    peepholes: Floats,
    before: Floats,
    d_hidden: Floats,
) -> tuple[Floats, Floats]:
    """Overwrite `gates` with their inputs' gradient. Returns its sum over the rows, and the peepholes' gradient."""
    units, panels = gates.shape[2], pack(weight.T.copy())
    flat = gates.reshape(len(gates), 4 * units)
    d_states, d_cells = zeros(steps[1], units), zeros(steps[1], units)
    d_bias, d_peepholes = zeros(4, units), zeros(3, units)
    for turn in range(len(steps) - 1):
        step = turn if reverse else len(steps) - 2 - turn
        first, count = steps[step], steps[step + 1] - steps[step]
        for text in range(count):
            row = first + text
            for unit in range(0, units, WIDTH):
                candidate, admit = load(gates, (row, 0, unit)), load(gates, (row, 1, unit))
                keep, emit = load(gates, (row, 2, unit)), load(gates, (row, 3, unit))
                old_cell = load(before, (1, row, unit))
                prefetch(d_hidden, (row + 4, unit))  # its rows are too far apart for the processor to guess
                cell = candidate * admit + old_cell * keep
                squashed = tanh(cell)
                d_state = flushed(load(d_states, (text, unit)) + load(d_hidden, (row, unit)))
                d_emit = d_state * squashed * emit * (1 - emit)
                d_cell = load(d_cells, (text, unit)) + d_state * emit * (1 - squashed * squashed)
                d_cell = flushed(d_cell + d_emit * load(peepholes, (2, unit)))
                d_admit = d_cell * candidate * admit * (1 - admit)
                d_keep = d_cell * old_cell * keep * (1 - keep)
                d_candidate = d_cell * admit * (1 - candidate * candidate)
                through_peepholes = d_admit * load(peepholes, (0, unit)) + d_keep * load(peepholes, (1, unit))
                store(d_cells, (text, unit), d_cell * keep + through_peepholes)
                for gate, d_gate in enumerate((d_candidate, d_admit, d_keep, d_emit)):
                    store(gates, (row, gate, unit), d_gate)
                    add_to(d_bias, (gate, unit), d_gate)
                add_to(d_peepholes, (0, unit), d_admit * old_cell)
                add_to(d_peepholes, (1, unit), d_keep * old_cell)
                add_to(d_peepholes, (2, unit), d_emit * cell)
        multiply(flat[first : first + count], panels, d_states[:count], False)
    return d_bias, d_peepholes


@kernel
def gather(table: Floats, words: Ints, bias: Floats, out: Floats) -> None:
    """`out = table[words] + bias`."""
    for row, word in enumerate(words):
        soon = words[min(row + 4, len(words) - 1)]
        for column in range(0, out.shape[1], WIDTH):
            prefetch(table, (soon, column))
            store(out, (row, column), load(table, (word, column)) + load(bias, (column,)))


@kernel
def scatter(d_out: Floats, words: Ints, d_table: Floats) -> None:
    """`d_table[words] += d_out`, with repeated words adding up."""
    for row, word in enumerate(words):
        for column in range(0, d_out.shape[1], WIDTH):
            add_to(d_table, (word, column), load(d_out, (row, column)))


@kernel
def max_over_steps(values: Floats, steps: Ints) -> tuple[Floats, Ints]:
    """Each text's maximum in each column, and the first row that has it."""
    peaks, winners = aligned(steps[1], values.shape[1]), zeros(steps[1], values.shape[1])
    peaks.fill(-np.inf)
    for step in range(len(steps) - 1):
        for text in range(steps[step + 1] - steps[step]):
            for column in range(0, values.shape[1], WIDTH):
                value, peak = load(values, (steps[step] + text, column)), load(peaks, (text, column))
                store(winners, (text, column), if_greater(value, peak, step, load(winners, (text, column))))
                store(peaks, (text, column), if_greater(peak, value, peak, value))
    rows = np.empty(peaks.shape, np.int64)
    for text in range(len(rows)):
        for column in range(values.shape[1]):
            rows[text, column] = steps[int(winners[text, column])] + text
    return peaks, rows
