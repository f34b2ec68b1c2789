"""Choosing a table's text and label columns, by their names and by what they hold."""

import logging
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

from paddle_senti.core.errors import UserError
from paddle_senti.tables.content import Kind, Profile
from paddle_senti.tables.table import Table, as_text, is_blank

logger = logging.getLogger(__name__)

LONGEST_NAME = 60
_PROFILED_ROWS, _PROFILED_CELLS = 1000, 100
_TEXT_HINT = re.compile(
    r"\b(text|review|comment|feedback|content|body|tweet|message|sentence|utterance|verbatim|opinion|remark)s?\b"
    r"|(评论|评价|評論|評價|内容|文本|留言|反馈|意见|初评)(详情|正文)?\b"
)
_LABEL_HINT = re.compile(r"\b(label|sentiment|polarity|rating|star|score)s?\b|标签|情感|评分|星级")
_DETAIL = re.compile(  # about a review, and not its text
    r"\b(id|no|number|count|date|time|url|link|name|username|author|reviewer|address|city|country|location|email"
    r"|phone|sku|type|status|language|source|tag|version|confidence)s?$|\b(reply|replies|pred)\b"
    r"|^(user|customer|product|item|brand|shop|store|hotel|restaurant|movie)$|^(商品|产品|宝贝|用户|店铺)(标题|描述)?$"
    r"|\b(owner|seller|developer|management|product|item) (response|description|title)"
    r"|编号|序号|时间|日期|链接|名称|昵称|姓名|用户名|地址|回复|类型|型号|规格|[评論论价][人者]"
)
_TITLE = re.compile(r"\b(title|headline|summary|subject)s?\b|标题")


@dataclass(frozen=True)
class Role:
    """A job that a column does, and the names that give it away, surest first."""

    name: str
    tiers: tuple[str, ...]
    flag: str | None = None

    def candidates(self, columns: Sequence[Any], requested: str | None) -> list[int]:
        """The places of the columns with the `requested` name or, without one, with the surest of the usual names."""
        if requested:
            exact = [at for at, column in enumerate(columns) if column == requested]
            return exact or [at for at, column in enumerate(columns) if _key(column) == _key(requested)]
        return next(filter(None, self._by_tier(columns)), [])

    def find_optional(self, table: Table, requested: str | None) -> int | None:
        """As `find`, but None if no column was requested and none has a usual name."""
        return self.find(table, requested) if requested or self.candidates(table.columns, None) else None

    def find(self, table: Table, requested: str | None) -> int:
        """The place of the `requested` column or, without one, of the column that fits. The choice is logged."""
        found = self.candidates(table.columns, requested) if requested or table.plain else self.choose(table)
        if len(found) == 1:
            if not table.plain:
                logger.info(f"{table.path}: the {self.name} is in the column {table.columns[found[0]]!r}.")
            return found[0]
        if found:
            problem = f"more than one column could be the {self.name}: {listed([table.columns[at] for at in found])}"
        elif requested:
            problem = f"there is no column '{requested}'. Its columns are {listed(table.columns)}"
        else:
            problem = f"{self._why_none(table)}. Its columns are {listed(table.columns)}"
        raise UserError(f"{table.path}: {problem}. Choose one with {self.flag or f'--{self.name}-column'}.")

    def choose(self, table: Table) -> list[int]:
        """The places of the columns that fit best."""
        return self.candidates(table.columns, None)

    def _why_none(self, table: Table) -> str:
        return f"no column looks like the {self.name}"

    def _by_tier(self, columns: Sequence[Any]) -> list[list[int]]:
        keys = list(map(_key, columns))
        return [[at for at, key in enumerate(keys) if key in names] for names in map(str.split, self.tiers)]


class _TextRole(Role):
    def choose(self, table: Table) -> list[int]:
        """A column of words under a telling name; failing that, the one that clearly has the most prose."""
        profiles, names = _profiles(table), list(map(name_words, table.columns))
        eligible = [at for at, name in enumerate(names) if not _DETAIL.search(name)]
        prose = [at for at in eligible if profiles[at].has_prose]
        hinted = [at for at in eligible if _TEXT_HINT.search(names[at]) and not _TITLE.search(names[at])]
        hinted_prose = [at for at in hinted if at in prose]

        def could_be_text(at: int) -> bool:
            """Short or repeated words, such as a status, give way to a column with far more to read."""
            profile = profiles[at]
            if profile.kind is not Kind.WORDS or (profile.has_polarities and prose):
                return False
            rivals = prose if profile.has_categories else hinted_prose if profile.mean_words <= 1 else []
            return all(profiles[rival].richness <= 3 * profile.mean_words for rival in rivals if rival != at)

        tiers = self._by_tier(table.columns)
        for tier in (*tiers, hinted_prose):
            if fitting := list(filter(could_be_text, tier)):
                return _richest(fitting, profiles)
        for tier in tiers:  # the first rows may be ratings with no review
            if empty := [at for at in tier if profiles[at].kind is Kind.BLANK]:
                return empty
        terse = [at for at in hinted if could_be_text(at) and not profiles[at].has_polarities]
        return _richest(prose, profiles) or terse or [at for at in hinted if profiles[at].kind is Kind.BLANK]

    def _why_none(self, table: Table) -> str:
        if named := self.candidates(table.columns, None):
            return f"{table.columns[named[0]]!r} holds {_profiles(table)[named[0]].kind.value}, not text"
        return super()._why_none(table)


class _LabelRole(Role):
    def choose(self, table: Table) -> list[int]:
        """A column of classes under a usual name; failing that, one of polarities, or one with a telling name."""
        profiles, names = _profiles(table), list(map(name_words, table.columns))

        def could_be_labels(at: int) -> bool:
            profile = profiles[at]
            is_free = profile.count >= 50 and len(profile.values) > 0.8 * profile.count
            return profile.kind not in (Kind.BLANK, Kind.DATE, Kind.NESTED) and not is_free and profile.richness < 6

        eligible = [at for at, name in enumerate(names) if not _DETAIL.search(name)]
        polarities = [at for at in eligible if profiles[at].has_polarities]
        hinted = [at for at in eligible if _LABEL_HINT.search(names[at])]
        for tier in (*self._by_tier(table.columns), polarities, hinted):
            if fitting := list(filter(could_be_labels, tier)):
                return fitting
        return super().choose(table)


TEXT = _TextRole(
    "text",
    (
        "text texts texta review reviews reviewtext reviewstext reviewbody reviewcontent sentence"
        " 评论内容 评价内容 评论文本 评论 文本 句子 評論內容 評論",
        "comment comments commenttext content body feedback tweet message phrase 内容 正文 短评 留言 反馈 评语",
        "评价",
    ),
)
LABEL = _LabelRole(
    "label",
    (
        "label labels sentiment polarity freshness 标签 情感 情感倾向 情感标签 情感极性 情绪 极性 標籤",
        "class target liked",
        "rating ratings stars star starrating score overall 评分 星级 打分",
        "category 类别 分类",
    ),
)
ASPECT = Role("aspect", ("aspect aspects aspectterm term 方面 方面词 属性 评价对象", "target"))
START = Role("start", ("start aspectstart from offset",))


def is_usual_name(cell: Any) -> bool:
    """Whether a cell reads like the name of a column, such as `verified_reviews` or `Order ID`."""
    if any(role.candidates([cell], None) for role in (TEXT, LABEL, ASPECT)):
        return True
    text, words = as_text(cell).strip(), name_words(cell).split()
    is_short = 0 < len(words) <= 3 and len(text) <= (30 if text.isascii() else 6)
    is_remark = re.search(r"[!,，。！\d]|\.$| [a-z]", text)  # as "Great product" and "5 Stars" are
    return (
        is_short
        and not is_remark
        and any(hint.search(words[-1]) for hint in (_TEXT_HINT, _LABEL_HINT, _DETAIL, _TITLE))
    )


def listed(names: Sequence[str]) -> str:
    return ", ".join(repr(name[:LONGEST_NAME]) for name in names)


def _profiles(table: Table) -> list[Profile]:
    rows = [cells for _, cells in islice(table.rows(), _PROFILED_ROWS)]
    profiles = []
    for at, name in enumerate(table.columns):
        cells = [row[at] for row in rows if not is_blank(row[at]) and as_text(row[at]) != name]
        profiles.append(Profile(cells[:: max(1, len(cells) // _PROFILED_CELLS)]))
    return profiles


def _richest(places: list[int], profiles: list[Profile]) -> list[int]:
    """Those with more than half as much to read as the richest."""
    most = max((profiles[at].richness for at in places), default=0)
    return [at for at in places if 2 * profiles[at].richness >= most]


def _key(name: Any) -> str:
    return re.sub(r"[\s_.\-\ufeff]+", "", as_text(name)[:200]).casefold()


def name_words(name: Any) -> str:
    """`reviewText` and `review_text` give "review text"."""
    return re.sub(r"(?<=[a-z])(?=[A-Z])|[\W_]+", " ", as_text(name)[:200]).strip().casefold()
