"""Writing rows as JSON Lines, CSV, TSV, xlsx or Parquet, so that text stays text."""

import csv
import datetime
import json
import math
import re
from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from paddle_senti.core.errors import UserError
from paddle_senti.tables.table import unique_names

Writer = Callable[[Path, Sequence[str], Iterable[Sequence[Any]]], None]


class Sheet(NamedTuple):
    name: str
    columns: Sequence[str]
    rows: Iterable[Sequence[Any]]


XLSX_ROWS, XLSX_COLUMNS, XLSX_CELL = 1_048_576, 16_384, 32_767
_FORMULA = re.compile(r"[\t\r]|\s*[=+\-@]")
_HARMLESS = re.compile(r"[\s=+\-@]*| *[+-][\d.,]*\d([eE][+-]?\d+)?%?")  # signs alone, or a signed number
ELSEWHERE = "Write .csv or .jsonl instead."
_TIME_FORMATS = {
    datetime.datetime: "yyyy-mm-dd hh:mm:ss",
    datetime.date: "yyyy-mm-dd",
    datetime.time: "hh:mm:ss",
    datetime.timedelta: "[h]:mm:ss",
}

to_json = json.JSONEncoder(ensure_ascii=False, default=str).encode


def writer_for(path: Path, more_sheets: Sequence[Sheet] = (), arrow_types: Sequence[Any] = ()) -> Writer:
    """The writer for a file's extension. Only xlsx uses `more_sheets`, and only Parquet its first columns' types."""
    writers: dict[str, Writer] = {
        ".jsonl": _write_json,
        ".csv": partial(_write_delimited, separator=","),
        ".tsv": partial(_write_delimited, separator="\t"),
        ".xlsx": partial(_write_workbook, more_sheets=more_sheets),
        ".parquet": partial(_write_parquet, arrow_types=arrow_types),
    }
    if path.suffix.lower() not in writers or path.is_dir():
        raise UserError(f"{path}: the output must be a file that ends in one of {', '.join(writers)}.")
    return writers[path.suffix.lower()]


def _write_json(path: Path, columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    keys = unique_names(list(columns))
    write_records(path, (dict(zip(keys, row, strict=True)) for row in rows))


def _write_parquet(
    path: Path, columns: Sequence[str], rows: Iterable[Sequence[Any]], arrow_types: Sequence[Any]
) -> None:
    from paddle_senti.tables import parquet  # slow to import

    parquet.write(path, columns, rows, arrow_types)


def write_records(path: Path, records: Iterable[dict[str, Any]]) -> None:
    with path.open("w", encoding="utf-8", errors="backslashreplace", newline="\n") as stream:
        stream.writelines(to_json(record) + "\n" for record in records)


def _write_delimited(path: Path, columns: Sequence[str], rows: Iterable[Sequence[Any]], separator: str) -> None:
    # Excel needs the byte order mark to read UTF-8.
    with path.open("w", encoding="utf-8-sig", errors="backslashreplace", newline="") as stream:
        writer = csv.writer(stream, delimiter=separator)
        writer.writerow(map(_inert, columns))
        writer.writerows(map(_inert, row) for row in rows)


def _inert(cell: Any) -> Any:
    if isinstance(cell, str):
        return "'" + cell if _FORMULA.match(cell) and not _HARMLESS.fullmatch(cell) else cell
    return to_json(cell) if isinstance(cell, list | dict) else cell


def _write_workbook(
    path: Path, columns: Sequence[str], rows: Iterable[Sequence[Any]], more_sheets: Sequence[Sheet]
) -> None:
    import xlsxwriter  # slow to import

    workbook = xlsxwriter.Workbook(path, {"constant_memory": True, "tmpdir": path.parent, "use_zip64": True})
    for sheet in (Sheet("rows", columns, rows), *more_sheets):
        _write_sheet(workbook, *sheet)
    try:
        workbook.close()
    except xlsxwriter.exceptions.FileCreateError as error:
        raise error.args[0] from None


def _write_sheet(workbook: Any, name: str, columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    check_xlsx_size(0, len(columns))
    sheet = workbook.add_worksheet(name)
    sheet.freeze_panes(1, 0)
    sheet.set_column(0, len(columns) - 1, 18)
    formats = {kind: workbook.add_format({"num_format": pattern}) for kind, pattern in _TIME_FORMATS.items()}

    def write_row(number: int, cells: Sequence[Any]) -> None:
        for column, cell in enumerate(cells):
            if isinstance(cell, bool):
                sheet.write_boolean(number, column, cell)
            elif is_xlsx_number(cell):
                sheet.write_number(number, column, cell)
            elif type(cell) in formats and getattr(cell, "tzinfo", None) is None:
                sheet.write_datetime(number, column, cell, formats[type(cell)])
            elif cell is not None and cell != "" and cell == cell:  # NaN is a missing value
                _write_text(sheet, number, column, xlsx_text(cell, number + 1))

    write_row(0, columns)
    for number, cells in enumerate(rows, 1):
        check_xlsx_size(number + 1, 0)
        write_row(number, cells)


def _write_text(sheet: Any, row: int, column: int, text: str) -> None:
    if text.startswith("<r>") and text.endswith("</r>"):  # XlsxWriter would paste this in as its own markup
        sheet.write_rich_string(row, column, text[0], text[1], text[2:])
    else:
        sheet.write_string(row, column, text)


def check_xlsx_size(rows: int, columns: int) -> None:
    if rows > XLSX_ROWS or columns > XLSX_COLUMNS:
        limit = f"{XLSX_ROWS:,} rows" if rows > XLSX_ROWS else f"{XLSX_COLUMNS:,} columns"
        raise UserError(f"An xlsx sheet holds {limit}, and there are more. {ELSEWHERE}")


def is_xlsx_number(cell: Any) -> bool:
    """Whether a spreadsheet keeps all its digits."""
    if isinstance(cell, float | Decimal):
        return math.isfinite(cell) and (isinstance(cell, float) or len(cell.as_tuple().digits) <= 15)
    return isinstance(cell, int) and abs(cell) < 10**15


def xlsx_text(cell: Any, row: int) -> str:
    """A cell as text that fits in a sheet. `row` is for the message if it does not."""
    text = to_json(cell) if isinstance(cell, list | dict) else str(cell)
    text = text.encode(errors="backslashreplace").decode()
    if len(text.encode("utf-16-le")) > 2 * XLSX_CELL:
        raise UserError(f"Row {row} has a cell longer than the {XLSX_CELL:,} characters that xlsx holds. {ELSEWHERE}")
    return text
