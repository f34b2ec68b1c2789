"""Writing files and folders so that a reader finds the old one or the new one, never a part."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """Yield a path to create a file or folder at. It takes `target`'s place if the block succeeds."""
    target = target.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".partial-", dir=target.parent) as scratch:
        draft = Path(scratch, "new" + target.suffix)
        yield draft
        for file in [draft] if draft.is_file() else filter(Path.is_file, draft.rglob("*")):
            with file.open("rb+") as stream:
                os.fsync(stream.fileno())
        if target.exists():
            shutil.copymode(target, draft)  # a private file stays private
        if draft.is_dir() and target.is_dir():
            target.rename(Path(scratch, "old"))
        draft.replace(target)


def write(target: Path, content: bytes) -> None:
    with replacing(target) as draft:
        draft.write_bytes(content)


def is_same(first: Path, second: Path) -> bool:
    """Whether two paths lead to one file, by any link or spelling. It need not exist yet."""
    first, second = Path(os.path.realpath(first)), Path(os.path.realpath(second))
    return first == second or (first.exists() and second.exists() and first.samefile(second))
