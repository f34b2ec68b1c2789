"""CEBaB: short restaurant reviews and edits of them, with the stars that most readers gave."""

from collections.abc import Iterator

from corpora.source import Annotated, Origin, Source, Splits, starred

ORIGIN = Origin(
    folder="cebab",
    terms="P*",
    licence="Creative Commons Attribution 4.0",
    credit="Abraham et al. 2022",
    repository="https://github.com/CEBaBing/CEBaB",
)


def read() -> Splits:
    files = {"train": "train_inclusive", "dev": "dev", "test": "test"}
    return {split: list(_documents(file)) for split, file in files.items()}


def _documents(file: str) -> Iterator[Annotated]:
    for item in ORIGIN.json(f"{file}.json"):
        if item["review_majority"].isdigit():
            yield starred(item["description"], int(item["review_majority"]))


SOURCES = [Source("cebab", "en", ORIGIN, read)]
