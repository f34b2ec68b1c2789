"""What the two kinds of parser share: giving other models the structure of texts of any length."""

from abc import abstractmethod
from collections.abc import Sequence

import numpy as np

from paddle_senti.arrays import Ragged
from paddle_senti.features.base import Outputs, SpanFeatures, SpanFeaturizer
from paddle_senti.heads.base import Runner, Task
from paddle_senti.text.sentences import sentences

_CHARACTERS_AT_ONCE = 200_000  # a sentence's scores take memory with the square of its length


class Syntax(Task):
    featurizer: SpanFeaturizer

    @property
    def node_labels(self) -> list[str]:
        return []

    def parsing(self) -> "Syntax":
        return self

    @abstractmethod
    def decode(self, features: SpanFeatures, outputs: Outputs) -> Ragged:
        """For each sentence, rows of (start, end, what the parser says of those characters)."""

    def structures(self, texts: Sequence[str], run: Runner) -> Ragged:
        """`decode` for whole texts, which are parsed a sentence at a time."""
        spans = Ragged.of(list(map(sentences, texts)), 2)
        pieces = [texts[row][a:b] for row, (a, b) in zip(spans.owners.tolist(), spans.values.tolist(), strict=True)]
        lots = np.flatnonzero(np.diff(np.diff(spans.values).cumsum() // _CHARACTERS_AT_ONCE)) + 1
        parts = [Ragged.of([], 3)]
        for first, stop in zip([0, *lots], [*lots, len(pieces)], strict=True) if pieces else ():
            features = self.featurizer.encode(pieces[first:stop])
            parts.append(self.decode(features, run(features)))
        rows = Ragged.join(parts)
        rows.values[:, :2] += spans.values[rows.owners, :1]
        return Ragged(rows.values, rows.offsets[spans.offsets])
