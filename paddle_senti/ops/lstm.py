"""LSTMs of H units that take their gates' inputs ready-made, as Fluid's `dynamic_lstm` does."""

from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

import paddle
import paddle.nn.functional as F
from paddle import Tensor

from paddle_senti import runtime
from paddle_senti.ops.cpu import bilstm, bridge, lstm
from paddle_senti.ops.packed import Packing
from paddle_senti.ops.sequence import LOWEST, at, mask_of, max_over_time, running_max


class StackLayer(NamedTuple):
    """Layer k's input is `table[word]` plus a product with the outputs of all k layers below it."""

    table: Tensor
    """[U, 4H]"""
    weight: Tensor
    """[(k + 1) * H, 4H]: the rows that read the layers below, then those that read its own previous step."""
    bias: Tensor
    """[4H], for the candidate and the input, forget and output gates."""
    peepholes: Tensor
    """[3, H], for the input, forget and output gates."""


def lstm_stack(layers: Sequence[StackLayer], rows: Tensor, lengths: Tensor) -> list[Tensor]:
    """Run the layers, every second one backwards, and pool the top one over time.

    Returns the maximum of its input [B, 4H], the maximum of its output [B, H] and its last output [B, H].
    """
    units = layers[0].peepholes.shape[1]
    if runtime.uses_kernels():
        tensors = [tensor for layer in layers for tensor in layer]
        pooled = bridge.apply(partial(lstm.stack, *bridge.batch(rows, lengths)), *tensors)
        return list(pooled.split([4 * units, units, units], axis=1))
    mask = mask_of(rows, lengths)
    # Padding reads one more row of each table, so low that it shuts every gate and never wins a maximum.
    padding = paddle.shape(layers[0].table)[0].astype("int64")
    by_step = paddle.where(mask.squeeze(2) > 0, rows, paddle.zeros_like(rows) + padding).transpose([1, 0])  # [T, B]
    below = None
    for depth, layer in enumerate(layers):
        table = paddle.concat([layer.table + layer.bias, paddle.full([1, 4 * units], LOWEST)])
        steps = by_step.flip([0]) if depth % 2 else by_step
        below, input_peaks = runtime.with_loops(_recur)(layer, table, steps, below, depth, depth + 1 == len(layers))
    outputs = paddle.stack(below, axis=1).reshape([0, 0, units])  # [B, T, H]
    outputs = outputs.flip([1]) if len(layers) % 2 == 0 else outputs
    last = paddle.matmul(mask - mask_of(rows, lengths - 1), outputs, transpose_x=True).squeeze(1)
    return [(input_peaks - layers[-1].bias) * mask[:, 0], max_over_time(outputs, mask), last]


def lstm_directions(gate_inputs: Tensor, weights: Tensor, packing: Packing) -> Tensor:
    """[N, S * H]: S ordinary LSTMs, the second backwards. `gate_inputs` is [N, S * 4H], `weights` [S, H, 4H]."""
    sides, units, _ = weights.shape
    if runtime.uses_kernels():
        return bridge.apply(
            partial(bilstm.directions, *bridge.batch(packing.index, packing.lengths)), gate_inputs, weights
        )
    by_step, outputs = packing.index.transpose([1, 0]), []
    for side in range(sides):
        own = gate_inputs[:, side * 4 * units : (side + 1) * 4 * units]
        table = paddle.concat([paddle.full([1, 4 * units], LOWEST), own])
        layer = StackLayer(table, weights[side], paddle.zeros([4 * units]), paddle.zeros([3, units]))
        states, _ = runtime.with_loops(_recur)(layer, table, by_step.flip([0]) if side else by_step, None, 0, False)
        padded = paddle.stack(states, axis=1).reshape([0, 0, units])
        outputs.append(packing.pack(padded.flip([1]) if side else padded))
    return paddle.concat(outputs, axis=1)


def _recur(layer: StackLayer, table: Tensor, rows: Tensor, below: Any, depth: int, is_top: bool) -> tuple[Any, Tensor]:
    """One layer, a step at a time, so that no [B, T, 4H] tensor leaves the cache.

    `below` has the outputs of all the lower layers for each step, in the opposite order. Returns the
    same with this layer's added or, for the top layer, its own outputs and the maximum of its input.
    """
    units, steps, texts = layer.peepholes.shape[1], paddle.shape(rows)[0], paddle.shape(rows)[1]
    own_weight = layer.weight[depth * units :]
    lower_weight = layer.weight[: depth * units] if depth > 0 else own_weight
    state = paddle.zeros([texts, units])
    cell = paddle.zeros_like(state)
    peaks = paddle.full([texts, 4 * units], LOWEST)
    peep_in, peep_forget, peep_out = [state + row for row in layer.peepholes.unbind()]  # broadcast once
    outputs, step = [], 0
    while step < steps:
        inputs = paddle.gather(table, at(rows, step))
        lower = below[steps - 1 - step].reshape([-1, depth * units]) if depth > 0 else state
        if depth > 0:
            inputs = inputs + paddle.matmul(lower, lower_weight)
        if is_top:
            peaks = running_max(peaks, inputs).reshape([-1, 4 * units])
        candidate, admit, keep, emit = (inputs + paddle.matmul(state, own_weight)).split(4, axis=1)
        cell = paddle.tanh(candidate) * F.sigmoid(admit + peep_in * cell) + cell * F.sigmoid(keep + peep_forget * cell)
        state = F.sigmoid(emit + peep_out * cell) * paddle.tanh(cell)
        outputs.append(paddle.concat([lower, state], axis=1) if depth > 0 and not is_top else state)
        step += 1
    return outputs, peaks
