"""Prediction, on weights that are packed once.

A thread takes a block of windows through every layer. When there is only one block, threads share its columns.
"""

from functools import partial

import numba
import numpy as np

from paddle_senti.arrays import Array, Floats, Ints
from paddle_senti.core import threads
from paddle_senti.core.jit import inlined, kernel
from paddle_senti.ops.cpu import products, tickets
from paddle_senti.ops.cpu.bits import holds_integers
from paddle_senti.ops.cpu.matmul import aligned
from paddle_senti.ops.cpu.simd import WIDTH
from paddle_senti.ops.cpu.transformer import rounded_attention
from paddle_senti.ops.cpu.transformer.attention import Triple, attend
from paddle_senti.ops.cpu.transformer.layout import (
    DOWN,
    FIRST_NORM,
    MIX,
    SECOND_NORM,
    UP,
    Batch,
    Results,
    Shape,
    Weights,
    cut,
    embed,
)
from paddle_senti.ops.cpu.transformer.rows import activate, normalize

_BLOCK_ROWS = 256
_FEED_ROWS = 96  # their hidden units stay in the second-level cache
_MOST_SHARING, _LEAST_COLUMNS = 6, 128  # threads on one block, and columns for each

Stacked = tuple[Array, Floats]
"""A weight, packed if it is a matrix, and its bias, for every layer."""


class PackedTransformer:
    def __init__(self, weights: Weights, shape: Shape, kind: products.Kind) -> None:
        """A copy of the layers in the precision `kind`. The embedding tables are read where they are."""
        self._shape, self._tables, self._norm = shape, weights.tables, (*weights.norm, shape.epsilon)
        self._size, self._inner = weights.layers[0][UP][0].shape

        def stacked(parts: slice) -> Stacked:
            """The parts' matrices side by side."""
            biases = np.stack([np.hstack([bias for _, bias in layer[parts]]) for layer in weights.layers])
            depth, width = products.words_for(len(weights.layers[0][parts][0][0]), kind), -(-biases.shape[1] // WIDTH)
            panels = products.empty_panels(depth, len(biases) * width * WIDTH, kind).reshape(-1, width, depth, WIDTH)
            for own, layer in zip(panels, weights.layers, strict=True):
                own[:] = products.pack(np.hstack([weight for weight, _ in layer[parts]]), kind)
            return panels, biases

        groups = [slice(MIX), *(slice(part, part + 1) for part in (MIX, UP, DOWN))]
        self._linears = tuple(threads.spread(stacked, groups))
        self._norms = np.array([layer[FIRST_NORM : SECOND_NORM + 1] for layer in weights.layers])

    def run(self, batch: Batch) -> tuple[Floats, Floats]:
        """The means [B, D] and the wanted states [R, D]."""
        results, count, rows = Results(batch, self._size), threads.count(), len(batch.owners)
        blocks = cut(batch.bounds, 1 if rows <= _FEED_ROWS else -(-rows // (_BLOCK_ROWS * count)) * count)
        parts = max(1, min(count, _MOST_SHARING, self._size // _LEAST_COLUMNS)) if len(blocks) == 1 else 1
        threads.spread(lambda bounds: results.take(self._states(batch.ids, bounds, parts), bounds), blocks)
        return results.means(), results.chosen

    def _states(self, ids: Ints, bounds: Ints, parts: int) -> Floats:
        threads.stop_if_abandoned()
        start, rows = int(bounds[0]), int(bounds[-1] - bounds[0])
        states, scales = aligned(rows, self._size), np.empty(rows, np.float32)
        embed(self._tables, ids, start, states)
        normalize(states, np.empty((rows, 0), np.float32), self._norm, states, scales)
        step = -(-rows // (6 * -(-rows // _FEED_ROWS))) * 6  # even, and whole tiles
        # The spare cache line keeps a head's rows from falling into the same sets of the cache.
        room = (
            aligned(rows, 3 * self._size + 16),
            aligned(rows, self._size),
            aligned(step, self._size),
            aligned(step, self._inner),
        )
        arguments = (states, bounds - start, self._linears, self._norms, self._shape[:], room, scales)
        threads.with_helpers(partial(_run_layers, *arguments, tickets.new_counters(), parts), parts - 1)
        return states


@inlined
def _share(size: int, part: int, parts: int) -> tuple[int, int]:
    return size * part // parts, size * (part + 1) // parts


@inlined
def _linear(inputs: Floats, linear: Stacked, layer: int, out: Floats, part: int, parts: int) -> Floats:
    """One part of a linear layer's columns, which it returns."""
    panels, biases = linear
    first, stop = _share(panels.shape[1], part, parts)
    columns = slice(first * WIDTH, min(stop * WIDTH, biases.shape[1]))
    products.multiply(inputs, panels[layer][first:stop], biases[layer][columns], out[:, columns], bool(0))
    return out[:, columns]


@numba.njit(inline="always")  # as a function of its own it would compile both kernels once more
def _attend(inputs: Triple, bounds: Ints, heads: int, may_round: bool, out: Floats) -> None:
    """Long windows one at a time in integers, and the runs of others between them in floats."""
    first, windows = 0, len(bounds) - 1
    for window in range(windows + 1):
        length = bounds[window + 1] - bounds[window] if window < windows else 0
        is_rounded = may_round and rounded_attention.IS_AVAILABLE and length >= rounded_attention.LEAST_LENGTH
        if (is_rounded or window == windows) and window > first:
            attend(inputs, bounds[first : window + 1], heads, (0.0, 0), out)
        if is_rounded:
            rounded_attention.attend_rounded(inputs, bounds[window], length, heads, out)
            first = window + 1


@kernel
def _run_layers(
    states: Floats,
    bounds: Ints,
    linears: tuple[Stacked, ...],
    norms: Floats,
    shape: tuple[int, float, bool],
    room: tuple[Floats, ...],
    scales: Floats,
    counters: Ints,
    parts: int,
) -> None:
    """Every layer, in place. A layer is two stages on all rows, and then five on each run of rows that fits `room`."""
    (heads, epsilon, relu), (rows, size), (three, mixed, branch, hidden) = shape, states.shape, room
    step = len(branch)
    layer_stages = 2 + 5 * -(-rows // step)
    while True:
        stage, part = tickets.take(counters, len(norms) * layer_stages, parts)
        layer, stage = divmod(stage, layer_stages)
        if layer == len(norms):
            return
        run, task = divmod(stage - 2, 5)
        top, count = run * step, min(step, rows - run * step)
        if stage == 0:
            _linear(states, linears[0], layer, three, part, parts)
        elif stage == 1:
            first, stop = _share(heads, part, parts)
            own = slice(first * size // heads, stop * size // heads)
            inputs = (three[:, own], three[:, size:][:, own], three[:, 2 * size :][:, own])
            if stop > first:
                _attend(inputs, bounds, stop - first, holds_integers(linears[0][0]), mixed[:, own])
        elif task == 0:
            _linear(mixed[top : top + count], linears[1], layer, branch[:count], part, parts)
        elif task == 2:
            units = _linear(states[top : top + count], linears[2], layer, hidden[:count], part, parts)
            activate(units, relu, units)
        elif task == 3:
            _linear(hidden[:count], linears[3], layer, branch[:count], part, parts)
        else:
            first, stop = _share(count, part, parts)
            norm, normed = norms[layer, task // 4], states[top + first : top + stop]
            normalize(branch[first:stop], normed, (norm[0], norm[1], epsilon), normed, scales[top + first :])
        tickets.finish(counters)
