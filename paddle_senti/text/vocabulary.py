"""Words and their ids."""

import unicodedata
from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np

from paddle_senti.arrays import Array, Ints, Ragged
from paddle_senti.core import threads
from paddle_senti.core.errors import UserError
from paddle_senti.core.jit import kernel
from paddle_senti.text.index import HashIndex
from paddle_senti.text.tokenizer import Tokenizer, Tokens, fingerprints, hash_words

UNKNOWN = "<unk>"


class Vocabulary:
    """As in the book, `<unk>` is last and id 0 is a word: only lengths tell padding apart."""

    def __init__(self, words: Sequence[str]) -> None:
        self.words = list(words)
        self.unknown = len(self.words) - 1
        self._index = HashIndex(hash_words(self.words[:-1]))

    @classmethod
    def of(
        cls,
        scans: Sequence[Callable[[], Tokens]],
        min_count: int = 1,
        max_words: int | None = None,
        allowed: Array | None = None,
    ) -> "Vocabulary":
        """The words seen at least `min_count` times, by falling count and then by spelling.

        `scans` give the tokens. `allowed`, if given, are the hashes of the only words that may be kept.
        """
        tallies = threads.spread(lambda scan: np.unique(scan().hashes.values, return_counts=True), scans)
        hashes, inverse = np.unique(np.concatenate([distinct for distinct, _ in tallies]), return_inverse=True)
        counts = np.bincount(inverse, np.concatenate([counts for _, counts in tallies]))
        if allowed is not None:
            counts[~np.isin(hashes, allowed)] = 0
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


def distinct_texts(texts: Sequence[str]) -> list[str]:
    """One of each text, case and punctuation aside."""
    return [texts[place] for place in np.unique(fingerprints(texts), return_index=True)[1]]


def count_texts(
    tokenizer: Tokenizer, texts: Sequence[str], keys_of: Callable[[Tokens], Ragged] = lambda tokens: tokens.hashes
) -> tuple[Array, Ints]:
    """The hashes of the words, or of other `keys_of` the tokens, and how many distinct texts hold each."""

    def once_a_text(tokens: Tokens) -> Array:
        keys = keys_of(tokens)
        return _once_a_row(keys.values, keys.offsets, 1 << int(2 * keys.lengths.max(initial=1)).bit_length())

    return count_keys(np.concatenate(tokenizer.map(once_a_text, distinct_texts(texts))))


def count_keys(keys: Array) -> tuple[Array, Ints]:
    """`np.unique` with counts, in half its memory: `keys` are sorted in place."""
    keys.sort()
    is_first = np.ones(len(keys), np.bool_)
    is_first[1:] = keys[1:] != keys[:-1]
    starts = np.flatnonzero(is_first)
    return keys[starts], np.diff(starts, append=len(keys))


def shared_words(tokenizer: Tokenizer, texts: Sequence[str], min_texts: int) -> Array | None:
    """The hashes of the words that at least `min_texts` distinct texts hold, or None if that is every word."""
    if min_texts == 1:
        return None
    hashes, counts = count_texts(tokenizer, texts)
    if counts.max(initial=0) < min_texts:
        raise UserError(
            f"No word is in {min_texts} different training texts, and a model keeps no rarer ones, as they may be "
            "people's names or numbers. Add texts, or set data.min_texts=1 if you will not share the model."
        )
    return hashes[counts >= min_texts]


@kernel
def _once_a_row(keys: Array, offsets: Ints, size: int) -> Array:
    """Each row's keys without repeats, through a hash table of `size`, a power of two."""
    seen, owners = np.empty(size, np.uint64), np.full(size, -1)
    kept, count = np.empty_like(keys), 0
    for row in range(len(offsets) - 1):
        for key in keys[offsets[row] : offsets[row + 1]]:
            slot = np.int64(key & np.uint64(size - 1))
            while owners[slot] == row and seen[slot] != key:
                slot = (slot + 1) & (size - 1)
            if owners[slot] != row:
                seen[slot], owners[slot], kept[count] = key, row, key
                count += 1
    return kept[:count]
