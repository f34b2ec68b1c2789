"""Texts and data frames that a program hands over in memory."""

import numbers
import sys
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from paddle_senti.core.errors import UserError
from paddle_senti.tables.columns import TEXT
from paddle_senti.tables.table import Row, Table, text_to_score


def strings(texts: str | Iterable[Any]) -> list[str]:
    """One text, several, or the text column of a pandas or Polars data frame.

    A missing value is a blank text, and a number among texts is its digits. Anything else is an error.
    """
    if isinstance(texts, str):
        return [texts]
    if is_frame(texts):
        table = frame_table(texts)
        at = TEXT.find(table, None)
        cells = [row[at] for _, row in table.rows()]
    elif _is_missing(texts):
        return [""]
    elif isinstance(texts, bytes | bytearray | Mapping) or not isinstance(texts, Iterable):
        raise UserError(f"Give a string, a list of strings or a data frame, not {type(texts).__name__}.")
    else:
        cells = list(texts)
    if all(type(cell) is str for cell in cells):
        return cells

    cells = [None if _is_missing(cell) else cell for cell in cells]
    found = [text_to_score(cell, f"The item at index {index}") for index, cell in enumerate(cells)]
    if any(found) and not any(isinstance(cell, str) for cell in cells):
        raise UserError("These are numbers, flags or dates, not texts. Give the column that holds the texts.")
    return found


def is_frame(value: Any) -> bool:
    """Whether it is a pandas or Polars data frame. Neither is imported, as whoever has a frame has done that."""
    modules = filter(None, map(sys.modules.get, ("pandas", "polars")))
    return any(isinstance(value, getattr(module, "DataFrame", ())) for module in modules)


def frame_table(frame: Any) -> Table:
    """A pandas or Polars data frame as a table. Its rows are counted from 1, and its missing values are None."""

    def rows() -> Iterator[Row]:
        is_pandas = hasattr(type(frame), "itertuples")
        for number, cells in enumerate(frame.itertuples(False, None) if is_pandas else frame.iter_rows(), 1):
            yield number, [None if _is_missing(cell) else cell for cell in cells]

    return Table(Path("the data frame"), list(map(str, frame.columns)), rows)


def _is_missing(cell: Any) -> bool:
    if isinstance(cell, str):
        return False
    if pandas := sys.modules.get("pandas"):
        return pandas.api.types.is_scalar(cell) and bool(pandas.isna(cell))
    return cell is None or (isinstance(cell, numbers.Real) and cell != cell)
