"""Words and their ids."""

import unicodedata
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from paddle_senti.arrays import Array, Ragged
from paddle_senti.text.index import HashIndex
from paddle_senti.text.tokenizer import Tokenizer, Tokens, hash_words

UNKNOWN = "<unk>"


class Vocabulary:
    """As in the book, `<unk>` is last and id 0 is a word: only lengths tell padding apart."""

    def __init__(self, words: Sequence[str]) -> None:
        self.words = list(words)
        self.unknown = len(self.words) - 1
        self._index = HashIndex(hash_words(self.words[:-1]))

    @classmethod
    def count(
        cls, tokenizer: Tokenizer, texts: Sequence[str], min_count: int = 1, max_words: int | None = None
    ) -> "Vocabulary":
        """The words seen at least `min_count` times, by falling count and then by spelling."""
        chunks = tokenizer.map(lambda tokens: (tokens, *np.unique(tokens.hashes.values, return_counts=True)), texts)
        hashes, inverse = np.unique(np.concatenate([distinct for _, distinct, _ in chunks]), return_inverse=True)
        counts = np.bincount(inverse, np.concatenate([counts for _, _, counts in chunks]))
        index, unspelt, ranked = HashIndex(hashes), counts >= min_count, []
        for tokens, _, _ in chunks:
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
        worded = [len(word) > 1 or unicodedata.category(word)[0] != "P" for word in self.words[:-1]]
        return np.array([*worded, False])
