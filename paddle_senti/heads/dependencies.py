"""Dependency parsing: for each word, the word that it depends on."""

import logging
from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np
import paddle
from paddle import Tensor

from paddle_senti.arrays import Ints, Ragged
from paddle_senti.core.errors import UserError
from paddle_senti.dataset.dependencies import MAX_WORDS, is_projective
from paddle_senti.document import Dependency, Document, Layer, Record
from paddle_senti.features.base import Features, Outputs, SpanFeatures
from paddle_senti.features.vectors import VectorFeaturizer
from paddle_senti.heads.base import Example, Metrics, Split, whole
from paddle_senti.heads.syntax import SyntaxHead
from paddle_senti.models.parsers.arc_parser import ArcParser
from paddle_senti.ops.cpu.eisner import best_trees

logger = logging.getLogger(__name__)


class DependenciesHead(SyntaxHead):
    layer: ClassVar[Layer] = "dependencies"
    headline = "uas"
    outputs: ClassVar = {
        "arcs": "float32 [batch, tokens, 1 + tokens]: the score of the root and of each token as a token's head"
    }
    network: ArcParser
    featurizer: VectorFeaturizer

    def gold_examples(self, documents: Sequence[Document], training: bool) -> list[Example]:
        if not training:
            return whole(documents)
        kept = [document for document in documents if is_projective(_gold_heads(document))]
        logger.info(f"Skipped {len(documents) - len(kept):,} of {len(documents):,} training trees as not projective.")
        return whole(kept)

    def encode(self, examples: Sequence[Example]) -> SpanFeatures:
        has_words = examples[0].document.has(self.layer)
        features = self.featurizer.encode([example.text for example in examples], presplit=has_words)
        if features.lengths.max() > MAX_WORDS:
            raise UserError(f"A text has {features.lengths.max():,} tokens. Parse sentences, of up to {MAX_WORDS}.")
        return features

    def targets(self, examples: Sequence[Example], features: Features) -> Ragged:
        return Ragged.of([_gold_heads(example.document) for example in examples])

    def losses(self, train: Split, rows: Ints, *inputs: Any) -> dict[str, Tensor]:
        return {"hinge": self.network.hinge(paddle.to_tensor(train.targets.padded(rows)), *inputs)}

    def decode(self, examples: Sequence[Example], features: SpanFeatures, outputs: Outputs) -> None:
        for row, heads in enumerate(_best_heads(features, outputs)):
            words = zip(features.spans[row].tolist(), heads.tolist(), strict=True)
            examples[row].document.dependencies = [Dependency(start, end, head) for (start, end), head in words]

    def metrics(self, split: Split, outputs: Outputs) -> Metrics:
        uas = float((np.concatenate(_best_heads(split.features, outputs)) == split.targets.values).mean())
        return {"uas": uas, "loss": 1 - uas, "words": len(split.targets.values)}  # punctuation counts

    def sentence_structures(self, features: SpanFeatures, outputs: Outputs) -> Ragged:
        """Rows of (start, end, characters from the token to its head)."""
        spans, heads = features.spans, np.concatenate(_best_heads(features, outputs))
        head_starts = spans.values[spans.offsets[spans.owners] + heads - 1, 0]
        to_head = np.where(heads > 0, head_starts - spans.values[:, 0], 0)
        return Ragged(np.column_stack([spans.values, to_head]), spans.offsets)

    def columns(self, records: Sequence[Record]) -> dict[str, list[Any]]:
        return {"tokens": [record["tokens"] for record in records]}


def _gold_heads(document: Document) -> list[int]:
    return [word.head for word in document.dependencies or ()]


def _best_heads(features: Features, outputs: Outputs) -> list[Ints]:
    lengths, arcs = features.lengths, outputs["arcs"]
    return [best_trees(scores[None], lengths[row : row + 1])[0, : lengths[row]] for row, scores in enumerate(arcs)]
