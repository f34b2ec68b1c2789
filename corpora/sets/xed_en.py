"""XED: film subtitles whose emotions are all clearly on one side, or that have none."""

from corpora.detokenise import natural
from corpora.judgements import agreed
from corpora.source import Annotated, Origin, Source, Splits
from corpora.splits import divided
from paddle_senti.document import NEGATIVE, NEUTRAL, POSITIVE

ORIGIN = Origin(
    folder="xed_en",
    terms="P*",
    licence="Creative Commons Attribution 4.0",
    credit="Öhman et al. 2020",
    repository="https://github.com/Helsinki-NLP/XED",
)
_LABELS = {1: NEGATIVE, 3: NEGATIVE, 5: POSITIVE, 6: NEGATIVE}  # anger, disgust, joy and sadness


def read() -> Splits:
    documents = [Annotated(natural(row[-1].strip()), NEUTRAL) for row in ORIGIN.fields("neu_en.txt")]
    for text, codes in ORIGIN.fields("en-annotated.tsv"):
        documents.append(Annotated(natural(text.strip()), agreed(_LABELS.get(int(code)) for code in codes.split(","))))
    return divided(documents)


SOURCES = [Source("xed_en", "en", ORIGIN, read)]
