"""Writing a model to a folder or to a packed file, without destroying what the user has there."""

from collections.abc import Mapping
from pathlib import Path

from paddle_senti.core import files
from paddle_senti.core.errors import UserError
from paddle_senti.store.model import MANIFEST, Model
from paddle_senti.store.packed import pack

GRAPH_FOLDER = "inference"


def save(model: Model, target: Path, *, graph: Mapping[str, bytes] | None = None, replace: bool = False) -> None:
    """Write the model: packed if `target` ends in .zip, or else as a folder, with the files of a `graph` if given.

    Another model at `target` is replaced only with `replace`, and other files never are.
    """
    stored = model.files()
    if target.suffix == ".zip":
        content = pack(stored)
        if target.exists() and not replace and target.read_bytes() != content:
            raise UserError(f"{target} exists, and would be lost. Choose another name, or add --replace.")
        files.write(target, content)
        return
    if target.is_file():
        raise UserError(f"{target} is a file. Name a folder, or a file that ends in .zip.")
    if target.exists() and any(target.iterdir()):
        _check_replaceable(model, target, replace)
    stored |= {f"{GRAPH_FOLDER}/{name}": content for name, content in (graph or {}).items()}
    with files.replacing(target) as draft:
        for name, content in stored.items():
            (draft / name).parent.mkdir(exist_ok=True)
            (draft / name).write_bytes(content)


def _check_replaceable(model: Model, folder: Path, replace: bool) -> None:
    lost = UserError(f"{folder} holds other files, which would be lost. Choose a new or empty folder.")
    if not (folder / MANIFEST).is_file():
        raise lost
    try:
        present = Model.read(folder)
    except UserError:
        raise lost from None
    ours = {GRAPH_FOLDER, *(name.partition("/")[0] for name in present.files())}
    if not {entry.name for entry in folder.iterdir()} <= ours:
        raise lost
    if not replace and present.digest() != model.digest():
        raise UserError(f"{folder} holds another model, which would be lost. Choose a new folder, or add --replace.")
