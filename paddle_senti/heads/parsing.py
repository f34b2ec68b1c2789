"""Dependency parsing: a head for each word."""

import logging
from collections.abc import Sequence
from itertools import chain
from typing import Any

import numpy as np
import paddle
from paddle import Tensor

from paddle_senti.arrays import Ints, Ragged, offsets_of
from paddle_senti.core.errors import UserError
from paddle_senti.dataset.examples import Tree
from paddle_senti.dataset.treebank import MAX_WORDS, is_projective
from paddle_senti.features.base import Features, Outputs, SpanFeatures
from paddle_senti.features.vectors import VectorFeaturizer
from paddle_senti.heads.base import Metrics, Record, Request, Runner, Split, span_record
from paddle_senti.heads.syntax import Syntax
from paddle_senti.models.parsers.arc_parser import ArcParser
from paddle_senti.ops.cpu.eisner import best_trees

logger = logging.getLogger(__name__)


class Parsing(Syntax):
    kind = "trees"
    headline = "uas"
    output = "float32 [batch, tokens, 1 + tokens]: for each token, the score of the root and of each token as its head"
    network: ArcParser
    featurizer: VectorFeaturizer

    def split(self, examples: Sequence[Tree]) -> Split:
        features = self.featurizer.encode([tree.text for tree in examples], presplit=True)
        heads = np.fromiter(chain.from_iterable(tree.heads for tree in examples), np.int64)
        return Split(examples, features, Ragged(heads, offsets_of([len(tree.heads) for tree in examples])))

    def training_split(self, examples: Sequence[Tree]) -> Split:
        kept = list(filter(is_projective, examples))
        logger.info(f"Skipped {len(examples) - len(kept):,} of {len(examples):,} training trees as not projective.")
        return self.split(kept)

    def losses(self, train: Split, rows: Ints) -> dict[str, Tensor]:
        gold = paddle.to_tensor(train.targets.padded(rows))
        return {"hinge": self.network.hinge(gold, *self.network.tensors(train.features, rows))}

    def metrics(self, split: Split, outputs: Outputs) -> Metrics:
        uas = float((np.concatenate(_decode(split.features, outputs)) == split.targets.values).mean())
        return {"uas": uas, "loss": 1 - uas, "words": len(split.targets.values)}  # punctuation counts

    def decode(self, features: SpanFeatures, outputs: Outputs) -> Ragged:
        spans, heads = features.spans, np.concatenate(_decode(features, outputs))
        to_head = (spans.values[spans.offsets[spans.owners] + heads - 1, 0] - spans.values[:, 0]) * (heads > 0)
        return Ragged(np.column_stack([spans.values, to_head]), spans.offsets)

    def predict(self, texts: Sequence[str], run: Runner, request: Request) -> list[Record]:
        features = self.featurizer.encode(texts)
        if features.lengths.max() > MAX_WORDS:
            raise UserError(f"A text has {features.lengths.max():,} tokens. Parse sentences, of up to {MAX_WORDS}.")
        return [
            {
                "text": text,
                "tokens": [
                    {**span_record(text, *span), "head": head}
                    for span, head in zip(features.spans[row].tolist(), heads.tolist(), strict=True)
                ],
            }
            for row, (text, heads) in enumerate(zip(texts, _decode(features, run(features)), strict=True))
        ]

    def columns(self, records: Sequence[Record]) -> dict[str, list[Any]]:
        return {"tokens": [record["tokens"] for record in records]}


def _decode(features: Features, outputs: Outputs) -> list[Ints]:
    lengths = features.lengths
    return [best_trees(scores[None], lengths[row : row + 1])[0, : lengths[row]] for row, scores in enumerate(outputs)]
