"""BDCI 2018: car forum posts. Its neutral class holds much praise and blame, so only polar posts are kept."""

from collections import defaultdict

from corpora.judgements import agreed
from corpora.source import Annotated, Origin, Source, Splits
from corpora.splits import divided
from paddle_senti.document import NEGATIVE, POSITIVE

ORIGIN = Origin(
    folder="bdci2018_car",
    terms="N",
    licence="None stated (competition)",
    credit="CCF BDCI 2018",
    repository="https://github.com/yilifzf/BDCI_Car_2018",
)
_LABELS = {"1": POSITIVE, "-1": NEGATIVE}


def read() -> Splits:
    labels = defaultdict(list)
    for row in ORIGIN.rows("train_2.csv"):
        labels[row["content"].strip()].append(_LABELS.get(row["sentiment_value"]))
    return divided(Annotated(text, agreed(of_topics)) for text, of_topics in labels.items())


SOURCES = [Source("bdci2018_car", "zh", ORIGIN, read)]
