"""Excel and OpenDocument workbooks."""

import logging
import zipfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import python_calamine as calamine

from paddle_senti.core.errors import UserError, suggest
from paddle_senti.tables import xlsx_parts
from paddle_senti.tables.columns import TEXT, listed
from paddle_senti.tables.header import below_header, filled, find_header, named_header, sample_of
from paddle_senti.tables.table import ErrorCell, Row, SheetPlace, Table, TableSettings, is_blank
from paddle_senti.tables.xlsx_parts import Merge, Survey, refusing_damage

logger = logging.getLogger(__name__)

MAX_UNPACKED_BYTES = 2 << 30
_SMALL_AREA, _AREA_PER_CELL = 1_000_000, 20
_ODS_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


@dataclass
class _Sheet:
    name: str
    stored_rows: Callable[[], Iterator[Row]]
    columns: list[int]
    """The number in the sheet, counted from 1, of each of a row's cells."""
    survey: Survey = field(default_factory=Survey)
    part: str | None = None

    def rows(self) -> Iterator[Row]:
        """With error values, and with a merged cell's value in each of its rows."""
        places = {number: at for at, number in enumerate(self.columns)}
        starting = defaultdict(list)
        for (top, left), (bottom, _) in self.survey.merges:
            if bottom > top and left + 1 in places:
                starting[top + 1].append((places[left + 1], bottom + 1))
        merged: dict[int, tuple[Any, int]] = {}  # for each column, its latest merged value and where that ends
        for number, cells in self.stored_rows():
            for column, error in self.survey.errors.get(number, {}).items():
                if column in places:
                    cells[places[column]] = ErrorCell(error)
            if merged and filled(cells):
                for at, (value, bottom) in merged.items():
                    if number <= bottom:
                        cells[at] = value
            for at, bottom in starting.get(number, ()):
                merged[at] = cells[at], bottom
            yield number, cells


def read(path: Path, settings: TableSettings) -> Table:
    """The sheet that `settings` names, or else the one with a text column."""
    with refusing_damage(path):
        sheets = _sheets(path, settings.sheet)
    used = [(sheet, sample) for sheet in sheets if (sample := sample_of(sheet.rows()))]
    if not used:
        raise UserError(f"{path} is empty.")
    named = [(sheet, sample) for sheet, sample in used if named_header(sample, settings) is not None]
    named = [entry for entry in named if len(entry[1]) > 1] or named  # a cover sheet may be titled "Reviews"
    if not named and len(used) > 1:
        named = [(sheet, sample) for sheet, sample in used if _has_prose(path, sample)]
    if len(named) > 1:
        names = listed([sheet.name for sheet, _ in named])
        raise UserError(f"{path}: the sheets {names} all have a text column. Choose one with --sheet.")
    sheet, sample = (named or used)[0]
    if len(used) > 1:
        logger.info(f"{path}: reading the sheet {sheet.name!r}.")

    merges = sheet.survey.merges
    header = find_header(path, sample, settings, {top + 1 for (top, left), (_, right) in merges if right > left})
    merged_ends = [right + 1 for (top, _), (_, right) in merges if top + 1 >= header.row]
    last_column = max(sheet.columns[-1], sheet.survey.last_formula_column, *merged_ends)
    place = SheetPlace(sheet.part, header.row, last_column) if sheet.part else None
    return Table(path, header.names, lambda: below_header(path, sheet.rows(), header), place=place)


def _has_prose(path: Path, sample: list[Row]) -> bool:
    unnamed = Table(path, [""] * len(sample[0][1]), lambda: iter(sample[1:]))
    return bool(TEXT.choose(unnamed))


def _sheets(path: Path, requested: str | None) -> list[_Sheet]:
    is_archive = zipfile.is_zipfile(path)
    with zipfile.ZipFile(path) if is_archive else nullcontext() as archive:
        if archive and sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise UserError(f"{path} unpacks to more than {MAX_UNPACKED_BYTES >> 30} GB. Save it as CSV.")
        with calamine.CalamineWorkbook.from_path(path) as workbook:
            shown = calamine.SheetVisibleEnum.Visible
            visible = [sheet.name for sheet in workbook.sheets_metadata if sheet.visible == shown]
            if requested and requested not in workbook.sheet_names:
                raise UserError(f"{path} has no sheet '{requested}'. {suggest(requested, visible)}")
            return [_sheet(path, workbook, archive, name) for name in ([requested] if requested else visible)]


def _sheet(path: Path, workbook: calamine.CalamineWorkbook, archive: zipfile.ZipFile | None, name: str) -> _Sheet:
    part, survey = None, Survey()
    if archive and xlsx_parts.WORKBOOK in archive.namelist():
        part = xlsx_parts.sheet_parts(archive)[name]
        survey = xlsx_parts.survey(archive, part)
        if survey.last_row * survey.last_column > _SMALL_AREA + _AREA_PER_CELL * survey.cells:
            return _Sheet(name, *_scattered_cells(path, name), survey, part)
    sheet = workbook.get_sheet_by_name(name)
    if not part:
        survey.merges = list(_ods_merges(archive, name) if archive else sheet.merged_cell_ranges or ())

    def rows() -> Iterator[Row]:
        for number, cells in enumerate(sheet.iter_rows() if sheet.start else (), 1):
            yield number, [_whole(cell) if type(cell) is float else cell for cell in cells]

    first = sheet.start[1] + 1 if sheet.start else 1
    return _Sheet(name, rows, list(range(first, first + sheet.width)), survey, part)


def _scattered_cells(path: Path, name: str) -> tuple[Callable[[], Iterator[Row]], list[int]]:
    """The rows and columns in use. calamine would hold every empty cell between them; openpyxl is slower but won't."""
    import openpyxl  # slow to import

    with path.open("rb") as stream:
        sheet = openpyxl.load_workbook(stream, read_only=True, data_only=True)[name]
        sheet.reset_dimensions()
        used = {}
        for number, row in enumerate(sheet.iter_rows(values_only=True), 1):
            if row and (cells := {column: cell for column, cell in enumerate(row, 1) if not is_blank(cell)}):
                used[number] = cells
    columns = sorted(set().union(*used.values()))
    return lambda: ((number, [cells.get(column, "") for column in columns]) for number, cells in used.items()), columns


def _ods_merges(archive: zipfile.ZipFile, name: str) -> Iterator[Merge]:
    """calamine gives those of Excel's formats only."""

    def count(element: ElementTree.Element, what: str) -> int:
        return int(element.get(f"{_ODS_TABLE}number-{what}", 1))

    sheet, row = None, 0
    with archive.open("content.xml") as stream:
        for event, element in ElementTree.iterparse(stream, ("start", "end")):
            if event == "start" and element.tag == _ODS_TABLE + "table":
                sheet, row = element.get(_ODS_TABLE + "name"), 0
            elif event == "end" and element.tag == _ODS_TABLE + "table-row":
                column = 0
                for cell in element if sheet == name else ():
                    last = row + count(cell, "rows-spanned") - 1, column + count(cell, "columns-spanned") - 1
                    if last != (row, column):
                        yield (row, column), last
                    column += count(cell, "columns-repeated")
                row += count(element, "rows-repeated")
                element.clear()


def _whole(number: float) -> int | float:
    """A workbook stores 666 as 666.0, and a long id as 1.23456789012346e+17."""
    if not number.is_integer() or abs(number) >= 1e25:
        return number
    return int(number) if abs(number) < 1e15 else int(Decimal(repr(number)))
