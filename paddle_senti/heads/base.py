"""What the loop and the predictor ask of a head."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from paddle import Tensor

from paddle_senti.arrays import Array, Ints
from paddle_senti.core.errors import UserError
from paddle_senti.document import Document, Layer, Record
from paddle_senti.features.base import Features, Featurizer, Outputs
from paddle_senti.models.base import Network

Metrics = dict[str, Any]
Runner = Callable[[Features], Outputs]
"""From features to a head's outputs, on either engine."""


@dataclass(slots=True)
class Example:
    """One row for a network: a document, or a stretch of it."""

    document: Document
    text: str
    start: int = 0
    """Where `text` begins in the document."""
    focus: Any = None
    """What the row asks about, such as one aspect."""


@dataclass(frozen=True)
class Split:
    """Examples, featurized once, with what one head learns from them."""

    examples: Sequence[Example]
    features: Any
    targets: Any
    known: Array
    """Which examples have the head's layer. The others are there for heads that share the features."""

    def __len__(self) -> int:
        return len(self.examples)


class Head(ABC):
    """Owns the labels, targets, loss, decoder and metrics of one layer of a document."""

    layer: ClassVar[Layer]
    headline: ClassVar[str]
    """The metric that reports lead with; higher is better."""
    outputs: ClassVar[Mapping[str, str]]
    """What each of its network's outputs holds, in words, for the export's signature."""
    accepts: ClassVar[frozenset[str]] = frozenset()
    """The options of `predict` that it takes."""
    examples_at_once: ClassVar[int] = 100_000
    characters_at_once: ClassVar[int] = 16_000_000
    """These two bound the memory of prediction."""

    def __init__(self, labels: Sequence[str], featurizer: Featurizer, network: Any) -> None:
        """`network` is the whole network if this is its own head, or else the head's `branch`."""
        self.labels, self.featurizer, self.network = list(labels), featurizer, network

    @classmethod
    def branch(cls, size: int, classes: int) -> Network:
        """The layers that put this head on any body whose states have `size` numbers. They take a `Reading`."""
        raise UserError(f"A head for {cls.layer} needs a network of its own, so it cannot be listed in `heads`.")

    @abstractmethod
    def targets(self, examples: Sequence[Example], features: Any) -> Any:
        """What `losses` and `metrics` compare with. For an example without the layer, any value will do."""

    @abstractmethod
    def losses(self, train: Split, rows: Ints, *inputs: Any) -> dict[str, Tensor]:
        """Named losses, each a mean over `rows`, which the network takes as `inputs`. The loop minimises their sum."""

    @abstractmethod
    def decode(self, examples: Sequence[Example], features: Any, outputs: Outputs) -> None:
        """Write what the network says into the examples' documents."""

    @abstractmethod
    def metrics(self, split: Split, outputs: Outputs) -> Metrics:
        """Includes the headline and `loss`."""

    @abstractmethod
    def columns(self, records: Sequence[Record]) -> dict[str, list[Any]]:
        """Records as the columns that a scored table gains."""

    def examples(self, documents: Sequence[Document]) -> list[Example]:
        """The rows that fill the layer of these documents."""
        return whole(documents)

    def gold_examples(self, documents: Sequence[Document], training: bool) -> list[Example]:
        """The rows to learn from or to score on."""
        return self.examples(documents)

    def encode(self, examples: Sequence[Example]) -> Features:
        return self.featurizer.encode([example.text for example in examples])

    def sample(self) -> list[Document]:
        """Documents to check an export on."""
        return [Document(text) for text in self.featurizer.sample_texts()]

    def prepare(self, train: Split, max_imbalance: float | None) -> None:  # noqa: B027 (optional)
        """Take from the training data whatever does not come by gradient."""

    def tune(self, dev: Split) -> None:  # noqa: B027
        """Fit whatever belongs on development data."""

    def explain(self, examples: Sequence[Example], features: Any, outputs: Outputs, run: Runner) -> None:  # noqa: B027
        """After `decode`, add what is given only on request: `explain`, `attention` or `vectors`, if it accepts one."""


def whole(documents: Sequence[Document]) -> list[Example]:
    return [Example(document, document.text) for document in documents]
