"""This project's own examples in corpora/written, which a language model wrote and labelled.

A line is its label (`+`, `-`, `0`, or `?` if evenly mixed), a space, and the text with marks. `[1 soup]` is aspect 1.
`{-1 cold}` is an opinion on it, `{+12 great}` one on aspects 1 and 2, and `{- too dear}` one that names nothing.
The lines in `sentences` have a label alone.
"""

import re
from functools import partial
from pathlib import Path

from corpora.judgements import Judgement, judged
from corpora.source import Annotated, Origin, Source, Splits
from paddle_senti.document import NEGATIVE, NEUTRAL, POSITIVE

ORIGIN = Origin(
    folder="corpora/written",
    terms="P",
    licence="Apache License 2.0",
    credit="Model-written and model-labelled for this project",
    repository="This project",
)
LABELS = {"+": POSITIVE, "-": NEGATIVE, "0": NEUTRAL, "?": None}
_MARK = re.compile(r"\[(?P<number>\d) (?P<term>[^\]]+)\]|\{(?P<sign>[-+0])(?P<about>\d*) (?P<words>[^}]+)\}")
_BLOCK, _DEV_EVERY = 10, 16  # neighbours are often minimal pairs, so they are held out together


def parsed(line: str) -> Annotated:
    marked, text, done = line[2:], "", 0
    aspects, opinions = {}, []
    for mark in _MARK.finditer(marked):
        text += marked[done : mark.start()]
        words = mark["term"] or mark["words"]
        span = (len(text), len(text) + len(words))
        if mark["term"]:
            aspects[mark["number"]] = span
        else:
            opinions.append((span, LABELS[mark["sign"]], mark["about"]))
        text, done = text + words, mark.end()
    text += marked[done:]
    judgements = [
        Judgement(aspects[number] if number else None, span, label)
        for span, label, about in opinions
        for number in about or [""]
    ]
    document = judged(text, judgements) if judgements else Annotated(text, aspects=[], opinions=[])
    document.label = LABELS[line[0]]
    return document


def read(folder: str) -> Splits:
    files = sorted((Path(__file__).parents[1] / "written" / folder).glob("*.txt"))
    lines = [line for file in files for line in file.read_text("utf-8").split("\n") if line]
    splits: Splits = {"train": [], "dev": []}
    for number, line in enumerate(lines):
        document = Annotated(line[2:], LABELS[line[0]]) if folder == "sentences" else parsed(line)
        splits["dev" if number // _BLOCK % _DEV_EVERY == 0 else "train"].append(document)
    return splits


SOURCES = [
    Source("written_en", "en", ORIGIN, partial(read, "en")),
    Source("written_sentences", "en", ORIGIN, partial(read, "sentences")),
    Source("written_zh", "zh", ORIGIN, partial(read, "zh")),
    Source("written_indirect", "any", ORIGIN, partial(read, "indirect")),
    Source("written_other", "any", ORIGIN, partial(read, "other")),
]
