"""The editions that mark emotions and causes inside the text, and the one that lists clauses."""

import csv
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from paddle_senti.core.errors import UserError
from paddle_senti.dataset.examples import CauseExample, Emotion
from paddle_senti.text.sentences import Span

EMOTION_MARK = re.compile(r"\[/f\]", re.IGNORECASE)
CLAUSE_ROW = re.compile(r"\A\W{0,3}\d.{4,80}\d\W{1,4}(yes|no)\W", re.IGNORECASE)
_SPAN_MARK = re.compile(r"\[(/?)(f|-?\d{1,3}(?:\*\d{1,3})?[vn])\]", re.IGNORECASE)
_STIMULUS = re.compile(r"\s*<(\w+)>(.*)<[\\/]\1>\s*", re.DOTALL)
_CAUSE_TAG = re.compile(r"<([\\/]?)(cause)>", re.IGNORECASE)
_HAPPY = ("0", "happy", "happiness")


class Clause(NamedTuple):
    text: str
    emotion: str
    """The emotion's word if it is in this clause, or else empty."""
    causes: Sequence[str]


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


def read_spans(path: Path, lines: Sequence[str]) -> Iterator[CauseExample]:
    """`id,emotion code,text`, with the emotion in `[f]..[/f]` and each cause in marks like `[-1*1v]..[/-1*1v]`."""
    for place, (_, code, marked) in _rows(path, lines, EMOTION_MARK, "id,emotion code,text"):
        text, spans = _unmarked(marked, _SPAN_MARK, place)
        emotions = spans.pop("f", [])
        if len(emotions) != 1 or not spans:
            raise UserError(f"{place}: expected one emotion in [f]..[/f], and a cause in marks like [1v]..[/1v].")
        causes = tuple(sorted(span for each in spans.values() for span in each))
        yield CauseExample(text, Emotion(*emotions[0], causes, code.lower().removesuffix(".0") in _HAPPY))


def read_clauses(path: Path, lines: Sequence[str], notes: Counter[str]) -> Iterator[CauseExample]:
    """`document,clause,keyword,distance,yes|no,words`. A cause is a whole clause."""
    rows = _rows(path, lines, CLAUSE_ROW, "document,clause,keyword,distance,yes|no,words")
    for _, document in groupby(rows, lambda row: _number(row[1][0], row[0])):
        clauses = []
        for place, (_, _, keyword, distance, verdict, words) in document:
            text, emotion = (re.sub(r"(?<![!-~])\s|\s(?![!-~])", "", cell) for cell in (words, keyword))
            clauses.append(Clause(text, emotion * (_number(distance, place) == 0), [text] * (verdict.lower() == "yes")))
        yield from from_clauses(clauses, "", notes)


def from_clauses(clauses: Iterable[Clause], category: str, notes: Counter[str]) -> Iterator[CauseExample]:
    """Phrases are found by their text, as these editions' offsets count bytes, or are wrong."""
    text, emotions, causes = "", [], []
    for clause in clauses:
        if text:
            text += ("," if text.isascii() else "，") * (text[-1] not in ",.;:!?，。；：！？") + " " * text.isascii()
        emotions += [_find(clause.text, clause.emotion, len(text))] if clause.emotion else []
        causes += [_find(clause.text, cause, len(text)) for cause in clause.causes if cause]
        text += clause.text
    if emotions and causes:
        yield CauseExample(text, Emotion(*emotions[0], tuple(causes), category.lower() in _HAPPY))
    else:
        notes["without an emotion and a cause"] += 1


def read_stimuli(path: Path, lines: Sequence[str], notes: Counter[str]) -> Iterator[CauseExample]:
    """Ghazi et al. name the emotion but not its word: that is taken to be the word most tied to it in the file."""
    found, counts = [], Counter[tuple[str, str]]()
    for number, line in enumerate(lines, 1):
        if sentence := _STIMULUS.fullmatch(line):
            text, spans = _unmarked(sentence[2], _CAUSE_TAG, f"{path}, line {number}")
            causes, category = tuple(spans.get("cause", ())), sentence[1].lower()
            words = [w for w in re.finditer(r"[^\W\d]{3,}", text) if not any(a <= w.start() < b for a, b in causes)]
            counts.update((word, key) for word in {w[0].lower() for w in words} for key in (category, ""))
            found.append((text, category, causes, words))
        elif line.strip():
            raise UserError(rf"{path}, line {number}: expected a sentence in tags like <happy>..<\happy>.")
    for text, category, causes, words in found:
        ties = [counts[w[0].lower(), category] / (counts[w[0].lower(), ""] + 2) for w in words]
        if causes and words:
            yield CauseExample(text.rstrip(), Emotion(*words[ties.index(max(ties))].span(), causes, category in _HAPPY))
        else:
            notes["without an emotion and a cause"] += 1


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
