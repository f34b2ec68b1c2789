"""Constituency parsing: nested, labelled phrases and a tag for each token."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import Any, ClassVar

import numpy as np
import paddle
import paddle.nn.functional as F
from paddle import Tensor

from paddle_senti.arrays import Ints, Ragged, offsets_of
from paddle_senti.document import Constituent, Document, Layer, Record
from paddle_senti.features.base import Outputs, SpanFeatures
from paddle_senti.features.phrases import PhraseFeaturizer, chains_of
from paddle_senti.heads.base import Example, Metrics, Split, whole
from paddle_senti.heads.metrics import set_metrics
from paddle_senti.heads.syntax import SyntaxHead
from paddle_senti.models.parsers.span_parser import SpanParser
from paddle_senti.ops.cpu.cky import best_spans
from paddle_senti.text.sentences import sentences

_PUNCTUATION = (",", ":", ".", "``", "''")  # the tags that evalb deletes


class ConstituentsHead(SyntaxHead):
    layer: ClassVar[Layer] = "constituents"
    headline = "f1"
    outputs: ClassVar = {
        "gains": "float32 [batch, first token, width - 1]: what a span gains by being a phrase",
        "chains": "int64 [batch, first token, width - 1]: its likeliest labels, as a place in phrases.json's chains",
        "tags": "int64 [batch, tokens]: each token's part of speech, as a place in phrases.json's tags",
    }
    network: SpanParser
    featurizer: PhraseFeaturizer

    @property
    def node_labels(self) -> list[str]:
        return [*self.featurizer.tags, *sorted({label for chain in self.featurizer.chains for label in chain})]

    def examples(self, documents: Sequence[Document]) -> list[Example]:
        return [
            Example(document, document.text[start:end], start)
            for document in documents
            for start, end in sentences(document.text) or [(0, 0)]
        ]

    def gold_examples(self, documents: Sequence[Document], training: bool) -> list[Example]:
        return whole(documents)

    def targets(self, examples: Sequence[Example], features: SpanFeatures) -> tuple[Ragged, Ragged]:
        """Each token's tag, and each phrase's (first token, width - 1, chain). A word may be several tokens."""
        tag_ids = {tag: place for place, tag in enumerate(self.featurizer.tags)}
        chain_ids = {chain: place for place, chain in enumerate(self.featurizer.chains)}
        tags, phrases = Ragged(np.zeros(len(features.spans.values), np.int64), features.spans.offsets), []
        for row, example in enumerate(examples):
            nodes, own = example.document.constituents or [], []
            for start, end, label, is_tag in nodes:
                if is_tag:
                    tags[row][slice(*features.covering(row, start, end))] = tag_ids.get(label, 0)
            for span, chain in chains_of(nodes).items():
                first, stop = features.covering(row, *span)
                if first < stop:  # a rare chain is learnt as its innermost label
                    own.append((first, stop - first - 1, chain_ids.get(chain, chain_ids.get(chain[-1:], 0))))
            phrases.append(own)
        return tags, Ragged.of(phrases, 3)

    def losses(self, train: Split, rows: Ints, *inputs: Any) -> dict[str, Tensor]:
        chain_logits, tag_logits, spans, packing = self.network(*inputs)
        tags = train.targets[0].padded(rows)
        chains = np.zeros((*tags.shape, tags.shape[1]), np.int64)
        for place, row in enumerate(rows):
            first, extent, chain = train.targets[1][row].T
            chains[place, first, extent] = chain
        true_chains, true_tags = (
            spans.pack(packing.pack(paddle.to_tensor(chains))),
            packing.pack(paddle.to_tensor(tags)),
        )
        return {
            "phrases": F.cross_entropy(chain_logits, true_chains, reduction="sum") / len(rows),
            "tags": F.cross_entropy(tag_logits, true_tags, reduction="sum") / len(rows),
        }

    def decode(self, examples: Sequence[Example], features: SpanFeatures, outputs: Outputs) -> None:
        for example, nodes in zip(examples, self._nodes(examples, features, outputs), strict=True):
            example.document.constituents = example.document.constituents or []
            example.document.constituents += nodes

    def metrics(self, split: Split, outputs: Outputs) -> Metrics:
        gold, found, right_tags, words = set[Any](), set[Any](), 0, 0
        for row, nodes in enumerate(self._nodes(split.examples, split.features, outputs)):
            truth = split.examples[row].document.constituents or []
            leaves = [node for node in truth if node.is_tag]
            gold.update((row, *bracket) for bracket in _brackets(truth, leaves))
            found.update((row, *bracket) for bracket in _brackets(nodes, leaves))
            tags = {node.start: node.label for node in nodes if node.is_tag}
            right_tags += sum(tags.get(leaf.start) == leaf.label for leaf in leaves)
            words += len(leaves)
        scores = set_metrics(gold, found)
        return {**scores, "tag_accuracy": right_tags / words, "loss": 2 - scores["f1"] - right_tags / words}

    def sentence_structures(self, features: SpanFeatures, outputs: Outputs) -> Ragged:
        """Rows of (start, end, place in `node_labels`), in pre-order."""
        picks = []
        for row, length in enumerate(features.lengths.tolist()):
            first, last, is_leaf = best_spans(np.ascontiguousarray(outputs["gains"][row]), length).T
            choice = np.where(is_leaf, outputs["tags"][row][first], outputs["chains"][row][first, last - first])
            picks.append(np.stack([first, last, is_leaf, choice]))
        first, last, is_leaf, choice = np.hstack(picks)
        bounds = offsets_of([pick.shape[1] for pick in picks])
        shift = features.spans.offsets[:-1].repeat(np.diff(bounds))

        tags, names = len(self.featurizer.tags), self.node_labels
        chains = ([names.index(label, tags) for label in chain] for chain in self.featurizer.chains)
        table = Ragged.of([*([tag] for tag in range(tags)), *chains])
        entries = choice + tags * (1 - is_leaf)
        counts = table.lengths[entries]
        labels = table.padded(entries)[np.arange(counts.max(initial=1)) < counts[:, None]]
        starts, ends = features.spans.values[shift + first, 0], features.spans.values[shift + last, 1]
        return Ragged(np.stack([starts.repeat(counts), ends.repeat(counts), labels], 1), offsets_of(counts)[bounds])

    def columns(self, records: Sequence[Record]) -> dict[str, list[Any]]:
        return {"tree": [record["tree"] for record in records]}

    def _nodes(
        self, examples: Sequence[Example], features: SpanFeatures, outputs: Outputs
    ) -> Iterator[list[Constituent]]:
        names, tags, trees = self.node_labels, len(self.featurizer.tags), self.sentence_structures(features, outputs)
        for row, example in enumerate(examples):
            shift, nodes = example.start, trees[row].tolist()
            yield [Constituent(shift + start, shift + end, names[label], label < tags) for start, end, label in nodes]


def _brackets(nodes: Sequence[Constituent], leaves: Sequence[Constituent]) -> list[tuple[Any, ...]]:
    """As evalb counts them: over the treebank's words without punctuation, with PRT as ADVP."""
    starts = [leaf.start for leaf in leaves]
    before = [0, *accumulate(leaf.label not in _PUNCTUATION for leaf in leaves)]
    counts = Counter(
        (before[np.searchsorted(starts, start)], before[np.searchsorted(starts, end)], label.replace("PRT", "ADVP"))
        for start, end, label, is_tag in nodes
        if not is_tag
    )
    return [(*bracket, copy) for bracket, count in counts.items() if bracket[0] < bracket[1] for copy in range(count)]
