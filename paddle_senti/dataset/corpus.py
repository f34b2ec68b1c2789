"""Documents in three splits."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from paddle_senti.document import NEGATIVE, POSITIVE, Document, Layer

Labels = Mapping[Layer, Sequence[str]]
"""The class names of each layer that has classes, in the order of a network's outputs."""


@dataclass(frozen=True)
class Corpus:
    train: Sequence[Document]
    dev: Sequence[Document]
    test: Sequence[Document]
    labels: Labels = field(default_factory=lambda: {"label": (POSITIVE, NEGATIVE)})
    book_dictionary: Sequence[str] | None = None
    """The book's words, which it counts over train and test. Any other vocabulary is fitted on `train`."""
    min_texts: int = 1
    """A model may keep a word only if so many distinct training texts hold it."""


def texts_of(*splits: Sequence[Document]) -> list[str]:
    return [document.text for split in splits for document in split]
