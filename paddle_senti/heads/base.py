"""What the loop and the predictor ask of a task."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from paddle import Tensor

from paddle_senti.arrays import Ints
from paddle_senti.core.errors import UserError
from paddle_senti.dataset.aspects.mentions import find_term
from paddle_senti.dataset.examples import Corpus, Kind
from paddle_senti.features.base import Features, Featurizer, Outputs

Record = dict[str, Any]
Metrics = dict[str, Any]
Runner = Callable[[Features], Outputs]
"""The network on either engine."""
Wanted = str | tuple[int, int] | Record
"""An aspect to judge or an emotion to explain: a term, a (start, end) pair, or an extractor's record of it."""


class Request(NamedTuple):
    terms: Sequence[Sequence[Wanted]] | None = None
    """The aspects or the emotions, for each text."""
    attention: bool = False
    explain: bool = False


@dataclass(frozen=True)
class Split:
    """Examples, featurized once, with whatever their task learns from."""

    examples: Sequence[Any]
    features: Any
    targets: Any

    def __len__(self) -> int:
        return len(self.examples)


class Task(ABC):
    kind: Kind
    headline: str
    """The metric that reports lead with; higher is better."""
    output: str
    """What the network's `infer` returns, in words, for the export's signature."""

    def __init__(self, labels: Sequence[str], featurizer: Featurizer, network: Any) -> None:
        self.labels, self.featurizer, self.network = list(labels), featurizer, network

    @abstractmethod
    def split(self, examples: Sequence[Any]) -> Split: ...

    @abstractmethod
    def losses(self, train: Split, rows: Ints) -> dict[str, Tensor]:
        """Named losses, each a mean over the rows. The loop minimises their sum."""

    @abstractmethod
    def metrics(self, split: Split, outputs: Outputs) -> Metrics:
        """Includes the headline and `loss`."""

    @abstractmethod
    def predict(self, texts: Sequence[str], run: Runner, request: Request) -> list[Record]: ...

    @abstractmethod
    def columns(self, records: Sequence[Record]) -> dict[str, list[Any]]:
        """Records as the columns that a scored table gains."""

    def training_split(self, examples: Sequence[Any]) -> Split:
        return self.split(examples)

    def attach(self, corpus: Corpus) -> None:  # noqa: B027 (optional)
        """Take what training needs from the corpus beside its splits."""

    def prepare(self, train: Split, max_imbalance: float | None) -> None:  # noqa: B027
        """Take from the training data whatever does not come by gradient."""

    def tune(self, dev: Split) -> None:  # noqa: B027
        """Fit whatever belongs on development data."""

    def sample(self) -> Features:
        """Inputs for checking an export."""
        return self.featurizer.encode(self.featurizer.sample_texts())

    def parsing(self) -> Any:
        """The task that gives this model's dependency trees."""
        raise UserError("This model has not learnt to parse. Use one from ewt_parser or a *_dep_mtl config.")

    def score(self, split: Split) -> Metrics:
        return self.metrics(split, self.network.run(split.features))


def span_record(text: str, start: int, end: int) -> Record:
    return {"text": text[start:end], "start": start, "end": end}


def located(text: str, wanted: Sequence[Wanted]) -> list[tuple[int, int]]:
    spans = set()
    for term in wanted:
        if isinstance(term, str):
            spans.update(find_term(text, term))
            continue
        start, end = (term["start"], term["end"]) if isinstance(term, dict) else term
        if not 0 <= start < end <= len(text):
            raise UserError(f"The span {start}-{end} is outside its text, which has {len(text)} characters.")
        spans.add((start, end))
    return sorted(spans)
