"""Opening an uploaded table within the limits, and guessing its columns for a person to confirm."""

import dataclasses
import zipfile
from contextlib import suppress
from itertools import islice
from pathlib import Path

import python_calamine as calamine

from paddle_senti.analysis.facets import FacetSettings, find_facets
from paddle_senti.core import compressed, threads
from paddle_senti.core.errors import UserError
from paddle_senti.tables.columns import TEXT
from paddle_senti.tables.formats import WORKBOOKS, extension_of, open_table
from paddle_senti.tables.table import Table, TableSettings, as_text, unique_names
from paddle_senti.tables.xlsx_parts import refusing_damage
from paddle_senti.web.uploads import schema
from paddle_senti.web.uploads.schema import Columns, Layout, Preview

_SHOWN_ROWS, _SHOWN_CHARACTERS = 5, 200
_SPLIT = "Split the file, or use the command `paddle-senti analyze`."


def preview(path: Path, layout: Layout) -> tuple[Table, Preview]:
    """The table and its preview. A sheet or a header in doubt is settled one way, and the preview says which."""
    _check_unpacked_size(path)
    sheets = _sheets(path)
    try:
        table = _open(path, layout)
    except UserError as error:
        table, layout = _first_readable(path, layout, sheets, error)
    if len(table.columns) > schema.MAX_COLUMNS:
        raise UserError(f"{path} has more than {schema.MAX_COLUMNS:,} columns, which is the limit. {_SPLIT}")
    names = [name if name.strip() else f"column {number}" for number, name in enumerate(table.columns, 1)]
    table = dataclasses.replace(table, columns=unique_names(names))  # the page chooses columns by their names
    rows = _count_rows(table)
    first_rows = [[_shown(cell) for cell in cells] for _, cells in islice(table.rows(), _SHOWN_ROWS)]
    return table, Preview(
        layout=layout,
        sheets=sheets,
        names=list(map(_encodable, table.columns)),
        first_rows=first_rows,
        rows=rows,
        is_plain=table.plain,
        columns=_guess_columns(table),
    )


def _check_unpacked_size(path: Path) -> None:
    size = 0
    if zipfile.is_zipfile(path):
        with refusing_damage(path), zipfile.ZipFile(path) as archive:
            size = sum(member.file_size for member in archive.infolist())
    else:
        with compressed.open_bytes(path) as stream:
            while size <= schema.MAX_UNPACKED_BYTES and (block := stream.read(1 << 20)):
                size += len(block)
    if size > schema.MAX_UNPACKED_BYTES:
        raise UserError(f"{path} unpacks to over {schema.MAX_UNPACKED_BYTES:,} bytes, which is the limit. {_SPLIT}")


def _sheets(path: Path) -> list[str]:
    if extension_of(path) not in WORKBOOKS:
        return []
    with refusing_damage(path), calamine.CalamineWorkbook.from_path(path) as workbook:
        return [sheet.name for sheet in workbook.sheets_metadata if sheet.visible == calamine.SheetVisibleEnum.Visible]


def _open(path: Path, layout: Layout) -> Table:
    """The readers take a row for the header if it has the text column's name, and none if that is "column 1"."""
    if layout.has_header is None:
        return open_table(path, TableSettings(sheet=layout.sheet))
    bare = open_table(path, TableSettings(sheet=layout.sheet, text_column="column 1"))
    if not layout.has_header:
        return bare
    first_cells = (as_text(cell) for _, cells in bare.rows() for cell in cells)
    return open_table(path, TableSettings(sheet=layout.sheet, text_column=next(filter(str.strip, first_cells), None)))


def _first_readable(path: Path, asked: Layout, sheets: list[str], error: UserError) -> tuple[Table, Layout]:
    for sheet in [asked.sheet] if asked.sheet or not sheets else sheets:
        for has_header in (None, False) if asked.has_header is None else (asked.has_header,):
            layout = Layout(sheet=sheet, has_header=has_header)
            is_worth_trying = has_header is None or "--text-column" in str(error)
            if layout != asked and is_worth_trying:
                try:
                    return _open(path, layout), layout
                except UserError as latest:
                    error = latest
    raise error


def _count_rows(table: Table) -> int:
    """This pass also finds a damaged line now, and not an hour into the analysis."""
    rows = 0
    for rows, _ in enumerate(table.rows(), 1):
        threads.stop_if_abandoned()
        if rows > schema.MAX_ROWS:
            raise UserError(f"{table.path} has more than {schema.MAX_ROWS:,} rows, which is the limit. {_SPLIT}")
    if not rows:
        raise UserError(f"{table.path} has no reviews.")
    return rows


def _guess_columns(table: Table) -> Columns:
    names = table.columns
    found = [0] if table.plain else TEXT.choose(table)
    columns = Columns(text=names[found[0]] if len(found) == 1 else None)
    with suppress(UserError):
        # Any order finds the column. If the order is in doubt, that is asked once the column is confirmed.
        facets = find_facets(table, found[0] if found else -1, FacetSettings(date_order="dmy"))
        columns.date = names[facets.dates.at] if facets.dates else None
        columns.rating = names[facets.ratings.at] if facets.ratings else None
        columns.groups = [names[groups.at] for groups in facets.groups]
    return columns


def _shown(cell: object) -> str:
    return _encodable(as_text(cell)[:_SHOWN_CHARACTERS])


def _encodable(text: str) -> str:
    """A JSON file may hold half of a surrogate pair."""
    return text.encode(errors="replace").decode()
