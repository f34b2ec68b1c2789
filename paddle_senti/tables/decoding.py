"""Bytes to text."""

import codecs
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import charset_normalizer

from paddle_senti.core.errors import UserError

_ENCODINGS = ["utf_8", "gb18030", "utf_16", "cp1252"]
_MAX_LINE = 20_000_000


def encoding_of(path: Path) -> str:
    with path.open("rb") as stream:
        evidence = b"".join(islice((line for line in stream if not line.isascii()), 500))  # ASCII lines tell nothing
    if evidence.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf_16"
    matches = charset_normalizer.from_bytes(evidence, 1, 16384, 10, _ENCODINGS, preemptive_behaviour=False)
    possible = [name for match in matches for name in match.could_be_from_charset]
    return "utf_8_sig" if "utf_8" in possible or not possible else possible[0]


def read_lines(path: Path, encoding: str) -> Iterator[str]:
    """Lines with their endings. Only CR and LF end a line."""
    try:
        with path.open(encoding=encoding, newline="") as stream:
            while line := stream.readline(_MAX_LINE):
                if len(line) == _MAX_LINE:
                    raise UserError(f"{path} has a line of more than {_MAX_LINE:,} characters, which is the limit.")
                if "\0" in line and line.count("\0") > len(line) // 10:
                    raise UserError(f"{path} is not a text file, or is UTF-16 with no mark (try --encoding utf-16-le).")
                yield line
    except (UnicodeError, LookupError) as error:
        raise UserError(
            f"{path} cannot be read as text ({error}). Save it as UTF-8, or name its encoding with --encoding."
        ) from None


def read_text(path: Path, encoding: str | None = None) -> str:
    return "".join(read_lines(path, encoding or encoding_of(path)))
