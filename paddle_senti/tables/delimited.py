"""CSV and TSV, with any of the usual separators."""

import csv
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any

from paddle_senti.core.errors import UserError
from paddle_senti.tables import columns
from paddle_senti.tables.decoding import read_lines
from paddle_senti.tables.table import Row, Table, TableSettings
from paddle_senti.text.tokenizer import MAX_CHARACTERS

csv.field_size_limit(max(csv.field_size_limit(), MAX_CHARACTERS))


def read(path: Path, encoding: str, settings: TableSettings) -> Table:
    head = list(islice(read_lines(path, encoding), 1000))
    separators = "\t,;|" if path.suffix.lower() != ".csv" else ",;\t|"
    samples = {separator: _sample(head, separator) for separator in separators}
    separator = max(samples, key=lambda separator: _fit(samples[separator], settings))
    header_number, names = columns.find_header(path, samples[separator], settings)

    padded = header_number > 0 and len(names) > 1 and all(name.startswith(" ") for name in names[1:])  # "a, b"
    dialect: dict[str, Any] = {"delimiter": separator, "skipinitialspace": padded, "strict": True}
    if padded:
        names = [name.strip(' "') for name in names]
    if separator == "\t" or len(names) == 1:
        # Such files are often written with no quoting at all, and then a review may open with a quote.
        try:
            deque(csv.reader(read_lines(path, encoding), **dialect), maxlen=0)
        except csv.Error:
            dialect["quoting"] = csv.QUOTE_NONE

    def rows() -> Iterator[Row]:
        records = _records(path, read_lines(path, encoding), header_number, dialect)
        if len(names) == 1:
            records = ((number, [separator.join(cells)]) for number, cells in records)
        return columns.below_header(path, records, header_number, names)

    return Table(path, names, rows)


def _sample(head: list[str], separator: str) -> list[Row]:
    reader, rows, number = csv.reader(head, delimiter=separator), [], 1
    with suppress(csv.Error):  # a wrong separator may well fail; the right one is reported when it is read
        for cells in reader:
            rows.append((number, cells))
            number = reader.line_num + 1
    return columns.sample_of(rows)


def _fit(sample: list[Row], settings: TableSettings) -> tuple[int, int]:
    """How well a separator explains the rows: the width of a recognised header, then rows of one width."""
    if header := columns.named_header(sample, settings):
        return len(header[1]), 0
    return 0, max(Counter(len(cells) for _, cells in sample if len(cells) > 1).values(), default=0)


def _records(path: Path, lines: Iterable[str], header_number: int, dialect: dict[str, Any]) -> Iterator[Row]:
    skipped = max(0, header_number - 1)
    reader, number = csv.reader(islice(lines, skipped, None), **dialect), skipped + 1
    try:
        for cells in reader:
            yield number, cells
            number = skipped + reader.line_num + 1
    except csv.Error as error:
        raise UserError(
            f"{path}, line {number}: a double quote is unclosed or out of place, or a cell is too long ({error}). "
            'Inside a quoted cell, write a quote as "".'
        ) from None
