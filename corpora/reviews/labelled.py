"""Sentences of the public sets that a language model labelled. corpora/labelled holds only their digests and labels.

A line is a sentence's digest and its label, as in `sets/written.py`. Every judgement may follow, or else `none`:
`0:2,+,2:5` is the aspect's span, the sign and the opinion's span, and `,-,7:9` names no aspect.
"""

import hashlib
from collections.abc import Iterable
from pathlib import Path

from corpora.judgements import Judgement, Span, judged
from corpora.sets.written import LABELS
from paddle_senti.document import Document
from paddle_senti.text.sentences import sentences

FOLDER = Path(__file__).parents[1] / "labelled"


def digest(sentence: str) -> str:
    return hashlib.sha256(sentence.encode()).hexdigest()[:12]


def labelled_sentences(texts: Iterable[str]) -> dict[str, list[Document]]:
    """Those that occur in `texts`, as the sets `labelled_en` and `labelled_zh`."""
    known = {digest(text[start:end]): text[start:end] for text in texts for start, end in sentences(text)}
    sets = {}
    for language in ("en", "zh"):
        lines = map(str.split, (FOLDER / f"{language}.txt").read_text("utf-8").splitlines())
        sets[f"labelled_{language}"] = [_document(known[key], *rest) for key, *rest in lines if key in known]
    return sets


def _document(text: str, sign: str, *marks: str) -> Document:
    if not marks:
        return Document(text, LABELS[sign])
    if marks == ("none",):
        return Document(text, LABELS[sign], aspects=[], opinions=[])
    parts = (mark.split(",") for mark in marks)
    document = judged(text, [Judgement(_span(aspect), _span(opinion), LABELS[own]) for aspect, own, opinion in parts])
    document.label = LABELS[sign]
    return document


def _span(written: str) -> Span | None:
    start, _, end = written.partition(":")
    return (int(start), int(end)) if written else None
