"""Where the command line's texts come from: arguments, a file or standard input."""

import sys
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path

from paddle_senti.cli.console import say
from paddle_senti.core.errors import UserError
from paddle_senti.tables.columns import TEXT
from paddle_senti.tables.formats import open_like
from paddle_senti.tables.table import Table, TableSettings
from paddle_senti.text.tokenizer import MAX_CHARACTERS


def table_to_score(
    texts: Sequence[str], file: Path | None, settings: TableSettings, trained_on: TableSettings | None = None
) -> tuple[Table, TableSettings]:
    """The table, and which of its columns to read."""
    if texts and file:
        raise UserError("Give either texts or --input, not both.")
    if file:
        return open_like(file, settings, trained_on)
    rows = ((number, [text]) for number, text in enumerate(texts or chain.from_iterable(arriving_lines()), 1))
    return Table(Path("the input"), [TEXT.name], lambda: rows, plain=True), settings


def arriving_lines() -> Iterator[list[str]]:
    """Standard input's lines as soon as they arrive: one by one from a person, by the thousand from a file."""
    if sys.stdin.isatty():
        say("Type a review and press Enter. Ctrl-D ends.")
    pending = b""
    while block := sys.stdin.buffer.read1(1 << 20):  # type: ignore[union-attr]
        whole, newline, pending = (pending + block).rpartition(b"\n")
        if len(pending) > 4 * MAX_CHARACTERS:
            raise UserError(f"A line of standard input is longer than the limit of {MAX_CHARACTERS:,} characters.")
        if newline:
            yield _decoded(whole)
    if pending:
        yield _decoded(pending)


def _decoded(lines: bytes) -> list[str]:
    try:
        return [line.removesuffix("\r") for line in lines.decode("utf-8-sig").split("\n")]
    except UnicodeDecodeError:
        raise UserError(
            "Standard input is not UTF-8. Give the file with --input, which reads other encodings."
        ) from None
