"""Opinions: the words that judge, each with its label, the aspects that it is about, and a vector for its topic."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from copy import copy
from typing import Any, ClassVar, NamedTuple

import numpy as np
import paddle
import paddle.nn.functional as F
from paddle import Tensor

from paddle_senti.arrays import Array, Floats, Ints, Ragged
from paddle_senti.document import Document, Layer, Opinion, Record
from paddle_senti.features.base import Outputs, SpanFeatures
from paddle_senti.heads.base import Example, Head, Metrics, Runner, Split
from paddle_senti.heads.metrics import set_metrics
from paddle_senti.heads.spans import (
    chosen,
    gold_tags,
    mean_tag_loss,
    pooling,
    span_means,
    spans_of,
    tag_loss,
    tagged_spans,
    token_ranges,
)
from paddle_senti.models.layers.branches import VECTOR_SIZE, OpinionBranch
from paddle_senti.text.sentences import Span

_NEIGHBOURS = 5  # aspects on each side that an opinion may be about, so that a long text takes linear time
_GAPS = (0, 1, 2, 3, 4, 6, 8, 12, 16, 24, 40)
_PAUSE, _STOP = re.compile(r"[,;:，；、：~/|]"), re.compile(r"[.!?。！？\n]+")
_FARTHEST_MARK = 400


class _Spans(NamedTuple):
    """A batch of texts' opinions and aspects as token ranges, and the pairs of them that may be linked."""

    opinions: Ragged
    aspects: Ragged
    pairs: Ragged
    """Rows of (the opinion's place in its text, the aspect's, then the cues of `OpinionBranch.links`)."""


class _Targets(NamedTuple):
    spans: _Spans
    tags: Ragged
    classes: Ints
    """For each opinion; -1 where it has no label."""
    vectors: Floats
    """For each opinion, of length 1; zeros where it has none."""
    is_linked: Array
    """For each pair."""


class OpinionsHead(Head):
    """It links to the document's aspects, so it is listed after the head that finds those."""

    layer: ClassVar[Layer] = "opinions"
    headline = "f1"
    outputs: ClassVar = {
        "tags": "float32 [batch, tokens, 3]: probabilities of the tags O, B and I",
        "logits": "float32 [batch, tokens, labels]: their mean over an opinion's tokens gives its label",
        "queries": "float32 [batch, tokens, 64]: their mean over an opinion is matched with an aspect's keys",
        "keys": "float32 [batch, tokens, 64]",
        "vectors": "float32 [batch, tokens, 128]: their mean over an opinion's aspect, or else itself, is its topic",
    }
    accepts = frozenset({"vectors"})
    characters_at_once = 100_000
    network: OpinionBranch

    @classmethod
    def branch(cls, size: int, classes: int) -> OpinionBranch:
        return OpinionBranch(size, classes)

    def targets(self, examples: Sequence[Example], features: SpanFeatures) -> _Targets:
        documents = [example.document for example in examples]
        distinct = [sorted(set(spans_of(document.opinions))) for document in documents]
        spans = _laid_out(documents, distinct, features)
        classes = np.full(len(spans.opinions.values), -1)
        vectors = np.zeros((len(classes), VECTOR_SIZE), np.float16)
        links = set()
        for row, document in enumerate(documents):
            for opinion in document.opinions or ():
                own = distinct[row].index((opinion.start, opinion.end))
                links.add((row, own, opinion.aspect))
                if opinion.label:
                    classes[spans.opinions.offsets[row] + own] = self.labels.index(opinion.label)
                if opinion.vector is not None:
                    vectors[spans.opinions.offsets[row] + own] = np.divide(
                        opinion.vector, np.linalg.norm(opinion.vector)
                    )
        pairs = zip(spans.pairs.owners.tolist(), *spans.pairs.values[:, :2].T.tolist(), strict=True)
        is_linked = np.array([pair in links for pair in pairs], np.float32)
        return _Targets(spans, gold_tags(features, spans.opinions), classes, vectors, is_linked)

    def losses(self, train: Split, rows: Ints, *inputs: Any) -> dict[str, Tensor]:
        (reading,), targets, spans = inputs, train.targets, train.targets.spans
        losses = {"tags": tag_loss(self.network, self.network(reading), targets.tags, rows)}
        opinions, pairs = chosen(spans.opinions, rows), chosen(spans.pairs, rows)
        if not len(opinions):
            return losses
        values, over_opinions = self.network.token_values(reading), pooling(reading, spans.opinions, rows)
        logits = paddle.matmul(over_opinions, values["logits"])
        classes = paddle.to_tensor(targets.classes[opinions])
        losses["labels"] = F.cross_entropy(logits, classes, ignore_index=-1, reduction="sum") / len(opinions)
        over_topics = over_opinions
        if len(pairs):
            over_aspects = pooling(reading, spans.aspects, rows)
            queries, keys = paddle.matmul(over_opinions, values["queries"]), paddle.matmul(over_aspects, values["keys"])
            own, about, cues = _pair_places(spans, rows)
            scores = self.network.links(
                queries.gather(paddle.to_tensor(own)), keys.gather(paddle.to_tensor(about)), paddle.to_tensor(cues)
            )
            truth = targets.is_linked[pairs]
            losses["links"] = F.binary_cross_entropy_with_logits(
                scores, paddle.to_tensor(truth), reduction="sum"
            ) / len(opinions)
            topics = np.arange(len(opinions))
            topics[own[truth > 0]] = len(opinions) + about[truth > 0]
            over_topics = paddle.concat([over_opinions, over_aspects]).gather(paddle.to_tensor(topics))
        wanted = targets.vectors[opinions].astype(np.float32)
        cosines = (F.normalize(paddle.matmul(over_topics, values["vectors"])) * paddle.to_tensor(wanted)).sum()
        losses["vectors"] = (float(wanted.any(axis=1).sum()) - cosines) / len(opinions)
        return losses

    def decode(self, examples: Sequence[Example], features: SpanFeatures, outputs: Outputs) -> None:
        documents = [example.document for example in examples]
        found = list(tagged_spans(self.network, features, outputs["tags"]))
        spans = _laid_out(documents, found, features)
        classes = span_means(outputs["logits"], spans.opinions).argmax(axis=1).tolist()
        linked: list[list[int | None]] = [[] for _ in classes]
        if len(spans.pairs.values):
            own, about, cues = _pair_places(spans, np.arange(len(documents)))
            queries, keys = span_means(outputs["queries"], spans.opinions), span_means(outputs["keys"], spans.aspects)
            with paddle.no_grad():
                scores = self.network.links(*map(paddle.to_tensor, (queries[own], keys[about], cues))).numpy()
            for opinion, aspect in zip(
                own[scores > 0].tolist(), spans.pairs.values[scores > 0, 1].tolist(), strict=True
            ):
                linked[opinion].append(aspect)
        for document, own_spans, first in zip(documents, found, spans.opinions.offsets.tolist(), strict=False):
            document.opinions = [
                Opinion(start, end, self.labels[classes[place]], aspect)
                for place, (start, end) in enumerate(own_spans, first)
                for aspect in linked[place] or [None]
            ]

    def explain(self, examples: Sequence[Example], features: Any, outputs: Outputs, run: Runner) -> None:
        """Adds the vectors."""
        documents = [example.document for example in examples]
        vectors = span_means(outputs["vectors"], token_ranges(features, list(map(_topic_spans, documents))))
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-9)
        opinions = (opinion for document in documents for opinion in document.opinions or ())
        for opinion, vector in zip(opinions, vectors.astype(np.float64).round(4).tolist(), strict=True):
            opinion.vector = vector

    def metrics(self, split: Split, outputs: Outputs) -> Metrics:
        """Of (aspect, opinion, label) triplets, with the gold aspects given."""
        found = [Example(copy(example.document), example.text) for example in split.examples]
        self.decode(found, split.features, outputs)
        loss = mean_tag_loss(self.network, split.features, outputs["tags"], split.targets.tags)
        gold, predicted = (triplets([example.document for example in each]) for each in (split.examples, found))
        return {**set_metrics(gold, predicted), "loss": loss}

    def columns(self, records: Sequence[Record]) -> dict[str, list[Any]]:
        return {"opinions": [record["opinions"] for record in records]}


def triplets(documents: Sequence[Document]) -> set[tuple[Any, ...]]:
    """(the document's number, the aspect's span or None, the opinion's span, its label) for every opinion."""
    found = set()
    for row, document in enumerate(documents):
        aspects = spans_of(document.aspects)
        for opinion in document.opinions or ():
            about = None if opinion.aspect is None else aspects[opinion.aspect]
            found.add((row, about, (opinion.start, opinion.end), opinion.label))
    return found


def _topic_spans(document: Document) -> list[Span]:
    aspects = spans_of(document.aspects)
    return [(each.start, each.end) if each.aspect is None else aspects[each.aspect] for each in document.opinions or ()]


def _laid_out(documents: Sequence[Document], opinions: Sequence[Sequence[Span]], features: SpanFeatures) -> _Spans:
    aspects = [spans_of(document.aspects) for document in documents]
    opinion_ranges, aspect_ranges = token_ranges(features, opinions), token_ranges(features, aspects)
    pairs = [
        list(_pairs(document.text, opinions[row], opinion_ranges[row], aspects[row], aspect_ranges[row]))
        if opinions[row] and aspects[row]
        else []
        for row, document in enumerate(documents)
    ]
    return _Spans(opinion_ranges, aspect_ranges, Ragged.of(pairs, 6))


def _pairs(
    text: str, opinions: Sequence[Span], opinion_tokens: Ints, aspects: Sequence[Span], aspect_tokens: Ints
) -> Iterator[tuple[int, ...]]:
    """Each opinion with the aspects near it. The cues are the tokens, aspects, commas and full stops between them."""
    order, tokens = sorted(range(len(aspects)), key=aspects.__getitem__), aspect_tokens.tolist()
    starts = [aspects[aspect][0] for aspect in order]
    for opinion, ((start, end), (first, stop)) in enumerate(zip(opinions, opinion_tokens.tolist(), strict=True)):
        following = bisect_left(starts, start)
        for rank in range(max(0, following - _NEIGHBOURS), min(len(order), following + _NEIGHBOURS)):
            aspect, is_after = order[rank], rank >= following
            gap = tokens[aspect][0] - stop if is_after else first - tokens[aspect][1]
            left, right = (end, aspects[aspect][0]) if is_after else (aspects[aspect][1], start)
            between = text[left : min(right, left + _FARTHEST_MARK)]
            yield (
                opinion,
                aspect,
                bisect_left(_GAPS, gap) + 12 * is_after,
                24 + _NEIGHBOURS + rank - following,
                40 + min(3, len(_PAUSE.findall(between))) + 4 * is_after,
                48 + min(3, len(_STOP.findall(between))) + 4 * is_after,
            )


def _pair_places(spans: _Spans, rows: Ints) -> tuple[Ints, Ints, Ints]:
    """For the pairs of `rows`: the opinion's place among those rows' opinions, the aspect's likewise, and the cues."""
    pairs, counts = spans.pairs.values[chosen(spans.pairs, rows)], spans.pairs.lengths[rows]
    earlier_opinions, earlier_aspects = (
        (each.lengths[rows].cumsum() - each.lengths[rows]).repeat(counts) for each in (spans.opinions, spans.aspects)
    )
    return pairs[:, 0] + earlier_opinions, pairs[:, 1] + earlier_aspects, np.ascontiguousarray(pairs[:, 2:])
