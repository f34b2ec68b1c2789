"""MAMS: restaurant sentences whose terms differ in polarity. Its neutral terms are mere mentions."""

from collections.abc import Iterator
from xml.etree import ElementTree

from corpora.judgements import Judgement, judged, polarity
from corpora.source import Annotated, Origin, Source, Splits

ORIGIN = Origin(
    folder="mams",
    terms="P*",
    licence="Apache License 2.0 (repository)",
    credit="Jiang et al. 2019",
    repository="https://github.com/siat-nlp/MAMS-for-ABSA",
)


def read() -> Splits:
    files = {"train": "train", "dev": "val", "test": "test"}
    return {split: list(_documents(file)) for split, file in files.items()}


def _documents(file: str) -> Iterator[Annotated]:
    for sentence in ElementTree.parse(ORIGIN.path(f"MAMS-ATSA/{file}.xml")).iter("sentence"):
        terms = [term.attrib for term in sentence.iter("aspectTerm")]
        judgements = [
            Judgement((int(term["from"]), int(term["to"])), None, polarity(term["polarity"])) for term in terms
        ]
        yield judged(sentence.findtext("text", ""), judgements, complete=False)


SOURCES = [Source("mams", "en", ORIGIN, read)]
