"""SIGHAN 2024 dimABSA: restaurant sentences whose opinions have a valence from 1 to 9."""

import re
from collections.abc import Iterator
from typing import Any

from corpora.judgements import Judgement, Span, judged
from corpora.quoted import located
from corpora.source import NONE_STATED, Annotated, Origin, Source, Splits
from paddle_senti.document import NEGATIVE, NEUTRAL, POSITIVE

ORIGIN = Origin(
    folder="sighan2024_dimabsa",
    terms="N",
    licence=NONE_STATED,
    credit="Lee et al. 2024",
    repository="https://github.com/NYCU-NLP/SIGHAN2024-dimABSA",
)
_MIDDLING = (4.7, 5.3)  # the valence of words such as 一般 and 中规中矩
_QUAD = re.compile(r"\(([^,]*),[^,]*,([^,]*),([\d.]+)#[\d.]+\)")


def read() -> Splits:
    items = [item for part in "12" for item in ORIGIN.json(f"SIGHAN2024_dimABSA_TrainingSet{part}_Simplified.json")]
    return {
        "train": list(map(_training, items)),
        "dev": list(_held_out("Validation")),
        "test": list(_held_out("Testing")),
    }


def _training(item: Any) -> Annotated:
    triplets = zip(item["AspectFromTo"], item["OpinionFromTo"], item["Intensity"], strict=True)
    judgements = [
        Judgement(_span(aspect), _span(opinion), _label(intensity.split("#")[0]))
        for aspect, opinion, intensity in triplets
    ]
    return judged(item["Sentence"], judgements)


def _held_out(part: str) -> Iterator[Annotated]:
    stem = f"SIGHAN2024_dimABSA_{part}_Task2+3_Simplified"
    texts = dict(line.split(", ", 1) for line in ORIGIN.lines(f"{stem}.txt"))
    for line in ORIGIN.lines(f"{stem}_truth.txt")[1:]:
        key, listing = line.split(" ", 1)
        quoted = [(aspect, opinion, _label(valence)) for aspect, opinion, valence in _QUAD.findall(listing)]
        yield judged(texts[key], *located(texts[key], quoted))


def _span(positions: str) -> Span | None:
    first, last = map(int, positions.split("#"))
    return (first - 1, last) if 0 < first <= last else None


def _label(valence: str) -> str:
    if float(valence) < _MIDDLING[0]:
        return NEGATIVE
    return POSITIVE if float(valence) > _MIDDLING[1] else NEUTRAL


SOURCES = [Source("sighan2024_dimabsa", "zh", ORIGIN, read)]
