"""AFINN: each strong word or clear emoticon as a tiny text."""

from corpora.source import Annotated, Origin, Source, Splits
from paddle_senti.document import NEGATIVE, POSITIVE

ORIGIN = Origin(
    folder="lex_afinn",
    terms="P",
    licence="Apache License 2.0 (repository)",
    credit="Nielsen 2011",
    repository="https://github.com/fnielsen/afinn",
)
_WEAKEST = {"AFINN-en-165.txt": 3, "AFINN-emoticon-8.txt": 2}


def read() -> Splits:
    documents = []
    for file, weakest in _WEAKEST.items():
        for word, valence in ORIGIN.fields(file):
            if abs(int(valence)) >= weakest:
                documents.append(Annotated(word, POSITIVE if int(valence) > 0 else NEGATIVE))
    return {"train": documents}


SOURCES = [Source("lex_afinn", "en", ORIGIN, read)]
