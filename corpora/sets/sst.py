"""The Stanford Sentiment Treebank: polar sentences and phrases, and the neutral ones apart."""

import re
from functools import partial

from corpora.built_in import built_in
from corpora.detokenise import natural
from corpora.source import NONE_STATED, SPLITS, Annotated, Origin, Source, Splits
from paddle_senti.document import NEUTRAL

ORIGIN = Origin(
    folder="sst",
    terms="N",
    licence=NONE_STATED,
    credit="Socher et al. 2013",
    repository="https://nlp.stanford.edu/sentiment/",
)
_PIECE = re.compile(r"\(([0-4]) |([^() ]+)|\)")
_SHORTEST_PHRASE = 4  # tokens
_SPELLINGS = {"``": '"', "''": '"', "`": "'", "-LRB-": "(", "-RRB-": ")", "\\": ""}


def read_neutral() -> Splits:
    splits = built_in("sst5", _respelt)
    return {split: [document for document in splits[split] if document.label == NEUTRAL] for split in SPLITS}


def read_neutral_phrases() -> Splits:
    phrases = (phrase for tree in ORIGIN.lines("train.txt") for phrase in _plain_phrases(tree))
    return {"train": [Annotated(_respelt(phrase), NEUTRAL) for phrase in phrases]}


def _plain_phrases(tree: str) -> list[str]:
    """The longest phrases in which every part is neutral."""
    words: list[str] = []
    opened: list[tuple[int, int]] = []  # a phrase's first word, and how many polar phrases came before it
    ends: dict[int, int] = {}
    polar = 0
    for label, word in _PIECE.findall(tree):
        if label:
            opened.append((len(words), polar))
            polar += label != "2"
        elif word:
            words.append(word)
        else:
            start, polar_before = opened.pop()
            if polar == polar_before:
                ends = {first: end for first, end in ends.items() if first < start} | {start: len(words)}
    return [" ".join(words[start:end]) for start, end in ends.items() if end - start >= _SHORTEST_PHRASE]


def _respelt(text: str) -> str:
    for token, spelling in _SPELLINGS.items():
        text = text.replace(token, spelling)
    return natural(text)


SOURCES = [
    Source("sst2", "en", ORIGIN, partial(built_in, "sst2", _respelt)),
    Source("sst2_phrases", "en", ORIGIN, partial(built_in, "sst2_phrases", _respelt)),
    Source("sst_neutral", "en", ORIGIN, read_neutral),
    Source("sst_neutral_phrases", "en", ORIGIN, read_neutral_phrases),
]
