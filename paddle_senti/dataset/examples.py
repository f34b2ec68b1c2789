"""What a reader gives: texts with a label, aspects, an emotion or a tree, in three splits."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from paddle_senti.text.brackets import Bracketing

POSITIVE, NEGATIVE, NEUTRAL = "positive", "negative", "neutral"

Kind = Literal["labels", "spans", "aspects", "causes", "trees", "brackets"]
"""What a task learns from. `spans` are aspects whose labels do not matter."""


class Example(NamedTuple):
    text: str
    label: str


class Aspect(NamedTuple):
    start: int
    end: int
    label: str | None
    """None where it has no single polarity, as for SemEval's `conflict`."""


class AspectExample(NamedTuple):
    text: str
    aspects: tuple[Aspect, ...]


class Tree(NamedTuple):
    text: str
    """The words, with one space between them and none inside them."""
    heads: tuple[int, ...]
    """Each word's head, counted from 1; 0 is the root."""


class Emotion(NamedTuple):
    start: int
    end: int
    causes: tuple[tuple[int, int], ...]
    is_happy: bool = False


class CauseExample(NamedTuple):
    text: str
    emotion: Emotion


AnyExample = Example | AspectExample | CauseExample | Tree | Bracketing


def labels_in(example: AnyExample) -> list[str]:
    if isinstance(example, AspectExample):
        return [aspect.label for aspect in example.aspects if aspect.label]
    return [example.label] if isinstance(example, Example) else []


@dataclass(frozen=True)
class Corpus:
    train: Sequence[Any]
    dev: Sequence[Any]
    test: Sequence[Any]
    labels: Sequence[str] = (POSITIVE, NEGATIVE)
    book_dictionary: Sequence[str] | None = None
    """The book's words, which it counts over train and test. Any other vocabulary is fitted on `train`."""
    treebank: Sequence[Tree] = ()
    """Trees for a network that learns to parse on the side."""
