"""The Amazon reviews that come with DMASTE, with their writers' stars."""

from functools import partial

from corpora.detokenise import natural
from corpora.source import Origin, Source, Splits, starred
from corpora.splits import divided

ORIGIN = Origin(
    folder="dmaste_amazon_stars",
    terms="P*",
    licence="MIT License (repository); the text is Amazon customers'",
    credit="Xu et al. 2023",
    repository="https://github.com/NJUNLP/DMASTE",
)
_DOMAINS = ("book", "electronics", "fashion", "grocery", "home", "pet", "toy")


def read(domain: str) -> Splits:
    rows = (line.split("####", 1) for line in ORIGIN.lines(f"{domain}.txt"))
    return divided(starred(natural(text.strip(), split_hyphens=True), int(stars)) for stars, text in rows)


SOURCES = [Source(f"amazon_stars_{domain}", "en", ORIGIN, partial(read, domain)) for domain in _DOMAINS]
