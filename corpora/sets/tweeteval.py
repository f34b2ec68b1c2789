"""TweetEval's sentiment task, with SemEval-2013's tweets in place of its training split."""

import re

from corpora.source import Annotated, Origin, Source, Splits
from paddle_senti.document import NEGATIVE, NEUTRAL, POSITIVE

ORIGIN = Origin(
    folder="tweeteval",
    terms="N",
    licence='"Released without any restrictions but restrictions may apply to individual tasks ... or Twitter"',
    credit="Barbieri et al. 2020; Nakov et al. 2013",
    repository="https://github.com/cardiffnlp/tweeteval",
)
_LABELS = (NEGATIVE, NEUTRAL, POSITIVE)
_ESCAPE = re.compile(r"\\u([0-9a-f]{4})")


def read() -> Splits:
    rows = [row for row in ORIGIN.fields("sentiment/semeval-2013-train.csv")[1:] if len(row) == 2]
    train = [Annotated(_unescaped(text), _LABELS[int(code) + 1]) for code, text in rows]
    return {"train": train, "dev": _held_out("val"), "test": _held_out("test")}


def _held_out(part: str) -> list[Annotated]:
    texts, codes = ORIGIN.lines(f"sentiment/{part}_text.txt"), ORIGIN.lines(f"sentiment/{part}_labels.txt")
    return [Annotated(_unescaped(text), _LABELS[int(code)]) for text, code in zip(texts, codes, strict=True)]


def _unescaped(text: str) -> str:
    return _ESCAPE.sub(lambda escape: chr(int(escape[1], 16)), text).strip()


SOURCES = [Source("tweeteval", "en", ORIGIN, read)]
