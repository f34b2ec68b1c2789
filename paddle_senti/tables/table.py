"""What every format is read into."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from paddle_senti.core.settings import Settings

Row = tuple[int, list[Any]]
"""Its number in the file, counted from 1, and one cell for each column."""


class TableSettings(Settings):
    text_column: str | None = None
    """Found by its name if it has a usual one."""
    label_column: str | None = None
    """Found by its name if it has a usual one."""
    aspect_column: str | None = None
    """For the aspect tasks. Found by its name if it has a usual one."""
    sheet: str | None = None
    """Needed when several sheets of a workbook have a text column."""
    encoding: str | None = None
    """UTF-8, UTF-16, GB18030 (so GBK) and Windows-1252 are recognised; name any other."""


@dataclass(frozen=True)
class Table:
    path: Path
    columns: list[str]
    rows: Callable[[], Iterator[Row]]
    plain: bool = False
    """Bare lines of text, with no columns of their own to keep."""


def as_text(cell: Any) -> str:
    return "" if cell is None or (isinstance(cell, float) and math.isnan(cell)) else str(cell)


def is_blank(cell: Any) -> bool:
    return cell is None or (isinstance(cell, str) and not cell.strip())
