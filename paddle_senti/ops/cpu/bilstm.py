"""Ordinary LSTMs that give every token an output. A thread takes one direction of a group of texts.

The gates are [rows, 4, units]: candidate, input, forget, output. `order` and `steps` are as in `recurrence.py`.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from paddle_senti.arrays import Array, Floats, Ints, offsets_of
from paddle_senti.core import threads
from paddle_senti.core.jit import inlined, kernel
from paddle_senti.ops.cpu import products
from paddle_senti.ops.cpu.bridge import Backward, summed
from paddle_senti.ops.cpu.dropout import drop, dropped, new_seed
from paddle_senti.ops.cpu.groups import Group, groups_of
from paddle_senti.ops.cpu.matmul import aligned, large
from paddle_senti.ops.cpu.products import NO_BIAS, multiply, product_into
from paddle_senti.ops.cpu.recurrence import by_step, flushed, scatter, zeros
from paddle_senti.ops.cpu.simd import NARROW, WIDTH, load_narrow, prefetch, sigmoid, store, tanh

_GROUP_TEXTS = 96  # when predicting, so that a step's gates stay in the cache
_SLIGHT = 32  # tokens that are done before another thread would wake


class Plan(NamedTuple):
    """What the LSTMs need beside their tensors."""

    lengths: Ints
    words: Ints | None
    """Each token's row in the first input. None if that input holds the tokens themselves."""
    rates: tuple[float, float]
    """Of dropout, on the tokens and on the outputs."""
    may_round: bool
    tokens_learn: bool


_Output = tuple[Floats, int, float, int]
"""The outputs [tokens, sides, units] or their gradient, one side, and the rate and the seed of their dropout."""


class _Saved(NamedTuple):
    tokens: Floats
    order: Ints
    steps: Ints
    gates: Floats
    before: Floats
    """[2, tokens, units]: the state and the cell that each token started from."""


def directions(plan: Plan, inputs: Sequence[Floats], training: bool) -> tuple[Floats, Backward]:
    """`inputs` are the tokens or the words' vectors, their weight and bias, and the states' weights."""
    run = _Run(plan, inputs, training)
    parts = -(-threads.count() // run.sides) if len(run.out) > _SLIGHT else 1
    groups = groups_of(plan.lengths, parts if training else max(parts, len(plan.lengths) // _GROUP_TEXTS))
    jobs = [(group, side) for group in groups for side in range(run.sides)]
    saved = threads.spread(lambda job: run.forward(*job), jobs)

    def backward(d_out: Floats) -> Sequence[Floats]:
        by_side = d_out.reshape(run.out.shape)
        d_weights = [[np.empty_like(array) for array in inputs[1:]] for _ in groups]

        def of_job(job: int) -> Floats:
            return run.backward(*jobs[job], saved[job], by_side, d_weights[job // run.sides])

        d_reads = threads.spread(of_job, range(len(jobs)))
        if plan.words is None:  # each group's rows are its own
            by_group = [d_reads[first : first + run.sides] for first in range(0, len(jobs), run.sides)]
            d_read = np.concatenate([sum(others, first) for first, *others in by_group])
        else:
            d_read = sum(d_reads[1:], d_reads[0])
        return [d_read, *summed(d_weights)]

    return run.out.reshape(len(run.out), -1), backward


class _Run:
    def __init__(self, plan: Plan, inputs: Sequence[Floats], training: bool) -> None:
        self.plan, self.training = plan, training
        self.read, self.weight, self.bias, self.from_state = inputs
        self.sides, self.units, _ = self.from_state.shape
        rounded = products.for_training() if training else products.for_prediction()
        self.kind = rounded if plan.may_round else products.FLOAT32
        self.out = large(int(plan.lengths.sum()), self.sides * self.units).reshape(-1, self.sides, self.units)
        self.seed = new_seed() if any(plan.rates) else 0
        self.panels: dict[int, tuple[Array, Array]] = {}
        self.tables: list[Floats] = []
        if plan.words is not None and not training and not plan.rates[0]:  # then a word's mentions are alike
            self.tables = [large(len(self.read), 4 * self.units) for _ in range(self.sides)]
            is_worthwhile = threads.count() > self.sides and len(self.read) > _SLIGHT
            word_ranges = threads.ranges(len(self.read), worthwhile=is_worthwhile)
            threads.spread(self._fill, [(side, slice(*words)) for words in word_ranges for side in range(self.sides)])

    def columns(self, side: int) -> slice:
        return slice(4 * self.units * side, 4 * self.units * (side + 1))

    def _packed(self, side: int) -> tuple[Array, Array]:
        """The panels of the inputs' weight and of the states'. The first thread that needs them makes them."""
        if side not in self.panels:
            from_input = products.pack(self.weight[:, self.columns(side)], self.kind)
            self.panels[side] = from_input, products.pack(self.from_state[side], self.kind)
        return self.panels[side]

    def _fill(self, job: tuple[int, slice]) -> None:
        side, words = job
        multiply(
            self.read[words], self._packed(side)[0], self.bias[self.columns(side)], self.tables[side][words], False
        )

    def _output(self, values: Floats, group: Group, side: int) -> _Output:
        first_place = len(self.out) * self.read.shape[1] + group.tokens.start * self.sides * self.units
        return values[group.tokens], side, self.plan.rates[1], int(self.seed + first_place)

    def _tokens(self, group: Group) -> Floats:
        words, rate = self.plan.words, self.plan.rates[0]
        tokens = self.read[group.tokens] if words is None else self.read.take(words[group.tokens], axis=0)
        if not rate:
            return tokens
        thinned: Floats = large(*tokens.shape)
        drop(tokens, rate, self.seed, group.tokens.start, thinned)
        return thinned

    def forward(self, group: Group, side: int) -> _Saved | None:
        order, steps = _by_step(self.plan.lengths[group.texts])
        from_input, from_state = self._packed(side)
        if self.tables and self.plan.words is not None:
            table, rows = self.tables[side], self.plan.words[group.tokens][order]
        else:
            tokens = self._tokens(group)
            table, rows = large(len(order), 4 * self.units), order
            multiply(tokens, from_input, self.bias[self.columns(side)], table, False)
        gates, kept = table.reshape(-1, 4, self.units), len(order) * self.training
        before = large(2 * kept, self.units).reshape(2, kept, self.units)
        _forward(gates, rows, order, steps, from_state, self._output(self.out, group, side), before)
        return _Saved(tokens, order, steps, gates, before) if self.training else None

    def backward(self, group: Group, side: int, saved: _Saved | None, d_out: Floats, d_weights: list[Floats]) -> Floats:
        """Write the direction's part of the group's `d_weights`, and return its gradient of what the group read."""
        assert saved
        columns = self.columns(side)
        d_weight, d_bias, d_from_state = d_weights
        d_gates = large(len(saved.order), 4 * self.units)
        back = products.pack_transposed(self.from_state[side], self.kind)
        d_output = self._output(d_out, group, side)
        _backward(
            saved.order, saved.steps, saved.gates, saved.before, back, d_output, d_gates.reshape(-1, 4, self.units)
        )
        packed = products.pack(d_gates, self.kind)
        products.outer(products.pack(saved.tokens, self.kind), packed, d_weight[:, columns], False)
        products.outer(products.pack(saved.before[0], self.kind), packed, d_from_state[side], False)
        d_gates.sum(axis=0, out=d_bias[columns])
        if not self.plan.tokens_learn:
            return saved.tokens[:0]  # the bridge ignores a frozen input's gradient
        d_tokens: Floats = large(*saved.tokens.shape)
        multiply(d_gates, products.pack_transposed(self.weight[:, columns], self.kind), NO_BIAS, d_tokens, False)
        if self.plan.rates[0]:
            drop(d_tokens, self.plan.rates[0], self.seed, group.tokens.start, d_tokens)
        if self.plan.words is None:
            return d_tokens
        d_vectors = np.zeros_like(self.read)
        scatter(d_tokens, self.plan.words[group.tokens], d_vectors)
        return d_vectors


def _by_step(lengths: Ints) -> tuple[Ints, Ints]:
    by_length = np.argsort(-lengths, kind="stable")
    tokens = offsets_of(lengths)[by_length, None] + np.arange(lengths.max())
    return by_step(tokens, lengths[by_length])


@inlined
def _whole_tiles(rows: int) -> int:
    """So many rows, or a few more if those take less time: `multiply` takes six, four or one at once."""
    return rows + (0, 0, 2, 1, 0, 1)[rows % 6]


@inlined
def _prefetch_gates(gates: Floats, row: int, unit: int) -> None:
    """One strip of units' share of a row. A step's rows lie too far apart for the processor to guess."""
    for start in range(0, 4 * NARROW, WIDTH):
        prefetch(gates, (row, 0, 4 * unit + start))


@kernel
def _forward(
    table: Floats, rows: Ints, order: Ints, steps: Ints, panels: Array, output: _Output, before: Floats
) -> None:
    """`rows` of `table` hold the gates' inputs. Unless `before` is empty, they are replaced by the activations."""
    out, side, rate, seed = output
    units = table.shape[2]
    texts = _whole_tiles(steps[1])
    states, cells, flat = zeros(texts, units), zeros(texts, units), aligned(texts, 4 * units)
    recurrent = flat.reshape(texts, 4, units)
    for turn in range(len(steps) - 1):
        step = len(steps) - 2 - turn if side else turn
        first, count = steps[step], steps[step + 1] - steps[step]
        product_into(states[: _whole_tiles(count)], panels, flat[: _whole_tiles(count)])
        for text in range(count):
            row, token = rows[first + text], order[first + text]
            soon = rows[first + min(text + 1, count - 1)]
            for unit in range(0, units, NARROW):
                _prefetch_gates(table, soon, unit)
                candidate = tanh(load_narrow(table, (row, 0, unit)) + load_narrow(recurrent, (text, 0, unit)))
                admit = sigmoid(load_narrow(table, (row, 1, unit)) + load_narrow(recurrent, (text, 1, unit)))
                keep = sigmoid(load_narrow(table, (row, 2, unit)) + load_narrow(recurrent, (text, 2, unit)))
                emit = sigmoid(load_narrow(table, (row, 3, unit)) + load_narrow(recurrent, (text, 3, unit)))
                cell = load_narrow(cells, (text, unit))
                if before.shape[1]:
                    store(before, (0, token, unit), load_narrow(states, (text, unit)))
                    store(before, (1, token, unit), cell)
                    store(table, (row, 0, unit), candidate)
                    store(table, (row, 1, unit), admit)
                    store(table, (row, 2, unit), keep)
                    store(table, (row, 3, unit), emit)
                cell = candidate * admit + cell * keep
                state = emit * tanh(cell)
                store(cells, (text, unit), cell)
                store(states, (text, unit), state)
                if rate:
                    state = dropped(state, rate, seed + (token * out.shape[1] + side) * units + unit)
                store(out, (token, side, unit), state)


@kernel
def _backward(
    order: Ints, steps: Ints, gates: Floats, before: Floats, panels: Array, d_output: _Output, d_gates: Floats
) -> None:
    """Write the gradient of the gates' inputs. `panels` are those of the states' weight, transposed."""
    d_out, side, rate, seed = d_output
    units = gates.shape[2]
    texts = _whole_tiles(steps[1])
    d_states, d_cells, flat = zeros(texts, units), zeros(texts, units), zeros(texts, 4 * units)
    d_step = flat.reshape(texts, 4, units)
    for turn in range(len(steps) - 1):
        step = turn if side else len(steps) - 2 - turn
        first, count = steps[step], steps[step + 1] - steps[step]
        for text in range(count):
            token, soon = order[first + text], order[first + min(text + 1, count - 1)]
            for unit in range(0, units, NARROW):
                _prefetch_gates(gates, soon, unit)
                _prefetch_gates(d_gates, soon, unit)
                candidate, admit = load_narrow(gates, (token, 0, unit)), load_narrow(gates, (token, 1, unit))
                keep, emit = load_narrow(gates, (token, 2, unit)), load_narrow(gates, (token, 3, unit))
                old_cell = load_narrow(before, (1, token, unit))
                squashed = tanh(candidate * admit + old_cell * keep)
                d_state = load_narrow(d_out, (token, side, unit))
                if rate:
                    d_state = dropped(d_state, rate, seed + (token * d_out.shape[1] + side) * units + unit)
                d_state = flushed(d_state + load_narrow(d_states, (text, unit)))
                d_cell = flushed(load_narrow(d_cells, (text, unit)) + d_state * emit * (1 - squashed * squashed))
                d_candidate = d_cell * admit * (1 - candidate * candidate)
                d_admit = d_cell * candidate * admit * (1 - admit)
                d_keep = d_cell * old_cell * keep * (1 - keep)
                d_emit = d_state * squashed * emit * (1 - emit)
                store(d_cells, (text, unit), d_cell * keep)
                for gate, d_gate in enumerate((d_candidate, d_admit, d_keep, d_emit)):
                    store(d_gates, (token, gate, unit), d_gate)
                    store(d_step, (text, gate, unit), d_gate)
        product_into(flat[: _whole_tiles(count)], panels, d_states[: _whole_tiles(count)])
