"""Words and their ids."""

import unicodedata
from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np

from paddle_senti.arrays import Array, Ragged
from paddle_senti.core import threads
from paddle_senti.text.index import HashIndex
from paddle_senti.text.tokenizer import Tokens, hash_words

UNKNOWN = "<unk>"


class Vocabulary:
    """As in the book, `<unk>` is last and id 0 is a word: only lengths tell padding apart."""

    def __init__(self, words: Sequence[str]) -> None:
        self.words = list(words)
        self.unknown = len(self.words) - 1
        self._index = HashIndex(hash_words(self.words[:-1]))

    @classmethod
    def of(
        cls, scans: Sequence[Callable[[], Tokens]], min_count: int = 1, max_words: int | None = None
    ) -> "Vocabulary":
        """The words seen at least `min_count` times, by falling count and then by spelling."""
        tallies = threads.spread(lambda scan: np.unique(scan().hashes.values, return_counts=True), scans)
        hashes, inverse = np.unique(np.concatenate([distinct for distinct, _ in tallies]), return_inverse=True)
        counts = np.bincount(inverse, np.concatenate([counts for _, counts in tallies]))
        if max_words and len(counts) > max_words:
            min_count = max(min_count, np.sort(counts)[-max_words])
        index, unspelt = HashIndex(hashes), counts >= min_count
        ranked: list[tuple[float, str]] = []
        for scan in scans:
            if not unspelt.any():
                break
            tokens = scan()
            found = index.find(tokens.hashes.values, -1)
            candidates = np.flatnonzero(unspelt[found])
            new, first = np.unique(found[candidates], return_index=True)
            unspelt[new] = False
            ranked += zip((-counts[new]).tolist(), tokens.spell(candidates[first]), strict=True)
        return cls([*(word for _, word in sorted(ranked)[:max_words]), UNKNOWN])

    def __len__(self) -> int:
        return len(self.words)

    def ids(self, tokens: Tokens) -> Ragged:
        return Ragged(self._index.find(tokens.hashes.values, self.unknown), tokens.hashes.offsets)

    @cached_property
    def is_word(self) -> Array:
        """For each id, whether it is a known word or emoji rather than punctuation or `<unk>`."""
        worded = [len(word) != 1 or unicodedata.category(word)[0] != "P" for word in self.words[:-1]]
        return np.array([*worded, False])
