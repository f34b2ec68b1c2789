"""Aspect polarity: a label for each aspect, judged in its own sentence."""

from collections.abc import Iterator, Sequence
from typing import Any, ClassVar

import numpy as np

from paddle_senti.arrays import Floats, Ints
from paddle_senti.core.errors import UserError
from paddle_senti.document import Aspect, Document, Layer, Record, Weight
from paddle_senti.features.base import Features, Outputs, SpanFeatures, SpanFeaturizer
from paddle_senti.heads.aspects import aspect_columns
from paddle_senti.heads.base import Example, Metrics, Runner, Split
from paddle_senti.heads.label import LabelHead, verdicts
from paddle_senti.heads.metrics import label_metrics, set_metrics
from paddle_senti.models.base import AspectClassifier, Classifier
from paddle_senti.text.sentences import LONGEST_SENTENCE, clause_around, sentence_around

_NEIGHBOURS = 4
_QUOTED_CHARACTERS = 150


class PolarityHead(LabelHead):
    layer: ClassVar[Layer] = "polarity"
    accepts = frozenset({"aspects", "attention"})
    examples_at_once = 10_000
    network: AspectClassifier
    featurizer: SpanFeaturizer

    @classmethod
    def branch(cls, size: int, classes: int) -> Classifier:
        raise UserError("The head polarity needs a network of its own. In `heads`, list span_polarity.")

    def examples(self, documents: Sequence[Document]) -> list[Example]:
        check_aspects(documents)
        return [example for document in documents for example in self._in_context(document)]

    def gold_examples(self, documents: Sequence[Document], training: bool) -> list[Example]:
        return [example for example in self.examples(documents) if example.focus.label]

    def encode(self, examples: Sequence[Example]) -> SpanFeatures:
        features = self.featurizer.encode([example.text for example in examples])
        tokens = [
            features.covering(row, example.focus.start - example.start, example.focus.end - example.start)
            for row, example in enumerate(examples)
        ]
        return features.with_aspects(np.array(tokens, np.int64).reshape(-1, 2))

    def sample(self) -> list[Document]:
        return [Document(text, aspects=[Aspect(0, 1)]) for text in self.featurizer.sample_texts() if text]

    def targets(self, examples: Sequence[Example], features: Features) -> Ints:
        return self._classes([example.focus.label for example in examples])

    def decode(self, examples: Sequence[Example], features: Features, outputs: Outputs) -> None:
        for example, verdict in zip(examples, verdicts(self.labels, outputs["probabilities"]), strict=True):
            example.focus.label, example.focus.probabilities = verdict

    def explain(self, examples: Sequence[Example], features: Any, outputs: Outputs, run: Runner) -> None:
        attention = self.network.rows_of(features, self.network.attention)
        for row, example in enumerate(examples):
            tokens = zip((features.spans[row] + example.start).tolist(), attention[row].tolist(), strict=False)
            example.focus.attention = [Weight(start, end, round(weight, 7)) for (start, end), weight in tokens]

    def metrics(self, split: Split, outputs: Outputs) -> Metrics:
        mentions = [(example.document, example.focus) for example in split.examples]
        return polarity_metrics(self.labels, mentions, split.targets, np.asarray(outputs["probabilities"]))

    def columns(self, records: Sequence[Record]) -> dict[str, list[Any]]:
        return aspect_columns(records)

    def _in_context(self, document: Document) -> Iterator[Example]:
        """Each aspect in its sentence. A run-on list is read only as far as the nearest aspects, to stay linear."""
        text, aspects = document.text, document.aspects or []
        around = clause_around if self.network.by_clause else sentence_around
        for place, aspect in enumerate(aspects):
            first, last = around(text, aspect.start, aspect.end)
            runs_on = last - first > LONGEST_SENTENCE
            if runs_on and place >= _NEIGHBOURS:
                first = max(first, min(aspect.start, aspects[place - _NEIGHBOURS].start))
            if runs_on and place + _NEIGHBOURS < len(aspects):
                last = min(last, max(aspect.end, aspects[place + _NEIGHBOURS].end))
            yield Example(document, text[first:last], first, aspect)


def check_aspects(documents: Sequence[Document]) -> None:
    if any(document.aspects is None for document in documents):
        raise UserError("Say which aspects to judge: --aspect TERM, an aspect column, or --extractor MODEL.")


def polarity_metrics(
    labels: Sequence[str], mentions: Sequence[tuple[Document, Aspect]], truth: Ints, probabilities: Floats
) -> Metrics:
    """A classifier's metrics for the `mentions`, and its accuracy where a text's aspects have different labels."""
    quotations = []
    for document, aspect in mentions:
        text, start, end = document.text, aspect.start, aspect.end
        before, after = text[max(0, start - _QUOTED_CHARACTERS) : start], text[end : end + _QUOTED_CHARACTERS]
        quotations.append(f"{before}[{text[start:end]}]{after}")
    is_contested = np.array([len(set(document.labels("polarity"))) > 1 for document, _ in mentions])
    right = (probabilities.argmax(axis=1) == truth)[is_contested]
    return {
        **label_metrics(labels, quotations, truth, probabilities),
        "disagreeing_accuracy": float(right.mean()) if len(right) else None,
        "disagreeing_examples": len(right),
    }


def end_to_end_metrics(gold: Sequence[Document], found: Sequence[Document]) -> Metrics:
    """Span and label must both be right. An aspect with no single polarity counts neither as missed nor as wrong."""

    def keys(documents: Sequence[Document]) -> set[tuple[int, int, int, str | None]]:
        return {
            (row, a.start, a.end, a.label) for row, document in enumerate(documents) for a in document.aspects or ()
        }

    truth = keys(gold)
    return set_metrics({key for key in truth if key[3]}, {key for key in keys(found) if (*key[:3], None) not in truth})
