"""NLPCC 2013: Weibo sentences. Surprise has no side and is left out."""

from corpora.source import NONE_STATED, Annotated, Origin, Source, Splits
from corpora.splits import divided
from paddle_senti.document import NEGATIVE, NEUTRAL, POSITIVE

ORIGIN = Origin(
    folder="nlpcc2013_emotion",
    terms="N",
    licence=NONE_STATED,
    credit="NLPCC 2013",
    repository="https://github.com/spianmo/MultiClassify_LSTM_ForChinese",
)
_LABELS = {
    **dict.fromkeys(("happiness", "like"), POSITIVE),
    **dict.fromkeys(("anger", "disgust", "fear", "sadness"), NEGATIVE),
    "none": NEUTRAL,
}


def read() -> Splits:
    rows = (line.split(",", 1) for line in ORIGIN.lines("Nlpcc2013Train.tsv")[1:])
    return divided(Annotated(text.strip(), _LABELS.get(emotion)) for emotion, text in rows)


SOURCES = [Source("nlpcc2013_emotion", "zh", ORIGIN, read)]
