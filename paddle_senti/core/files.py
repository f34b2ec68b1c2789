"""Writing files and folders so that a reader finds the old one or the new one, never a part."""

import os
import secrets
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from paddle_senti.core.errors import UserError

_ON_WINDOWS = os.name == "nt"
_WINDOWS_PAUSES = (0.05, 0.1, 0.2, 0.4, 0.8)  # seconds


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """Yield a path to create a file or folder at. It takes `target`'s place if the block succeeds."""
    target = target.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    scratch = target.parent / f".partial-{secrets.token_hex(4)}"
    # On Windows, a file made in a private folder stays private when it is moved to a shared one.
    scratch.mkdir(mode=0o777 if _ON_WINDOWS else 0o700)
    try:
        draft = scratch / f"new{target.suffix}"
        yield draft
        _flush(draft)
        if target.exists():
            shutil.copymode(target, draft)  # a private file stays private
        try:
            _swap(draft, target, aside=scratch / "old")
        except PermissionError:
            raise UserError(
                f"{target} cannot be replaced: it is read-only, or open in another program such as Excel. "
                "Close it, or choose another name."
            ) from None
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def write(target: Path, content: bytes) -> None:
    with replacing(target) as draft:
        draft.write_bytes(content)


def is_same(first: Path, second: Path) -> bool:
    """Whether two paths lead to one file, by any link or spelling. It need not exist yet."""
    first, second = Path(os.path.realpath(first)), Path(os.path.realpath(second))
    return first == second or (first.exists() and second.exists() and first.samefile(second))


def _flush(draft: Path) -> None:
    for path in [draft, *draft.rglob("*")]:
        if path.is_file():
            with path.open("rb+") as stream:
                os.fsync(stream.fileno())


def _swap(draft: Path, target: Path, aside: Path) -> None:
    if not (draft.is_dir() and target.is_dir()):
        _move(draft, target)
        return
    _move(target, aside)
    try:
        _move(draft, target)
    except BaseException:
        if not target.exists():
            _move(aside, target)
        raise


def _move(source: Path, target: Path) -> None:
    """Windows cannot move what is open, and its virus scanner opens every new file for a moment."""
    for pause in _WINDOWS_PAUSES if _ON_WINDOWS else ():
        try:
            source.replace(target)
        except PermissionError:
            time.sleep(pause)
        else:
            return
    source.replace(target)
