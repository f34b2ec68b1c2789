"""Finding the header row, and the text and label columns in it."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import Any

from paddle_senti.core.errors import UserError
from paddle_senti.tables.table import Row, Table, TableSettings, as_text, is_blank

SAMPLE_ROWS = 50
_LONGEST_NAME = 60


@dataclass(frozen=True)
class Role:
    """A job that a column does, and the names that give it away, surest first."""

    name: str
    tiers: tuple[str, ...]
    flag: str | None = None

    def candidates(self, columns: Sequence[Any], requested: str | None) -> list[int]:
        if requested in columns:
            return [index for index, column in enumerate(columns) if column == requested and requested]
        keys = [_key(as_text(column)) for column in columns]
        tiers = [[_key(requested)]] if requested else [tier.split() for tier in self.tiers]
        return next(filter(None, ([i for i, key in enumerate(keys) if key in tier] for tier in tiers)), [])

    def find_optional(self, table: Table, requested: str | None) -> int | None:
        return self.find(table, requested) if requested or self.candidates(table.columns, None) else None

    def find(self, table: Table, requested: str | None) -> int:
        found = self.candidates(table.columns, requested)
        if len(found) == 1:
            return found[0]
        listed = ", ".join(repr(table.columns[i][:_LONGEST_NAME]) for i in found or range(len(table.columns)))
        if found:
            problem = f"more than one column could be the {self.name}: {listed}"
        elif requested:
            problem = f"there is no column '{requested}'. Its columns are {listed}"
        else:
            problem = f"no column is named like a {self.name} column. Its columns are {listed}"
        advice = "" if found or requested else " If that is a row of data, add a header row above it."
        raise UserError(f"{table.path}: {problem}. Choose one with {self.flag or f'--{self.name}-column'}.{advice}")


TEXT = Role(
    "text",
    (
        "text texts texta review reviews reviewtext reviewstext reviewbody reviewcontent sentence"
        " 评论内容 评价内容 评论文本 评论 文本 句子 評論內容 評論",
        "comment comments commenttext content body feedback tweet message phrase 内容 正文 短评 留言 反馈 评语",
        "评价",
    ),
)
LABEL = Role(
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


def _key(name: str) -> str:
    return re.sub(r"[\s_.\-\ufeff]+", "", name[:200]).casefold()


def filled(cells: Sequence[Any]) -> int:
    return sum(not is_blank(cell) for cell in cells)


def sample_of(rows: Iterable[Row]) -> list[Row]:
    return list(islice((row for row in rows if filled(row[1])), SAMPLE_ROWS))


def named_header(sample: list[Row], settings: TableSettings) -> Row | None:
    """The row that names a text column. A title may do so too ("Reviews"), so a fuller header below it wins."""
    named = [at for at, (_, cells) in enumerate(sample) if TEXT.candidates(cells, settings.text_column)]
    fuller = (at for at in named if filled(sample[at][1]) > 1 and _heads_a_table(sample, at, settings))
    alone = (at for at in named if filled(sample[at][1]) == 1 and all(filled(row[1]) == 1 for row in sample[:at]))
    return next((sample[at] for at in chain(fuller, alone)), None)


def _heads_a_table(sample: list[Row], at: int, settings: TableSettings) -> bool:
    """As against a row of data that happens to have a cell like "review"."""
    cells = sample[at][1]
    if at == 0 or LABEL.candidates(cells, settings.label_column):
        return True
    as_wide = [len(below) == len(cells) for _, below in sample[at + 1 :]]
    return all(filled(above) < filled(cells) for _, above in sample[:at]) and 2 * sum(as_wide) > len(as_wide)


def find_header(path: Path, sample: list[Row], settings: TableSettings) -> tuple[int, list[str]]:
    """The header's row number and its names. Titles and notes above it are skipped."""
    if not sample:
        raise UserError(f"{path} is empty.")
    header = named_header(sample, settings)
    if header is None:
        if names := _names_of_pairs(sample):
            return 0, names
        usual = Counter(filled(cells) for _, cells in sample).most_common(1)[0][0]
        header = next(row for row in sample if filled(row[1]) >= usual)
    return header[0], [as_text(cell).lstrip("\ufeff") for cell in header[1]]


def _names_of_pairs(sample: list[Row]) -> list[str] | None:
    """Texts beside labels with no header: the first row's label comes again further down."""
    if any(len(cells) != 2 for _, cells in sample):
        return None
    by_column = [[cells[column] for _, cells in sample] for column in range(2)]
    label = min(range(2), key=lambda column: len(set(by_column[column])))
    labels, texts = by_column[label], by_column[1 - label]
    if labels[0] in labels[1:] and len(set(labels)) < len(set(texts)):
        return ["text", "label"] if label else ["label", "text"]
    return None


def below_header(path: Path, rows: Iterable[Row], header_number: int, columns: list[str]) -> Iterator[Row]:
    """The data rows, each as wide as the header. An empty row is a blank text only where there is one column."""
    width = len(columns)
    for number, cells in rows:
        if number <= header_number or (width > 1 and all(map(is_blank, cells))):
            continue
        if len(cells) != width:
            if filled(cells[width:]):
                raise UserError(
                    f"{path}, line {number}: {len(cells)} cells, but the header has {width}. "
                    "Put double quotes around any text that contains the separator."
                )
            cells = (cells + [""] * width)[:width]
        yield number, cells
