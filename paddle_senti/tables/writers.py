"""Writing rows as JSON Lines, CSV, TSV or xlsx, so that text stays text."""

import csv
import datetime
import json
import math
import re
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from paddle_senti.core.errors import UserError

Writer = Callable[[Path, Sequence[str], Iterable[Sequence[Any]]], None]


class Sheet(NamedTuple):
    name: str
    columns: Sequence[str]
    rows: Iterable[Sequence[Any]]


XLSX_ROWS, XLSX_COLUMNS, XLSX_CELL = 1_048_576, 16_384, 32_767
_FORMULA = re.compile(r"[\t\r]|\s*(?![+-]?[\d.,]*\d([eE][+-]?\d+)?%?\Z)[=+\-@]")  # a signed number is harmless
_ELSEWHERE = "Write .csv or .jsonl instead."
_TIME_FORMATS = {
    datetime.datetime: "yyyy-mm-dd hh:mm:ss",
    datetime.date: "yyyy-mm-dd",
    datetime.time: "hh:mm:ss",
    datetime.timedelta: "[h]:mm:ss",
}

to_json = json.JSONEncoder(ensure_ascii=False, default=str).encode


def writer_for(path: Path, more_sheets: Sequence[Sheet] = ()) -> Writer:
    """Only a workbook has room for `more_sheets`."""
    writers: dict[str, Writer] = {
        ".jsonl": _write_json,
        ".csv": partial(_write_delimited, separator=","),
        ".tsv": partial(_write_delimited, separator="\t"),
        ".xlsx": partial(_write_workbook, more_sheets=more_sheets),
    }
    if path.suffix.lower() not in writers or path.is_dir():
        raise UserError(f"{path}: the output must be a file that ends in one of {', '.join(writers)}.")
    return writers[path.suffix.lower()]


def _write_json(path: Path, columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    keys: list[str] = []
    for column in columns:  # a table may repeat a name; an object cannot
        keys.append(column + "_" if column in keys else column)
        while keys[-1] in keys[:-1] or (keys[-1] != column and keys[-1] in columns):
            keys[-1] += "_"
    write_records(path, (dict(zip(keys, row, strict=True)) for row in rows))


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
        return "'" + cell if _FORMULA.match(cell) else cell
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
    if len(columns) > XLSX_COLUMNS:
        raise UserError(f"An xlsx sheet holds {XLSX_COLUMNS:,} columns, and there are more. {_ELSEWHERE}")
    sheet = workbook.add_worksheet(name)
    sheet.freeze_panes(1, 0)
    sheet.set_column(0, len(columns) - 1, 18)
    formats = {kind: workbook.add_format({"num_format": pattern}) for kind, pattern in _TIME_FORMATS.items()}

    def write_row(number: int, cells: Sequence[Any]) -> None:
        for column, cell in enumerate(cells):
            if isinstance(cell, bool):
                sheet.write_boolean(number, column, cell)
            elif (isinstance(cell, float) and math.isfinite(cell)) or (isinstance(cell, int) and abs(cell) < 10**15):
                sheet.write_number(number, column, cell)
            elif type(cell) in formats:
                sheet.write_datetime(number, column, cell, formats[type(cell)])
            elif cell is not None and cell != "":
                _write_text(sheet, number, column, cell if isinstance(cell, str) else to_json(cell))

    write_row(0, columns)
    for number, cells in enumerate(rows, 1):
        if number == XLSX_ROWS:
            raise UserError(f"An xlsx sheet holds {XLSX_ROWS:,} rows, and there are more. {_ELSEWHERE}")
        write_row(number, cells)


def _write_text(sheet: Any, row: int, column: int, text: str) -> None:
    text = text.encode(errors="backslashreplace").decode()
    if len(text.encode("utf-16-le")) > 2 * XLSX_CELL:
        raise UserError(f"Row {row} has a cell longer than the {XLSX_CELL:,} characters that xlsx holds. {_ELSEWHERE}")
    if text.startswith("<r>") and text.endswith("</r>"):  # XlsxWriter would paste this in as its own markup
        sheet.write_rich_string(row, column, text[0], text[1], text[2:])
    else:
        sheet.write_string(row, column, text)
