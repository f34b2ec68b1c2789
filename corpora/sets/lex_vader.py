"""VADER's word list: each strong word that its raters agree on as a tiny text."""

from corpora.source import Annotated, Origin, Source, Splits
from paddle_senti.document import NEGATIVE, POSITIVE

ORIGIN = Origin(
    folder="lex_vader",
    terms="P",
    licence="MIT License (repository)",
    credit="Hutto and Gilbert 2014",
    repository="https://github.com/cjhutto/vaderSentiment",
)
_WEAKEST, _WIDEST_DEVIATION = 2.0, 1.0


def read() -> Splits:
    documents = []
    for word, valence, deviation, _ in ORIGIN.fields("vader_lexicon.txt"):
        if abs(float(valence)) >= _WEAKEST and float(deviation) <= _WIDEST_DEVIATION:
            documents.append(Annotated(word, POSITIVE if float(valence) > 0 else NEGATIVE))
    return {"train": documents}


SOURCES = [Source("lex_vader", "en", ORIGIN, read)]
