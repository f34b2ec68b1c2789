"""DynaSent: hard sentences from Yelp (round 1) and from writers who tried to fool a model (round 2)."""

import json
from collections.abc import Iterator
from functools import partial

from corpora.source import Annotated, Origin, Source, Splits

ORIGIN = Origin(
    folder="dynasent",
    terms="P*",
    licence="Creative Commons Attribution 4.0; its datasheet leaves open whether Yelp's terms apply",
    credit="Potts et al. 2021",
    repository="https://github.com/cgpotts/dynasent",
)
_ROUNDS = {"r1": "round01-yelp", "r2": "round02-dynabench"}


def read(part: str) -> Splits:
    return {split: list(_documents(f"dynasent-v1.1-{part}-{split}.jsonl")) for split in ("dev", "test")}


def _documents(file: str) -> Iterator[Annotated]:
    for line in ORIGIN.lines(file):
        item = json.loads(line)
        yield Annotated(item["sentence"], item["gold_label"])


SOURCES = [
    Source(f"dynasent_{name}", "en", ORIGIN, partial(read, part), evaluation_only=True)
    for name, part in _ROUNDS.items()
]
