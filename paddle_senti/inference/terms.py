"""The aspects to judge or the emotions to explain, as a caller names them."""

from collections.abc import Iterator, Sequence
from typing import Any

from paddle_senti.core.errors import UserError
from paddle_senti.dataset.aspects.mentions import find_term
from paddle_senti.document import Document
from paddle_senti.tables.memory import cells_of, is_series
from paddle_senti.text.sentences import Span

Terms = str | Sequence[Any]
"""A term, a list of terms for all texts, or a list for each text. A (start, end) pair or a record is a term too.

A data frame's column has a cell for each text, with a term or a list of them.
"""


def located(documents: Sequence[Document], terms: Terms | None) -> Iterator[tuple[Document, list[Span]]]:
    """Each of the `documents` with the spans of its `terms`, in order. With no terms, nothing."""
    if terms is None:
        return
    given: list[Any] = [terms] if isinstance(terms, str) else list(terms)
    if is_series(terms):
        given = [cell if isinstance(cell, list) else [cell] if cell else [] for cell in cells_of(terms)]
    if not any(isinstance(entry, list) for entry in given):
        given = [given] * len(documents)
    if len(given) != len(documents) or not all(isinstance(entry, list) for entry in given):
        raise UserError(f"Give one list for each of the {len(documents)} texts, or one list of terms for all.")
    for document, own in zip(documents, given, strict=True):
        yield document, sorted({span for term in own for span in _spans(document.text, term)})


def _spans(text: str, term: Any) -> list[Span]:
    if isinstance(term, str):
        return find_term(text, term)
    start, end = (term["start"], term["end"]) if isinstance(term, dict) else term
    if not 0 <= start < end <= len(text):
        raise UserError(f"The span {start}-{end} is outside its text, which has {len(text)} characters.")
    return [(start, end)]
