"""Bytes to text."""

import io
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from paddle_senti.core.compressed import open_bytes
from paddle_senti.core.errors import UserError

_UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
_ENCODINGS = [*_UNICODE, "gb18030", "big5hkscs", "cp932", "cp1252"]
_SAMPLE_BYTES, _SAMPLE_LINES = 50_000, 3
_MAX_LINE = 20_000_000


def encoding_of(path: Path) -> str:
    """The encoding of a text file, which may be compressed with gzip. A binary file is an error."""
    import chardet  # slow to import

    sample = _sample(path)
    found = chardet.detect(sample, max_bytes=_SAMPLE_BYTES, include_encodings=_ENCODINGS, compat_names=False)
    if found["encoding"] is None:
        raise UserError(
            f"{path} is a binary file ({found['mime_type']}), not text. Give a CSV, TSV, JSON or text file, "
            "or a workbook or Parquet file under its own extension."
        )
    if found["encoding"] not in _UNICODE:
        _refuse_damaged_utf8(path, sample, found["encoding"])
    return found["encoding"]


def _sample(path: Path) -> bytes:
    """The first lines, and then only those with more than ASCII in them, which may come late."""
    sample = bytearray()
    with open_bytes(path) as stream:
        for number, line in enumerate(iter(partial(stream.readline, _SAMPLE_BYTES), b"")):
            if number < _SAMPLE_LINES or not line.isascii():
                sample += line
            if len(sample) > _SAMPLE_BYTES:
                break
    return bytes(sample)


def _refuse_damaged_utf8(path: Path, sample: bytes, encoding: str) -> None:
    """One stray byte makes UTF-8 pass for another encoding, in which all the rest of it would be garbled."""
    in_ascii = len(sample.decode("ascii", "ignore"))
    in_utf8 = len(sample.decode("utf-8", "ignore").encode())
    by_chance = 0.1 if encoding == "cp1252" else 0.74  # the share of other bytes that may happen to be UTF-8
    if in_utf8 - in_ascii > by_chance * (len(sample) - in_ascii):
        for _ in read_lines(path, "utf-8"):  # fails at the line with the damage
            pass


def read_lines(path: Path, encoding: str, longest: int = _MAX_LINE) -> Iterator[str]:
    """Lines with their endings. Only CR and LF end a line. One of `longest` characters or more is an error."""
    count = 0
    try:
        with open_bytes(path) as raw, io.TextIOWrapper(raw, encoding, newline="") as stream:
            while line := stream.readline(longest):
                if len(line) == longest:
                    raise UserError(f"{path} has a line of more than {longest:,} characters, which is the limit.")
                if "\0" in line and line.count("\0") > len(line) // 10:
                    raise UserError(f"{path} is a binary file, or is not in {encoding}. If it is text, use --encoding.")
                yield line if count else line.removeprefix("\ufeff")
                count += 1
    except UnicodeDecodeError as error:
        number = count + error.object[: error.start].count(b"\n") + 1
        raise UserError(
            f"{path}, line {number}: the byte 0x{error.object[error.start]:02X} cannot be read as text in {encoding}. "
            "Mend that line, or name the file's encoding with --encoding."
        ) from None
    except (UnicodeError, LookupError) as error:
        raise UserError(f"{path} cannot be read as text ({error}). Name its encoding with --encoding.") from None


def read_text(path: Path, encoding: str | None = None) -> str:
    """A whole file. Its encoding is detected unless it is given."""
    return "".join(read_lines(path, encoding or encoding_of(path)))
