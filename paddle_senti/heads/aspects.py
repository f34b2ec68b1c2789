"""Aspect extraction: a tag B, I or O for each token."""

import logging
import re
from collections.abc import Iterator, Sequence
from typing import Any, ClassVar

from paddle import Tensor

from paddle_senti.arrays import Ints, Ragged
from paddle_senti.document import Aspect, Document, Layer, Record
from paddle_senti.features.base import Outputs, SpanFeatures
from paddle_senti.heads.base import Example, Head, Metrics, Split, whole
from paddle_senti.heads.metrics import set_metrics
from paddle_senti.heads.spans import gold_tags, mean_tag_loss, tag_loss, tagged_spans, token_ranges
from paddle_senti.models.base import TAGS, Tagger
from paddle_senti.models.layers.branches import TagBranch
from paddle_senti.text.sentences import Span, passages

logger = logging.getLogger(__name__)

_OUTSIDE = [float(tag == "O") for tag in TAGS]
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
        spans = [_gold_spans(example) for example in examples]
        ranges = token_ranges(features, spans)
        cut = 0
        for row, own in enumerate(spans):
            tokens = features.spans[row]
            for span, (first, stop) in zip(own, ranges[row].tolist(), strict=True):
                cut += first >= stop or (tokens[first, 0], tokens[stop - 1, 1]) != span
        if cut:
            logger.info(f"{cut:,} aspects cut through a token. They are learnt as whole tokens, and scored as given.")
        return gold_tags(features, ranges)

    def losses(self, train: Split, rows: Ints, *inputs: Any) -> dict[str, Tensor]:
        logits = self.network.trained_logits(*inputs)
        return {name: tag_loss(self.network, value, train.targets, rows) for name, value in logits.items()}

    def decode(self, examples: Sequence[Example], features: SpanFeatures, outputs: Outputs) -> None:
        for example, spans in zip(examples, self._spans(examples, features, outputs), strict=True):
            document = example.document
            document.aspects = document.aspects or []
            document.aspects += [Aspect(example.start + start, example.start + end) for start, end in spans]

    def metrics(self, split: Split, outputs: Outputs) -> Metrics:
        gold = {(row, *span) for row, example in enumerate(split.examples) for span in _gold_spans(example)}
        loss = mean_tag_loss(self.network, split.features, outputs["tags"], split.targets)
        decoded = self._spans(split.examples, split.features, outputs)
        found = {(row, *span) for row, spans in enumerate(decoded) for span in spans}
        return {**set_metrics(gold, found), "loss": loss}

    def columns(self, records: Sequence[Record]) -> dict[str, list[Any]]:
        return aspect_columns(records)

    def _spans(self, examples: Sequence[Example], features: SpanFeatures, outputs: Outputs) -> Iterator[list[Span]]:
        chances = outputs["tags"]
        for row, example in enumerate(examples):
            for found in _NO_ASPECT.finditer(example.text):
                chances[row][slice(*features.covering(row, *found.span()))] = _OUTSIDE
        return tagged_spans(self.network, features, chances)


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
