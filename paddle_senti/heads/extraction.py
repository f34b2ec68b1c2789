"""Aspect extraction: a tag B, I or O for each token."""

import logging
import re
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import paddle
from paddle import Tensor

from paddle_senti.arrays import Ints, Ragged
from paddle_senti.dataset.aspects.marked import tagged_runs
from paddle_senti.dataset.examples import Aspect, AspectExample
from paddle_senti.features.base import Outputs, SpanFeatures, SpanFeaturizer
from paddle_senti.heads.base import Metrics, Record, Request, Runner, Split, Task, span_record
from paddle_senti.heads.metrics import set_metrics
from paddle_senti.models.base import TAGS, Tagger
from paddle_senti.ops.sequence import mask_of
from paddle_senti.text.sentences import passages

logger = logging.getLogger(__name__)

_LOSS_TOKENS = 50_000
# No corpus has HTML tags or emoji, so a tagger would take them for rare nouns.
_NO_ASPECT = re.compile("</?[a-zA-Z][^<>]{0,200}>|[\u2600-\u27bf\u2b50\U0001f000-\U0001faff]")


class Extraction(Task):
    kind = "spans"
    headline = "f1"
    output = "float32 [batch, tokens, 3]: probabilities of the tags O, B and I"
    network: Tagger
    featurizer: SpanFeaturizer

    def split(self, examples: Sequence[AspectExample]) -> Split:
        examples = [part for example in examples for part in _in_passages(example)]
        features = self.featurizer.encode([example.text for example in examples])
        tags, cut = Ragged(np.zeros(len(features.spans.values), np.int64), features.spans.offsets), 0
        for row, example in enumerate(examples):
            for start, end, _ in example.aspects:
                first, stop = features.covering(row, start, end)
                tags[row][first:stop] = TAGS.index("I")
                tags[row][first : first + 1] = TAGS.index("B")
                cut += first >= stop or features.spans[row][[first, stop - 1], [0, 1]].tolist() != [start, end]
        if cut:
            logger.info(f"{cut:,} aspects cut through a token. They are learnt as whole tokens, and scored as given.")
        return Split(examples, features, tags)

    def losses(self, train: Split, rows: Ints) -> dict[str, Tensor]:
        logits = self.network.trained_logits(*self.network.tensors(train.features, rows))
        return {name: self._loss(value, train, rows) for name, value in logits.items()}

    def metrics(self, split: Split, outputs: Outputs) -> Metrics:
        gold = {(row, *aspect[:2]) for row, example in enumerate(split.examples) for aspect in example.aspects}
        decoded = self._decode([example.text for example in split.examples], split.features, outputs)
        found = {(row, *span) for row, spans in enumerate(decoded) for span in spans}
        lengths, total = split.features.lengths, 0.0
        for rows in split.features.by_length(_LOSS_TOKENS):
            chances = np.ones((len(rows), lengths[rows].max(initial=1), len(TAGS)), np.float32)
            for place, row in enumerate(rows):
                chances[place, : lengths[row]] = outputs[row][: lengths[row]]
            total += self._loss(paddle.to_tensor(np.log(chances.clip(1e-30))), split, rows).item() * lengths[rows].sum()
        return {**set_metrics(gold, found), "loss": float(total / lengths.sum())}

    def predict(self, texts: Sequence[str], run: Runner, request: Request) -> list[Record]:
        records: list[Record] = [{"text": text, "aspects": []} for text in texts]
        parts = [(record, *span) for record in records for span in passages(record["text"])]
        pieces = [record["text"][start:end] for record, start, end in parts]
        features = self.featurizer.encode(pieces)
        for (record, shift, _), spans in zip(parts, self._decode(pieces, features, run(features)), strict=True):
            record["aspects"] += [span_record(record["text"], start + shift, end + shift) for start, end in spans]
        return records

    def columns(self, records: Sequence[Record]) -> dict[str, list[Any]]:
        return aspect_columns(records)

    def _loss(self, logits: Tensor, split: Split, rows: Ints) -> Tensor:
        tags, lengths = (
            paddle.to_tensor(split.targets.padded(rows)),
            paddle.to_tensor(split.features.lengths[rows].clip(1)),
        )
        return self.network.tag_loss(logits, tags, mask_of(tags, lengths))

    def _decode(
        self, texts: Sequence[str], features: SpanFeatures, outputs: Outputs
    ) -> Iterator[list[tuple[int, int]]]:
        for row, chances in enumerate(outputs):
            spans = features.spans[row]
            tags = [TAGS[tag] for tag in self.network.best_tags(chances[: len(spans)])]
            for found in _NO_ASPECT.finditer(texts[row]):
                first, stop = features.covering(row, *found.span())
                tags[first:stop] = "O" * (stop - first)
            runs = tagged_runs(tags)
            yield [(int(spans[first, 0]), int(spans[last, 1])) for first, last in runs]


def _in_passages(example: AspectExample) -> Iterator[AspectExample]:
    """A long text is read a sentence at a time. An aspect goes with the sentence that it starts in."""
    for first, stop in passages(example.text):
        inside = (aspect for aspect in example.aspects if first <= aspect.start < stop)
        yield AspectExample(example.text[first:stop], tuple(Aspect(a - first, b - first, c) for a, b, c in inside))


def aspect_columns(records: Sequence[Record]) -> dict[str, list[Any]]:
    """One column to read, and one with everything."""

    def brief(aspect: Record) -> str:
        return ": ".join(aspect[key] for key in ("text", "label") if key in aspect)

    found = [record["aspects"] for record in records]
    return {"summary": ["; ".join(map(brief, aspects)) for aspects in found], "aspects": found}
