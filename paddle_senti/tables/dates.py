"""Dates in the spellings that people and exports use."""

import datetime
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from typing import Any, Literal, get_args

from dateutil import parser
from openpyxl.utils.datetime import from_excel

from paddle_senti.core.errors import UserError
from paddle_senti.tables.table import as_text

Order = Literal["dmy", "mdy", "ymd"]
"""How to read a date such as 05/03/24."""

_LONGEST_CELL = 100
_FIRST_YEAR = 1980  # exports write 1900 or 1970 where they have no date
_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?"
    r"|oct(?:ober)?|(?:nov|dec)(?:ember)?)"
)
_DAY, _YEAR, _GAP = r"\d{1,2}(?:st|nd|rd|th)?", r"(?:\d{4}|'?\d\d)", r"[-/., ]{1,3}"
_START, _END = r"(?<![a-z\d_/.#:-])", r"(?![\d_/:-]|\.\d|[a-su-z])"  # so that it is no part of a code
_CLOCK = re.compile(r"(?:(?<=\d)t|(?<![\d:]))\d{1,2}:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[ap]m)?(?: ?(?:z|[+-]\d\d:?\d\d))?")
_ZONE = re.compile(r"\b(?:utc|gmt|[a-z]{1,2}[sd]t)\b")
_CHINESE = re.compile(r"(\d{4}|\d\d) ?[年년] ?(\d{1,2}) ?[月월](?: ?(\d{1,2}))?")
_NUMERIC = re.compile(rf"{_START}(\d{{4}}|\d\d?)(?:[-/]|\. ?| )(\d\d?)(?:[-/]|[.,]? |\.)(\d{{4}}|\d\d?){_END}")
_NUMERIC_MONTH = re.compile(r"(?P<year>\d{4})[-/.](?P<month>\d\d?)|(?P<month_first>\d\d?)[-/.](?P<year_last>\d{4})")
_WORDED = re.compile(
    rf"{_START}(?:\d{{4}}{_GAP}{_MONTH}{_GAP}{_DAY}|{_DAY}(?:{_GAP}| of )?{_MONTH}(?:{_GAP})?{_YEAR}"
    rf"|{_MONTH}{_GAP}{_DAY}{_GAP}{_YEAR}){_END}"
)
_WORDED_MONTH = re.compile(rf"{_START}({_MONTH})(?:{_GAP}(?=\d{{4}})|-| ')(\d{{4}}|\d\d){_END}")
_NUMBER = re.compile(r"(\d{5,13})(?:\.\d+)?")


class AmbiguousDates(UserError):
    """Nothing in a column says whether the day or the month comes first."""

    def __init__(self, source: str, column: str, example: str) -> None:
        self.column, self.example = column, example
        self.readings = {order: date for order in ("dmy", "mdy") if (date := date_in(example, order))}
        choices = " or ".join(f"--date-order {order} for {d.day} {d:%B %Y}" for order, d in self.readings.items())
        super().__init__(
            f"{source}: the column {column!r} does not show whether the day or the month comes first in {example!r}. "
            f"Add {choices}, or leave the dates out with --date-column none."
        )


def date_in(cell: Any, order: Order) -> datetime.date | None:
    """The date in a cell, as it is written there, whatever its time zone. A month stands for its first day.

    Args:
        cell: A date, a text, or a number: 20240317, a spreadsheet's count of days, or Unix time.
        order: Used only where the cell itself leaves it open.
    """
    if isinstance(cell, datetime.date):
        date: datetime.date | None = datetime.date(cell.year, cell.month, cell.day)
    else:
        date = _read(_without_time(cell), order)
    return date if date and _FIRST_YEAR <= date.year <= datetime.date.today().year + 1 else None


def is_plainly_date(cell: Any) -> bool:
    """Whether a cell could be nothing else, unlike 10-12-14, 2024-11 or 45123."""
    text = _without_time(cell)
    numeric = _NUMERIC.search(text)
    has_whole_year = numeric and max(map(len, numeric.groups())) == 4 and "." not in numeric[0][4:5]
    has_clock = numeric and _CLOCK.search(as_text(cell)[:_LONGEST_CELL].casefold())
    is_spelt_out = _CHINESE.search(text) or _WORDED.search(text) or (_WORDED_MONTH.search(text) and " " in text)
    return bool(has_whole_year or has_clock or is_spelt_out) and any(date_in(cell, order) for order in get_args(Order))


def order_of(cells: Iterable[Any], source: str, column: str) -> Order:
    """The order that a column's dates are in. Raises `AmbiguousDates`, naming `source` and `column`, if it is open."""
    fits, only_fits, firsts, lasts, example = Counter[Order](), Counter[Order](), set(), set(), None
    for cell in cells:
        numeric = _NUMERIC.search(_without_time(cell))
        if not numeric or len(numeric[1]) == 4:
            continue
        dates = {order: date for order in get_args(Order) if (date := date_in(cell, order))}
        fits.update(dates.keys())
        firsts.add(numeric[1])
        lasts.add(numeric[3])
        if ("dmy" in dates) != ("mdy" in dates):
            only_fits["dmy" if "dmy" in dates else "mdy"] += 1
        elif dates.get("dmy") != dates.get("mdy"):
            example = example or as_text(cell).strip()
    # In 24/03/05, the year is at the end that varies less.
    if fits["ymd"] > max(fits["dmy"], fits["mdy"]) or (fits["ymd"] >= fits["dmy"] and 2 * len(firsts) < len(lasts) > 4):
        return "ymd" if fits["ymd"] >= fits["mdy"] else "mdy"
    likelier: Order = "dmy" if only_fits["dmy"] > only_fits["mdy"] else "mdy"
    if example and only_fits[likelier] <= 0.95 * only_fits.total():  # no evidence, or more than a slip against it
        raise AmbiguousDates(source, column, example)
    return likelier


def _without_time(cell: Any) -> str:
    text = as_text(cell)
    if len(text) > _LONGEST_CELL:
        return ""
    text = unicodedata.normalize("NFKC", text).casefold()
    return " ".join(_ZONE.sub(" ", _CLOCK.sub(" ", text)).split())


@lru_cache(maxsize=1 << 15)
def _read(text: str, order: Order) -> datetime.date | None:
    with suppress(ValueError, OverflowError):
        if found := _CHINESE.search(text):
            return _from_fields(found[1], found[2], found[3] or "1")
        if found := _NUMERIC.search(text):
            fields = dict(zip("ymd" if len(found[1]) == 4 else order, found.groups(), strict=True))
            return _from_fields(fields["y"], fields["m"], fields["d"])
        if found := _WORDED.search(text):
            words = found[0].replace("'", "").replace(".", " ")
            moment: datetime.datetime = parser.parse(words, yearfirst=order == "ymd")
            return moment.date()
        if found := _WORDED_MONTH.search(text):  # a spreadsheet's Mar-24 is a month
            return _from_fields(found[2], str(parser.parserinfo().month(found[1])), "1")
        if found := _NUMERIC_MONTH.fullmatch(text):
            return _from_fields(found["year"] or found["year_last"], found["month"] or found["month_first"], "1")
        if found := _NUMBER.fullmatch(text):
            return _from_number(found[1])
    return None


def _from_fields(year: str, month: str, day: str) -> datetime.date:
    return datetime.datetime.strptime(f"{year} {month} {day}", "%Y %m %d" if len(year) == 4 else "%y %m %d").date()


def _from_number(digits: str) -> datetime.date | None:
    if len(digits) == 5:
        day: datetime.date = from_excel(int(digits)).date()
        return day
    if len(digits) in (6, 8):
        return _from_fields(digits[:4], digits[4:6], digits[6:] or "1")
    if len(digits) in (9, 10, 12, 13):  # seconds or milliseconds
        seconds = int(digits) / (1000 if len(digits) > 10 else 1)
        return datetime.datetime.fromtimestamp(seconds, datetime.timezone.utc).date()
    return None
