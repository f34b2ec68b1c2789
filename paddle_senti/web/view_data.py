"""An analysis as the JSON that the view reads (pages/view/reviews.js).

Every review has its facts there, a few numbers, so that the view can count exactly under any filter. Its details, which
are its text, cells and marks, are there too unless the file is large; then a random sample has them.
"""

import datetime
import json
import random
import tempfile
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import Any

from paddle_senti.analysis.facets import Facets, group_key
from paddle_senti.analysis.table_job import Analysis, Review
from paddle_senti.analysis.topics import side_of
from paddle_senti.document import NEGATIVE, NEUTRAL, POSITIVE, Record
from paddle_senti.tables.table import as_text

MOST_TEXTS = 100_000
MOST_BYTES = 70_000_000
"""Of details, before they are compressed."""
_LONGEST_CELL, _TERMS, _REVIEWS_AT_ONCE = 500, 6, 1000
_SIDES = {POSITIVE: 0, NEUTRAL: 1, NEGATIVE: 2}
_FIRST_DAY = datetime.date(1970, 1, 1)
_ENCODER = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"))


def view_data(analysis: Analysis, facets: Facets, title: str) -> Iterator[bytes]:
    """The pieces of one JSON object in UTF-8. Memory does not grow with the reviews.

    Args:
        analysis: The reviews and their topics.
        facets: What `find_facets` chose for the analysis's table.
        title: The page's heading.
    """
    packer, lots = _Packer(analysis, facets), random.Random(0)
    share, size = MOST_TEXTS / max(len(analysis), 1), 0
    with tempfile.TemporaryFile() as waiting:  # until it is known how many of the details fit
        for index, review in enumerate(analysis.reviews()):
            if facts := packer.facts(review):
                lot = lots.random()
                # As a string of JSON, which a browser need not parse until it shows that review.
                details = _json(_ENCODER.encode(packer.details(index, review))) if lot < share else b""
                waiting.write(b"%r\t%b\t%b\n" % (lot, _json(facts), details))
                size += len(details)
        if size > MOST_BYTES:
            share = min(share, 1) * MOST_BYTES / size

        yield _json({"title": title, **packer.names()})[:-1] + b',"reviews":['
        waiting.seek(0)
        separator = b""
        while lines := list(islice(waiting, _REVIEWS_AT_ONCE)):
            yield separator + b",".join(_review(line, share) for line in lines)
            separator = b","
        yield b"]}"


def _review(line: bytes, share: float) -> bytes:
    lot, facts, details = line.rstrip(b"\n").split(b"\t")
    return b"%b,%b]" % (facts[:-1], details) if float(lot) < share else facts


def _json(value: Any) -> bytes:
    return _ENCODER.encode(value).encode(errors="replace")


class _Numbering(dict[Any, int]):
    """Numbers things in the order that they are first asked for."""

    def __missing__(self, key: Any) -> int:
        self[key] = len(self)
        return self[key]


class _GroupNames:
    def __init__(self) -> None:
        self._numbers, self._spellings = _Numbering(), Counter[str]()

    def number(self, name: str) -> int:
        self._spellings[name] += 1
        return self._numbers[group_key(name)]

    def commonest_spellings(self) -> list[str]:
        spelt = {group_key(name): name for name, _ in reversed(self._spellings.most_common())}
        return [spelt[key] for key in self._numbers]


class _Packer:
    """Turns reviews into lists of numbers, and keeps what the numbers stand for."""

    def __init__(self, analysis: Analysis, facets: Facets) -> None:
        self._topics, self._facets = analysis.topics, facets
        self._topic_numbers = {topic.name: number for number, topic in enumerate(self._topics)}
        self._labels, self._emotions = _Numbering(), _Numbering()
        self._groups = [_GroupNames() for _ in facets.groups]
        self._other_columns = [at for at in range(len(facets.columns)) if at != facets.text_at]
        self._languages, self._empty_rows = Counter[str | None](), 0

    def facts(self, review: Review) -> list[Any] | None:
        """None for a row with nothing to read."""
        facets, (_, cells, record) = self._facets, review
        if record.get("language", "") is None or not record["text"].strip():
            self._empty_rows += 1
            return None
        self._languages[record.get("language")] += 1
        date = facets.dates.of(cells) if facets.dates else None
        return [
            self._labels[record["label"]],
            (date - _FIRST_DAY).days if date else None,
            facets.ratings.of(cells) if facets.ratings else None,
            [names.number(groups.of(cells)) for names, groups in zip(self._groups, facets.groups, strict=True)],
            [len(_SIDES) * self._topic_numbers[topic["name"]] + _side(topic) for topic in record["topics"]],
            sorted({self._emotions[emotion["text"]] for emotion in record.get("emotions") or ()}),
        ]

    def details(self, index: int, review: Review) -> list[Any]:
        row, cells, record = review

        def judged(span: Record) -> list[Any]:
            return [span["start"], span["end"], _side(span), self._topic_numbers.get(span.get("topic", ""))]

        return [
            index,
            row,
            1 if record.get("corrected") else _sureness(record),
            record["text"],
            [_shown(cells[at]) for at in self._other_columns],
            [[_sureness(aspect) or 0, *judged(aspect)] for aspect in record.get("aspects") or ()],
            [[opinion["aspect"], *judged(opinion)] for opinion in record.get("opinions") or ()],
            list(map(_emotion, record.get("emotions") or ())),
        ]

    def names(self) -> dict[str, Any]:
        """Complete once every review has been through `facts`."""
        columns, ratings = self._facets.columns, self._facets.ratings
        return {
            "language": "zh" if 2 * self._languages["zh"] > self._languages.total() else "en",
            "emptyRows": self._empty_rows,
            "columns": [columns[at] for at in self._other_columns],
            "rating": ratings and {"name": columns[ratings.at], "scale": ratings.scale},
            "labels": list(self._labels),
            "emotions": list(self._emotions),
            "topics": [
                {"name": topic.name, "terms": topic.terms[:_TERMS], "isOverall": topic.is_overall}
                for topic in self._topics
            ],
            "groupings": [
                {
                    "name": columns[groups.at],
                    "groups": names.commonest_spellings(),
                    "isRating": ratings is not None and groups.at == ratings.at,
                }
                for names, groups in zip(self._groups, self._facets.groups, strict=True)
            ],
        }


def _side(judged: Record) -> int:
    return _SIDES[side_of(judged.get("label"))]


def _sureness(judged: Record) -> float | None:
    """Only a person's correction is certain."""
    chance = (judged.get("probabilities") or {}).get(judged.get("label"))
    return None if chance is None else min(round(chance, 3), 0.999)


def _emotion(emotion: Record) -> list[Any]:
    cause = emotion["cause"]
    because = [cause["start"], cause["end"], round(cause.get("probability") or 0, 2)] if cause else []
    return [emotion["start"], emotion["end"], *because]


def _shown(cell: Any) -> str:
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    text = as_text(cell).strip().removesuffix(" 00:00:00")
    return text if len(text) <= _LONGEST_CELL else text[:_LONGEST_CELL] + "…"
