"""NLPCC 2014 sentiment classification: reviews of books, films and music."""

import re

from corpora.source import NONE_STATED, Annotated, Origin, Source, Splits
from corpora.splits import divided
from paddle_senti.document import NEGATIVE, POSITIVE

ORIGIN = Origin(
    folder="nlpcc2014_sc",
    terms="N",
    licence=NONE_STATED,
    credit="NLPCC 2014",
    repository="https://github.com/qweraqq/NLPCC2014_sentiment",
)
_REVIEW = re.compile(r'<review id="\d+"(?:\s+label="(\d)")?>(.*?)</review>', re.DOTALL)
_LABELS = {"0": NEGATIVE, "1": POSITIVE}


def read() -> Splits:
    samples = [Annotated(text, label) for label in _LABELS.values() for _, text in _reviews(f"sample.{label}.txt")]
    test = [Annotated(text, _LABELS[code]) for code, text in _reviews("test.label.cn.txt")]
    return {**divided(samples), "test": test}


def _reviews(file: str) -> list[tuple[str, str]]:
    return [(code, text.strip()) for code, text in _REVIEW.findall(ORIGIN.text(file))]


SOURCES = [Source("nlpcc2014_sc", "zh", ORIGIN, read)]
