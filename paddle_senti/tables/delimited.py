"""CSV and TSV, with any of the usual separators."""

import csv
import logging
from collections import Counter, deque
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from paddle_senti.core.errors import UserError
from paddle_senti.tables.content import Kind, is_polarity, kind_of, word_count
from paddle_senti.tables.decoding import read_lines
from paddle_senti.tables.header import Header, below_header, filled, find_header, header_width, sample_of
from paddle_senti.tables.table import Row, Table, TableSettings
from paddle_senti.text.tokenizer import MAX_CHARACTERS

logger = logging.getLogger(__name__)

csv.field_size_limit(max(csv.field_size_limit(), MAX_CHARACTERS))

_QUOTING = 'Put double quotes around the whole cell, and write a quote inside it as "".'
_TRUSTED_AFTER = 10
"""After this many sound cells of several lines, a file is known to quote properly."""


def read(path: Path, encoding: str, settings: TableSettings, separators: str) -> Table:
    """Of `separators` that fit the file equally well, the first is used."""
    head = list(islice(read_lines(path, encoding), 1000))
    samples = {separator: _sample(head, separator) for separator in separators}
    separator = max(samples, key=lambda separator: _fit(samples[separator], settings))
    header = find_header(path, samples[separator], settings)

    padded = len(header.names) > 1 and all(name.startswith(" ") for name in header.names[1:])  # "a, b"
    if padded:
        header = header._replace(names=[name.strip(' "') for name in header.names])
    records = _Records(path, encoding, separator, padded, header)
    return Table(path, header.names, lambda: below_header(path, records, header))


def _sample(head: list[str], separator: str) -> list[Row]:
    reader, rows, number = csv.reader(head, delimiter=separator), [], 1
    with suppress(csv.Error):  # a wrong separator may well fail; the right one is reported when it is read
        for cells in reader:
            rows.append((number, cells))
            number = reader.line_num + 1
    return sample_of(rows)


def _fit(sample: list[Row], settings: TableSettings) -> tuple[int, int, int]:
    """How well a separator explains the rows: the width of a recognised header, then rows of one width."""
    if width := header_width(sample, settings):
        return width, 0, 0
    widths = Counter(len(cells) for _, cells in sample if len(cells) > 1)
    width, alike = max(widths.items(), key=lambda item: item[1], default=(1, 0))
    return 0, alike, width


class _Records:
    """A file's records, read so that a stray quote cannot join or split them unnoticed."""

    def __init__(self, path: Path, encoding: str, separator: str, padded: bool, header: Header) -> None:
        self._path, self._encoding, self._separator, self._padded = path, encoding, separator, padded
        self._start, self._header_end, self._width = max(1, header.row), header.end, len(header.names)
        # Such files are often written with no quoting at all, and then a review may open with a quote.
        self._may_be_unquoted = separator == "\t" or self._width == 1
        self._noted: set[str] = set()

    def __iter__(self) -> Iterator[Row]:
        source = islice(read_lines(self._path, self._encoding), self._start - 1, None)
        taken: list[str] = []  # the lines of the record that is being read
        returned = deque[str]()

        def lines() -> Iterator[str]:
            while line := (returned.popleft() if returned else next(source, "")):
                taken.append(line)
                yield line

        number, sound = self._start, 0
        while True:
            try:
                for cells in csv.reader(lines(), delimiter=self._separator, skipinitialspace=self._padded, strict=True):
                    if len(taken) > 1 and number > self._header_end:
                        self._check_joined(number, taken, cells, sound >= _TRUSTED_AFTER)
                        sound += 1
                    if self._width == 1:
                        cells = [self._separator.join(cells)]
                    elif len(cells) < self._width and filled(cells):
                        self._note(number, "fewer cells than the header. It and any like it are read as rows.")
                    yield number, cells
                    number += len(taken)
                    taken.clear()
                return
            except csv.Error as error:
                yield number, self._unquoted(number, taken, error)
                returned.extendleft(reversed(taken[1:]))
                number += 1
                taken.clear()

    def _check_joined(self, number: int, lines: list[str], cells: list[str], is_trusted: bool) -> None:
        """Two stray quotes make the rows between them one cell, and the file is still well formed."""
        if self._width == 1:
            self._note(number, "quotes join several lines. These and any like them are read as one text.")
        elif self._are_rows(lines, cells):
            if not is_trusted or self._may_be_unquoted:
                raise csv.Error(f"it joins lines {number} to {number + len(lines) - 1}, which look like rows")
            self._note(number, "a quoted cell holds lines that look like rows. It is read as one cell.")

    def _are_rows(self, lines: list[str], cells: list[str]) -> bool:
        """Whether each line has cells like those before and after the quoted one."""
        at = next((at for at, cell in enumerate(cells) if "\n" in cell or "\r" in cell), 0)
        rows = [self._split(line) for line in lines if line.strip()]
        if self._separator == "\t":
            return all(len(row) == self._width for row in rows)
        if any(len(row) < self._width for row in rows) or len(cells) != self._width:
            return False
        if any(row[at].startswith(" ") for row in rows[1:]) and at and not self._padded:  # a comma in a sentence
            return False
        before, after = cells[:at], cells[:at:-1]
        return all(all(map(_alike, before, row)) and all(map(_alike, after, reversed(row))) for row in rows)

    def _unquoted(self, number: int, lines: list[str], error: csv.Error) -> list[str]:
        """The first of `lines`, which make no record, with its quotes as ordinary characters."""
        first, last = lines[0].rstrip("\r\n"), lines[-1].rstrip()
        cells = [first] if self._width == 1 else self._split(first)
        may_go_on = first.count('"') % 2 and (len(lines) == 1 or (last.endswith('"') and not last.startswith('"')))
        if not self._may_be_unquoted or len(cells) < self._width or (self._width == 1 and may_go_on):
            raise UserError(
                f"{self._path}, line {number}: a double quote is unclosed or out of place, or a cell is too long "
                f"({error}). {_QUOTING}"
            ) from None
        self._note(number, "a stray double quote. This line and any like it are read as they stand.")
        return cells

    def _split(self, line: str) -> list[str]:
        return line.rstrip("\r\n").split(self._separator)

    def _note(self, number: int, doubt: str) -> None:
        if doubt not in self._noted:
            self._noted.add(doubt)
            logger.warning(f"{self._path}, line {number}: {doubt}")


def _alike(cell: str, other: str) -> bool:
    """Whether `other` could be from `cell`'s column, and is not just the prose beside a comma."""
    kinds = {kind_of(cell), kind_of(other)}
    if other.startswith(" ") and not cell.startswith(" "):
        return False
    if cell == other or (is_polarity(cell) and is_polarity(other)):
        return True
    if kinds == {Kind.WORDS}:
        return other.isascii() and word_count(other) <= word_count(cell) + 2
    return len(kinds) == 1 or Kind.BLANK in kinds
