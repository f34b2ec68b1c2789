"""What the two kinds of parser share: giving other models the structure of texts of any length."""

from abc import abstractmethod
from collections.abc import Sequence

from paddle_senti.arrays import Ragged
from paddle_senti.features.base import Outputs, SpanFeatures, SpanFeaturizer
from paddle_senti.heads.base import Head
from paddle_senti.text.sentences import sentences


class SyntaxHead(Head):
    examples_at_once = 1000  # a sentence's scores take memory with the square of its length
    featurizer: SpanFeaturizer

    @property
    def node_labels(self) -> list[str]:
        return []

    @abstractmethod
    def sentence_structures(self, features: SpanFeatures, outputs: Outputs) -> Ragged:
        """For each sentence, rows of (start, end, what the parser says of those characters)."""

    def structures(self, texts: Sequence[str]) -> Ragged:
        """`sentence_structures` for whole texts, which are parsed a sentence at a time on the dynamic engine."""
        spans = Ragged.of([sentences(text) for text in texts], 2)
        owners = [texts[row] for row in spans.owners.tolist()]
        pieces = [text[start:end] for text, (start, end) in zip(owners, spans.values.tolist(), strict=True)]
        parts = [Ragged.of([], 3)]
        for first in range(0, len(pieces), self.examples_at_once):
            features = self.featurizer.encode(pieces[first : first + self.examples_at_once])
            parts.append(self.sentence_structures(features, self.network.run(features)))
        rows = Ragged.join(parts)
        rows.values[:, :2] += spans.values[rows.owners, :1]
        return Ragged(rows.values, rows.offsets[spans.offsets])
