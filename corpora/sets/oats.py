"""OATS: food and hotel sentences. Many lines without a quad are plainly polar, so those teach nothing."""

from functools import partial

from corpora.judgements import bare, judged, polarity, respelt
from corpora.quoted import located, tuples
from corpora.source import NONE_STATED, SPLITS, Annotated, Origin, Source, Splits

ORIGIN = Origin(
    folder="oats",
    terms="N",
    licence=NONE_STATED,
    credit="Chebolu et al. 2024",
    repository="https://github.com/RiTUAL-UH/OATS-ABSA",
)


def read(domain: str) -> Splits:
    return {split: [_document(line) for line in ORIGIN.lines(f"{domain}/quads/{split}.txt")] for split in SPLITS}


def _document(line: str) -> Annotated:
    text, listing = line.rsplit("####", 1)
    quoted = [(aspect, opinion, polarity(name)) for aspect, _, name, opinion in tuples(listing, 4)]
    judgements, is_sure = located(text, quoted)
    text, judgements = respelt(text, judgements, split_hyphens=True)
    return judged(text, bare(text, judgements), complete=is_sure)


SOURCES = [
    Source("oats_food", "en", ORIGIN, partial(read, "amazon_ff")),
    Source("oats_hotel", "en", ORIGIN, partial(read, "hotels")),
]
