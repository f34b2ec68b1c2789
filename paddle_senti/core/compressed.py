"""Reading a file that may be compressed with gzip."""

import gzip
import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from paddle_senti.core.errors import UserError

_GZIP_MARK = b"\x1f\x8b"


@contextmanager
def open_bytes(path: Path) -> Iterator[BinaryIO]:
    """A file's content, unpacked if it is in gzip, whatever its name."""
    with path.open("rb", 1 << 16) as stream:
        if not stream.peek().startswith(_GZIP_MARK):  # type: ignore[attr-defined]
            yield stream
            return
        try:
            with io.BufferedReader(gzip.GzipFile(fileobj=stream), 1 << 16) as unpacked:
                yield unpacked
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise UserError(f"{path} is a damaged or incomplete gzip file ({error}). Get it again.") from None
