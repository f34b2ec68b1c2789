"""ASTE-V2: triplets on SemEval-2014's sentences, so no ready model learns from it."""

from functools import partial

from corpora.source import SPLITS, Origin, Source, Splits
from corpora.triplets import read_triplets

ORIGIN = Origin(
    folder="aste_v2",
    terms="N",
    licence="None stated; the text is SemEval's",
    credit="Xu et al. 2020",
    repository="https://github.com/xuuuluuu/SemEval-Triplet-data",
)


def read(domain: str, tokenised: bool) -> Splits:
    lines = {split: ORIGIN.lines(f"{domain}/{split}_triplets.txt") for split in SPLITS}
    return {split: [read_triplets(line, tokenised) for line in lines[split]] for split in SPLITS}


SOURCES = [
    Source(
        f"aste_v2_{domain}{suffix}", "en", ORIGIN, partial(read, domain, tokenised=bool(suffix)), evaluation_only=True
    )
    for domain in ("14res", "14lap")
    for suffix in ("", "_tokenised")
]
