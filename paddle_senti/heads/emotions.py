"""Emotion causes: for each emotion, one clause and a key word in it."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import Any, ClassVar, NamedTuple

import numpy as np
import paddle
import paddle.nn.functional as F
from paddle import Tensor

from paddle_senti.arrays import Array, Ints, Ragged
from paddle_senti.document import Cause, Document, Emotion, Layer, Record
from paddle_senti.features.base import Outputs
from paddle_senti.features.clauses import ClauseFeatures, ClauseFeaturizer
from paddle_senti.heads.base import Example, Head, Metrics, Split
from paddle_senti.heads.metrics import set_metrics
from paddle_senti.heads.spans import spans_of
from paddle_senti.models.base import CauseFinder, among_clauses
from paddle_senti.text.emotions import stated_cause
from paddle_senti.text.sentences import Span, clauses

_NO_WEIGHT = 1e-12  # below this, the kernel and Paddle underflow differently
_USUAL = (-1, 0)  # where position alone looks


class _Targets(NamedTuple):
    is_cause: Array
    """For each clause of the features."""
    in_phrase: Ragged
    """For each clause's tokens."""
    out_of_reach: int


class EmotionsHead(Head):
    """An example's focus is a list of emotions that the network cannot tell apart: one word, in one clause."""

    layer: ClassVar[Layer] = "emotions"
    headline = "f1"
    outputs: ClassVar = {
        "causes": "float32 [batch, clauses, 1]: each clause's probability",
        "attention": "float32 [batch, clauses, tokens]: the weight of each token in its clause",
    }
    accepts = frozenset({"emotions"})
    examples_at_once = 2000
    network: CauseFinder
    featurizer: ClauseFeaturizer

    def examples(self, documents: Sequence[Document]) -> list[Example]:
        examples = []
        for document in documents:
            if document.emotions is None:
                spans = self.featurizer.lexicon.find(document.text, self.featurizer.tokenizer)
                document.emotions = [Emotion(*span) for span in spans]
            examples += [Example(document, document.text, focus=alike) for alike in _alike(document)]
        return examples

    def gold_examples(self, documents: Sequence[Document], training: bool) -> list[Example]:
        return [
            Example(document, document.text, focus=[emotion])
            for document in documents
            for emotion in document.emotions or ()
            if emotion.causes
        ]

    def encode(self, examples: Sequence[Example]) -> ClauseFeatures:
        return self.featurizer.around([(each.text, each.focus[0].start, each.focus[0].end) for each in examples])

    def sample(self) -> list[Document]:
        return [Document(f"{text}, {text[::2]}", emotions=[Emotion(0, 1)]) for text in self.featurizer.sample_texts()]

    def targets(self, examples: Sequence[Example], features: ClauseFeatures) -> _Targets:
        index, tokens, missed = features.arrays["clauses"], features.tokens.spans, 0
        is_cause, in_phrase = np.zeros(len(features.spans), bool), np.zeros(len(tokens.values), np.float32)
        for row, example in enumerate(examples):
            for start, end, *_ in example.focus[0].causes:
                overlaps = np.diff(features.spans[index[row]].clip(start, end)).ravel()
                if not overlaps.any():
                    missed += 1
                    continue
                clause = index[row][overlaps.argmax()]
                is_cause[clause] = True
                inside = np.diff(tokens[clause].clip(start, end)).ravel() > 0
                in_phrase[tokens.offsets[clause] + np.flatnonzero(inside)] = 1
        return _Targets(is_cause, Ragged(in_phrase, tokens.offsets), missed)

    def losses(self, train: Split, rows: Ints, *inputs: Any) -> dict[str, Tensor]:
        own = np.concatenate([train.features.arrays["clauses"][row] for row in rows])
        truth = paddle.to_tensor(train.targets.is_cause[own, None].astype(np.float32))  # [C, 1]
        losses = {}
        for member, (scores, attention) in enumerate(self.network.answers(*inputs)):
            if self.network.in_context:
                loss = -(truth * (among_clauses(scores, inputs[-1]) + 1e-9).log()).sum()
            else:
                loss = F.binary_cross_entropy_with_logits(scores, truth, reduction="sum")
            if self.network.phrase_weight:
                on_phrase = (attention * paddle.to_tensor(train.targets.in_phrase.padded(own))).sum(1, keepdim=True)
                loss = loss - self.network.phrase_weight * (truth * (on_phrase + 1e-6).log()).sum()
            losses[f"member_{member}"] = loss / len(rows)
        return losses

    def decode(self, examples: Sequence[Example], features: ClauseFeatures, outputs: Outputs) -> None:
        """The likeliest clause that says more than the emotions themselves. A text may have none."""
        index, felt = features.arrays["clauses"], {}
        for row, example in enumerate(examples):
            if id(example.document) not in felt:
                felt[id(example.document)] = sorted(spans_of(example.document.emotions))
            emotions, chances = felt[id(example.document)], outputs["causes"][row][: index.lengths[row], 0]
            for place in np.argsort(-chances, kind="stable").tolist():
                clause = index[row][place]
                start, end = features.spans[clause].tolist()
                inside = emotions[bisect_left(emotions, (start, 0)) : bisect_left(emotions, (end, 0))]
                if span := stated_cause(example.text, (start, end), inside):
                    keyword = _keyword(features.tokens.spans[clause], outputs["attention"][row][place], span)
                    cause = Cause(*span, round(float(chances[place]), 7), example.text[slice(*keyword)])
                    for emotion in example.focus:
                        emotion.causes = (cause,)
                    break

    def metrics(self, split: Split, outputs: Outputs) -> Metrics:
        features, targets, index = split.features, split.targets, split.features.arrays["clauses"]
        choices = list(_choose(features, outputs))
        found = {clause for clause, _, _ in choices}
        gold = {*np.flatnonzero(targets.is_cause).tolist(), *range(-targets.out_of_reach, 0)}
        usual = set(np.flatnonzero(np.isin(features.distances, _USUAL)).tolist())
        by_position = {int(index[row][max(0, home - 1)]) for row, home in enumerate(features.keywords[:, 0])}
        # A clause whose key word is off its phrase counts as found, and matches no gold clause.
        keywords = {
            clause if targets.in_phrase[clause][token:][:1].any() else (clause,) for clause, token, _ in choices
        }
        chances = np.concatenate([row[:count, 0] for row, count in zip(outputs["causes"], index.lengths, strict=True)])
        return {
            **set_metrics(gold, found),
            "position_baseline": set_metrics(gold, by_position)["f1"],
            "keyword": set_metrics(gold, keywords),
            "distant": set_metrics(gold - usual, found - usual),
            "loss": float(-np.log(chances[targets.is_cause].clip(1e-9)).sum() / len(split)),
        }

    def columns(self, records: Sequence[Record]) -> dict[str, list[Any]]:
        found = [record["emotions"] for record in records]
        return {"causes": [brief_causes(emotions) for emotions in found], "emotions": found}


def brief_causes(emotions: Sequence[Record]) -> str:
    return "; ".join(
        f"{emotion['text']}: {emotion['cause']['text']}" if emotion["cause"] else emotion["text"]
        for emotion in emotions
    )


def _keyword(tokens: Ints, attention: Array, cause: Span) -> Span:
    """The most attended of the `tokens` that lie in the `cause`."""
    inside = np.flatnonzero((tokens[:, 0] >= cause[0]) & (tokens[:, 1] <= cause[1]))
    if not len(inside):
        return cause
    start, end = tokens[inside[attention[inside].clip(_NO_WEIGHT).argmax()]].tolist()
    return start, end


def _alike(document: Document) -> list[list[Emotion]]:
    if len(emotions := document.emotions or []) < 2:
        return [emotions] if emotions else []
    starts = np.array([start for start, _ in clauses(document.text)])
    groups: dict[tuple[int, str], list[Emotion]] = {}
    for emotion in emotions:
        clause = int(starts.searchsorted(emotion.start, "right"))
        groups.setdefault((clause, document.text[emotion.start : emotion.end]), []).append(emotion)
    return list(groups.values())


def _choose(features: ClauseFeatures, outputs: Outputs) -> Iterator[tuple[int, int, float]]:
    """Each emotion's likeliest clause, that clause's most attended token, and its probability."""
    index = features.arrays["clauses"]
    for row, (chances, attention) in enumerate(zip(outputs["causes"], outputs["attention"], strict=True)):
        best = int(chances[: index.lengths[row], 0].argmax())
        clause = int(index.offsets[row]) + best
        words = features.tokens.spans[clause][:, 0].searchsorted(features.spans[clause, 1])
        yield clause, int(attention[best, : max(1, words)].clip(_NO_WEIGHT).argmax()), float(chances[best, 0])
