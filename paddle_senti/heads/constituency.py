"""Constituency parsing: nested, labelled phrases and a tag for each token."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import accumulate
from typing import Any

import numpy as np
import paddle
import paddle.nn.functional as F
from paddle import Tensor

from paddle_senti.arrays import Ints, Ragged, offsets_of
from paddle_senti.features.base import Outputs, SpanFeatures
from paddle_senti.features.phrases import PhraseFeaturizer, chains_of
from paddle_senti.heads.base import Metrics, Record, Request, Runner, Split
from paddle_senti.heads.metrics import set_metrics
from paddle_senti.heads.syntax import Syntax
from paddle_senti.models.parsers.span_parser import SpanParser
from paddle_senti.ops.cpu.cky import best_spans
from paddle_senti.text.brackets import Bracketing, Node, write_brackets

_PUNCTUATION = (",", ":", ".", "``", "''")  # the tags that evalb deletes


class Constituency(Syntax):
    kind = "brackets"
    headline = "f1"
    output = "float32 [batch, first token, width - 1, 3]: a span's gain as a phrase, its chain, and its first's tag"
    network: SpanParser
    featurizer: PhraseFeaturizer

    @property
    def node_labels(self) -> list[str]:
        return [*self.featurizer.tags, *sorted({label for chain in self.featurizer.chains for label in chain})]

    def split(self, examples: Sequence[Bracketing]) -> Split:
        """A treebank's word may be several of our tokens, such as 3.5; each gets its tag."""
        features = self.featurizer.encode([tree.text for tree in examples])
        tag_ids, chain_ids = (
            {v: k for k, v in enumerate(each)} for each in (self.featurizer.tags, self.featurizer.chains)
        )
        tags, phrases = Ragged(np.zeros(len(features.spans.values), np.int64), features.spans.offsets), []
        for row, tree in enumerate(examples):
            for start, end, label, _ in filter(lambda node: node.is_tag, tree.nodes):
                tags[row][slice(*features.covering(row, start, end))] = tag_ids.get(label, 0)
            found = ((*features.covering(row, *span), chain) for span, chain in chains_of(tree).items())
            phrases.append([(a, b - a - 1, chain_ids.get(c, chain_ids.get(c[-1:], 0))) for a, b, c in found if a < b])
        return Split(examples, features, (tags, Ragged.of(phrases, 3)))

    def losses(self, train: Split, rows: Ints) -> dict[str, Tensor]:
        chain_logits, tag_logits, spans, packing = self.network(*self.network.tensors(train.features, rows))
        tags = train.targets[0].padded(rows)
        chains = np.zeros((*tags.shape, tags.shape[1]), np.int64)
        for place, row in enumerate(rows):
            first, extent, chain = train.targets[1][row].T
            chains[place, first, extent] = chain
        truths = spans.pack(packing.pack(paddle.to_tensor(chains))), packing.pack(paddle.to_tensor(tags))
        return {
            name: F.cross_entropy(logits, truth, reduction="sum") / len(rows)
            for name, logits, truth in zip(("phrases", "tags"), (chain_logits, tag_logits), truths, strict=True)
        }

    def metrics(self, split: Split, outputs: Outputs) -> Metrics:
        gold, found, right_tags, words = set[Any](), set[Any](), 0, 0
        for row, (tree, nodes) in enumerate(
            zip(split.examples, self._nodes(self.decode(split.features, outputs)), strict=True)
        ):
            leaves = [node for node in tree.nodes if node.is_tag]
            gold.update((row, *bracket) for bracket in _brackets(tree.nodes, leaves))
            found.update((row, *bracket) for bracket in _brackets(nodes, leaves))
            tags = {node.start: node.label for node in nodes if node.is_tag}
            right_tags, words = (
                right_tags + sum(tags.get(leaf.start) == leaf.label for leaf in leaves),
                words + len(leaves),
            )
        scores = set_metrics(gold, found)
        return {**scores, "tag_accuracy": right_tags / words, "loss": 2 - scores["f1"] - right_tags / words}

    def decode(self, features: SpanFeatures, outputs: Outputs) -> Ragged:
        """Rows of (start, end, place in `node_labels`), in pre-order."""
        picks = []
        for scores, length in zip(outputs, features.lengths.tolist(), strict=True):
            first, last, is_leaf = best_spans(scores[:, :, 0].copy(), length).T
            picks.append(np.stack([first, last, is_leaf, scores[first, last - first, 1 + is_leaf].astype(np.int64)]))
        first, last, is_leaf, choice = np.hstack(picks)
        sentences = offsets_of([pick.shape[1] for pick in picks])
        shift = features.spans.offsets[:-1].repeat(np.diff(sentences))

        tags, names = len(self.featurizer.tags), self.node_labels
        chains = ([names.index(label, tags) for label in chain] for chain in self.featurizer.chains)
        table = Ragged.of([*([tag] for tag in range(tags)), *chains])
        entries = choice + tags * (1 - is_leaf)
        counts = table.lengths[entries]
        labels = table.padded(entries)[np.arange(counts.max(initial=1)) < counts[:, None]]
        starts, ends = features.spans.values[shift + first, 0], features.spans.values[shift + last, 1]
        return Ragged(np.stack([starts.repeat(counts), ends.repeat(counts), labels], 1), offsets_of(counts)[sentences])

    def predict(self, texts: Sequence[str], run: Runner, request: Request) -> list[Record]:
        trees = self._nodes(self.structures(texts, run))
        return [{"text": text, "tree": write_brackets(text, nodes)} for text, nodes in zip(texts, trees, strict=True)]

    def columns(self, records: Sequence[Record]) -> dict[str, list[Any]]:
        return {"tree": [record["tree"] for record in records]}

    def _nodes(self, trees: Ragged) -> Iterable[list[Node]]:
        names, tags = self.node_labels, len(self.featurizer.tags)
        return ([Node(a, b, names[c], c < tags) for a, b, c in trees[row].tolist()] for row in range(len(trees)))


def _brackets(nodes: Sequence[Node], leaves: Sequence[Node]) -> list[tuple[Any, ...]]:
    """As evalb counts them: over the treebank's words without punctuation, with PRT as ADVP."""
    starts = [leaf.start for leaf in leaves]
    before = [0, *accumulate(leaf.label not in _PUNCTUATION for leaf in leaves)]
    counts = Counter(
        (before[np.searchsorted(starts, start)], before[np.searchsorted(starts, end)], label.replace("PRT", "ADVP"))
        for start, end, label, is_tag in nodes
        if not is_tag
    )
    return [(*bracket, copy) for bracket, count in counts.items() if bracket[0] < bracket[1] for copy in range(count)]
