"""OpeNER: hotel sentences with targets and polar expressions."""

from typing import Any

from corpora.judgements import Judgement, Span, bare, judged, polarity, respelt
from corpora.source import NONE_STATED, SPLITS, Annotated, Origin, Source, Splits

ORIGIN = Origin(
    folder="opener_en",
    terms="N",
    licence=NONE_STATED,
    credit="Agerri et al. 2013",
    repository="https://github.com/jerbarnes/semeval22_structured_sentiment",
)


def read() -> Splits:
    return {split: [_document(item) for item in ORIGIN.json(f"{split}.json")] for split in SPLITS}


def _document(item: Any) -> Annotated:
    judgements, is_complete = [], True
    for opinion in item["opinions"]:
        targets = opinion["Target"][1]
        is_complete &= len(targets) < 2  # a target in pieces is no single term
        aspect = _covering(targets) if len(targets) == 1 else None
        judgements.append(Judgement(aspect, _covering(opinion["Polar_expression"][1]), polarity(opinion["Polarity"])))
    text, judgements = respelt(item["text"].replace("·", "-"), judgements)  # its dashes became dots
    return judged(text, bare(text, judgements), is_complete)


def _covering(pieces: list[str]) -> Span | None:
    offsets = [int(offset) for piece in pieces for offset in piece.split(":")]
    return (min(offsets), max(offsets)) if offsets else None


SOURCES = [Source("opener_en", "en", ORIGIN, read)]
