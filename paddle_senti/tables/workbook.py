"""Excel and OpenDocument workbooks."""

import re
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import python_calamine as calamine

from paddle_senti.core.errors import UserError, suggest
from paddle_senti.tables import columns
from paddle_senti.tables.table import Row, Table, TableSettings

MAX_UNPACKED_BYTES = 2 << 30
MAX_CELLS = 200_000_000  # a sheet is held as a full rectangle
_SHEET, _CORNER = re.compile(r"xl/worksheets/[^/]+\.xml"), re.compile(r'dimension ref="\w+:([A-Z]{1,3})(\d{1,7})"')


def read(path: Path, settings: TableSettings) -> Table:
    try:
        _check_size(path)
        with calamine.CalamineWorkbook.from_path(path) as workbook:
            visible = [
                sheet.name for sheet in workbook.sheets_metadata if sheet.visible == calamine.SheetVisibleEnum.Visible
            ]
            if settings.sheet and settings.sheet not in workbook.sheet_names:
                raise UserError(f"{path} has no sheet '{settings.sheet}'. {suggest(settings.sheet, visible)}")
            sheets = [workbook.get_sheet_by_name(name) for name in ([settings.sheet] if settings.sheet else visible)]
    except (calamine.CalamineError, zipfile.BadZipFile) as error:
        raise UserError(f"{path} cannot be opened as a workbook ({error}). Save it again as .xlsx or .csv.") from None

    used = [(sheet, sample) for sheet in sheets if (sample := columns.sample_of(_rows(sheet)))]
    named = [(sheet, sample) for sheet, sample in used if columns.named_header(sample, settings)]
    named = [entry for entry in named if len(entry[1]) > 1] or named  # a cover sheet may be titled "Reviews"
    if len(named) > 1:
        listed = ", ".join(repr(sheet.name) for sheet, _ in named)
        raise UserError(f"{path}: the sheets {listed} all have a text column. Choose one with --sheet.")
    if not used:
        raise UserError(f"{path} is empty.")
    sheet, sample = (named or used)[0]
    header_number, names = columns.find_header(path, sample, settings)
    return Table(path, names, lambda: columns.below_header(path, _rows(sheet), header_number, names))


def _check_size(path: Path) -> None:
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise UserError(f"{path} unpacks to more than {MAX_UNPACKED_BYTES >> 30} GB. Save it as CSV.")
            for name in filter(_SHEET.fullmatch, archive.namelist()):
                with archive.open(name) as stream:
                    corner = _CORNER.search(stream.read(4096).decode(errors="replace"))
                width = sum((ord(letter) - 64) * 26**at for at, letter in enumerate(corner[1][::-1])) if corner else 0
                if corner and width * int(corner[2]) > MAX_CELLS:
                    raise UserError(
                        f"{path} has a sheet that reaches to {corner[1]}{corner[2]}; the limit is {MAX_CELLS:,} cells, "
                        "empty ones included. Delete the stray cells, or save it as CSV."
                    )


def _rows(sheet: calamine.CalamineSheet) -> Iterator[Row]:
    if sheet.start is not None:
        for number, cells in enumerate(sheet.iter_rows(), 1):
            yield number, [_whole(cell) for cell in cells]


def _whole(cell: Any) -> Any:
    """A workbook stores 666 as 666.0."""
    return int(cell) if isinstance(cell, float) and cell.is_integer() and abs(cell) < 1e15 else cell
