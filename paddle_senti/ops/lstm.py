"""Fluid's `dynamic_lstm`, which has peepholes and takes its gates' inputs ready-made, in a stack. H is its units."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import paddle
import paddle.nn.functional as F
from paddle import Tensor

from paddle_senti import runtime
from paddle_senti.ops.cpu import bridge, lstm
from paddle_senti.ops.sequence import look_up, mask_of, max_over_time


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
    outputs: list[Tensor] = []
    for depth, layer in enumerate(layers):
        inputs = look_up(layer.table, rows)  # [B, T, 4H]
        if depth > 0:
            inputs = inputs + paddle.matmul(paddle.concat(outputs, axis=2), layer.weight[: depth * units])
        outputs.append(
            runtime.with_loops(_recur)(
                inputs, mask, layer.weight[depth * units :], layer.bias, layer.peepholes, depth % 2 == 1
            )
        )
    is_last = mask - mask_of(rows, lengths - 1)
    last = paddle.matmul(is_last, outputs[-1], transpose_x=True).squeeze(1)
    return [max_over_time(inputs, mask), max_over_time(outputs[-1], mask), last]


def _recur(inputs: Tensor, mask: Tensor, weight: Tensor, bias: Tensor, peepholes: Tensor, reverse: bool) -> Tensor:
    units, steps = weight.shape[0], paddle.shape(inputs)[1]
    peep_in, peep_forget, peep_out = peepholes.unbind()
    by_step, alive = (inputs + bias).transpose([1, 0, 2]), mask.transpose([1, 0, 2])  # [T, B, ...]
    state = paddle.zeros([paddle.shape(inputs)[0], units])
    cell = paddle.zeros_like(state)
    states = []
    for turn in range(steps):
        step = steps - 1 - turn if reverse else turn
        candidate, admit, keep, emit = (by_step[step] + paddle.matmul(state, weight)).split(4, axis=1)
        cell = paddle.tanh(candidate) * F.sigmoid(admit + peep_in * cell) + cell * F.sigmoid(keep + peep_forget * cell)
        cell = (cell * alive[step]).reshape([-1, units])  # a zero cell gives a zero state: padding leaves no trace
        state = (F.sigmoid(emit + peep_out * cell) * paddle.tanh(cell)).reshape([-1, units])
        states.append(state)
    outputs = paddle.stack(states, axis=1)
    return outputs.flip([1]) if reverse else outputs
