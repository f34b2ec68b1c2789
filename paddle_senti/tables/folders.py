"""A folder for each class, with a .txt file for each text."""

from collections.abc import Iterator
from pathlib import Path

from paddle_senti.core.errors import UserError
from paddle_senti.tables.decoding import read_text
from paddle_senti.tables.table import Row, Table

_UNLABELLED = "unsup"  # IMDB's name, which corpora laid out like it keep


def read(path: Path, encoding: str | None) -> Table:
    if (path / "train").is_dir():
        raise UserError(f"{path} holds splits, not classes. Use {path / 'train'}, and data.test_file for a test set.")
    names = (file.relative_to(path) for file in sorted(path.glob("*/**/*.[tT][xX][tT]")))
    files = [name for name in names if not any(part.startswith((".", "__MACOSX")) for part in name.parts)]
    if not files:
        raise UserError(f"{path} should hold a folder for each class, with a .txt file for each text.")

    def rows() -> Iterator[Row]:
        for number, file in enumerate(files, 1):
            label = "" if file.parts[0] == _UNLABELLED else file.parts[0]
            yield number, [file.as_posix(), label, read_text(path / file, encoding).strip()]

    return Table(path, ["file", "label", "text"], rows)
