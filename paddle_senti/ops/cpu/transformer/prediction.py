"""Prediction, on weights that are packed once. A thread takes a block of windows through every layer."""

from collections.abc import Sequence

import numpy as np

from paddle_senti.arrays import Array, Floats, Ints
from paddle_senti.core import threads
from paddle_senti.core.jit import kernel
from paddle_senti.ops.cpu import products
from paddle_senti.ops.cpu.matmul import aligned
from paddle_senti.ops.cpu.products import multiply
from paddle_senti.ops.cpu.transformer.attention import attend
from paddle_senti.ops.cpu.transformer.layout import (
    DOWN,
    FIRST_NORM,
    MIX,
    SECOND_NORM,
    UP,
    Batch,
    Part,
    Results,
    Shape,
    Weights,
    cut,
    embed,
)
from paddle_senti.ops.cpu.transformer.rows import activate, normalize

_BLOCK_ROWS = 192
_FEED_ROWS = 96


class PackedTransformer:
    def __init__(self, weights: Weights, shape: Shape, kind: products.Kind) -> None:
        """A copy of the layers in the precision `kind`. The embedding tables are read where they are."""
        self._shape, self._tables, self._norm = shape, weights.tables, (*weights.norm, shape.epsilon)

        def packed(layer: Sequence[Part]) -> tuple[tuple[Array, ...], ...]:
            together = tuple(np.concatenate(arrays, axis=-1) for arrays in zip(*layer[:MIX], strict=True))
            parts = (together, layer[MIX], layer[UP], layer[DOWN])
            panels = tuple(products.pack(weight, kind) for weight, _ in parts)
            return panels, (*(bias for _, bias in parts), *layer[FIRST_NORM], *layer[SECOND_NORM])

        self._layers = threads.spread(packed, weights.layers)

    def run(self, batch: Batch) -> tuple[Floats, Floats]:
        """The means [B, D] and the wanted states [R, D]."""
        size, (heads, epsilon, relu) = self._tables[0].shape[1], self._shape
        results = Results(batch, size)

        def run_block(bounds: Ints) -> None:
            rows = bounds[-1] - bounds[0]
            states, own = aligned(rows, size), bounds - bounds[0]
            embed(self._tables, batch.ids, bounds[0], states)
            normalize(states, np.empty((rows, 0), np.float32), self._norm, states, np.empty(rows, np.float32))
            spare = aligned(1, 4 * rows * size + _FEED_ROWS * len(self._layers[0][1][2]))[0]
            for panels, vectors in self._layers:
                _layer(states, own, panels, vectors, heads, epsilon, relu, spare)
            results.take(states, bounds)

        count = threads.count()
        threads.spread(run_block, cut(batch.bounds, -(-len(batch.owners) // (_BLOCK_ROWS * count)) * count))
        return results.means(), results.chosen


@kernel
def _layer(
    states: Floats,
    bounds: Ints,
    panels: tuple[Array, ...],
    vectors: tuple[Floats, ...],
    heads: int,
    epsilon: float,
    relu: bool,
    spare: Floats,
) -> None:
    """One layer, in place."""
    (rows, size), inner, add = states.shape, len(vectors[2]), np.bool_(False)
    three = spare[: 3 * rows * size].reshape(rows, 3 * size)
    mixed = spare[3 * rows * size : 4 * rows * size].reshape(rows, size)
    multiply(states, panels[0], vectors[0], three, add)
    attend((three[:, :size], three[:, size : 2 * size], three[:, 2 * size :]), bounds, heads, (0.0, 0), mixed)
    step = -(-rows // (6 * -(-rows // _FEED_ROWS))) * 6
    for top in range(0, rows, step):
        own, count = states[top : top + step], min(step, rows - top)
        branch, scales = spare[: count * size].reshape(count, size), np.empty(count, np.float32)
        hidden = spare[4 * rows * size :][: count * inner].reshape(count, inner)
        multiply(mixed[top : top + step], panels[1], vectors[1], branch, add)
        normalize(branch, own, (vectors[4], vectors[5], epsilon), own, scales)
        multiply(own, panels[2], vectors[2], hidden, add)
        activate(hidden, relu, hidden)
        multiply(hidden, panels[3], vectors[3], branch, add)
        normalize(branch, own, (vectors[6], vectors[7], epsilon), own, scales)
