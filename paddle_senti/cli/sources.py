"""Where the command line's texts come from: arguments, a file or standard input."""

import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain
from pathlib import Path

from paddle_senti.cli.console import say
from paddle_senti.core import files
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


def check_distinct(source: Path | None, output: Path | None, **others: Path | None) -> None:
    """Refuse to write over what is read, or to write two results to one file.

    Args:
        source: The file of `--input`.
        output: The file of `--output`. Whether it may be `source` depends on the format, so its writer decides.
        others: Further files to write, by the names of their options.
    """
    earlier = {"input": source, "output": output}
    for option, path in others.items():
        for other, taken in earlier.items():
            if path and taken and files.is_same(path, taken):
                raise UserError(f"--{option} and --{other} are the same file, {taken}. Give --{option} another name.")
        earlier[option] = path
    for option, path in {"output": output, **others}.items():
        with suppress(OSError, ValueError):  # the file may be new, and standard input may be no file
            if path and not source and os.path.samestat(path.stat(), os.fstat(sys.stdin.fileno())):
                raise UserError(f"{path} is the standard input, which would be lost. Give --{option} another name.")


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
            "Standard input is not UTF-8. Give the file with --input, which reads other encodings and formats."
        ) from None
