"""The editions that mark emotions and causes inside the text, and the one that lists clauses."""

import csv
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from paddle_senti.core.errors import UserError
from paddle_senti.document import Cause, Document, Emotion
from paddle_senti.text.sentences import Span

EMOTION_MARK = re.compile(r"\[/f\]", re.IGNORECASE)
CLAUSE_ROW = re.compile(r"\A\W{0,3}\d.{4,80}\d\W{1,4}(yes|no)\W", re.IGNORECASE)
_SPAN_MARK = re.compile(r"\[(/?)(f|-?\d{1,3}(?:\*\d{1,3})?[vn])\]", re.IGNORECASE)
_STIMULUS = re.compile(r"\s*<(\w+)>(.*)<[\\/]\1>\s*", re.DOTALL)
_CAUSE_TAG = re.compile(r"<([\\/]?)(cause)>", re.IGNORECASE)
_SEGMENTERS_SPACE = re.compile(r"(?<![!-~])\s|\s(?![!-~])")  # any but between two Latin words
_HAPPY = ("0", "happy", "happiness")


class Clause(NamedTuple):
    text: str
    emotion: str
    """The emotion's word if it is in this clause, or else empty."""
    causes: Sequence[str]


def with_emotion(text: str, word: Span, causes: Iterable[Span], category: str = "") -> Document:
    """A document with one emotion, at `word`. `category` is the corpus's name or code for it."""
    return Document(text, emotions=[Emotion(*word, tuple(Cause(*span) for span in causes), category in _HAPPY)])


def _rows(path: Path, lines: Sequence[str], mark: re.Pattern[str], shape: str) -> Iterator[tuple[str, list[str]]]:
    """(place, cells) from the first line with the `mark` on, which leaves out titles and headers."""
    first, fields = next(at for at, line in enumerate(lines) if mark.search(line)), shape.count(",")
    separator = next(iter(re.findall(r"[,;\t|]", lines[first])), ",")
    reader = csv.reader(lines[first:], delimiter=separator, skipinitialspace=True)
    try:
        for cells in filter(lambda cells: "".join(cells).strip(), reader):
            place = f"{path}, line {first + reader.line_num}"
            if len(cells) <= fields:
                raise UserError(f"{place}: expected {shape}.")
            yield place, [*map(str.strip, cells[:fields]), separator.join(cells[fields:]).rstrip(separator).strip()]
    except csv.Error as error:
        raise UserError(f"{path}, line {first + reader.line_num}: {error}.") from None


def _number(cell: str, place: str) -> float:
    try:
        return float(cell.replace("\u2212", "-"))
    except ValueError:
        raise UserError(f"{place}: expected a number, not '{cell[:30]}'.") from None


def read_spans(path: Path, lines: Sequence[str]) -> Iterator[Document]:
    """`id,emotion code,text`, with the emotion in `[f]..[/f]` and each cause in marks like `[-1*1v]..[/-1*1v]`."""
    for place, (_, code, marked) in _rows(path, lines, EMOTION_MARK, "id,emotion code,text"):
        text, spans = _unmarked(marked, _SPAN_MARK, place)
        emotions = spans.pop("f", [])
        if len(emotions) != 1 or not spans:
            raise UserError(f"{place}: expected one emotion in [f]..[/f], and a cause in marks like [1v]..[/1v].")
        causes = sorted(span for each in spans.values() for span in each)
        yield with_emotion(text, emotions[0], causes, code.lower().removesuffix(".0"))


def read_clauses(path: Path, lines: Sequence[str], notes: Counter[str]) -> Iterator[Document]:
    """`document,clause,keyword,distance,yes|no,words`. A cause is a whole clause."""
    rows = _rows(path, lines, CLAUSE_ROW, "document,clause,keyword,distance,yes|no,words")
    for _, document in groupby(rows, lambda row: _number(row[1][0], row[0])):
        clauses = []
        for place, (_, _, keyword, distance, verdict, words) in document:
            text = _SEGMENTERS_SPACE.sub("", words)
            emotion = _SEGMENTERS_SPACE.sub("", keyword) if _number(distance, place) == 0 else ""
            clauses.append(Clause(text, emotion, [text] if verdict.lower() == "yes" else []))
        yield from from_clauses(clauses, "", notes)


def from_clauses(clauses: Iterable[Clause], category: str, notes: Counter[str]) -> Iterator[Document]:
    """Phrases are found by their text, as these editions' offsets count bytes, or are wrong."""
    text, emotions, causes = "", [], []
    for clause in clauses:
        if text:
            text += _joint_after(text)
        if clause.emotion:
            emotions.append(_find(clause.text, clause.emotion, len(text)))
        causes += [_find(clause.text, cause, len(text)) for cause in clause.causes if cause]
        text += clause.text
    if emotions and causes:
        yield with_emotion(text, emotions[0], causes, category.lower())
    else:
        notes["without an emotion and a cause"] += 1


def read_stimuli(path: Path, lines: Sequence[str], notes: Counter[str]) -> Iterator[Document]:
    """Ghazi et al. name the emotion but not its word: that is taken to be the word most tied to it in the file."""
    found, counts = [], Counter[tuple[str, str]]()
    for number, line in enumerate(lines, 1):
        if sentence := _STIMULUS.fullmatch(line):
            text, spans = _unmarked(sentence[2], _CAUSE_TAG, f"{path}, line {number}")
            causes, category = tuple(spans.get("cause", ())), sentence[1].lower()
            words = list(_words_outside(text, causes))
            for spelling in {word[0].lower() for word in words}:
                counts.update([(spelling, category), (spelling, "")])
            found.append((text, category, causes, words))
        elif line.strip():
            raise UserError(rf"{path}, line {number}: expected a sentence in tags like <happy>..<\happy>.")
    for text, category, causes, words in found:
        ties = [counts[word[0].lower(), category] / (counts[word[0].lower(), ""] + 2) for word in words]
        if causes and words:
            most_tied = words[ties.index(max(ties))]
            yield with_emotion(text.rstrip(), most_tied.span(), causes, category)
        else:
            notes["without an emotion and a cause"] += 1


def _joint_after(text: str) -> str:
    """What separates the next clause from `text`: a comma unless it has its own mark, and in English a space."""
    has_mark = text[-1] in ",.;:!?，。；：！？"
    if text.isascii():
        return " " if has_mark else ", "
    return "" if has_mark else "，"


def _words_outside(text: str, causes: Sequence[Span]) -> Iterator[re.Match[str]]:
    for word in re.finditer(r"[^\W\d]{3,}", text):
        if not any(start <= word.start() < end for start, end in causes):
            yield word


def _unmarked(marked: str, mark: re.Pattern[str], place: str) -> tuple[str, dict[str, list[Span]]]:
    """The text without its marks, and the spans under each mark's name. Of two openings the later counts."""
    opened, spans, removed = {}, defaultdict(list), 0
    for found in mark.finditer(marked):
        at, name = found.start() - removed, found[2].lower()
        removed += len(found[0])
        if not found[1]:
            opened[name] = at
        elif opened.get(name, at) < at:
            spans[name].append((opened.pop(name), at))
        else:
            raise UserError(f"{place}: {found[0]} closes nothing.")
    if opened:
        raise UserError(f"{place}: the mark '{next(iter(opened))}' is never closed.")
    return mark.sub("", marked), spans


def _find(clause: str, phrase: str, shift: int) -> Span:
    """The whole clause stands in for a phrase that it does not hold."""
    at = clause.find(phrase)
    return (shift, shift + len(clause)) if at < 0 else (shift + at, shift + at + len(phrase))
