"""A model's heads, grouped by the runs of a network that they share."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import paddle
from paddle import Tensor, nn

from paddle_senti.arrays import Ints
from paddle_senti.core.errors import UserError
from paddle_senti.dataset.corpus import Labels
from paddle_senti.document import Document, Layer
from paddle_senti.features.base import Features, Featurizer, Outputs
from paddle_senti.heads import HEADS
from paddle_senti.heads.base import Example, Head, Metrics, Split
from paddle_senti.models.base import Network

Splits = Mapping[Layer, Split]
"""For each head that has any data. The heads of one pass share their training examples."""
Engine = Callable[["Pass", Features], Outputs]
"""Runs a pass's network, and gives its outputs under `Pass.outputs`' names."""


@dataclass(frozen=True)
class Pass:
    """One run of `network`, and the heads that read it: its own head, or all those that were added to its body."""

    network: Network
    heads: Sequence[Head]
    weight: float = 1.0
    """Of its losses."""

    def outputs(self, *tensors: Tensor) -> dict[str, Tensor]:
        """What prediction runs and the export holds, under names such as `label.probabilities`."""
        inputs = self._inputs(tensors)
        return {
            f"{head.layer}.{name}": value
            for head in self.heads
            for name, value in head.network.outputs(*inputs).items()
        }

    def run(self, features: Features) -> Outputs:
        """The dynamic `Engine`."""
        return self.network.run(features, self.outputs)

    def splits(self, documents: Sequence[Document], heads: Sequence[Head], training: bool) -> Splits:
        """The documents that any of `heads` can use, featurized once."""
        usable = [document for document in documents if any(document.has(head.layer) for head in heads)]
        examples = heads[0].gold_examples(usable, training) if usable else []
        if not examples:
            return {}
        features, splits = heads[0].encode(examples), {}
        for head in heads:
            known = np.array([example.document.has(head.layer) for example in examples])
            if known.any():
                splits[head.layer] = Split(examples, features, head.targets(examples, features), known)
        return splits

    def losses(self, train: Splits, rows: Ints, weights: Mapping[Layer, float]) -> dict[str, Tensor]:
        """Each head's losses on those of `rows` that have its layer, weighted by their share of the rows."""
        heads = [head for head in self.heads if head.layer in train]
        features, losses = train[heads[0].layer].features, {}
        inputs = self._inputs(self.network.tensors(features, rows))
        for head in heads:
            places = np.flatnonzero(train[head.layer].known[rows])
            if not len(places):
                continue
            own = inputs if len(places) == len(rows) else [inputs[0].of(places, features.lengths[rows[places]])]
            weight = self.weight * weights.get(head.layer, 1) * len(places) / len(rows)
            for name, loss in head.losses(train[head.layer], rows[places], *own).items():
                losses[f"{head.layer}.{name}"] = loss if weight == 1 else weight * loss
        return losses

    def fill(self, documents: Sequence[Document], engine: Engine, options: Collection[str] = ()) -> None:
        """Write the heads' layers into `documents`. `options` may have `explain`, `attention` and `vectors`."""
        first, most_characters = self.heads[0], min(head.characters_at_once for head in self.heads)
        for examples in _batches(first.examples(documents), first.examples_at_once, most_characters):
            features = first.encode(examples)
            outputs = engine(self, features)
            for head in self.heads:
                head.decode(examples, features, _own(head, outputs))
                if head.accepts & set(options):
                    head.explain(examples, features, _own(head, outputs), partial(self.outputs_of, head, engine))

    def outputs_of(self, head: Head, engine: Engine, features: Features) -> Outputs:
        return _own(head, engine(self.only([head.layer]), features))

    def only(self, layers: Collection[Layer]) -> "Pass":
        """This pass without its heads for other layers."""
        return replace(self, heads=[head for head in self.heads if head.layer in layers])

    @property
    def output_names(self) -> list[str]:
        return [f"{head.layer}.{name}" for head in self.heads for name in head.outputs]

    def _inputs(self, tensors: Sequence[Tensor]) -> Sequence[Any]:
        return tensors if self.heads[0].network is self.network else [self.network.read(*tensors)]


class Heads(Mapping[Layer, Head]):
    """A model's heads by the layer that each fills. The first is the one that reports lead with."""

    def __init__(
        self, network: Network, own: str | None, added: Sequence[str], labels: Labels, featurizer: Featurizer
    ) -> None:
        """`own` and `added` are names in `HEADS`. An added head takes the place of an own one for the same layer."""

        def head(name: str, layers: Network) -> Head:
            return HEADS[name](labels.get(HEADS[name].layer, ()), featurizer, layers)

        self.passes: list[Pass] = []
        if own and HEADS[own].layer not in [HEADS[name].layer for name in added]:
            self.passes.append(Pass(network, [head(own, network)]))
        if added:
            classes = {name: len(labels.get(HEADS[name].layer, ())) for name in added}
            network.added = nn.LayerDict(
                {name: HEADS[name].branch(network.state_size, classes[name]) for name in added}
            )
            self.passes.append(Pass(network, [head(name, network.added[name]) for name in added]))
        self.predicting = list(self.passes)
        """The passes that `predict` runs and the export holds. Any other is only learnt on the side."""
        self.passes += [Pass(part, [head(name, part)], weight) for name, part, weight in network.side_heads()]
        self._passes = {head.layer: each for each in self.passes for head in each.heads}
        self.first = self.passes[0].heads[0]

    def __getitem__(self, layer: Layer) -> Head:
        return {head.layer: head for head in self._passes[layer].heads}[layer]

    def __iter__(self) -> Iterator[Layer]:
        return iter(self._passes)

    def __len__(self) -> int:
        return len(self._passes)

    def pass_of(self, layer: Layer) -> Pass:
        return self._passes[layer]

    def training_splits(self, documents: Sequence[Document]) -> Splits:
        splits: dict[Layer, Split] = {}
        for each in self.passes:
            splits.update(each.splits(documents, each.heads, training=True))
        return splits

    def splits(self, documents: Sequence[Document], layers: Sequence[Layer] | None = None) -> Splits:
        """For scoring all the heads, or those for `layers`. Each has only the documents with its layer."""
        splits: dict[Layer, Split] = {}
        for layer in layers or self:
            splits.update(self._passes[layer].splits(documents, [self[layer]], training=False))
        return splits

    def prepare(self, train: Splits, max_imbalance: float | None) -> None:
        for layer, split in train.items():
            self[layer].prepare(split, max_imbalance)

    def losses(self, train: Splits, rows: Ints, weights: Mapping[Layer, float] | None = None) -> dict[str, Tensor]:
        """A step's weighted losses. `rows` are of the first split; any other pass draws as many of its own."""
        losses: dict[str, Tensor] = {}
        for each in self.passes:
            if sizes := [len(train[head.layer]) for head in each.heads if head.layer in train]:
                own_rows = paddle.randint(0, sizes[0], [len(rows)]).numpy() if losses else rows
                losses.update(each.losses(train, own_rows, weights or {}))
        return losses

    def metrics(self, splits: Splits, engine: Engine = Pass.run) -> dict[Layer, Metrics]:
        scores = {}
        for layer, split in splits.items():
            each = self._passes[layer]
            outputs = each.outputs_of(self[layer], engine if each in self.predicting else Pass.run, split.features)
            scores[layer] = self[layer].metrics(split, outputs)
        return scores


def as_report(scores: Mapping[Layer, Metrics]) -> Metrics | None:
    """The first head's metrics, with each other head's under its layer. None if nothing was scored."""
    if not scores:
        return None
    first, *others = scores
    return {**scores[first], **{layer: scores[layer] for layer in others}}


def _batches(examples: Sequence[Example], most: int, most_characters: int) -> Iterator[Sequence[Example]]:
    ends, start = np.cumsum([len(example.text) for example in examples]), 0
    while start < len(examples):
        fitting = int(ends.searchsorted(ends[start] + most_characters, "right"))
        stop = min(start + most, fitting)
        yield examples[start:stop]
        start = stop


def _own(head: Head, outputs: Outputs) -> Outputs:
    own = {name: outputs[f"{head.layer}.{name}"] for name in head.outputs}
    for rows in own.values():
        if any(np.isnan(part).any() for part in (rows if isinstance(rows, list) else [rows])):
            raise UserError("The model gives NaN, so its weights or word vectors are damaged. Copy or train it again.")
    return own
