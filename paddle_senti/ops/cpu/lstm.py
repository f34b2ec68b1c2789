"""A stack of peephole LSTMs and its pooling, on packed texts. Each thread takes a group of whole texts."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from paddle_senti.arrays import Floats, Ints, offsets_of
from paddle_senti.core import threads
from paddle_senti.ops.cpu import recurrence
from paddle_senti.ops.cpu.arena import Arena
from paddle_senti.ops.cpu.bridge import Backward, summed
from paddle_senti.ops.cpu.matmul import matmul

_GROUP_TOKENS = 6_000  # when predicting: enough rows a step for the matrix kernel, few enough for the cache


class _Layer(NamedTuple):
    table: Floats
    weight: Floats
    """[(k + 1) * units, 4 * units] for layer k: it reads the k layers below, then its own last step."""
    bias: Floats
    peepholes: Floats


def stack(rows: Ints, lengths: Ints, inputs: Sequence[Floats], training: bool) -> tuple[Floats, Backward]:
    layers = [_Layer(*inputs[start : start + 4]) for start in range(0, len(inputs), 4)]
    pooled = np.zeros((len(rows), 6 * layers[0].peepholes.shape[1]), np.float32)

    def forward(texts: Ints) -> "_Group | None":
        group = _Group(layers, rows, texts, lengths[texts], training)
        pooled[texts] = group.forward()
        if training:
            return group
        group.arena.release()
        return None

    groups = [group for group in threads.spread(forward, _divide(lengths, training)) if group]

    def backward(d_pooled: Floats) -> Sequence[Floats]:
        parts = threads.spread(lambda group: group.backward(d_pooled[group.texts]), groups)
        return summed(parts) if parts else [np.zeros_like(array) for array in inputs]

    return pooled, backward


def _divide(lengths: Ints, training: bool) -> list[Ints]:
    """Groups of texts that are not empty, each in order of falling length."""
    order = np.argsort(-lengths, kind="stable")[: np.count_nonzero(lengths)]
    # Neighbours in length share their steps best. Equal tokens are equal work.
    parts = threads.count() if training else max(threads.count(), int(lengths.sum()) // _GROUP_TOKENS)
    part_of = offsets_of(lengths[order])[:-1] * parts // max(1, int(lengths.sum()))
    return [texts for texts in np.split(order, np.flatnonzero(np.diff(part_of)) + 1) if len(texts)]


class _Group:
    def __init__(self, layers: list[_Layer], rows: Ints, texts: Ints, lengths: Ints, training: bool) -> None:
        self.layers, self.texts, self.training = layers, texts, training
        self.units = layers[0].peepholes.shape[1]
        self.words, self.steps = recurrence.by_step(rows[texts], lengths)
        self.last_rows = self.steps[lengths - 1] + np.arange(len(texts))
        # For each layer: outputs, their gradient, four gates and two states. Prediction shares one set of gates.
        self.arena = Arena(len(self.words) * self.units * (8 * len(layers) if training else len(layers) + 4))
        self.hidden = self.arena.take(len(self.words), len(layers) * self.units)  # the layers' outputs, side by side
        self.saved: list[tuple[Floats, Floats]] = []

    def forward(self) -> Floats:
        tokens, units = len(self.words), self.units
        for depth, layer in enumerate(self.layers):
            below, own = slice(depth * units), slice(depth * units, (depth + 1) * units)
            if self.training or depth == 0:
                gates = self.arena.take(tokens, 4 * units)
            recurrence.gather(layer.table, self.words, layer.bias, gates)
            matmul(self.hidden[:, below], layer.weight[below], gates, True)
            if layer is self.layers[-1]:
                input_peaks, self.input_winners = recurrence.max_over_steps(gates, self.steps)
            before = self.arena.take(2 * tokens * self.training, units).reshape(-1, tokens, units)
            by_gate = gates.reshape(tokens, 4, units)
            recurrence.forward(
                by_gate, self.steps, depth % 2 == 1, layer.weight[own], layer.peepholes, self.hidden[:, own], before
            )
            self.saved.append((by_gate, before))
        top = self.hidden[:, -units:]
        output_peaks, self.output_winners = recurrence.max_over_steps(top, self.steps)
        return np.hstack([input_peaks - self.layers[-1].bias, output_peaks, top[self.last_rows]])

    def backward(self, d_pooled: Floats) -> list[Floats]:
        if not self.saved:
            raise RuntimeError("The LSTM kernel's backward pass runs once. To repeat it, use kernels=portable.")
        tokens, units = len(self.words), self.units
        d_input_peaks, d_output_peaks, d_last = np.split(d_pooled, [4 * units, 5 * units], axis=1)
        d_hidden = self.arena.take(*self.hidden.shape)
        d_hidden.fill(0)
        d_top = d_hidden[:, -units:]
        d_top[self.output_winners, np.arange(units)] = d_output_peaks
        d_top[self.last_rows] += d_last
        gradients: list[Floats] = []
        for depth, layer in reversed(list(enumerate(self.layers))):
            below, own = slice(depth * units), slice(depth * units, (depth + 1) * units)
            gates, before = self.saved.pop()
            d_gates = gates.reshape(tokens, 4 * units)
            d_bias, d_peepholes = recurrence.backward(
                gates,
                self.steps,
                depth % 2 == 1,
                layer.weight[own],
                layer.peepholes,
                before,
                d_hidden[:, own],
            )
            d_table, d_weight = np.zeros_like(layer.table), np.empty_like(layer.weight)
            matmul(before[0].T, d_gates, d_weight[own], False)
            if layer is self.layers[-1]:
                d_gates[self.input_winners, np.arange(4 * units)] += d_input_peaks
            matmul(self.hidden[:, below].T, d_gates, d_weight[below], False)
            matmul(d_gates, layer.weight[below].T.copy(), d_hidden[:, below], True)
            recurrence.scatter(d_gates, self.words, d_table)
            gradients[:0] = _Layer(d_table, d_weight, d_bias.ravel(), d_peepholes)
        self.arena.release()
        return gradients
