"""A user's file of annotated texts, in whichever format holds the layers that a model learns."""

from collections.abc import Callable, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import get_args

from paddle_senti.core.errors import UserError
from paddle_senti.dataset import records
from paddle_senti.dataset.aspects.formats import read_aspects
from paddle_senti.dataset.causes.formats import read_causes
from paddle_senti.dataset.constituents import read_constituents
from paddle_senti.dataset.corpus import Labels
from paddle_senti.dataset.dependencies import read_dependencies
from paddle_senti.dataset.labelled import read_labelled
from paddle_senti.document import Document, Layer
from paddle_senti.tables.columns import ASPECT
from paddle_senti.tables.formats import TABLE_EXTENSIONS, open_table
from paddle_senti.tables.labels import LabelledSettings, spellings
from paddle_senti.tables.memory import Source, flags_as

_Reader = Callable[[Source, LabelledSettings, Sequence[str] | None, LabelledSettings | None], list[Document]]

_READERS: dict[Layer, _Reader] = {
    "label": read_labelled,
    "aspects": read_aspects,
    "polarity": read_aspects,
    "emotions": lambda path, settings, *_: read_causes(path, settings),
    "dependencies": lambda path, settings, *_: read_dependencies(_treebank(path), settings.encoding),
    "constituents": lambda path, settings, *_: read_constituents(_treebank(path), settings.encoding),
}
_ASPECT_EXTENSIONS = (".xml", ".gold", ".seg", ".apc", ".atepc")
_IN_COLUMNS = {"label", "aspects", "polarity", "emotions"}  # their readers take plain tables and records alike


def read_documents(
    path: Source,
    layers: Sequence[Layer],
    settings: LabelledSettings,
    known_labels: Labels,
    like: LabelledSettings | None = None,
) -> list[Document]:
    """The documents of a file or a data frame, for a model that learns `layers`.

    `known_labels` are those of an existing model, which the file must keep to. `like` is how that model's training
    file was read: this one is read the same way where that fits.
    """
    with nullcontext() if isinstance(path, Path) else flags_as(r'overrides={"data.\1_column": NAME}'):
        return _read(path, layers, settings, known_labels, like)


def _read(
    path: Source,
    layers: Sequence[Layer],
    settings: LabelledSettings,
    known_labels: Labels,
    like: LabelledSettings | None,
) -> list[Document]:
    extension = Path(path.name.lower().removesuffix(".gz")).suffix if isinstance(path, Path) else None
    has_aspects = "label" not in layers or extension in _ASPECT_EXTENSIONS
    is_table = extension is None or extension in TABLE_EXTENSIONS
    if is_table and (len(layers) > 1 or layers[0] not in _IN_COLUMNS):
        table = open_table(path, settings, labelled=True)
        if records.record_keys(table):
            return _respelt(records.read_records(table, settings), known_labels, path)
        has_aspects = bool(ASPECT.candidates(table.columns, settings.aspect_column))

    # Any other file holds one layer. Aspects with their labels serve two.
    preferred: list[Layer] = ["polarity", "aspects"] if has_aspects else ["label"]
    readable = [layer for layer in (*preferred, *layers) if layer in layers and layer in _READERS]
    if not readable:
        raise UserError(f"{path} has no {layers[0]}. Give JSON Lines with records like those that `predict` writes.")
    documents = _READERS[readable[0]](path, settings, known_labels.get(readable[0]), like)
    if layers[0] == "polarity" and not any(document.has("polarity") for document in documents):
        raise UserError(f"The aspects of {path} have no labels. Add a label column, or name it with --label-column.")
    return documents


def _treebank(source: Source) -> Path:
    if not isinstance(source, Path):
        raise UserError(f"{source} has no trees. Give a treebank's file, or records like those that `parse` writes.")
    return source


def _respelt(documents: list[Document], known_labels: Labels, path: Source) -> list[Document]:
    """Give each class one spelling: that of `known_labels` where its layer has them, or else its commonest."""
    for layer in get_args(Layer):
        items = [item for document in documents for item in document.labelled(layer)]
        spelling = spellings(path, (item.label for item in items if item.label), known_labels.get(layer))
        for item in items:
            item.label = item.label and spelling[item.label]
    return documents
