"""Aspect extraction: a tag B, I or O for each token."""

import logging
import re
from collections.abc import Iterator, Sequence
from typing import Any, ClassVar

import numpy as np
import paddle
from paddle import Tensor

from paddle_senti.arrays import Ints, Ragged
from paddle_senti.dataset.aspects.marked import tagged_runs
from paddle_senti.document import Aspect, Document, Layer, Record
from paddle_senti.features.base import Outputs, SpanFeatures
from paddle_senti.heads.base import Example, Head, Metrics, Split, whole
from paddle_senti.heads.metrics import set_metrics
from paddle_senti.models.base import TAGS, Tagger
from paddle_senti.models.layers.branches import TagBranch
from paddle_senti.ops.sequence import mask_of
from paddle_senti.text.sentences import Span, passages

logger = logging.getLogger(__name__)

_LOSS_TOKENS = 50_000
# No corpus has HTML tags or emoji, so a tagger would take them for rare nouns.
_NO_ASPECT = re.compile("</?[a-zA-Z][^<>]{0,200}>|[\u2600-\u27bf\u2b50\U0001f000-\U0001faff]")


class AspectsHead(Head):
    layer: ClassVar[Layer] = "aspects"
    headline = "f1"
    outputs: ClassVar = {"tags": "float32 [batch, tokens, 3]: probabilities of the tags O, B and I"}
    network: Tagger

    @classmethod
    def branch(cls, size: int, classes: int) -> Tagger:
        return TagBranch(size)

    def examples(self, documents: Sequence[Document]) -> list[Example]:
        if not self.network.by_sentence:
            return whole(documents)
        return [
            Example(document, document.text[start:end], start)
            for document in documents
            for start, end in passages(document.text)
        ]

    def targets(self, examples: Sequence[Example], features: SpanFeatures) -> Ragged:
        tags, cut = Ragged(np.zeros(len(features.spans.values), np.int64), features.spans.offsets), 0
        for row, example in enumerate(examples):
            for start, end in _gold_spans(example):
                first, stop = features.covering(row, start, end)
                tags[row][first:stop] = TAGS.index("I")
                tags[row][first : first + 1] = TAGS.index("B")
                cut += first >= stop or features.spans[row][[first, stop - 1], [0, 1]].tolist() != [start, end]
        if cut:
            logger.info(f"{cut:,} aspects cut through a token. They are learnt as whole tokens, and scored as given.")
        return tags

    def losses(self, train: Split, rows: Ints, *inputs: Any) -> dict[str, Tensor]:
        logits = self.network.trained_logits(*inputs)
        return {name: self._loss(value, train, rows) for name, value in logits.items()}

    def decode(self, examples: Sequence[Example], features: SpanFeatures, outputs: Outputs) -> None:
        for example, spans in zip(examples, self._spans(examples, features, outputs), strict=True):
            document = example.document
            document.aspects = document.aspects or []
            document.aspects += [Aspect(example.start + start, example.start + end) for start, end in spans]

    def metrics(self, split: Split, outputs: Outputs) -> Metrics:
        gold = {(row, *span) for row, example in enumerate(split.examples) for span in _gold_spans(example)}
        decoded = self._spans(split.examples, split.features, outputs)
        found = {(row, *span) for row, spans in enumerate(decoded) for span in spans}
        lengths, total = split.features.lengths, 0.0
        for rows in split.features.by_length(_LOSS_TOKENS):
            chances = np.ones((len(rows), lengths[rows].max(initial=1), len(TAGS)), np.float32)
            for place, row in enumerate(rows):
                chances[place, : lengths[row]] = outputs["tags"][row][: lengths[row]]
            logits = paddle.to_tensor(np.log(chances.clip(1e-30)))
            total += self._loss(logits, split, rows).item() * lengths[rows].sum()
        return {**set_metrics(gold, found), "loss": float(total / lengths.sum())}

    def columns(self, records: Sequence[Record]) -> dict[str, list[Any]]:
        return aspect_columns(records)

    def _loss(self, logits: Tensor, split: Split, rows: Ints) -> Tensor:
        tags = paddle.to_tensor(split.targets.padded(rows))
        lengths = paddle.to_tensor(split.features.lengths[rows].clip(1))
        return self.network.tag_loss(logits, tags, mask_of(tags, lengths))

    def _spans(self, examples: Sequence[Example], features: SpanFeatures, outputs: Outputs) -> Iterator[list[Span]]:
        for row, chances in enumerate(outputs["tags"]):
            spans = features.spans[row]
            tags = [TAGS[tag] for tag in self.network.best_tags(chances[: len(spans)])]
            for found in _NO_ASPECT.finditer(examples[row].text):
                first, stop = features.covering(row, *found.span())
                tags[first:stop] = "O" * (stop - first)
            yield [(int(spans[first, 0]), int(spans[last, 1])) for first, last in tagged_runs(tags)]


def aspect_columns(records: Sequence[Record]) -> dict[str, list[Any]]:
    """One column to read, and one with everything."""

    def brief(aspect: Record) -> str:
        return ": ".join(aspect[key] for key in ("text", "label") if key in aspect)

    found = [record["aspects"] for record in records]
    return {"summary": ["; ".join(map(brief, aspects or ())) for aspects in found], "aspects": found}


def _gold_spans(example: Example) -> list[Span]:
    """An aspect goes with the sentence that it starts in."""
    spans = ((aspect.start - example.start, aspect.end - example.start) for aspect in example.document.aspects or ())
    return [(start, end) for start, end in spans if 0 <= start < len(example.text)]
