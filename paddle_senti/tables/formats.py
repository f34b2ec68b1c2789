"""Choosing the reader for a file."""

import re
from itertools import islice
from pathlib import Path
from typing import TypeVar

from paddle_senti.core.errors import UserError
from paddle_senti.tables import delimited, folders, json_records, lines, workbook
from paddle_senti.tables.columns import LABEL, TEXT, is_usual_name
from paddle_senti.tables.decoding import encoding_of, read_lines
from paddle_senti.tables.table import Table, TableSettings

WORKBOOKS, _JSON, _DELIMITED = (".xlsx", ".xlsm", ".xls", ".ods"), (".jsonl", ".ndjson", ".json"), (".csv", ".tsv")
_PARQUET, _GZIP = (".parquet", ".pq"), (".gz", ".gzip")
BINARY_TABLES = (*WORKBOOKS, *_PARQUET)
TABLE_EXTENSIONS = (*BINARY_TABLES, *_JSON, *_DELIMITED)

Reading = TypeVar("Reading", bound=TableSettings)


def open_table(path: Path | Table, settings: TableSettings, *, labelled: bool = False) -> Table:
    """Open a user's file. The extension decides how; for `.txt` and any other, the first lines do.

    Args:
        path: A file, which may be compressed with gzip if it is text, a folder of classes, or a table in memory.
        settings: What the user said about it.
        labelled: Whether labels are expected, so that lines with tabs are a table even without a header.
    """
    if isinstance(path, Table):
        return path
    if path.is_dir():
        return folders.read(path, settings.encoding)
    if not path.is_file():
        cause = "is not a regular file: pipe it to standard input instead" if path.exists() else "does not exist"
        raise UserError(f"{path} {cause}.")
    extension = extension_of(path)
    if extension in _PARQUET:
        from paddle_senti.tables import parquet  # slow to import

        return parquet.read(path)
    if extension in WORKBOOKS:
        return workbook.read(path, settings)
    encoding = settings.encoding or encoding_of(path)
    if extension in _JSON:
        return json_records.read(path, encoding)
    head = list(islice(filter(str.strip, read_lines(path, encoding)), 5))
    if head and lines.FASTTEXT_LABEL.search(head[0]):
        return lines.read_fasttext(path, encoding)
    has_tabs = bool(head) and all("\t" in line for line in head)
    is_table = extension in _DELIMITED or any(_is_header(line, settings) for line in head)
    if is_table or (has_tabs and (labelled or any(map(is_usual_name, head[0].split("\t"))))):
        return delimited.read(path, encoding, settings, ",;\t|" if extension == ".csv" else "\t,;|")
    return lines.read_plain(path, encoding)


def extension_of(path: Path) -> str:
    """In lower case, and `.csv` for `reviews.csv.gz`."""
    return (Path(path.stem) if path.suffix.lower() in _GZIP else path).suffix.lower()


def open_like(
    path: Path | Table, settings: Reading, trained_on: TableSettings | None, *, labelled: bool = False
) -> tuple[Table, Reading]:
    """Open a file for a trained model. If it has the columns that were named for training, those are used."""
    if trained_on:
        named = {
            key: getattr(trained_on, key)
            for key in ("text_column", "label_column", "aspect_column")
            if not getattr(settings, key)
        }
        table = open_table(path, settings.model_copy(update=named), labelled=labelled)
        present = {key: name for key, name in named.items() if name and TEXT.candidates(table.columns, name)}
        settings = settings.model_copy(update=present)
        if "text_column" in present or not named.get("text_column"):
            return table, settings
    return open_table(path, settings, labelled=labelled), settings


def _is_header(line: str, settings: TableSettings) -> bool:
    """A review may well say "Text, me" or 评论,很好, so only tabs or a label column make a line a header."""
    names = [name.strip().strip('"') for name in re.split(r"[\t,;|]", line)]
    is_sure = "\t" in line or settings.text_column or LABEL.candidates(names, settings.label_column)
    return bool(is_sure and len(names) > 1 and TEXT.candidates(names, settings.text_column))
