"""Keeping held-out texts out of pooled corpora and of the text that vectors are trained on."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from paddle_senti.dataset.corpus import texts_of
from paddle_senti.document import Document
from paddle_senti.text.tokenizer import Tokenizer

_DISTINCTIVE = 6  # words; a shorter sentence turns up inside other reviews by chance


def gives_away(texts: Sequence[str], held_out: Sequence[str]) -> list[bool]:
    """Whether each text equals a held-out one, or contains a distinctive one, case and punctuation aside."""
    if not held_out:
        return [False] * len(texts)
    whole, by_opening = set(_wordings(held_out)), defaultdict(list)
    for words in whole:
        if len(words) >= _DISTINCTIVE:
            by_opening[words[:2]].append(words)

    def contains_one(words: tuple[str, ...]) -> bool:
        openings = ((at, pair) for at, pair in enumerate(pairwise(words)) if pair in by_opening)
        return any(words[at : at + len(other)] == other for at, pair in openings for other in by_opening[pair])

    return [words in whole or contains_one(words) for words in _wordings(texts)]


def apart_from(documents: Sequence[Document], *held_out: Sequence[Document]) -> list[Document]:
    """The documents that give away none of those in the `held_out` splits."""
    leaks = gives_away(texts_of(documents), texts_of(*held_out))
    return [document for document, leak in zip(documents, leaks, strict=True) if not leak]


def _wordings(texts: Sequence[str]) -> Iterator[tuple[str, ...]]:
    for tokens in Tokenizer().word_lists(texts):
        yield tuple(filter(str.isalnum, tokens)) or tuple(tokens)  # a text of emoji alone is still its own text
