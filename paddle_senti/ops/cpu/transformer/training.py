"""A training step's forward and backward passes, with bfloat16 products where the processor has them.

Threads share out the windows, and then the rows of each weight's gradient. Weights are packed as they are needed.
"""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import chain
from typing import NamedTuple, TypeVar

import numpy as np

from paddle_senti.arrays import Array, Floats, Ints, offsets_of
from paddle_senti.core import threads
from paddle_senti.ops.cpu import products
from paddle_senti.ops.cpu.arena import Recycler
from paddle_senti.ops.cpu.bridge import summed
from paddle_senti.ops.cpu.dropout import drop
from paddle_senti.ops.cpu.products import NO_BIAS, multiply
from paddle_senti.ops.cpu.recurrence import scatter
from paddle_senti.ops.cpu.simd import WIDTH
from paddle_senti.ops.cpu.transformer import rows as rowwise
from paddle_senti.ops.cpu.transformer.attention import attend, attend_back
from paddle_senti.ops.cpu.transformer.layout import (
    DOWN,
    FIRST_NORM,
    KEY,
    MIX,
    QUERY,
    SECOND_NORM,
    UP,
    VALUE,
    Batch,
    Results,
    Shape,
    Weights,
    cut,
    embed,
)

Result = TypeVar("Result")

MOST_KEPT = 225_000_000
"""Floats of activations and of the layers' gradients. A larger batch is run in blocks, and all but the last are run
again for the gradient."""

_MATRICES = (QUERY, KEY, VALUE, MIX, UP, DOWN)
_ATTENTION, _MIXED, _FED = range(3)  # where a layer drops values
_activations, _gradients, _weight_panels, _operands = (Recycler() for _ in range(4))


def release_memory() -> None:
    """Give back what is held for the next step."""
    for recycler in (_activations, _gradients, _weight_panels, _operands):
        recycler.release()


class _Kept(NamedTuple):
    """What a layer's gradient needs, as [N, ...] arrays."""

    inputs: Floats
    queries: Floats
    keys: Floats
    values: Floats
    mixed: Floats
    first_standard: Floats
    middle: Floats
    second_standard: Floats
    hidden: Floats
    first_scales: Floats
    second_scales: Floats

    def within(self, rows: slice) -> "_Kept":
        return _Kept(*(array[rows] for array in self))


class Step:
    def __init__(
        self, weights: Weights, shape: Shape, kind: products.Kind, batch: Batch, rate: float, seed: int
    ) -> None:
        """`kind` is the products' precision. `rate` and `seed` are dropout's."""
        self._batch, self._weights = batch, weights
        self._size, inner = weights.layers[0][UP][0].shape
        gradients = sum(weight.size for layer in weights.layers for weight, _ in layer)
        room = max(MOST_KEPT - gradients, MOST_KEPT // 2)
        self._blocks = batch.blocks(room // (len(weights.layers) * (8 * self._size + inner)))
        self._pass = lambda bounds: _Pass(weights, shape, kind, batch.ids, bounds, rate, seed)
        self._last: _Pass | None = None

    def forward(self) -> tuple[Floats, Floats]:
        """The means [B, D] and the wanted states [R, D]."""
        results = Results(self._batch, self._size)
        for bounds in self._blocks:
            self._last = None  # its memory serves the next
            self._last = self._pass(bounds)
            results.take(self._last.states, bounds)
        return results.means(), results.chosen

    def backward(self, d_means: Floats, d_chosen: Floats, learn: Sequence[bool]) -> list[Floats | None]:
        """The gradient of each parameter, in their order. It means nothing for those that do not `learn`."""
        batch, weights = self._batch, self._weights
        tables_learn, frozen = learn[: len(weights.tables)], _frozen_layers(weights, learn)
        pairs = [weights.norm, *chain.from_iterable(weights.layers)]
        parts = list(chain.from_iterable(pairs))
        learning = [table for table, learns in zip(weights.tables, tables_learn, strict=True) if learns]
        found = iter(_gradients.take([array.shape for array in (*learning, *parts)]))
        tables = [next(found) if learns else None for learns in tables_learn]
        d_parts = list(found)
        for gradient in (*tables, *(part for part in d_parts if part.ndim == 1)):
            if gradient is not None:
                gradient.fill(0)
        d_shares = d_means / batch.lengths[:, None].astype(np.float32)
        for done, bounds in enumerate(reversed(self._blocks)):
            start, stop = bounds[0], bounds[-1]
            own = batch.wanted_in(start, stop)
            inside = own.start + np.flatnonzero((start <= batch.wanted[own]) & (batch.wanted[own] < stop))
            block, self._last = self._last or self._pass(bounds), None
            d_states = block.states
            d_shares.take(batch.owners[start:stop], axis=0, out=d_states, mode="clip")
            scatter(d_chosen[inside], batch.wanted[inside] - start, d_states)
            block.backward(d_states, Weights.of(d_parts, 0), frozen, add=done > 0)
            for table, ids in zip(tables, batch.ids, strict=False):
                if table is not None:
                    scatter(d_states, ids[start:stop], table)
            del block, d_states
        return [*tables, *d_parts]


def _frozen_layers(weights: Weights, learn: Sequence[bool]) -> int:
    """How many of the lowest layers need no gradient, as nothing in them or below them learns."""
    embeddings, per_layer = len(weights.tables) + len(weights.norm), 2 * len(weights.layers[0])
    return max(0, learn.index(True) - embeddings) // per_layer


class _Pass:
    """Runs a block of windows forward as it is made. Its one `backward` overwrites what it has kept."""

    def __init__(
        self, weights: Weights, shape: Shape, kind: products.Kind, ids: Ints, bounds: Ints, rate: float, seed: int
    ) -> None:
        self._weights, self._shape, self._kind, self._rate = weights, shape, kind, rate
        random = np.random.default_rng([seed, bounds[0]])
        self._seeds = random.integers(2**32, size=(len(weights.layers) + 1, 3)).tolist()
        self._shares = cut(bounds - bounds[0], threads.count())
        self._rows = [slice(int(share[0]), int(share[-1])) for share in self._shares]
        count, (size, inner) = int(bounds[-1] - bounds[0]), weights.layers[0][UP][0].shape
        layer = [*[(count, size)] * 8, (count, inner), (count,), (count,)]
        arrays = _activations.take([*[(count, size)] * 3, (count, inner), (count,), *layer * len(weights.layers)])
        self.states, self._standard, self._narrow, self._wide, self._scales = arrays[:5]
        self._kept = [_Kept(*arrays[first : first + len(layer)]) for first in range(5, len(arrays), len(layer))]

        embedded, nothing = self._kept[0].inputs, np.empty((count, 0), np.float32)
        embed(weights.tables, ids, bounds[0], self._standard)
        rowwise.normalize(self._standard, nothing, (*weights.norm, shape.epsilon), embedded, self._scales)
        drop(embedded, rate, self._seeds[-1][0], 0, embedded)
        for depth, out in enumerate([*(kept.inputs for kept in self._kept[1:]), self.states]):
            self._on_shares(partial(self._forward, depth, self._packed(depth, transposed=False), out))

    def backward(self, d: Floats, gradients: Weights, frozen: int, add: bool) -> None:
        """Turn `d` from the gradient of `states` into that of the embeddings' sum, or stop above the `frozen` layers.

        Vectors' gradients are added to.
        """
        firsts = offsets_of([products.words_for(rows.stop - rows.start, self._kind) for rows in self._rows]).tolist()
        shapes = [weight.shape for weight, _ in self._weights.layers[0][:FIRST_NORM]]
        panels = self._panels(_operands, [(firsts[-1], shape[side]) for side in (0, 1) for shape in shapes])
        lefts, rights = panels[: len(shapes)], panels[len(shapes) :]
        lefts[KEY] = lefts[VALUE] = lefts[QUERY]
        for depth in reversed(range(frozen, len(self._kept))):
            layer = gradients.layers[depth]
            work = partial(self._backward, depth, self._packed(depth, transposed=True), d, (lefts, rights, firsts))
            vectors = [*(bias for _, bias in layer), layer[FIRST_NORM][0], layer[SECOND_NORM][0]]
            summed([vectors, *self._on_shares(work)])
            del work  # its panels serve the next layer
            jobs = [
                (lefts[part][first:stop], rights[part], layer[part][0][first * WIDTH : stop * WIDTH], add)
                for part in reversed(_MATRICES)
                for first, stop in threads.ranges(len(lefts[part]))
            ]
            threads.spread(lambda job: products.outer(*job), jobs)
        if not frozen:
            drop(d, self._rate, self._seeds[-1][0], 0, d)
            rowwise.normalize_back(d, self._standard, self._scales, self._weights.norm[0], *gradients.norm)

    def _on_shares(self, work: Callable[[int], Result]) -> list[Result]:
        return threads.spread(work, range(len(self._shares)))

    def _panels(self, source: Recycler, shapes: Sequence[tuple[int, int]]) -> list[Array]:
        """Room for panels of each (depth in words, columns)."""
        return [
            room.view(self._kind)
            for room in source.take([(-(-columns // WIDTH), depth, WIDTH) for depth, columns in shapes])
        ]

    def _packed(self, depth: int, transposed: bool) -> list[Array]:
        matrices = [weight for weight, _ in self._weights.layers[depth][:FIRST_NORM]]
        shapes = [matrix.T.shape if transposed else matrix.shape for matrix in matrices]
        panels = self._panels(
            _weight_panels, [(products.words_for(rows, self._kind), columns) for rows, columns in shapes]
        )
        pack = products.pack_transposed_into if transposed else lambda matrix, room: products.pack_into(matrix, room, 0)
        threads.spread(lambda part: pack(matrices[part], panels[part]), _MATRICES[::-1])
        return panels

    def _forward(self, depth: int, panels: Sequence[Array], out: Floats, share: int) -> None:
        layer, rows, seeds = self._weights.layers[depth], self._rows[share], self._seeds[depth]
        whole, kept, (heads, epsilon, relu) = self._kept[depth], self._kept[depth].within(rows), self._shape

        def linear(part: int, inputs: Floats, outputs: Floats) -> None:
            multiply(inputs, panels[part], layer[part][1], outputs, False)

        for part, projected in ((QUERY, kept.queries), (KEY, kept.keys), (VALUE, kept.values)):
            linear(part, kept.inputs, projected)
        dropout = (self._rate, seeds[_ATTENTION])
        attend((whole.queries, whole.keys, whole.values), self._shares[share], heads, dropout, whole.mixed)
        linear(MIX, kept.mixed, kept.first_standard)
        drop(kept.first_standard, self._rate, seeds[_MIXED], rows.start, kept.first_standard)
        norm = (*layer[FIRST_NORM], epsilon)
        rowwise.normalize(kept.first_standard, kept.inputs, norm, kept.middle, kept.first_scales)

        linear(UP, kept.middle, kept.hidden)
        rowwise.activate(kept.hidden, relu, self._wide[rows])
        linear(DOWN, self._wide[rows], kept.second_standard)
        drop(kept.second_standard, self._rate, seeds[_FED], rows.start, kept.second_standard)
        norm = (*layer[SECOND_NORM], epsilon)
        rowwise.normalize(kept.second_standard, kept.middle, norm, out[rows], kept.second_scales)

    def _backward(
        self,
        depth: int,
        panels: Sequence[Array],
        d: Floats,
        operands: tuple[list[Array], list[Array], list[int]],
        share: int,
    ) -> Sequence[Floats]:
        """Packs the operands of the matrices' gradients. Returns those of the biases, and then of the two gains."""
        layer = self._weights.layers[depth]
        rows, seeds, (lefts, rights, firsts) = self._rows[share], self._seeds[depth], operands
        whole, kept, (heads, _, relu) = self._kept[depth], self._kept[depth].within(rows), self._shape
        d, d_branch, d_hidden = d[rows], self._narrow[rows], self._wide[rows]
        d_biases = [np.zeros(len(bias), np.float32) for _, bias in layer]
        d_first_gain, d_second_gain = np.zeros((2, d.shape[1]), np.float32)

        def linear_back(part: int, d_outputs: Floats, d_inputs: Floats, add: bool) -> None:
            rowwise.add_rows(d_outputs, d_biases[part])
            products.pack_into(d_outputs, rights[part], firsts[share])
            multiply(d_outputs, panels[part], NO_BIAS, d_inputs, add)

        gain = layer[SECOND_NORM][0]
        rowwise.normalize_back(d, kept.second_standard, kept.second_scales, gain, d_second_gain, d_biases[SECOND_NORM])
        drop(d, self._rate, seeds[_FED], rows.start, d_branch)
        linear_back(DOWN, d_branch, d_hidden, False)
        rowwise.activate_back(d_hidden, kept.hidden, relu)
        linear_back(UP, d_hidden, d, True)

        gain = layer[FIRST_NORM][0]
        rowwise.normalize_back(d, kept.first_standard, kept.first_scales, gain, d_first_gain, d_biases[FIRST_NORM])
        drop(d, self._rate, seeds[_MIXED], rows.start, d_branch)
        linear_back(MIX, d_branch, kept.first_standard, False)
        dropout = (self._rate, seeds[_ATTENTION])
        attend_back(
            (whole.queries, whole.keys, whole.values), self._shares[share], heads, dropout, whole.first_standard
        )
        for part, d_projected in ((QUERY, kept.queries), (KEY, kept.keys), (VALUE, kept.values)):
            linear_back(part, d_projected, d, True)

        for part, inputs in ((QUERY, kept.inputs), (MIX, kept.mixed), (UP, kept.middle), (DOWN, kept.hidden)):
            products.pack_into(inputs, lefts[part], firsts[share])
        return (*d_biases, d_first_gain, d_second_gain)
