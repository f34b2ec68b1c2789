"""What a script says about its set, and how it reaches the set's files."""

import csv
import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from paddle_senti.core.resources import Resource
from paddle_senti.document import NEGATIVE, NEUTRAL, POSITIVE, Aspect, Document

SPLITS = ("train", "dev", "test")
NONE_STATED = "None stated"


@dataclass(slots=True)
class Annotated(Document):
    """A document with the two things that only public sets have."""

    given_aspects: list[Aspect] | None = None
    """Terms that teach polarity but not extraction, since the list is incomplete or holds mere mentions."""
    stars: int | None = None


Splits = dict[str, list[Annotated]]


@dataclass(frozen=True)
class Origin:
    """Where a set comes from, and on what terms."""

    folder: str
    """Its folder on the data path."""
    terms: Literal["P", "P*", "P?", "N", "NC"]
    """The README explains these classes."""
    licence: str
    credit: str
    repository: str

    def path(self, file: str) -> Path:
        return Resource(f"{self.folder}/{file}", advice=f"It comes from {self.repository}.").path()

    def text(self, file: str) -> str:
        return self.path(file).read_text("utf-8-sig")

    def lines(self, file: str) -> list[str]:
        """The lines that are not blank. Only a line feed ends one, since texts hold other separators."""
        return [line for line in self.text(file).split("\n") if line.strip()]

    def fields(self, file: str) -> list[list[str]]:
        """The lines of a file that is divided by tabs and has no quoting."""
        return [line.split("\t") for line in self.lines(file)]

    def rows(self, file: str, delimiter: str = ",") -> list[dict[str, str]]:
        with self.path(file).open(encoding="utf-8-sig", newline="") as stream:
            return list(csv.DictReader(stream, delimiter=delimiter))

    def json(self, file: str) -> Any:
        return json.loads(self.text(file))


@dataclass(frozen=True)
class Source:
    """One set, or one domain of it."""

    name: str
    language: Literal["en", "zh", "any"]
    origin: Origin
    read: Callable[[], Splits]
    evaluation_only: bool = False
    """No ready model may learn from any of its splits."""


def starred(text: str, stars: int) -> Annotated:
    """A review, labelled by its one to five `stars`."""
    label = (NEGATIVE, NEGATIVE, NEUTRAL, POSITIVE, POSITIVE)[stars - 1]
    return Annotated(text, label, stars=stars)
