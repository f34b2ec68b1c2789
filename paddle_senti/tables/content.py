"""What a cell or a column holds, judged without its name."""

import datetime
import numbers
import re
from collections import Counter
from collections.abc import Iterable
from enum import Enum
from typing import Any

from paddle_senti.tables.table import as_text


class Kind(Enum):
    BLANK = "nothing"
    NUMBER = "numbers"
    DATE = "dates"
    FLAG = "flags"
    ID = "ids"
    NESTED = "lists, objects or bytes"
    WORDS = "words"


MISSING = ("", "nan", "n/a", "#n/a", "na", "null")
_POLARITY = re.compile(r"positive|negative|neutral|pos|neg|neu|mixed|[好中差]评|[正负][面向]|中[性立]|积极|消极")
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}|(?:mon|tue|wed|thu|fri|sat|sun)(?:[a-z]*day)?"
_UNIT = r"stars?|out of|of|reviews?|ratings?|votes?|likes?|comments?|usd|eur|gbp|rmb|[km元条个颗星分万]"
_DATE_WORD = rf"{_MONTH}|[ap]m|utc|gmt|[ecmp][sd]t|st|nd|rd|th|at|[tz年月日号时分秒]|[上下]午"
_PATTERNS = {
    Kind.FLAG: re.compile(r"true|false|yes|no|[yntf]|[是否有无]"),
    Kind.NUMBER: re.compile(rf"(?=.*[\d★])(?:[\d\s.,+\-−%$€£¥￥()★☆⭐\ufe0f½]|e(?=[+-]?\d)|{_UNIT}|/\s?5$)+"),
    Kind.DATE: re.compile(rf"(?=.*\d)(?:[\d\s.,:/+\-]|{_DATE_WORD})+|(?:\d+|an?) [a-z]+ ago|\d+\s?\w{{1,2}}前"),
    Kind.ID: re.compile(r"(?=.*[\d_])[\w#:./=+\-]+|(?:https?://|www\.)\S+|[\w.+\-]+@[\w.\-]+", re.ASCII),
    Kind.NESTED: re.compile(r"""\{\s*["'].*\}|\[\s*(?:["'{\[].*|[\d\s.,\-]*)\]""", re.DOTALL),
}
_LONGEST_VALUE = 40
_LATIN_WORD, _IDEOGRAPH = re.compile(r"[^\W\d\u3040-\u9fff]+"), re.compile(r"[\u3040-\u9fff]")


def kind_of(cell: Any) -> Kind:
    if isinstance(cell, bool):
        return Kind.FLAG
    if isinstance(cell, datetime.date | datetime.time | datetime.timedelta):
        return Kind.DATE
    if not (cell is None or isinstance(cell, str | numbers.Number)):
        return Kind.NESTED
    text = as_text(cell)[:2000].strip().casefold()
    if text in MISSING or text in ("-", "none"):
        return Kind.BLANK
    kinds = _PATTERNS if len(text) <= _LONGEST_VALUE else (Kind.ID, Kind.NESTED)
    return next((kind for kind in kinds if _PATTERNS[kind].fullmatch(text)), Kind.WORDS)


def is_polarity(cell: Any) -> bool:
    return bool(_POLARITY.fullmatch(as_text(cell).strip().casefold()))


def word_count(text: str) -> float:
    """Roughly, and only of the start: a Chinese word is nearly two characters."""
    return len(_LATIN_WORD.findall(text[:500])) + 0.6 * len(_IDEOGRAPH.findall(text[:500]))


class Profile:
    """A summary of some of a column's cells."""

    def __init__(self, cells: Iterable[Any]) -> None:
        known = [(cell, kind) for cell in cells if (kind := kind_of(cell)) is not Kind.BLANK]
        self._kinds = Counter(kind for _, kind in known)
        self._phrases = [as_text(cell) for cell, kind in known if kind is Kind.WORDS]
        self.count = len(known)
        self.values = {as_text(cell) for cell, _ in known}

    @property
    def kind(self) -> Kind:
        """Reviews may well say "666" or "no", so a fifth of the cells in words make a column of words."""
        if not self.count:
            return Kind.BLANK
        return Kind.WORDS if 5 * len(self._phrases) >= self.count else self._kinds.most_common(1)[0][0]

    @property
    def mean_words(self) -> float:
        return sum(map(word_count, self._phrases)) / max(self.count, 1)

    @property
    def richness(self) -> float:
        """Words for each cell, where a repeated cell counts once. Long names of a few products have little."""
        return sum(map(word_count, set(self._phrases))) / max(self.count, 1)

    @property
    def has_polarities(self) -> bool:
        return bool(self.values) and all(map(is_polarity, self.values))

    @property
    def has_categories(self) -> bool:
        return self.has_polarities or (self.mean_words <= 3 and 2 * len(self.values) <= self.count)

    @property
    def has_prose(self) -> bool:
        """As against single words, categories and Proper Names."""
        if self.kind is not Kind.WORDS or self.has_categories:
            return False
        return self.mean_words > 3 or (self.mean_words > 1 and not all(map(str.istitle, self._phrases)))
