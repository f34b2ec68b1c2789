"""The columns that a report sorts reviews by: their date, their rating and their groups."""

import datetime
import logging
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

from paddle_senti.core.errors import UserError
from paddle_senti.core.settings import Settings
from paddle_senti.tables.columns import Role, name_words
from paddle_senti.tables.content import Kind, is_polarity, kind_of, word_count
from paddle_senti.tables.dates import Order, date_in, is_plainly_date, order_of
from paddle_senti.tables.stars import stars_in
from paddle_senti.tables.table import Table, as_text, is_blank

logger = logging.getLogger(__name__)

MAX_GROUPS = 100_000
_MOST_GROUPS_UNASKED, _LONGEST_GROUP_NAME = 50, 200
_SAMPLED_ROWS, _SAMPLED_CELLS = 5000, 200
_SCALES = (5, 10, 100)

_DATE_NAME = re.compile(
    r"(date|time|timestamp|datum|fecha)s?\b|\b(day|month|week|period|created|posted|published|submitted|written|when|at)\b"
    r"|日期|时间|時間|月份|年月"
)
_OF_THE_REVIEW = re.compile(r"review|comment|feedback|creat|post|publish|submit|writ|[评評]|发[布表]|留言")
_NOT_OF_THE_REVIEW = re.compile(
    r"repl(y|ied)|birth|\bdob\b|join|since|regist|scrap|crawl|export|expir"
    r"|回复|出生|注册|采集|抓取"
)
_LATER_OR_EARLIER = re.compile(r"respon|updat|modif|edit|add|order|purchas|追|更新|购买|下单")
_CODE_NAME = re.compile(
    r"\b(id|no|number|code|sku|model|part|item|product|version|size|batch|lot|ref)s?\b"
    r"|[编型货批单]号|版本|[编代]码"
)
_RATING_NAME = re.compile(
    r"(rating|\bstar|\bscore|\boverall|\brate|\bnps|\bcsat|\bsatisfaction)s?\b"
    r"|[评評打得]分|星[级級数]"
)
_NOT_A_RATING = re.compile(
    r"\b(pred|count|number|num|total|average|avg|mean|helpful\w*|sentiment|confidence|id)\b"
    r"|平均|人数"
)
_OF_THE_WHOLE = re.compile(
    r"^((reviews?|reviewer|user|customer|star) )?(rating|star|score)s?$|overall"
    r"|总|^(评分|星级)$"
)
_GROUP_NAME = re.compile(
    r"\b(product|item|model|variation|variant|brand|branch|store|shop|location|hotel|restaurant|dish|course|app"
    r"|category|department|region|city|channel)( (name|title))?$"
    r"|(商品|产品|品牌|门店|分店|店铺|酒店|菜品|型号|品类|类别|城市|渠道)(名称?)?$"
)


class FacetSettings(Settings):
    by: tuple[str, ...] = ()
    """The columns whose groups are compared. Without any, one such as `product` is found; `none` prevents that."""
    date_column: str | None = None
    """Found by its name and its content if it is not given; `none` leaves dates out."""
    date_order: Order | None = None
    """Needed for dates such as 05/03/2024, if no other date in the column settles it."""
    rating_column: str | None = None
    """Found by its name and its content if it is not given; `none` leaves ratings out."""


@dataclass(frozen=True)
class Dates:
    at: int
    order: Order

    def of(self, cells: Sequence[Any]) -> datetime.date | None:
        return date_in(cells[self.at], self.order)


@dataclass(frozen=True)
class Ratings:
    at: int
    scale: int

    def of(self, cells: Sequence[Any]) -> float | None:
        return _rating(cells[self.at], self.scale)


@dataclass(frozen=True)
class Groups:
    at: int
    dates: Dates | None = None
    """If the column holds dates, which are grouped by month."""

    def of(self, cells: Sequence[Any]) -> str:
        """The group's name as this row spells it. Compare names by `group_key`."""
        if self.dates:
            return f"{date:%Y-%m}" if (date := self.dates.of(cells)) else ""
        cell = cells[self.at]
        is_whole = isinstance(cell, float) and cell.is_integer()
        return " ".join(as_text(int(cell) if is_whole else cell).split())[:_LONGEST_GROUP_NAME]


@dataclass(frozen=True)
class Facets:
    columns: Sequence[str]
    text_at: int
    dates: Dates | None = None
    ratings: Ratings | None = None
    groups: Sequence[Groups] = ()


def group_key(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold().rstrip(".。")


def find_facets(table: Table, text_at: int, settings: FacetSettings | None = None) -> Facets:
    """Choose the columns, and log the choice. Every mistake is raised here, so call it before the long analysis.

    Args:
        table: The reviews.
        text_at: The place of the column that has their text.
        settings: What the user chose.
    """
    settings = settings or FacetSettings()
    finder = _Finder(table, text_at, settings.date_order)
    by = [finder.place(name, "--by") for name in settings.by if not finder.is_declined(name)]
    dates = None if finder.is_declined(settings.date_column) else finder.dates(settings.date_column, preferred=by)
    ratings = None if finder.is_declined(settings.rating_column) else finder.ratings(settings.rating_column)
    groups = [finder.groups(at, dates) for at in dict.fromkeys(by)] if settings.by else finder.usual_groups()
    for role, facet in {"date": dates, "rating": ratings}.items():
        if facet:
            logger.info(f"{table.path}: the {role} is in the column {table.columns[facet.at]!r}.")
    return Facets(table.columns, text_at, dates, ratings, groups)


class _Finder:
    """Judges columns by a sample of their cells. What a later row could overturn, it settles on all of them."""

    def __init__(self, table: Table, text_at: int, order: Order | None) -> None:
        self._table, self._text_at, self._order = table, text_at, order
        self._names = {at: name_words(name) for at, name in enumerate(table.columns) if at != text_at}
        rows = [] if table.plain else [cells for _, cells in islice(table.rows(), _SAMPLED_ROWS)]
        self._samples = [_sample([row[at] for row in rows]) for at in range(len(table.columns))]

    def is_declined(self, name: str | None) -> bool:
        return name is not None and name.casefold() == "none" and name not in self._table.columns

    def place(self, name: str, flag: str) -> int:
        if self._table.plain:
            raise UserError(f"{flag} needs a table with columns, and {self._table.path} has only lines of text.")
        role = Role("column", (), flag)
        found = role.candidates(self._table.columns, name)
        return found[0] if len(found) == 1 else role.find(self._table, name)  # which explains the mistake

    def dates(self, requested: str | None, preferred: Sequence[int]) -> Dates | None:
        if requested:
            at = self.place(requested, "--date-column")
            if self._samples[at] and not self._share(at, _could_be_date):
                raise self._unreadable(at, "dates with a year and a month", "--date-column")
            return self._dates_at(at)

        def rank(at: int) -> tuple[bool, ...]:
            name = self._names[at]
            hints = (not _LATER_OR_EARLIER.search(name), _OF_THE_REVIEW.search(name), _DATE_NAME.search(name))
            return (at in preferred, *map(bool, hints))

        eligible = [at for at, name in self._names.items() if not _NOT_OF_THE_REVIEW.search(name)]
        if found := list(filter(self._has_dates, eligible)):
            return self._dates_at(max(found, key=rank))
        for at in eligible:
            if re.search(r"\bdate\b|日期", self._names[at]) and self._samples[at]:
                logger.warning(f"{self._unreadable(at, 'dates with a year and a month')} The report has no trend.")
        return None

    def ratings(self, requested: str | None) -> Ratings | None:
        if requested:
            at = self.place(requested, "--rating-column")
            if scale := self._scale(at):
                return Ratings(at, scale)
            raise self._unreadable(at, "ratings out of 5, 10 or 100", "--rating-column")
        eligible = [at for at, name in self._names.items() if not _NOT_A_RATING.search(name)]
        named = [at for at in eligible if _RATING_NAME.search(self._names[at])]
        starred = [at for at in eligible if self._share(at, _shows_stars) >= 0.8]
        for at in sorted([*named, *starred], key=lambda at: not _OF_THE_WHOLE.search(self._names[at])):
            # Neither probabilities nor 0 and 1 are ratings, and a "score" above 10 is more often a count of votes.
            is_above_one = self._share(at, lambda cell: (_rating(cell, 5) or _rating(cell, 10) or 0) > 1) > 0
            if is_above_one and not self._share(at, is_polarity) and (scale := self._scale(at)) in (5, 10):
                return Ratings(at, scale)
        return None

    def groups(self, at: int, dates: Dates | None) -> Groups:
        if dates and dates.at == at:
            return Groups(at, dates)
        if self._has_dates(at):
            return Groups(at, self._dates_at(at))
        if self._count_groups(at, MAX_GROUPS) > MAX_GROUPS:
            raise UserError(
                f"{self._table.path}: the column {self._table.columns[at]!r} has over {MAX_GROUPS:,} values. "
                "Give --by a column such as the product or the branch."
            )
        return Groups(at)

    def usual_groups(self) -> list[Groups]:
        for at, name in self._names.items():
            sample = self._samples[at]
            repeats = len(set(map(as_text, sample))) <= len(sample) / 3
            is_usual = repeats and _GROUP_NAME.search(name) and not self._has_dates(at)
            if is_usual and 1 < self._count_groups(at, _MOST_GROUPS_UNASKED) <= _MOST_GROUPS_UNASKED:
                logger.info(f"{self._table.path}: the groups are in the column {self._table.columns[at]!r}.")
                return [Groups(at)]
        return []

    def _has_dates(self, at: int) -> bool:
        name = self._names.get(at, "")
        if _DATE_NAME.search(name):
            return self._share(at, _could_be_date) >= 0.5
        return not _CODE_NAME.search(name) and self._share(at, _is_only_a_date) >= 0.8

    def _dates_at(self, at: int) -> Dates:
        column = (cells[at] for _, cells in self._table.rows())
        return Dates(at, self._order or order_of(column, str(self._table.path), self._table.columns[at]))

    def _scale(self, at: int) -> int | None:
        """The smallest that fits nearly every rating in the column."""
        if self._share(at, lambda cell: any(_rating(cell, scale) is not None for scale in _SCALES)) < 0.5:
            return None
        # A row without text may be the column's total.
        rated = (cells[at] for _, cells in self._table.rows() if not is_blank(cells[self._text_at]))
        smallest = Counter(next((scale for scale in _SCALES if _rating(cell, scale)), None) for cell in rated)
        del smallest[None]
        return max((scale for scale in _SCALES if smallest[scale] > 0.02 * smallest.total()), default=None)

    def _count_groups(self, at: int, most: int) -> int:
        """It stops at one more than `most`."""
        groups, seen = Groups(at), set()
        for _, cells in self._table.rows():
            seen.add(group_key(groups.of(cells)))
            if len(seen) > most:
                break
        return len(seen)

    def _share(self, at: int, test: Callable[[Any], Any]) -> float:
        return sum(bool(test(cell)) for cell in self._samples[at]) / max(len(self._samples[at]), 1)

    def _unreadable(self, at: int, wanted: str, flag: str | None = None) -> UserError:
        example = as_text(self._samples[at][0])[:40] if self._samples[at] else ""
        problem = f"{self._table.path}: the column {self._table.columns[at]!r} holds {example!r}, not {wanted}."
        return UserError(f"{problem} Choose another with {flag}." if flag else problem)


def _sample(cells: Sequence[Any]) -> list[Any]:
    filled = [cell for cell in cells if as_text(cell).strip()]
    return [cell for cell in filled[:: max(1, len(filled) // _SAMPLED_CELLS)] if kind_of(cell) is not Kind.BLANK]


def _could_be_date(cell: Any) -> bool:
    return bool(date_in(cell, "dmy") or date_in(cell, "mdy") or date_in(cell, "ymd"))


def _is_only_a_date(cell: Any) -> bool:
    return word_count(as_text(cell)) < 6 and is_plainly_date(cell)


def _rating(cell: Any, scale: int) -> float | None:
    text = as_text(cell)
    return stars_in(text, scale) if len(text) <= 60 and not isinstance(cell, bool) else None


def _shows_stars(cell: Any) -> bool:
    return bool(re.search(r"[★⭐星]|star", as_text(cell)[:60].casefold()) and _rating(cell, 5))
