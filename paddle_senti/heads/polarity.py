"""Aspect polarity: a label for each aspect, judged in its own sentence."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import paddle
from paddle import Tensor

from paddle_senti.arrays import Ints
from paddle_senti.core.errors import UserError
from paddle_senti.dataset.examples import AspectExample, Corpus, labels_in
from paddle_senti.features.base import Outputs, SpanFeatures, SpanFeaturizer
from paddle_senti.heads.base import Metrics, Record, Request, Runner, Split, located, span_record
from paddle_senti.heads.classification import Classification
from paddle_senti.heads.extraction import aspect_columns
from paddle_senti.heads.metrics import set_metrics
from paddle_senti.heads.parsing import Parsing
from paddle_senti.models.base import AspectClassifier
from paddle_senti.text.sentences import clause_around, sentence_around

_MENTIONS_AT_ONCE = 10_000


class _Mention(NamedTuple):
    text: str
    """For people to read among the mistakes: the sentence, with the aspect in brackets."""
    label: str
    is_contested: bool
    """Whether another aspect of the same text has another label."""


class Polarity(Classification):
    kind = "aspects"
    network: AspectClassifier
    featurizer: SpanFeaturizer

    def parsing(self) -> Any:
        if not self.network.parser_weight:
            return super().parsing()
        return Parsing((), self.featurizer, self.network.parser)

    def attach(self, corpus: Corpus) -> None:
        if self.network.parser_weight:
            if not corpus.treebank:
                raise UserError("The parser needs trees. Set data.treebank, or model.parser_weight=0.")
            self._trees = self.parsing().training_split(corpus.treebank)

    def split(self, examples: Sequence[AspectExample]) -> Split:
        spans, mentions = [], []
        for example in examples:
            text, is_contested = example.text, len(set(labels_in(example))) > 1
            for start, end, label in example.aspects:
                if label:
                    spans.append((text, start, end))
                    shown = f"{text[max(0, start - 150) : start]}[{text[start:end]}]{text[end : end + 150]}"
                    mentions.append(_Mention(shown, label, is_contested))
        return Split(mentions, self._encode(spans), self._classes(mentions))

    def losses(self, train: Split, rows: Ints) -> dict[str, Tensor]:
        losses = super().losses(train, rows)
        if self.network.parser_weight:
            trees = paddle.randint(0, len(self._trees), [len(rows)]).numpy()
            losses["parser"] = self.network.parser_weight * self.parsing().losses(self._trees, trees)["hinge"]
        return losses

    def metrics(self, split: Split, outputs: Outputs) -> Metrics:
        contested = np.array([mention.is_contested for mention in split.examples])
        right = (np.argmax(outputs, axis=1) == split.targets)[contested]
        extra = {
            "disagreeing_accuracy": float(right.mean()) if len(right) else None,
            "disagreeing_examples": len(right),
        }
        return {**super().metrics(split, outputs), **extra}

    def sample(self) -> SpanFeatures:
        return self._encode([(text, 0, 1) for text in self.featurizer.sample_texts() if text])

    def predict(self, texts: Sequence[str], run: Runner, request: Request) -> list[Record]:
        if request.terms is None:
            raise UserError("Say which aspects to judge: --aspect TERM, an aspect column, or --extractor MODEL.")
        records: list[Record] = [
            {"text": text, "aspects": [span_record(text, *span) for span in located(text, wanted)]}
            for text, wanted in zip(texts, request.terms, strict=True)
        ]
        pending = [(record["text"], aspect) for record in records for aspect in record["aspects"]]
        for first in range(0, len(pending), _MENTIONS_AT_ONCE):
            self._judge(pending[first : first + _MENTIONS_AT_ONCE], run, request.attention)
        return records

    def columns(self, records: Sequence[Record]) -> dict[str, list[Any]]:
        return aspect_columns(records)

    def _judge(self, aspects: Sequence[tuple[str, Record]], run: Runner, attention: bool) -> None:
        features = self._encode([(text, aspect["start"], aspect["end"]) for text, aspect in aspects])
        for (_, aspect), verdict in zip(aspects, self._verdicts(run(features)), strict=True):
            aspect["label"], aspect["probabilities"] = verdict
        for row, weights in enumerate(self.network.run(features, self.network.attention) if attention else ()):
            text, aspect = aspects[row]
            shift = self._context(text, aspect["start"], aspect["end"])[0]
            tokens = zip((features.spans[row] + shift).tolist(), weights.tolist(), strict=False)
            aspect["attention"] = [{**span_record(text, *span), "weight": round(weight, 7)} for span, weight in tokens]

    def _context(self, text: str, start: int, end: int) -> tuple[int, int]:
        return (clause_around if self.network.by_clause else sentence_around)(text, start, end)

    def _encode(self, mentions: Sequence[tuple[str, int, int]]) -> SpanFeatures:
        sentences = [self._context(*mention) for mention in mentions]
        features = self.featurizer.encode([text[a:b] for (text, _, _), (a, b) in zip(mentions, sentences, strict=True)])
        tokens = [
            features.covering(row, start - sentences[row][0], end - sentences[row][0])
            for row, (_, start, end) in enumerate(mentions)
        ]
        return features.with_aspects(np.array(tokens, np.int64).reshape(-1, 2))


def end_to_end_metrics(examples: Sequence[AspectExample], records: Sequence[Record]) -> Metrics:
    """An aspect with no single polarity counts neither as missed nor, if found, as wrong."""
    gold = {(row, *aspect) for row, example in enumerate(examples) for aspect in example.aspects}
    found = {(row, a["start"], a["end"], a["label"]) for row, record in enumerate(records) for a in record["aspects"]}
    return set_metrics({key for key in gold if key[3]}, {key for key in found if (*key[:3], None) not in gold})
