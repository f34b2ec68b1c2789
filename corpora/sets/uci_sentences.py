"""Sentiment Labelled Sentences: clearly polar sentences from Amazon, IMDB and Yelp."""

from functools import partial

from corpora.source import Annotated, Origin, Source, Splits
from corpora.splits import divided
from paddle_senti.document import NEGATIVE, POSITIVE

ORIGIN = Origin(
    folder="uci_sentences",
    terms="P?",
    licence="CC BY 4.0 at UCI (unverified)",
    credit="Kotzias et al. 2015",
    repository="https://github.com/microsoft/ML-Server-Python-Samples",
)
_FILES = {"phone": "amazon_cells", "film": "imdb", "restaurant": "yelp"}
_LABELS = {"0": NEGATIVE, "1": POSITIVE}


def read(file: str) -> Splits:
    return divided(Annotated(text.strip(), _LABELS[code]) for text, code in ORIGIN.fields(f"{file}_labelled.txt"))


SOURCES = [Source(f"uci_{domain}", "en", ORIGIN, partial(read, file)) for domain, file in _FILES.items()]
