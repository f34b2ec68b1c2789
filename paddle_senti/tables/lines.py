"""Formats with one record a line and no header: fastText's and plain text."""

import re
from collections.abc import Iterator
from pathlib import Path

from paddle_senti.core.errors import UserError
from paddle_senti.tables.decoding import read_lines
from paddle_senti.tables.table import Row, Table

FASTTEXT_LABEL = re.compile(r"(?<!\S)__label__(\S+)")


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
