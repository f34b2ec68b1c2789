"""Formats with one record a line and no header: JSON Lines, fastText's and plain text."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from paddle_senti.core.errors import UserError
from paddle_senti.tables.decoding import read_lines
from paddle_senti.tables.table import Row, Table

FASTTEXT_LABEL = re.compile(r"(?<!\S)__label__(\S+)")


def read_json(path: Path, encoding: str) -> Table:
    def records() -> Iterator[tuple[int, dict[str, Any]]]:
        for number, line in enumerate(read_lines(path, encoding), 1):
            if line.strip():
                yield number, _json_object(line, path, number)

    names = list(dict.fromkeys(name for _, record in records() for name in record))
    if not names:
        raise UserError(f"{path} is empty.")
    return Table(path, names, lambda: ((number, list(map(record.get, names))) for number, record in records()))


def _json_object(line: str, path: Path, number: int) -> dict[str, Any]:
    try:
        record = json.loads(line)
    except (ValueError, RecursionError) as error:
        cause = getattr(error, "msg", error)
    else:
        if isinstance(record, dict):
            return record
        cause = "not an object"
    raise UserError(f'{path}, line {number}: {cause}. JSON Lines has one object a line, such as {{"text": "..."}}.')


def read_fasttext(path: Path, encoding: str) -> Table:
    def rows() -> Iterator[Row]:
        for number, line in enumerate(read_lines(path, encoding), 1):
            labels = FASTTEXT_LABEL.findall(line)
            if len(labels) > 1:
                raise UserError(f"{path}, line {number}: {len(labels)} labels. A text can have only one.")
            if line.strip():
                yield number, [labels[0] if labels else "", FASTTEXT_LABEL.sub("", line).strip()]

    return Table(path, ["label", "text"], rows)


def read_plain(path: Path, encoding: str) -> Table:
    def rows() -> Iterator[Row]:
        return ((number, [line.rstrip("\r\n")]) for number, line in enumerate(read_lines(path, encoding), 1))

    return Table(path, ["text"], rows, plain=True)
