"""Emotion causes: for each emotion, one clause and a key word in it."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import paddle
import paddle.nn.functional as F
from paddle import Tensor

from paddle_senti.arrays import Array, Ints, Ragged
from paddle_senti.dataset.examples import CauseExample
from paddle_senti.features.base import Outputs
from paddle_senti.features.clauses import ClauseFeatures, ClauseFeaturizer
from paddle_senti.heads.base import Metrics, Record, Request, Runner, Split, Task, located, span_record
from paddle_senti.heads.metrics import set_metrics
from paddle_senti.models.base import CauseFinder, among_clauses
from paddle_senti.text.sentences import Span

_EMOTIONS_AT_ONCE = 2000
_NO_WEIGHT = 1e-12  # below this, the kernel and Paddle underflow differently
_USUAL = (-1, 0)  # where position alone looks


class _Targets(NamedTuple):
    is_cause: Array
    """For each clause of the features."""
    in_phrase: Ragged
    """For each clause's tokens."""
    out_of_reach: int


class Causes(Task):
    kind = "causes"
    headline = "f1"
    output = "float32 [batch, clauses, 1 + tokens]: each clause's probability, then its tokens' attention"
    network: CauseFinder
    featurizer: ClauseFeaturizer

    def split(self, examples: Sequence[CauseExample]) -> Split:
        features = self.featurizer.around([(text, emotion.start, emotion.end) for text, emotion in examples])
        index, tokens, missed = features.arrays["clauses"], features.tokens.spans, 0
        is_cause, in_phrase = np.zeros(len(features.spans), bool), np.zeros(len(tokens.values), np.float32)
        for row, example in enumerate(examples):
            for start, end in example.emotion.causes:
                overlaps = np.diff(features.spans[index[row]].clip(start, end)).ravel()
                missed += not overlaps.any()
                if overlaps.any():
                    is_cause[clause := index[row][overlaps.argmax()]] = True
                    inside = np.diff(tokens[clause].clip(start, end)).ravel() > 0
                    in_phrase[tokens.offsets[clause] + np.flatnonzero(inside)] = 1
        return Split(examples, features, _Targets(is_cause, Ragged(in_phrase, tokens.offsets), missed))

    def losses(self, train: Split, rows: Ints) -> dict[str, Tensor]:
        inputs = self.network.tensors(train.features, rows)
        clauses = np.concatenate([train.features.arrays["clauses"][row] for row in rows])
        truth = paddle.to_tensor(train.targets.is_cause[clauses, None].astype(np.float32))  # [C, 1]
        losses = {}
        for member, (scores, attention) in enumerate(self.network.answers(*inputs)):
            if self.network.in_context:
                loss = -(truth * (among_clauses(scores, inputs[-1]) + 1e-9).log()).sum()
            else:
                loss = F.binary_cross_entropy_with_logits(scores, truth, reduction="sum")
            if self.network.phrase_weight:
                on_phrase = (attention * paddle.to_tensor(train.targets.in_phrase.padded(clauses))).sum(1, keepdim=True)
                loss = loss - self.network.phrase_weight * (truth * (on_phrase + 1e-6).log()).sum()
            losses[f"member_{member}"] = loss / len(rows)
        return losses

    def metrics(self, split: Split, outputs: Outputs) -> Metrics:
        features, targets, index = split.features, split.targets, split.features.arrays["clauses"]
        choices = list(_choose(features, outputs))
        found = {clause for clause, _, _ in choices}
        gold = {*np.flatnonzero(targets.is_cause).tolist(), *range(-targets.out_of_reach, 0)}
        usual = set(np.flatnonzero(np.isin(features.distances, _USUAL)).tolist())
        by_position = {int(index[row][max(0, home - 1)]) for row, home in enumerate(features.keywords[:, 0])}
        keywords = {
            clause if targets.in_phrase[clause][token:][:1].any() else (clause,) for clause, token, _ in choices
        }
        chances = np.concatenate([output[:count, 0] for output, count in zip(outputs, index.lengths, strict=True)])
        return {
            **set_metrics(gold, found),
            "position_baseline": set_metrics(gold, by_position)["f1"],
            "keyword": set_metrics(gold, keywords),
            "distant": set_metrics(gold - usual, found - usual),
            "loss": float(-np.log(chances[targets.is_cause].clip(1e-9)).sum() / len(split)),
        }

    def sample(self) -> ClauseFeatures:
        return self.featurizer.around([(f"{text}, {text[::2]}", 0, 1) for text in self.featurizer.sample_texts()])

    def predict(self, texts: Sequence[str], run: Runner, request: Request) -> list[Record]:
        records: list[Record] = [
            {"text": text, "emotions": [span_record(text, *span) for span in self._emotions(text, row, request)]}
            for row, text in enumerate(texts)
        ]
        pending = [(record["text"], emotion) for record in records for emotion in record["emotions"]]
        for first in range(0, len(pending), _EMOTIONS_AT_ONCE):
            lot = pending[first : first + _EMOTIONS_AT_ONCE]
            features = self.featurizer.around([(text, emotion["start"], emotion["end"]) for text, emotion in lot])
            for (text, emotion), (clause, token, chance) in zip(lot, _choose(features, run(features)), strict=True):
                start, end = features.spans[clause].tolist()
                keyword = slice(*(features.tokens.spans[clause].tolist() or [(start, end)])[token])
                cause = {**span_record(text, start, end), "probability": round(chance, 7), "keyword": text[keyword]}
                emotion["cause"] = cause
        return records

    def columns(self, records: Sequence[Record]) -> dict[str, list[Any]]:
        found = [record["emotions"] for record in records]
        return {"causes": [brief_causes(emotions) for emotions in found], "emotions": found}

    def _emotions(self, text: str, row: int, request: Request) -> list[Span]:
        if request.terms is None:
            return self.featurizer.lexicon.find(text, self.featurizer.tokenizer)
        return located(text, request.terms[row])


def brief_causes(emotions: Sequence[Record]) -> str:
    return "; ".join(f"{emotion['text']}: {emotion['cause']['text']}" for emotion in emotions)


def _choose(features: ClauseFeatures, outputs: Outputs) -> Iterator[tuple[int, int, float]]:
    """Each emotion's likeliest clause, that clause's most attended token, and its probability."""
    index = features.arrays["clauses"]
    for output, first, count in zip(outputs, index.offsets.tolist(), index.lengths.tolist(), strict=False):
        best = int(output[:count, 0].argmax())
        words = features.tokens.spans[first + best][:, 0].searchsorted(features.spans[first + best, 1])
        yield first + best, int(output[best, 1 : 1 + max(1, words)].clip(_NO_WEIGHT).argmax()), float(output[best, 0])
