"""From minutes to an amount of work. No clock is read, so that a run repeats and resumes exactly."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from paddle_senti import runtime
from paddle_senti.config import Config
from paddle_senti.dataset.corpus import texts_of
from paddle_senti.document import Document
from paddle_senti.features.base import Featurizer
from paddle_senti.ops.cpu import products

USUAL_MINUTES = 2.0
_FOR_THE_ENCODER = 0.75  # loading, saving and the export take the rest
_SPEEDS = {"gpu": (100_000, 20_000), "bfloat16": (30_000, 6_000), "float32": (2_000, 900)}
"""Pieces a second that `reviews` reads and learns from, on two cores."""
_STEP_PIECES = 100  # what the optimiser's step costs
_SAMPLE = 500


@dataclass(frozen=True)
class Budget:
    seconds: float
    reading_speed: float
    learning_speed: float

    @classmethod
    def of(cls, minutes: float) -> "Budget":
        has_bfloat16 = runtime.uses_kernels() and products.for_training() == products.BFLOAT16
        kind = "gpu" if runtime.on_gpu() else "bfloat16" if has_bfloat16 else "float32"
        return cls(60 * minutes * _FOR_THE_ENCODER, *_SPEEDS[kind])

    @property
    def readable(self) -> float:
        """How many pieces can be read."""
        return self.seconds * self.reading_speed

    def after_reading(self, pieces: float) -> "Budget":
        return replace(self, seconds=max(0.0, self.seconds - pieces / self.reading_speed))

    def epochs(self, settings: Config, rows: float, row_pieces: float) -> float:
        """How many passes over so many `rows` can be learnt from, up to the config's number."""
        pieces = rows * (row_pieces + _STEP_PIECES / settings.training.batch_size)
        return min(settings.training.epochs, self.seconds * self.learning_speed / pieces)


def mean_pieces(featurizer: Featurizer, documents: Sequence[Document]) -> float:
    sample = documents[:: math.ceil(len(documents) / _SAMPLE)]
    return float(featurizer.encode(texts_of(sample)).arrays["pieces"].lengths.mean())


def for_epochs(settings: Config, epochs: float, rows: int) -> Config:
    """`settings` for a number of `epochs` over so many `rows`. It need not be whole."""
    steps = math.ceil(epochs * math.ceil(rows / settings.training.batch_size))
    return settings.model_copy(update={"training": settings.training.model_copy(update={"max_steps": max(1, steps)})})
