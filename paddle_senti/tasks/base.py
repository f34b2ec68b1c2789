"""What the loop and the predictor ask of a task."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from paddle import Tensor

from paddle_senti.arrays import Array, Ints
from paddle_senti.dataset.examples import Example
from paddle_senti.features.base import Features, Featurizer

Record = dict[str, Any]
Metrics = dict[str, Any]


@dataclass(frozen=True)
class Split:
    """Examples, featurized once."""

    examples: Sequence[Example]
    features: Features
    targets: Array

    def __len__(self) -> int:
        return len(self.examples)

    def __add__(self, other: "Split") -> "Split":
        features = Features.join([self.features, other.features])
        return Split([*self.examples, *other.examples], features, np.concatenate([self.targets, other.targets]))


class Task(ABC):
    output: str
    """What the network's `infer` returns, in words, for the export's signature."""
    headline: str
    """The metric that progress reports show."""

    def __init__(self, labels: Sequence[str], featurizer: Featurizer, network: Any) -> None:
        self.labels, self.featurizer, self.network = list(labels), featurizer, network

    @abstractmethod
    def split(self, examples: Sequence[Example]) -> Split: ...

    @abstractmethod
    def prepare(self, train: Split, max_imbalance: float) -> None:
        """Take from the training data whatever does not come by gradient."""

    @abstractmethod
    def losses(self, train: Split, rows: Ints) -> dict[str, Tensor]:
        """Named losses, each a mean over the rows. The loop minimises their sum."""

    @abstractmethod
    def tune(self, dev: Split) -> None:
        """Fit whatever belongs on development data."""

    @abstractmethod
    def metrics(self, split: Split, outputs: Array) -> Metrics:
        """Includes `loss`, by which the loop chooses an epoch."""

    @abstractmethod
    def records(self, texts: Sequence[str], features: Features, outputs: Array) -> list[Record]: ...

    @abstractmethod
    def columns(self, records: Sequence[Record]) -> dict[str, list[Any]]:
        """Records as the columns that a scored table gains."""

    def score(self, split: Split) -> Metrics:
        return self.metrics(split, self.network.run(split.features))
