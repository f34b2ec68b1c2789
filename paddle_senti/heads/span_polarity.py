"""Aspect polarity from a shared body: the whole text is read once, and each aspect's own tokens give its label."""

from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np
import paddle
import paddle.nn.functional as F
from paddle import Tensor

from paddle_senti.arrays import Floats, Ints, Ragged
from paddle_senti.document import Aspect, Document, Layer, Record, Weight
from paddle_senti.features.base import Outputs, SpanFeatures, SpanFeaturizer
from paddle_senti.heads.aspects import aspect_columns
from paddle_senti.heads.base import Example, Head, Metrics, Runner, Split, whole
from paddle_senti.heads.label import verdicts
from paddle_senti.heads.polarity import check_aspects, polarity_metrics
from paddle_senti.heads.spans import chosen, pooling, softmax, span_means, spans_of, token_ranges
from paddle_senti.models.layers.branches import TokenLabelBranch
from paddle_senti.text.sentences import sentence_around


class SpanPolarityHead(Head):
    layer: ClassVar[Layer] = "polarity"
    headline = "accuracy"
    outputs: ClassVar = {
        "logits": "float32 [batch, tokens, labels]: their mean over an aspect's tokens gives its label"
    }
    accepts = frozenset({"aspects", "attention"})
    network: TokenLabelBranch
    featurizer: SpanFeaturizer

    @classmethod
    def branch(cls, size: int, classes: int) -> TokenLabelBranch:
        return TokenLabelBranch(size, classes)

    def examples(self, documents: Sequence[Document]) -> list[Example]:
        check_aspects(documents)
        return whole(documents)

    def gold_examples(self, documents: Sequence[Document], training: bool) -> list[Example]:
        return whole(documents)

    def sample(self) -> list[Document]:
        return [Document(text, aspects=[]) for text in self.featurizer.sample_texts()]

    def targets(self, examples: Sequence[Example], features: SpanFeatures) -> tuple[Ragged, Ints]:
        """The token ranges of the aspects that have a label, and their classes."""
        judged = [_judged(example.document) for example in examples]
        classes = [self.labels.index(str(aspect.label)) for aspects in judged for aspect in aspects]
        return token_ranges(features, list(map(spans_of, judged))), np.array(classes, np.int64)

    def losses(self, train: Split, rows: Ints, *inputs: Any) -> dict[str, Tensor]:
        (ranges, classes), (reading,) = train.targets, inputs
        logits = paddle.matmul(pooling(reading, ranges, rows), self.network.output(reading.tokens))
        return {"cross_entropy": F.cross_entropy(logits, paddle.to_tensor(classes[chosen(ranges, rows)]))}

    def decode(self, examples: Sequence[Example], features: SpanFeatures, outputs: Outputs) -> None:
        aspects = [example.document.aspects or [] for example in examples]
        chances = _chances(outputs, token_ranges(features, list(map(spans_of, aspects))))
        for aspect, verdict in zip(
            (each for own in aspects for each in own), verdicts(self.labels, chances), strict=True
        ):
            aspect.label, aspect.probabilities = verdict

    def explain(self, examples: Sequence[Example], features: Any, outputs: Outputs, run: Runner) -> None:
        """A token's attention is its share of what the label loses when each token of the sentence is blanked."""
        for example in examples:
            for aspect in example.document.aspects or ():
                first, last = sentence_around(example.text, aspect.start, aspect.end)
                sentence = example.text[first:last]
                tokens = self.featurizer.encode([sentence]).spans[0].tolist()
                copies = [sentence, *(sentence[:start] + " " * (end - start) + sentence[end:] for start, end in tokens)]
                blanked = self.featurizer.encode(copies)
                ranges = token_ranges(blanked, [[(aspect.start - first, aspect.end - first)]] * len(copies))
                chances = _chances(run(blanked), ranges)[:, self.labels.index(str(aspect.label))]
                is_own = np.diff(ranges.values[1:]).ravel() < np.diff(ranges.values[0])
                losses = np.where(is_own, 0, chances[0] - chances[1:]).clip(1e-6).astype(np.float64)
                shares = (losses / losses.sum()).round(7).tolist()
                aspect.attention = [
                    Weight(first + a, first + b, share) for (a, b), share in zip(tokens, shares, strict=True)
                ]

    def metrics(self, split: Split, outputs: Outputs) -> Metrics:
        mentions = [(example.document, aspect) for example in split.examples for aspect in _judged(example.document)]
        ranges, classes = split.targets
        return polarity_metrics(self.labels, mentions, classes, _chances(outputs, ranges))

    def columns(self, records: Sequence[Record]) -> dict[str, list[Any]]:
        return aspect_columns(records)


def _judged(document: Document) -> list[Aspect]:
    return [aspect for aspect in document.aspects or () if aspect.label]


def _chances(outputs: Outputs, ranges: Ragged) -> Floats:
    return softmax(span_means(outputs["logits"], ranges))
