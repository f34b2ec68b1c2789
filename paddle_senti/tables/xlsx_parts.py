"""The XML inside an xlsx file: where its sheets are, and what calamine does not tell about them."""

import posixpath
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from xml.etree import ElementTree

from python_calamine import CalamineError

from paddle_senti.core.errors import UserError

WORKBOOK, RELATIONS, CONTENT_TYPES = "xl/workbook.xml", "xl/_rels/workbook.xml.rels", "[Content_Types].xml"
PREFIX = rb"(?:\w+:)?"
"""Some programs write <x:row> for <row>."""

Merge = tuple[tuple[int, int], tuple[int, int]]
"""The row and column of its first and last cells, counted from 0."""

_REFERENCE = re.compile(rb""" r=["']([A-Z]{1,3})\d""")
_ROW_NUMBER = re.compile(rb""" r=["'][A-Z]{0,3}(\d{1,10})""")
_FORMULA = re.compile(rb""" r=["']([A-Z]{1,3})\d+["'][^<>]*>\s*<%bf[ >/]""" % PREFIX)
_ERROR = re.compile(rb"""<%bc (?=[^>]*\bt="e")[^>]*\br="([A-Z]{1,3})(\d+)"[^>]*(?<!/)>.*?v>(#[^<]*)<""" % PREFIX, re.S)
_MERGE = re.compile(rb"""mergeCell ref=["']([A-Z]{1,3})(\d+):([A-Z]{1,3})(\d+)""")
_DAMAGE = (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, ElementTree.ParseError, LookupError, ValueError)


@dataclass
class Survey:
    """What one quick pass over a sheet finds. Rows and columns are counted from 1."""

    cells: int = 0
    last_row: int = 0
    last_column: int = 0
    last_formula_column: int = 0
    errors: dict[int, dict[int, str]] = field(default_factory=dict)
    merges: list[Merge] = field(default_factory=list)


@contextmanager
def refusing_damage(path: Path) -> Iterator[None]:
    """Turn what a damaged workbook raises inside the block into a message."""
    try:
        yield
    except _DAMAGE as error:
        raise UserError(f"{path} cannot be opened as a workbook ({error}). Save it again as .xlsx or .csv.") from None


def sheet_parts(archive: zipfile.ZipFile) -> dict[str, str]:
    """The file inside the archive for each sheet's name."""
    targets = {link.get("Id"): link.get("Target", "") for link in ElementTree.fromstring(archive.read(RELATIONS))}
    parts = {}
    for sheet in ElementTree.fromstring(archive.read(WORKBOOK)).iterfind("{*}sheets/{*}sheet"):
        link = next((value for key, value in sheet.items() if key.endswith("}id")), None)
        parts[sheet.get("name", "")] = posixpath.normpath(posixpath.join("/xl", targets[link])).lstrip("/")
    return parts


def blocks_of_rows(archive: zipfile.ZipFile, part: str) -> Iterator[bytes]:
    """A sheet's XML in pieces that never end inside a row."""
    pending: list[bytes] = []
    with archive.open(part) as stream:
        while block := stream.read(1 << 20):
            ends = [end.end() for end in re.finditer(rb"</%brow>" % PREFIX, block[-50_000:])]
            cut = max(0, len(block) - 50_000) + ends[-1] if ends else 0
            if cut:
                yield b"".join([*pending, block[:cut]])
                pending.clear()
            pending.append(block[cut:])
    yield b"".join(pending)


def survey(archive: zipfile.ZipFile, part: str) -> Survey:
    found = Survey()
    for block in blocks_of_rows(archive, part):
        columns = _REFERENCE.findall(block)
        found.cells += len(columns)
        found.last_column = max([found.last_column, *map(column_number, set(columns))])
        found.last_row = max([found.last_row, *map(int, set(_ROW_NUMBER.findall(block)))])
        if b"<f" in block or b":f" in block:
            with_formulas = map(column_number, set(_FORMULA.findall(block)))
            found.last_formula_column = max([found.last_formula_column, *with_formulas])
        if b't="e"' in block:
            for column, row, error in _ERROR.findall(block):
                found.errors.setdefault(int(row), {})[column_number(column)] = error.decode(errors="replace")
        for left, top, right, bottom in _MERGE.findall(block):
            found.merges.append(((int(top) - 1, column_number(left) - 1), (int(bottom) - 1, column_number(right) - 1)))
    return found


@cache
def column_number(letters: bytes) -> int:
    number = 0
    for letter in letters:
        number = 26 * number + letter - ord("A") + 1
    return number


@cache
def column_letters(number: int) -> str:
    before, last = divmod(number - 1, 26)
    return (column_letters(before) if before else "") + chr(ord("A") + last)
