"""Reading any file of emotion causes, and the two public corpora."""

import logging
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from paddle_senti.core.errors import UserError
from paddle_senti.core.resources import Resource
from paddle_senti.dataset.aspects.mentions import find_term
from paddle_senti.dataset.causes import marked, markup
from paddle_senti.dataset.corpus import Corpus
from paddle_senti.dataset.splits import hold_out
from paddle_senti.document import Document
from paddle_senti.tables.columns import TEXT, Role
from paddle_senti.tables.decoding import encoding_of, read_lines
from paddle_senti.tables.formats import BINARY_TABLES, open_table
from paddle_senti.tables.memory import Source
from paddle_senti.tables.table import Table, TableSettings, as_text
from paddle_senti.text.sentences import Span
from paddle_senti.text.tokenizer import check_length

logger = logging.getLogger(__name__)

_EMOTION = Role("emotion", ("emotions emotionword keyword 情绪词 情感词 关键词", "emotion 情绪"), "the name emotion")
_CAUSE = Role("cause", ("cause causes reason 原因",), "the name cause")


def chinese() -> Corpus:
    return _corpus("emotion_cause_zh/datacsv_2105.csv", "It is in https://github.com/NUSTM/RTHN.")


def english() -> Corpus:
    return _corpus(
        "emotion_stimulus_en/data.txt", "It is the Emotion Cause file of Ghazi, Inkpen and Szpakowicz (2015)."
    )


def read_causes(path: Source, settings: TableSettings) -> list[Document]:
    notes = Counter[str]()
    documents = list(_read(path, settings, notes))
    losses = ", ".join(f"{count:,} {cause}" for cause, count in notes.items()) or "none"
    logger.info(f"Read {len(documents):,} emotions with their causes from {path}; dropped {losses}.")
    if not documents:
        raise UserError(f"{path} has no text with both an emotion and a cause.")
    return documents


def _corpus(name: str, advice: str) -> Corpus:
    train, dev, test = hold_out(read_causes(Resource(name, advice=advice).path(), TableSettings()), 0.1, 0.1)
    return Corpus(train, dev, test, labels={})


def _read(path: Source, settings: TableSettings, notes: Counter[str]) -> Iterator[Document]:
    if isinstance(path, Path) and path.is_file() and path.suffix.lower() not in BINARY_TABLES:
        lines = list(read_lines(path, settings.encoding or encoding_of(path)))
        head = [line for line in lines if line.strip()][:10] or [""]
        if head[0].lstrip().startswith("<"):
            is_xml = any(re.search(r"<(\w+:)?clause\b", line) for line in lines)
            return markup.read(path, "".join(lines), notes) if is_xml else marked.read_stimuli(path, lines, notes)
        if any(map(marked.EMOTION_MARK.search, head)):
            return marked.read_spans(path, lines)
        if any(map(marked.CLAUSE_ROW.search, head)):
            return marked.read_clauses(path, lines, notes)
    return _from_table(open_table(path, settings, labelled=True), settings, notes)


def _from_table(table: Table, settings: TableSettings, notes: Counter[str]) -> Iterator[Document]:
    """Columns text, emotion and cause; or text and emotions, as `predict` writes them."""
    text_at = TEXT.find(table, settings.text_column)
    if not _EMOTION.candidates(table.columns, None):
        raise UserError(f"{table.path} needs the columns text, emotion and cause. It has {', '.join(table.columns)}.")
    emotion_at, cause_at = _EMOTION.find(table, None), _CAUSE.find_optional(table, None)
    for number, cells in table.rows():
        text, place = as_text(cells[text_at]), f"{table.path}, row {number}"
        check_length(text, f"{place}: the text")
        for emotion in _listed(cells[emotion_at]) or [None]:
            own = emotion.get("cause") if isinstance(emotion, dict) else None
            causes = _listed(own or (None if cause_at is None else cells[cause_at]))
            if emotion and causes:
                spans = [_span(text, cause, place) for cause in causes]
                yield marked.with_emotion(text, _span(text, emotion, place), spans)
            else:
                notes["without an emotion and a cause"] += 1


def _listed(cell: Any) -> list[Any]:
    return [entry for entry in (cell if isinstance(cell, list) else [cell]) if as_text(entry).strip()]


def _span(text: str, given: Any, place: str) -> Span:
    """A phrase is its first mention, unless it is an object with `start` and `end`."""
    fields = given if isinstance(given, dict) else {"text": given}
    start, end = fields.get("start"), fields.get("end")
    if isinstance(start, int) and isinstance(end, int) and 0 <= start < end <= len(text):
        return start, end
    if mentions := find_term(text, as_text(fields.get("text"))):
        return mentions[0]
    raise UserError(f"{place}: '{fields.get('text', given)}' is not in the text. Give the words as they stand there.")
