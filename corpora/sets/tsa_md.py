"""TSA-MD: crowd-written reviews in many domains. The crowd missed many targets."""

from typing import Any

from corpora.judgements import Judgement, bare, judged, polarity
from corpora.source import Annotated, Origin, Source, Splits

ORIGIN = Origin(
    folder="tsa_md",
    terms="P",
    licence='Apache License 2.0 (the README applies it to "This code")',
    credit="Toledo-Ronen et al. 2022",
    repository="https://github.com/IBM/yaso-tsa",
)


def read() -> Splits:
    return {split: [_document(item) for item in ORIGIN.json(f"TSA-MD.{split}.json")] for split in ("train", "dev")}


def _document(item: Any) -> Annotated:
    judgements = [
        Judgement((target["location"]["begin"], target["location"]["end"]), None, polarity(target["sentiment"]))
        for target in item["targets"]
    ]
    return judged(item["text"], bare(item["text"], judgements), complete=False)


SOURCES = [Source("tsa_md", "en", ORIGIN, read)]
