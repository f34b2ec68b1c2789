"""A text with its annotations. Readers give documents, models fill them, and metrics compare them.

Every span is [start, end) in code points of the text. A layer that is None is unknown, which is not the same as empty.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

POSITIVE, NEGATIVE, NEUTRAL = "positive", "negative", "neutral"

Layer = Literal["label", "aspects", "polarity", "opinions", "emotions", "dependencies", "constituents"]
"""What a head learns from and fills. `polarity` is the labels of the aspects."""
Record = dict[str, Any]
"""A document as users get it, and as a line of JSON."""


class Weight(NamedTuple):
    """How much a token counted in a verdict."""

    start: int
    end: int
    weight: float


@dataclass(slots=True)
class Aspect:
    """A thing that is named and judged."""

    start: int
    end: int
    label: str | None = None
    """None where it has no single polarity, as for SemEval's `conflict`."""
    probabilities: dict[str, float] | None = None
    attention: list[Weight] | None = None


@dataclass(slots=True)
class Opinion:
    """The words that judge."""

    start: int
    end: int
    label: str | None = None
    aspect: int | None = None
    """Its place among the document's aspects, or None where nothing is named."""
    vector: Sequence[float] | None = None
    """What it is about. Opinions on the same topic have a high cosine."""


class Cause(NamedTuple):
    start: int
    end: int
    probability: float | None = None
    keyword: str | None = None


@dataclass(slots=True)
class Emotion:
    start: int
    end: int
    causes: tuple[Cause, ...] = ()
    is_happy: bool = False


class Dependency(NamedTuple):
    """A word, and the word that it depends on."""

    start: int
    end: int
    head: int
    """Counted from 1; 0 is the root."""


class Constituent(NamedTuple):
    start: int
    end: int
    label: str
    is_tag: bool
    """A word's part of speech, as against a phrase."""


@dataclass(slots=True)
class Document:
    text: str
    label: str | None = None
    aspects: list[Aspect] | None = None
    opinions: list[Opinion] | None = None
    emotions: list[Emotion] | None = None
    dependencies: list[Dependency] | None = None
    constituents: list[Constituent] | None = None
    """In pre-order."""

    has_all_aspects: bool = True
    """False where only some terms were given to be judged. Those teach polarity, but not what an aspect is."""

    # What a model says about its label.
    probabilities: dict[str, float] | None = None
    known_words: int | None = None
    truncated: bool | None = None
    explanation: list[Weight] | None = None

    def has(self, layer: Layer) -> bool:
        """Whether the layer is known, so that a head can learn it from this document."""
        if layer == "polarity":
            return bool(self.labels(layer))
        return getattr(self, layer) is not None and (layer != "aspects" or self.has_all_aspects)

    def labelled(self, layer: Layer) -> Sequence["Document | Aspect | Opinion"]:
        """The parts of the layer that can have a label."""
        if layer == "label":
            return [self]
        return (self.aspects if layer == "polarity" else self.opinions if layer == "opinions" else None) or ()

    def labels(self, layer: Layer) -> list[str]:
        """The class names that the layer holds, once for each use."""
        return [item.label for item in self.labelled(layer) if item.label]

    def span_record(self, start: int, end: int) -> Record:
        return {"text": self.text[start:end], "start": start, "end": end}
