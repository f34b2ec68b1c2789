"""LSTMs of H units: a stack with Fluid's peepholes, and ordinary ones over packed tokens."""

from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

import paddle
import paddle.nn.functional as F
from paddle import Tensor

from paddle_senti import runtime
from paddle_senti.ops.cpu import bilstm, bridge, lstm
from paddle_senti.ops.packed import Packing, dropout
from paddle_senti.ops.sequence import LOWEST, Step, at, look_up, mask_of, max_over_time, running_max, span

_CHUNK_TOKENS = 1024
_CHUNK_STEPS = 128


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
    chunked = _in_chunks((rows + 1) * mask.squeeze(2).astype("int64"))
    chunks = None
    for depth, layer in enumerate(layers):
        table = _with_padding_row(layer.table + layer.bias)
        words = chunked.flip([0, 1]) if depth % 2 else chunked
        is_top = depth + 1 == len(layers)
        chunks, input_peaks = runtime.with_loops(_run_layer)(layer, table, words, chunks, depth, is_top)
    outputs = _by_text(chunks, rows, units, is_reversed=len(layers) % 2 == 0)
    is_last = mask - mask_of(rows, lengths - 1)
    last = paddle.matmul(is_last, outputs, transpose_x=True).squeeze(1)
    return [(input_peaks - layers[-1].bias) * mask[:, 0], max_over_time(outputs, mask), last]


class LstmWeights(NamedTuple):
    """Those of S ordinary LSTMs. The gates are in the order of `StackLayer.bias`."""

    from_input: Tensor
    """[D, S * 4H]"""
    bias: Tensor
    """[S * 4H]"""
    from_state: Tensor
    """[S, H, 4H]"""


def lstm_directions(
    vectors: Tensor,
    words: Tensor | None,
    weights: LstmWeights,
    packing: Packing,
    rates: tuple[float, float] = (0, 0),
    may_round: bool = False,
) -> Tensor:
    """[N, S * H]: S ordinary LSTMs, the second backwards.

    They read the tokens `vectors[words]` or, with no `words`, the tokens `vectors` [N, D]. `rates` are those of
    dropout on the tokens and on the outputs. If it `may_round`, the CPU kernel learns in bfloat16 and predicts in
    int8, unless `runtime.keeps_float32`.
    """
    sides, units, _ = weights.from_state.shape
    if runtime.uses_kernels():
        _, lengths = bridge.batch(packing.index, packing.lengths)
        own_words = None if words is None else bridge.view(words)
        plan = bilstm.Plan(lengths, own_words, (float(rates[0]), float(rates[1])), may_round, not vectors.stop_gradient)
        return bridge.apply(partial(bilstm.directions, plan), vectors, *weights)
    if rates[0]:  # it sets a word's mentions apart
        tokens = vectors if words is None else paddle.gather(vectors, words)
        vectors, words = dropout(tokens, rates[0], training=True), None
    gate_inputs = paddle.matmul(vectors, weights.from_input) + weights.bias
    rows = packing.index
    if words is not None:
        rows = look_up(paddle.concat([paddle.zeros([1], "int64"), words + 1]), rows)
    chunked = _in_chunks(rows)
    outputs = []
    for side in range(sides):
        table = _with_padding_row(gate_inputs[:, side * 4 * units : (side + 1) * 4 * units])
        layer = StackLayer(table, weights.from_state[side], paddle.zeros([4 * units]), paddle.zeros([3, units]))
        words = chunked.flip([0, 1]) if side else chunked
        chunks, _ = runtime.with_loops(_run_layer)(layer, table, words, None, 0, False)
        outputs.append(packing.pack(_by_text(chunks, packing.index, units, is_reversed=side == 1)))
    return dropout(paddle.concat(outputs, axis=1), rates[1], training=True)


def _with_padding_row(table: Tensor) -> Tensor:
    """Row 0 is so low that it shuts every gate and never wins a maximum."""
    return paddle.concat([paddle.full([1, table.shape[1]], LOWEST), table])


def _in_chunks(rows: Tensor) -> Tensor:
    """[B, T] to [chunks, steps, B], filled up with row 0.

    Chunks keep the gates' inputs in the cache. They also keep the lists short: an exported loop visits every item
    of its lists at every turn, so one list of all the steps would take quadratic time.
    """
    texts, steps = paddle.shape(rows)[0], paddle.shape(rows)[1]
    most_steps = (paddle.full_like(texts, _CHUNK_TOKENS) // texts).clip(1, _CHUNK_STEPS)
    count = (steps + most_steps - 1) // most_steps
    size = (steps + count - 1) // count
    filling = paddle.zeros([count * size - steps + 1, texts], "int64")  # one spare, so that it is never empty
    by_step = paddle.concat([rows.transpose([1, 0]), filling])
    return span(by_step, 0, 0, count * size).reshape([count, size, texts])


def _by_text(chunks: Any, rows: Tensor, units: int, is_reversed: bool) -> Tensor:
    """[B, T, H], from a layer's chunks of outputs for `rows` [B, T]."""
    outputs = paddle.concat(chunks).reshape([-1, units])
    texts, steps = paddle.shape(rows)[0], paddle.shape(rows)[1]
    places = paddle.arange(paddle.shape(outputs)[0], dtype="int64").reshape([-1, texts])
    places = places.flip([0]) if is_reversed else places
    return look_up(outputs, span(places, 0, 0, steps).transpose([1, 0]))


def _run_layer(
    layer: StackLayer, table: Tensor, words: Tensor, below: Any, depth: int, is_top: bool
) -> tuple[Any, Tensor]:
    """One layer over the rows of `table` that `words` [chunks, steps, B] names.

    `below` has the lower layers' outputs [steps * B, depth * H] for each chunk, with the chunks and their steps
    in the opposite order. Returns the same with this layer's added or, for the top layer, its own outputs and
    the maximum of its input.
    """
    units = layer.peepholes.shape[1]
    count, steps, texts = paddle.shape(words)[0], paddle.shape(words)[1], paddle.shape(words)[2]
    own_weight = layer.weight[depth * units :]
    lower_weight = layer.weight[: depth * units] if depth > 0 else own_weight
    state = paddle.zeros([texts, units])
    cell = paddle.zeros_like(state)
    peaks = paddle.full([texts, 4 * units], LOWEST)
    peepholes = [state + row for row in layer.peepholes.unbind()]  # broadcast once
    turned = paddle.arange(steps * texts, dtype="int64").reshape([steps, texts]).flip([0]).flatten()

    def lower(turn: Step) -> Tensor:
        return paddle.gather(below[count - 1 - turn].reshape([-1, depth * units]), turned)

    def inputs(turn: Step) -> Tensor:
        own = paddle.gather(table, at(words, turn).flatten())
        return (own + paddle.matmul(lower(turn), lower_weight) if depth > 0 else own).reshape([-1, texts, 4 * units])

    chunks, outputs, turn = [], paddle.zeros_like(state), 0
    while turn < count:
        outputs, state, cell, peaks = _run_chunk(inputs(turn), own_weight, peepholes, state, cell, peaks, is_top)
        chunks.append(paddle.concat([lower(turn), outputs], axis=1) if depth > 0 and not is_top else outputs)
        turn += 1
    return chunks, peaks


def _run_chunk(
    inputs: Tensor, weight: Tensor, peepholes: list[Tensor], state: Tensor, cell: Tensor, peaks: Tensor, is_top: bool
) -> tuple[Tensor, Tensor, Tensor, Tensor]:
    """The outputs [steps * B, H] for `inputs` [steps, B, 4H], and the last state, cell and peaks."""
    units, steps = weight.shape[0], paddle.shape(inputs)[0]
    states, step = [], 0
    while step < steps:
        state, cell, peaks = _step(at(inputs, step), weight, peepholes, (state, cell, peaks), is_top)
        states.append(state)
        step += 1
    return paddle.concat(states).reshape([-1, units]), state, cell, peaks


@paddle.jit.not_to_static
def _step(
    inputs: Tensor, weight: Tensor, peepholes: list[Tensor], earlier: tuple[Tensor, Tensor, Tensor], is_top: bool
) -> tuple[Tensor, Tensor, Tensor]:
    """The next state, cell and peaks."""
    state, cell, peaks = earlier
    if is_top:
        peaks = running_max(peaks, inputs).reshape([-1, weight.shape[1]])
    gates = inputs + paddle.matmul(state, weight)
    candidate, admit, keep, emit = gates.split(4, axis=1)
    admit = F.sigmoid(admit + peepholes[0] * cell)
    keep = F.sigmoid(keep + peepholes[1] * cell)
    cell = paddle.tanh(candidate) * admit + cell * keep
    emit = F.sigmoid(emit + peepholes[2] * cell)
    return emit * paddle.tanh(cell), cell, peaks
