"""Keeping held-out texts out of pooled corpora and of the text that vectors are trained on."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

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


def _wordings(texts: Sequence[str]) -> Iterator[tuple[str, ...]]:
    return (tuple(filter(str.isalnum, words)) for words in Tokenizer().word_lists(texts))
