"""Sentence and clause boundaries, as [start, end) spans of a text."""

import re
from collections.abc import Iterator
from itertools import pairwise

Span = tuple[int, int]

LONGEST_SENTENCE = 400
_LONGEST_CLAUSE = 200
_ABBREVIATION = r"(?<!\b[a-z])(?<!\b(?:mr|ms|dr|st|vs|jr|no))(?<!\b(?:mrs|etc|inc))"
_SENTENCE_END = re.compile(
    rf"(?:{_ABBREVIATION}(?<!\.)\.|[!?])[\"')”’]{{0,3}}(?=\s)|[!?]{{1,20}}(?=[\u4e00-\u9fff])"
    r"|[。！？]{1,20}[”’」』）]{0,3}|\n|(?P<tag><br ?/?>)",
    re.IGNORECASE,
)
_CLAUSE_END = re.compile(r"[，。！？；;!?\n…]+|(?<!\d)[,：:]|[,：:](?!\d)|\.(?!\w)")
_CONTRAST = re.compile("(?<!不)(?=但|可是|不过)")
_PAUSE = re.compile(r".*[,;，；、]|.*\s", re.DOTALL)
_WORDED = re.compile(r"\w(?:.*\w)?", re.DOTALL)


def sentences(text: str) -> list[Span]:
    """Every character but white space and `<br>` is in one. A sentence over 400 characters is cut at a pause."""
    spans, start = [], 0
    for end in (*_SENTENCE_END.finditer(text), None):
        stop = len(text) if end is None else end.start() if end["tag"] else end.end()
        for first, last in _bounded(text, start, stop, LONGEST_SENTENCE):
            if piece := text[first:last].lstrip():
                spans.append((last - len(piece), last - len(piece) + len(piece.rstrip())))
        start = end.end() if end else stop
    return spans


def passages(text: str) -> list[Span]:
    """The whole text if it is no longer than a sentence may be, or else its sentences."""
    return [(0, len(text))] if len(text) <= LONGEST_SENTENCE else sentences(text) or [(0, 0)]


def sentence_around(text: str, start: int, end: int) -> Span:
    """The span of the sentence that holds `text[start:end]`, reaching at most 400 characters to each side."""
    first, last = max(0, start - LONGEST_SENTENCE), min(len(text), end + LONGEST_SENTENCE)
    for boundary in _SENTENCE_END.finditer(text, first, last):
        if boundary.end() <= start:
            first = boundary.end()
        elif boundary.start() >= end:
            last = boundary.start() if boundary["tag"] else boundary.end()
            break
    return start - len(text[first:start].lstrip()), last


def clause_around(text: str, start: int, end: int) -> Span:
    """The span of what is said about `text[start:end]`: its clause, which a Chinese "but" also ends."""
    first, last = sentence_around(text, start, end)
    marks = (mark.end() for pattern in (_CLAUSE_END, _CONTRAST) for mark in pattern.finditer(text, first, last))
    edges = [first, *marks, last]
    return max(edge for edge in edges if edge <= start), min(edge for edge in edges if edge >= end)


def clauses(text: str) -> list[Span]:
    """The stretches between commas, colons and sentence ends, from their first word to their last."""
    edges = [0, *(end.end() for end in _CLAUSE_END.finditer(text)), len(text)]
    pieces = (piece for edge in pairwise(edges) for piece in _bounded(text, *edge, _LONGEST_CLAUSE))
    return [words.span() for piece in pieces if (words := _WORDED.search(text, *piece))]


def _bounded(text: str, start: int, stop: int, longest: int) -> Iterator[Span]:
    while stop - start > longest:
        pause = _PAUSE.match(text, start + longest // 2, start + longest)
        cut = pause.end() if pause else start + longest
        yield start, cut
        start = cut
    yield start, stop
