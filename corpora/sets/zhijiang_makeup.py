"""Zhijiang Cup 2019: short cosmetics reviews with aspects and opinions."""

from collections import defaultdict

from corpora.judgements import Judgement, Span, judged
from corpora.source import Origin, Source, Splits
from corpora.splits import divided
from paddle_senti.document import NEGATIVE, NEUTRAL, POSITIVE

ORIGIN = Origin(
    folder="zhijiang_makeup",
    terms="N",
    licence="None stated (competition)",
    credit="Zhijiang Cup 2019",
    repository="https://github.com/xmxoxo/Text-Opinion-Mining",
)
_LABELS = {"正面": POSITIVE, "中性": NEUTRAL, "负面": NEGATIVE}


def read() -> Splits:
    judgements = defaultdict(list)
    for row in ORIGIN.rows("Train_labels.csv"):
        judgements[row["id"]].append(Judgement(_span(row, "A"), _span(row, "O"), _LABELS[row["Polarities"]]))
    return divided(judged(row["Reviews"], judgements[row["id"]]) for row in ORIGIN.rows("Train_reviews.csv"))


def _span(row: dict[str, str], part: str) -> Span | None:
    start, end = row[f"{part}_start"], row[f"{part}_end"]
    return (int(start), int(end)) if start.strip() else None


SOURCES = [Source("zhijiang_makeup", "zh", ORIGIN, read)]
