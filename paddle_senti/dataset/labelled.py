"""A user's table as labelled documents, with an account of what was kept."""

import logging
from collections import Counter
from collections.abc import Sequence

from paddle_senti.core.errors import UserError
from paddle_senti.document import Document
from paddle_senti.tables.columns import LABEL, TEXT
from paddle_senti.tables.formats import open_like
from paddle_senti.tables.labels import LabelledSettings, LabelReader, spellings
from paddle_senti.tables.memory import Source
from paddle_senti.tables.table import as_text
from paddle_senti.text.tokenizer import check_length

logger = logging.getLogger(__name__)


def read_labelled(
    path: Source,
    settings: LabelledSettings,
    known_labels: Sequence[str] | None = None,
    like: LabelledSettings | None = None,
) -> list[Document]:
    """Labels that differ only in case, spaces, a full stop or a trailing .0 are one class, spelt as it is most often.

    With `known_labels`, each must be one of those. `like` is how a model's training file was read: this
    one is read the same way where that fits.
    """
    table, settings = open_like(path, settings, like, labelled=True)
    if table.plain:
        raise UserError(
            f"{path} has plain lines, with no labels. Use a table with text and label columns, "
            "lines that start with __label__NAME, or a folder for each class."
        )
    text_at, label_at = TEXT.find(table, settings.text_column), LABEL.find(table, settings.label_column)
    if text_at == label_at:
        raise UserError(f"{path}: '{table.columns[text_at]}' cannot be both the text and the label.")
    kept, dropped, read_label = [], Counter[str](), LabelReader(settings, like)
    for number, cells in table.rows():
        text, place = as_text(cells[text_at]), f"{path}, row {number}"
        check_length(text, f"{place}: the text")
        if not text.strip():
            dropped["with no text"] += 1
        elif (text, cells[label_at]) == (table.columns[text_at], table.columns[label_at]):
            dropped["repeating the header"] += 1
        elif label := read_label(cells[label_at], place):
            kept.append((text, label))
        else:
            dropped["with no label"] += 1

    losses = ", ".join(f"{count:,} {cause}" for cause, count in dropped.items()) or "none"
    logger.info(f"Read {len(kept) + dropped.total():,} rows from {path}. Kept {len(kept):,}; dropped {losses}.")
    if not kept:
        raise UserError(f"{path} has no row with both a text and a label.")
    spelling = spellings(path, (label for _, label in kept), known_labels)
    return [Document(text, spelling[label]) for text, label in kept]
