"""M-ABSA: aspects without opinion words; the Chinese is a translation.

The restaurant part is SemEval's, and the English food, hotel and laptop parts are in OATS and MEMD,
so they are left out.
"""

from functools import partial

from corpora.judgements import bare, judged, polarity, respelt
from corpora.quoted import ABSENT, located, tuples
from corpora.source import NONE_STATED, SPLITS, Annotated, Origin, Source, Splits

ORIGIN = Origin(
    folder="m_absa",
    terms="N",
    licence=NONE_STATED,
    credit="Wu et al. 2025",
    repository="https://github.com/swaggy66/M-ABSA",
)
_LOOSE = ("phone", "sight")  # their terms include verbs, whole clauses and mere mentions


def read(domain: str, language: str) -> Splits:
    lines = {split: ORIGIN.lines(f"{domain}/{language}/{split}.txt") for split in SPLITS}
    return {split: [_document(line, domain) for line in lines[split]] for split in SPLITS}


def _document(line: str, domain: str) -> Annotated:
    text, listing = line.rsplit("####", 1)
    judgements, is_sure = located(text, [(aspect, ABSENT, polarity(name)) for aspect, _, name in tuples(listing, 3)])
    text, judgements = respelt(text, judgements)  # the translation left spaces around its terms
    return judged(text, bare(text, judgements), complete=is_sure and domain not in _LOOSE)


SOURCES = [
    *(
        Source(f"m_absa_zh_{domain}", "zh", ORIGIN, partial(read, domain, "zh"))
        for domain in ("food", "hotel", "laptop", *_LOOSE)
    ),
    *(Source(f"m_absa_en_{domain}", "en", ORIGIN, partial(read, domain, "en")) for domain in _LOOSE),
]
