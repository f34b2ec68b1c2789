"""A document as a record, which is what prediction returns, and back. So a corrected output is training data."""

import logging
from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import islice
from typing import Any

from paddle_senti.core.errors import UserError
from paddle_senti.dataset.dependencies import is_tree, of_words
from paddle_senti.document import Aspect, Cause, Document, Emotion, Layer, Opinion, Record, Weight
from paddle_senti.tables.columns import TEXT
from paddle_senti.tables.labels import LabelledSettings, LabelReader
from paddle_senti.tables.table import Table, as_text
from paddle_senti.text.brackets import read_brackets, write_brackets
from paddle_senti.text.tokenizer import check_length

logger = logging.getLogger(__name__)

_LISTS = ("aspects", "given_aspects", "opinions", "emotions", "tokens")
_ROWS_TO_TELL = 1000


def to_records(documents: Sequence[Document], layers: Collection[Layer], explained: bool = False) -> list[Record]:
    """Each document's text and `layers`, and its explanation if `explained`. A layer that is unknown is None."""
    records: list[Record] = [{"text": document.text} for document in documents]
    if "label" in layers:
        for record, document in zip(records, documents, strict=True):
            record["label"], record["probabilities"] = document.label, document.probabilities
            record["known_words"], record["truncated"] = document.known_words, document.truncated
    wanted = {"aspects" if layer == "polarity" else layer for layer in layers} | (
        {"explanation"} if explained else set()
    )
    for attribute, (key, write) in _WRITERS.items():
        if attribute in wanted:
            for record, document in zip(records, documents, strict=True):
                items = getattr(document, attribute)
                record[key] = None if items is None else write(document, items)
    return records


def record_keys(table: Table) -> set[str]:
    """The keys under which a table's rows hold spans or a tree. If there are any, its rows are records."""
    keys, found = _keys(table), {"tree"} & set(table.columns)
    for _, cells in islice(table.rows(), _ROWS_TO_TELL):
        for key, cell in zip(keys, cells, strict=True):
            if key in _LISTS and isinstance(cell, list) and any(isinstance(item, dict) for item in cell):
                found.add(key)
    return found


def _keys(table: Table) -> list[str]:
    """In a scored table the record's keys start with `pred_`. They count unless the table has labels of its own."""
    if "label" in table.columns:
        return list(table.columns)
    bare = [name.removeprefix("pred_") for name in table.columns]
    return [name if key in table.columns else key for name, key in zip(table.columns, bare, strict=True)]


def read_records(table: Table, settings: LabelledSettings) -> list[Document]:
    """The documents of a table whose rows are records. A key that a row lacks is a layer that is unknown."""
    text_at, read_label, documents = TEXT.find(table, settings.text_column), LabelReader(settings), []
    keys, read_span_label = _keys(table), LabelReader(settings.model_copy(update={"stars": False}))
    for number, cells in table.rows():
        text, place = as_text(cells[text_at]), f"{table.path}, row {number}"
        check_length(text, f"{place}: the text")
        record = dict(zip([*table.columns, *keys], [*cells, *cells], strict=True))
        try:
            document = from_record(text, record)
        except (AttributeError, KeyError, TypeError, ValueError) as error:
            raise UserError(f"{place} is not a record like those that `predict` writes: {error}.") from None
        document.label = read_label(record.get(settings.label_column or "label"), place)
        for span in (*(document.aspects or ()), *(document.opinions or ())):
            span.label = read_span_label(span.label, place)
        if text.strip():
            documents.append(document)
    logger.info(f"Read {len(documents):,} documents from {table.path}.")
    return documents


def from_record(text: str, record: Record) -> Document:
    """The layers of a record, without what a model said of them. Raises ValueError if a span does not fit `text`."""

    def span(item: Record) -> tuple[int, int]:
        start, end = item["start"], item["end"]
        if not 0 <= start < end <= len(text) or item.get("text", text[start:end]) != text[start:end]:
            raise ValueError(f"'{item.get('text', '')}' is not at {start}-{end} of its text")
        return start, end

    if tokens := record.get("tokens"):
        heads = tuple(token["head"] for token in tokens)
        if not is_tree(heads):
            raise ValueError("its heads do not form one tree")
        return of_words([text[slice(*span(token))] for token in tokens], heads)
    if tree := record.get("tree"):
        (sentence,) = read_brackets(tree)
        return Document(sentence.text, constituents=list(sentence.nodes))
    document = Document(text, record.get("label"))
    document.has_all_aspects = record.get("given_aspects") is None
    if (aspects := record.get("aspects" if document.has_all_aspects else "given_aspects")) is not None:
        document.aspects = [Aspect(*span(item), item.get("label")) for item in aspects]
    if (opinions := record.get("opinions")) is not None:
        document.opinions = [
            Opinion(*span(item), item.get("label"), item.get("aspect"), item.get("vector")) for item in opinions
        ]
        if any(opinion.aspect not in (None, *range(len(aspects or ()))) for opinion in document.opinions):
            raise ValueError("an opinion's `aspect` is not a place in `aspects`")
    if (emotions := record.get("emotions")) is not None:
        document.emotions = [
            Emotion(*span(item), (Cause(*span(item["cause"])),) if item.get("cause") else ()) for item in emotions
        ]
    return document


def _weights(document: Document, weights: Iterable[Weight]) -> list[Record]:
    return [{**document.span_record(start, end), "weight": weight} for start, end, weight in weights]


def _aspect(document: Document, aspect: Aspect) -> Record:
    record = document.span_record(aspect.start, aspect.end)
    if aspect.label:
        record["label"] = aspect.label
    if aspect.probabilities:
        record["probabilities"] = aspect.probabilities
    if aspect.attention is not None:
        record["attention"] = _weights(document, aspect.attention)
    return record


def _opinion(document: Document, opinion: Opinion) -> Record:
    record = {**document.span_record(opinion.start, opinion.end), "label": opinion.label, "aspect": opinion.aspect}
    return record if opinion.vector is None else {**record, "vector": list(opinion.vector)}


def _emotion(document: Document, emotion: Emotion) -> Record:
    record = {**document.span_record(emotion.start, emotion.end), "cause": None}
    for start, end, probability, keyword in emotion.causes[:1]:
        record["cause"] = {**document.span_record(start, end), "probability": probability, "keyword": keyword}
    return record


def _each(write: Callable[[Document, Any], Record]) -> Callable[[Document, Iterable[Any]], list[Record]]:
    return lambda document, items: [write(document, item) for item in items]


_WRITERS: dict[str, tuple[str, Callable[[Document, Any], Any]]] = {
    "aspects": ("aspects", _each(_aspect)),
    "opinions": ("opinions", _each(_opinion)),
    "emotions": ("emotions", _each(_emotion)),
    "dependencies": ("tokens", _each(lambda document, word: {**document.span_record(*word[:2]), "head": word.head})),
    "constituents": ("tree", lambda document, nodes: write_brackets(document.text, nodes)),
    "explanation": ("explanation", _weights),
}
"""For each of a document's lists, its key in a record and how it is written."""
