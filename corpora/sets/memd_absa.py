"""MEMD-ABSA: review sentences in five domains, with implicit aspects and opinions."""

from functools import partial
from typing import Any

from corpora.judgements import Judgement, bare, judged, polarity, respelt, token_span
from corpora.source import NONE_STATED, SPLITS, Annotated, Origin, Source, Splits

ORIGIN = Origin(
    folder="memd_absa",
    terms="N",
    licence=NONE_STATED,
    credit="Cai et al. 2023",
    repository="https://github.com/NUSTM/MEMD-ABSA",
)


def read(domain: str) -> Splits:
    items = {split: ORIGIN.json(f"{domain.title()}/{split.title()}.json") for split in SPLITS}
    return {split: [_document(item, split_hyphens=domain == "laptop") for item in items[split]] for split in SPLITS}


def _document(item: Any, split_hyphens: bool) -> Annotated:
    tokens = ['"' if token in ("``", "''") else token for token in item["raw_words"].split()]
    judgements = []
    for quad in item["quadruples"]:
        aspect, opinion = (
            token_span(tokens, quad[part]["from"], quad[part]["to"] - 1) for part in ("aspect", "opinion")
        )
        judgements.append(Judgement(aspect, opinion, polarity(quad["sentiment"])))
    text, judgements = respelt(" ".join(tokens), judgements, split_hyphens)
    return judged(text, bare(text, judgements))


SOURCES = [
    Source(f"memd_{domain}", "en", ORIGIN, partial(read, domain))
    for domain in ("books", "clothing", "hotel", "laptop", "restaurant")
]
