"""Texts and data frames that a program hands over in memory, and the frames that it gets back."""

import hashlib
import numbers
import os
import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from paddle_senti.core.errors import UserError
from paddle_senti.tables.columns import TEXT
from paddle_senti.tables.table import Row, Table, prefixed, text_to_score

Frame = Any
"""A pandas or Polars data frame. Neither library is imported to recognise one, as whoever has it has done that."""
Data = str | Path | Frame
"""Labelled examples, as a caller gives them."""

FRAME = Path("the data frame")
"""What messages and a model's config have in place of a file's name."""


class FrameTable(Table):
    """A table that is in memory. It goes wherever the path of a file of examples does."""

    def __str__(self) -> str:
        return str(self.path)


Source = Path | FrameTable


def strings(texts: str | Iterable[Any], text_column: str | None = None) -> list[str]:
    """One text, several, or a data frame's `text_column`, which is found as a file's is if it is not named.

    A missing value is a blank text, and a number among texts is its digits. Anything else is an error.
    """
    if text_column is not None and not is_frame(texts):
        raise UserError(f"text_column is for a data frame, and this is a {type(texts).__name__}.")
    if isinstance(texts, str):
        return [texts]
    if is_frame(texts):
        cells: list[Any] = _column(texts, _text_place(texts, text_column)).to_list()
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


def text_column_of(frame: Frame, requested: str | None) -> str:
    """The name of the column that `strings` reads."""
    return str(frame.columns[_text_place(frame, requested)])


def is_frame(value: Any) -> bool:
    return _is_a(value, "pandas", "DataFrame") or _is_a(value, "polars", "DataFrame")


def is_series(value: Any) -> bool:
    return _is_a(value, "pandas", "Series") or _is_a(value, "polars", "Series")


def cells_of(series: Any) -> list[Any]:
    """A pandas or Polars series as a list, in which missing values are None."""
    return list(map(_plain, series.to_list()))


def frame_table(frame: Frame) -> FrameTable:
    """A data frame as a table. Its rows are counted from 1, and its missing values are None."""
    return FrameTable(FRAME, list(map(str, frame.columns)), partial(_rows, frame))


def as_source(data: Data) -> Source:
    """The path of a file, or the table of a data frame."""
    if isinstance(data, FrameTable):
        return data
    if isinstance(data, str | os.PathLike):
        return Path(data)
    if not is_frame(data):
        advice = " Call its collect() first." if _is_a(data, "polars", "LazyFrame") else ""
        raise UserError(f"The data must be a file or a pandas or Polars data frame, not {type(data).__name__}.{advice}")
    return frame_table(data)


def name_of(source: Source) -> str:
    """A name for a run on it. A frame's comes from its content, so that runs on two frames have two folders."""
    if isinstance(source, Path):
        return source.resolve().stem
    state = hashlib.sha256()
    for _, cells in source.rows():
        state.update(repr(cells).encode(errors="backslashreplace"))
    return f"frame-{state.hexdigest()[:8]}"


def with_results(given: Any, texts: list[str], results: Mapping[str, list[Any]]) -> Frame:
    """A new frame: what was `given` to be scored, with its index, and the `results` beside it as in a scored file.

    It is a Polars frame for a Polars frame or series, and otherwise a pandas one. `texts` are `strings(given)`.
    """
    if is_frame(given):
        frame = given
    elif is_series(given):
        frame = given.to_frame("text" if given.name in (None, "") else given.name)
    else:
        import pandas

        frame = pandas.DataFrame({"text": pandas.Series(texts, dtype=object)})
    columns = dict(zip(prefixed(list(results), list(frame.columns)), results.values(), strict=True))
    if _is_a(frame, "polars", "DataFrame"):
        import polars
        import pyarrow  # it takes the type of a list of records from all of them, and Polars from the first

        return frame.hstack([polars.Series(name, pyarrow.array(cells)) for name, cells in columns.items()])
    return frame.assign(**{name: _pandas_column(cells, frame.index) for name, cells in columns.items()})


@contextmanager
def flags_as(argument: str) -> Iterator[None]:
    """Where a message offers a flag such as --text-column, offer Python's `argument`, in which \\1 is `text`."""
    try:
        yield
    except UserError as error:
        raise UserError(re.sub(r"--(text|label|aspect)-column", argument, str(error))) from None


def _is_a(value: Any, library: str, kind: str) -> bool:
    return isinstance(value, getattr(sys.modules.get(library), kind, ()))


def _text_place(frame: Frame, requested: str | None) -> int:
    with flags_as(r"\1_column=NAME"):
        return TEXT.find(frame_table(frame), None if requested is None else str(requested))


def _column(frame: Frame, at: int) -> Any:
    return frame.iloc[:, at] if _is_a(frame, "pandas", "DataFrame") else frame.to_series(at)


def _rows(frame: Frame) -> Iterator[Row]:
    rows = frame.itertuples(False, None) if _is_a(frame, "pandas", "DataFrame") else frame.iter_rows()
    for number, cells in enumerate(rows, 1):
        yield number, list(map(_plain, cells))


def _plain(cell: Any) -> Any:
    """From Parquet, pandas reads a list as an array, and the whole numbers in it as floats if one is missing."""
    if _is_a(cell, "numpy", "ndarray") and cell.ndim:
        return list(map(_plain, cell.tolist()))
    if isinstance(cell, dict):
        return cell | {key: int(item) for key, item in cell.items() if isinstance(item, float) and item.is_integer()}
    return None if _is_missing(cell) else cell


def _pandas_column(cells: list[Any], index: Any) -> Any:
    import pandas

    are_flags = any(isinstance(cell, bool) for cell in cells)  # with a None among them, they must still select rows
    return pandas.Series(cells, index, "boolean" if are_flags else None)


def _is_missing(cell: Any) -> bool:
    if isinstance(cell, str):
        return False
    if pandas := sys.modules.get("pandas"):
        return pandas.api.types.is_scalar(cell) and bool(pandas.isna(cell))
    return cell is None or (isinstance(cell, numbers.Real) and cell != cell)
