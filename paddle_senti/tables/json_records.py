"""JSON Lines, and JSON documents that hold a list of records."""

import json
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from paddle_senti.core.errors import UserError
from paddle_senti.tables.columns import TEXT
from paddle_senti.tables.decoding import read_lines
from paddle_senti.tables.table import Table

MAX_DOCUMENT = 500_000_000
_FORMS = 'Give one object a line, such as {"text": "..."}, or one array of such objects.'

Numbered = tuple[int, dict[str, Any]]


def read(path: Path, encoding: str) -> Table:
    """JSON Lines are streamed, and a document is read whole."""
    if _is_json_lines(path, encoding):
        return _table(path, lambda: _lines(path, encoding))
    records = _records_in(_parsed(_document(path, encoding), path, 1))
    for number, record in enumerate(records, 1):
        if not isinstance(record, dict | str | None):
            raise UserError(f"{path}, item {number}: not an object. {_FORMS}")
    objects = [record if isinstance(record, dict) else {"text": record} for record in records]
    return _table(path, lambda: enumerate(objects, 1))


def _table(path: Path, records: Callable[[], Iterable[Numbered]]) -> Table:
    names = list(dict.fromkeys(name for _, record in records() for name in record))
    if not names:
        raise UserError(f"{path} is empty.")
    return Table(path, names, lambda: ((number, list(map(record.get, names))) for number, record in records()))


def _is_json_lines(path: Path, encoding: str) -> bool:
    head = list(islice(filter(None, map(str.strip, read_lines(path, encoding, MAX_DOCUMENT))), 2))
    return not head or (len(head) == 2 and head[0].startswith("{") and (head[0][-1] == "}" or head[1][0] == "{"))


def _lines(path: Path, encoding: str) -> Iterator[Numbered]:
    for number, line in enumerate(read_lines(path, encoding), 1):
        if line.strip():
            record = _parsed(line.rstrip(), path, number)
            if not isinstance(record, dict):
                raise UserError(f"{path}, line {number}: not an object. {_FORMS}")
            yield number, record


def _document(path: Path, encoding: str) -> str:
    lines, length = [], 0
    for line in read_lines(path, encoding, MAX_DOCUMENT):
        lines.append(line)
        length += len(line)
        if length > MAX_DOCUMENT:
            raise UserError(f"{path} is longer than the limit of {MAX_DOCUMENT:,} characters. Save it as JSON Lines.")
    return "".join(lines)


def _parsed(content: str, path: Path, first_line: int) -> Any:
    try:
        return json.loads(content)
    except (ValueError, RecursionError) as error:
        number = first_line + getattr(error, "lineno", 1) - 1
        raise UserError(f"{path}, line {number}: {getattr(error, 'msg', error)}. {_FORMS}") from None


def _records_in(document: Any) -> list[Any]:
    """From an array, from an object with one array of records in it, or from the columns or rows that pandas writes."""
    if not isinstance(document, dict):
        return document if isinstance(document, list) else [document]
    values = list(document.values())
    named = [values[at] for at in TEXT.candidates(list(document), None)]
    if any(isinstance(value, str) for value in named):
        return [document]
    if values and all(isinstance(value, dict) for value in values):
        if not named:
            return values
        return [{name: column.get(key) for name, column in document.items()} for key in named[0]]
    arrays = [value for value in values if isinstance(value, list)]
    of_records = [array for array in arrays if array and isinstance(array[0], dict)]
    if len(of_records) == 1:
        return of_records[0]
    if not of_records and len(arrays) == len(values) and len(set(map(len, arrays))) == 1:
        return [dict(zip(document, cells, strict=True)) for cells in zip(*arrays, strict=True)]
    return [document]
