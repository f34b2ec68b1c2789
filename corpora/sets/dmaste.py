"""DMASTE: whole Amazon reviews with triplets, implicit aspects included."""

from functools import partial

from corpora.source import SPLITS, Origin, Source, Splits
from corpora.triplets import read_triplets

ORIGIN = Origin(
    folder="dmaste",
    terms="P*",
    licence="MIT License (repository)",
    credit="Xu et al. 2023",
    repository="https://github.com/NJUNLP/DMASTE",
)
_WITH_TRAINING = ("beauty", "electronics", "fashion", "home")
_HELD_OUT = ("book", "grocery", "pet", "toy")


def read(domain: str, tokenised: bool) -> Splits:
    return {
        split: [read_triplets(line, tokenised) for line in ORIGIN.lines(f"{domain}/{split}.txt")]
        for split in (SPLITS if domain in _WITH_TRAINING else ("dev", "test"))
    }


SOURCES = [
    Source(f"dmaste_{domain}{suffix}", "en", ORIGIN, partial(read, domain, tokenised=bool(suffix)))
    for domain in (*_WITH_TRAINING, *_HELD_OUT)
    for suffix in ("", "_tokenised")
]
