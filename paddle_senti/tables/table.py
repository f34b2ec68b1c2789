"""What every format is read into."""

import datetime
import math
import numbers
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, count
from pathlib import Path
from typing import Any, NamedTuple

from paddle_senti.core.errors import UserError
from paddle_senti.core.settings import Settings

Row = tuple[int, list[Any]]
"""Its number in the file, counted from 1, and one cell for each column."""


class TableSettings(Settings):
    text_column: str | None = None
    """Found by its name and its content if it is not given."""
    label_column: str | None = None
    """Found by its name and its content if it is not given."""
    aspect_column: str | None = None
    """For the aspect tasks. Found by its name if it has a usual one."""
    sheet: str | None = None
    """Needed when several sheets of a workbook have a text column."""
    encoding: str | None = None
    """UTF-8, UTF-16, GB18030 (so GBK), Big5, Shift-JIS and Windows-1252 are recognised; name any other."""


class SheetPlace(NamedTuple):
    """Where a table lies in an xlsx file, so that columns can be added beside it."""

    part: str
    """The sheet's file inside the archive."""
    header_row: int
    """0 if there is no header."""
    last_column: int
    """Counted from 1."""


@dataclass(frozen=True)
class Table:
    path: Path
    columns: list[str]
    rows: Callable[[], Iterator[Row]]
    """Each call starts again from the first row, except on standard input."""
    plain: bool = False
    """Bare lines of text, with no columns of their own to keep."""
    place: SheetPlace | None = None
    arrow_types: tuple[Any, ...] = ()
    """The type of each column of a Parquet file."""


class ErrorCell(str):
    """A spreadsheet's #N/A or #DIV/0!. It is blank when read as a text or a label, and is written out as it looked."""


def as_text(cell: Any) -> str:
    """A cell as a string, which is empty for a missing value."""
    if cell is None or isinstance(cell, ErrorCell) or (isinstance(cell, float) and math.isnan(cell)):
        return ""
    return str(cell)


def text_to_score(cell: Any, place: str) -> str:
    """As `as_text`, but what has no words of its own, such as bytes or a list, is an error that names `place`."""
    if cell is None or isinstance(cell, str | numbers.Number | datetime.date | datetime.time | datetime.timedelta):
        return as_text(cell)
    advice = "Decode it first." if isinstance(cell, bytes | bytearray) else "Give each text as one string."
    raise UserError(f"{place} is of type {type(cell).__name__}, not text. {advice}")


def is_blank(cell: Any) -> bool:
    return cell is None or (isinstance(cell, str) and not cell.strip())


def prefixed(new: Sequence[str], own: Sequence[Any]) -> list[str]:
    """The names of `new` columns beside a table's `own`: they get the prefix `pred_`, or `pred_2_` if that is taken."""
    prefixes = chain(["pred_"], (f"pred_{number}_" for number in count(2)))
    prefix = next(prefix for prefix in prefixes if not any(prefix + name in own for name in new))
    return [prefix + name for name in new]


def unique_names(columns: list[str]) -> list[str]:
    """A table may repeat a name, but JSON and Parquet cannot: a repeat gains underscores."""
    names: list[str] = []
    for column in columns:
        name = column
        while name in names or (name != column and name in columns):
            name += "_"
        names.append(name)
    return names
