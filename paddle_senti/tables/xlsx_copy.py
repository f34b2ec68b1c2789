"""A copy of an xlsx file with columns added to one sheet.

Libraries that load and save a workbook drop what they do not know, such as charts and the results of formulas. Here
every part is copied as it is, and the new cells are put into the sheet's XML.
"""

import re
import shutil
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, count
from pathlib import Path
from typing import Any
from xml.sax.saxutils import escape

from paddle_senti.core.errors import UserError
from paddle_senti.tables import writers, xlsx_parts
from paddle_senti.tables.table import Row, SheetPlace
from paddle_senti.tables.xlsx_parts import CONTENT_TYPES, PREFIX, RELATIONS, WORKBOOK, column_letters, column_number

_ROW = re.compile(rb"<(%b)row\b([^>]*?)(?:/>|>(.*?)</\1row>)" % PREFIX, re.DOTALL)
_CELL = re.compile(rb"<(%b)c\b([^>]*?)(?:/>|>.*?</\1c>)" % PREFIX, re.DOTALL)
_PLACE = re.compile(rb"""\sr=["']([A-Z]*)(\d+)""")
_SPANS = re.compile(rb"""\sspans=["'][^"']*["']""")
_DIMENSION = re.compile(rb"""(<%bdimension ref=["'][A-Z]+\d+:)([A-Z]+)""" % PREFIX)
_UNWRITABLE = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_MACRO_LINK = re.compile(rb"<[^<>]*vbaProject[^<>]*/>")
_TYPES = "application/vnd.openxmlformats-officedocument.spreadsheetml"
_LARGE_BYTES = 1 << 29


def write(
    path: Path,
    source: Path,
    place: SheetPlace,
    columns: Sequence[str],
    rows: Iterable[Row],
    more_sheets: Sequence[writers.Sheet] = (),
) -> None:
    """Copy `source` to `path`, without macros, which an xlsx file cannot hold.

    Args:
        path: The file to create.
        source: An xlsx or xlsm file.
        place: The table to add to.
        columns: The names of the new columns.
        rows: The new cells, under the rising numbers of their rows in the sheet.
        more_sheets: Sheets of texts and numbers to add at the end. They are read after `rows`.
    """
    writers.check_xlsx_size(0, place.last_column + len(columns))
    added = chain([(place.header_row, list(columns))] if place.header_row else [], rows)
    with zipfile.ZipFile(source) as old, zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as new:
        with xlsx_parts.refusing_damage(source):
            new_parts = _copy_other_parts(old, new, place.part, [sheet.name for sheet in more_sheets])
        with new.open(place.part, "w", force_zip64=old.getinfo(place.part).file_size > _LARGE_BYTES) as target:
            target.writelines(_Extender(source, place, len(columns), added).extend(old))
        for part, sheet in zip(new_parts, more_sheets, strict=True):
            with new.open(part, "w") as target:
                target.writelines(_sheet_xml(sheet))


def _copy_other_parts(old: zipfile.ZipFile, new: zipfile.ZipFile, left_out: str, more_sheets: list[str]) -> list[str]:
    """Returns the parts that `more_sheets` are to be written to."""
    indexes = {name: _without_macros(old.read(name)) for name in (CONTENT_TYPES, WORKBOOK, RELATIONS)}
    taken = {name.casefold() for name in xlsx_parts.sheet_parts(old)}
    new_parts = [_list_sheet(indexes, taken, name) for name in more_sheets]
    for name, content in indexes.items():
        new.writestr(name, content)
    for member in old.infolist():
        if member.filename not in (*indexes, left_out) and "vbaProject" not in member.filename:
            is_large = member.file_size > _LARGE_BYTES
            with old.open(member) as stream, new.open(member.filename, "w", force_zip64=is_large) as target:
                shutil.copyfileobj(stream, target)
    return new_parts


class _Extender:
    """Puts new cells into each row of a sheet's XML as it passes."""

    def __init__(self, source: Path, place: SheetPlace, width: int, added: Iterator[Row]) -> None:
        self._source, self._part, self._added = source, place.part, added
        self._first, self._last = place.last_column + 1, place.last_column + width
        self._number = 0
        self._next = next(added, None)

    def extend(self, archive: zipfile.ZipFile) -> Iterator[bytes]:
        for block in xlsx_parts.blocks_of_rows(archive, self._part):
            if not self._number:
                block = _DIMENSION.sub(self._dimension, block, count=1)
            yield _ROW.sub(self._row, block)
        if self._next:
            raise UserError(f"{self._source}: row {self._next[0]} is stored in an unusual way. {writers.ELSEWHERE}")

    def _dimension(self, match: re.Match[bytes]) -> bytes:
        return match[1] + column_letters(max(self._last, column_number(match[2]))).encode()

    def _row(self, match: re.Match[bytes]) -> bytes:
        prefix, attributes, content = match.groups(b"")
        place = _PLACE.search(attributes)
        self._number = int(place[2]) if place else self._number + 1
        while self._next and self._next[0] < self._number:  # an empty row is not stored
            self._next = next(self._added, None)
        if not self._next or self._next[0] > self._number:
            return match[0]
        cells = _cells_xml(self._number, self._first, self._next[1], prefix.decode())
        self._next = next(self._added, None)
        before, after = self._around_new_cells(content)
        return b"<%brow%b>%b%b%b</%brow>" % (prefix, _SPANS.sub(b"", attributes), before, cells, after, prefix)

    def _around_new_cells(self, content: bytes) -> tuple[bytes, bytes]:
        """Empty cells with a style may lie in the way, and beyond."""
        last = _PLACE.match(content, max(0, content.rfind(b' r="')))
        if last and column_number(last[1]) < self._first:
            return content, b""
        before, after, column = [], [], 0
        for cell in _CELL.finditer(content):
            place = _PLACE.search(cell[2])
            column = column_number(place[1]) if place else column + 1
            if column < self._first:
                before.append(cell[0])
            elif column > self._last:
                after.append(cell[0])
        return b"".join(before), b"".join(after)


def _cells_xml(row: int, first_column: int, cells: Sequence[Any], prefix: str = "") -> bytes:
    pieces = []
    for column, cell in enumerate(cells, first_column):
        start = f'<{prefix}c r="{column_letters(column)}{row}"'
        if isinstance(cell, bool):
            pieces.append(f'{start} t="b"><{prefix}v>{cell:d}</{prefix}v></{prefix}c>')
        elif writers.is_xlsx_number(cell):
            pieces.append(f"{start}><{prefix}v>{cell}</{prefix}v></{prefix}c>")
        elif cell is not None and cell != "":
            text = _UNWRITABLE.sub(lambda match: f"_x{ord(match[0]):04X}_", escape(writers.xlsx_text(cell, row)))
            string = f'<{prefix}is><{prefix}t xml:space="preserve">{text}</{prefix}t></{prefix}is>'
            pieces.append(f'{start} t="inlineStr">{string}</{prefix}c>')
    return "".join(pieces).encode()


def _sheet_xml(sheet: writers.Sheet) -> Iterator[bytes]:
    yield b'<worksheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"><sheetData>'
    for number, cells in enumerate(chain([sheet.columns], sheet.rows), 1):
        writers.check_xlsx_size(number, len(cells))
        yield b'<row r="%d">%b</row>' % (number, _cells_xml(number, 1, cells))
    yield b"</sheetData></worksheet>"


def _without_macros(index: bytes) -> bytes:
    plain = f"{_TYPES}.sheet.main+xml".encode()
    return _MACRO_LINK.sub(b"", index).replace(b"application/vnd.ms-excel.sheet.macroEnabled.main+xml", plain)


def _list_sheet(indexes: dict[str, bytes], taken: set[str], wanted: str) -> str:
    """Enter a sheet in the workbook's indexes, under a name that is not `taken`. Returns its part."""
    name = next(name for name in chain([wanted], (f"{wanted} {n}" for n in count(2))) if name.casefold() not in taken)
    taken.add(name.casefold())
    number = 1 + max(map(int, re.findall(rb"""sheetId=["'](\d+)""", indexes[WORKBOOK])))
    link, part = f"added{number}", f"xl/worksheets/added{number}.xml"
    relations = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    entries = {
        WORKBOOK: ("sheets", f'sheet xmlns:r="{relations}" name="{name}" sheetId="{number}" r:id="{link}"'),
        RELATIONS: ("Relationships", f'Relationship Id="{link}" Type="{relations}/worksheet" Target="{part[3:]}"'),
        CONTENT_TYPES: ("Types", f'Override PartName="/{part}" ContentType="{_TYPES}.worksheet+xml"'),
    }
    for index, (parent, entry) in entries.items():
        end = rb"</(%b)%b>" % (PREFIX, parent.encode())
        indexes[index] = re.sub(end, rb"<\g<1>%b/>\g<0>" % entry.encode(), indexes[index])
    return part
