"""What a reader gives: labelled texts, in three splits."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

POSITIVE, NEGATIVE, NEUTRAL = "positive", "negative", "neutral"


class Example(NamedTuple):
    text: str
    label: str


@dataclass(frozen=True)
class Corpus:
    train: Sequence[Example]
    dev: Sequence[Example]
    test: Sequence[Example]
    labels: Sequence[str] = (POSITIVE, NEGATIVE)
    book_dictionary: Sequence[str] | None = None
    """The book's words, which it counts over train and test. Any other vocabulary is fitted on `train`."""
