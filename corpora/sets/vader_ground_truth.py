"""VADER's rated texts. Those between the clear classes are left out."""

import html
from functools import partial

from corpora.detokenise import natural
from corpora.source import Annotated, Origin, Source, Splits
from corpora.splits import divided
from paddle_senti.document import NEGATIVE, NEUTRAL, POSITIVE

ORIGIN = Origin(
    folder="vader_ground_truth",
    terms="P*",
    licence="MIT License (repository)",
    credit="Hutto and Gilbert 2014",
    repository="https://github.com/cjhutto/vaderSentiment",
)
_FILES = {"amazon": "amazonReviewSnippets", "editorials": "nytEditorialSnippets", "tweets": "tweets"}
_POLAR_FROM, _NEUTRAL_UP_TO = 1.0, 0.25  # mean valence, from -4 to 4


def read(file: str) -> Splits:
    rows = ORIGIN.fields(f"{file}_GroundTruth.txt")
    return divided(Annotated(natural(html.unescape(text).strip()), _label(float(valence))) for _, valence, text in rows)


def _label(valence: float) -> str | None:
    if abs(valence) >= _POLAR_FROM:
        return POSITIVE if valence > 0 else NEGATIVE
    return NEUTRAL if abs(valence) <= _NEUTRAL_UP_TO else None


SOURCES = [Source(f"vader_{domain}", "en", ORIGIN, partial(read, file)) for domain, file in _FILES.items()]
