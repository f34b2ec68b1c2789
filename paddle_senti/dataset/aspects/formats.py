"""Reading any file of aspects, with an account of what was kept."""

import logging
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import islice
from pathlib import Path

from paddle_senti.core.errors import UserError
from paddle_senti.dataset.aspects import marked, semeval, tabular
from paddle_senti.dataset.aspects.mentions import gather
from paddle_senti.document import Document
from paddle_senti.tables.decoding import encoding_of, read_lines
from paddle_senti.tables.formats import TABLE_EXTENSIONS, open_like
from paddle_senti.tables.labels import LabelledSettings, LabelReader, spellings
from paddle_senti.tables.memory import Source

logger = logging.getLogger(__name__)


def read_aspects(
    path: Source,
    settings: LabelledSettings,
    known_labels: Sequence[str] | None = None,
    like: LabelledSettings | None = None,
) -> list[Document]:
    """The arguments are those of `labelled.read_labelled`."""
    notes = Counter[str]()
    documents = _read(path, settings, like, notes)
    aspects = [aspect for document in documents for aspect in document.aspects or ()]
    losses = ", ".join(f"{count:,} {cause}" for cause, count in notes.items() if count) or "none"
    logger.info(
        f"Read {len(documents):,} texts from {path}. Kept {len(aspects):,} aspects, of which "
        f"{sum(not aspect.label for aspect in aspects):,} have no single polarity; dropped {losses}."
    )
    if not aspects:
        raise UserError(f"{path} has no aspect terms that occur in their texts.")
    spelling = spellings(path, (label for document in documents for label in document.labels("polarity")), known_labels)
    return _relabelled(documents, spelling.get)


def _read(
    path: Source, settings: LabelledSettings, like: LabelledSettings | None, notes: Counter[str]
) -> list[Document]:
    read_label = LabelReader(settings, like)
    documents = None
    if isinstance(path, Path) and path.is_file() and path.suffix.lower() not in TABLE_EXTENSIONS:
        documents = _read_marked(path, settings.encoding or encoding_of(path), notes)
    if documents is None:
        return gather(tabular.read(*open_like(path, settings, like, labelled=True), read_label, notes), notes)
    return _relabelled(documents, lambda label: read_label(label, str(path)))


def _read_marked(path: Path, encoding: str, notes: Counter[str]) -> list[Document] | None:
    """The first line tells these formats apart: their files have all sorts of extensions."""
    first = "".join(islice(filter(str.strip, read_lines(path, encoding)), 1)).strip()
    if marked.PLACEHOLDER in first:
        return gather(marked.read_three_lines(path, read_lines(path, encoding)), notes)
    if marked.TAGGED_TOKEN.fullmatch(first):
        return gather(marked.read_tagged(path, read_lines(path, encoding)), notes)
    return semeval.read(path, notes) if first.startswith("<") else None


def _relabelled(documents: list[Document], rename: Callable[[str], str | None]) -> list[Document]:
    for document in documents:
        for aspect in document.aspects or ():
            aspect.label = aspect.label and rename(aspect.label)
    return documents
