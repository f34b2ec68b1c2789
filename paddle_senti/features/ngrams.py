"""Texts as word ids and as sets of hashed n-grams."""

from collections.abc import Mapping, Sequence

import numpy as np
import safetensors.numpy
from numba import uint64
from pydantic import Field

from paddle_senti.arrays import Array, Ints, Ragged, offsets_of
from paddle_senti.core.jit import inlined, kernel
from paddle_senti.dataset.corpus import Corpus
from paddle_senti.features.base import Features, Input
from paddle_senti.features.words import WordFeaturizer, WordSettings
from paddle_senti.text.index import MAX_KEYS, HashIndex
from paddle_senti.text.scanner import mix
from paddle_senti.text.tokenizer import Tokens
from paddle_senti.text.vocabulary import count_keys, count_texts

_FILE = "ngrams.safetensors"
_NO_EXTENTS = np.zeros((0, 3), np.int64)


class NgramFeaturizer(WordFeaturizer):
    """An n-gram is a 64-bit hash, and only those seen in training have an id, so none share a weight."""

    inputs: Mapping[str, Input] = {
        **WordFeaturizer.inputs,
        "ngrams": Input(
            "int64", ("batch", "ngrams"), f"1 + position in {_FILE} of each distinct n-gram, padded with 0"
        ),
    }

    def __init__(self, words: WordFeaturizer, settings: "NgramSettings", keys: Array) -> None:
        super().__init__(words.tokenizer, words.vocabulary)
        self._settings, self._keys, self._index = settings, keys, HashIndex(keys)
        self.size = len(keys) + 1

    def _from_tokens(self, tokens: Tokens) -> Features:
        words, keys = super()._from_tokens(tokens), self._settings.keys(tokens)
        ngrams = Ragged(*_distinct(self._index.find(keys.values, -1), keys.offsets, self.size))
        return Features({**words.arrays, "ngrams": ngrams}, words.known_words)

    def occurrences(self, texts: Sequence[str]) -> tuple[Ragged, Ints, Ints, Array]:
        """Each text's known n-grams; then, for each token of each mention, its n-gram's place among those,
        its own place among all the tokens, and its fraction of the n-gram."""
        tokens, settings = self.tokenizer.scan(texts), self._settings
        extents = np.empty((len(tokens.spans) * (settings.order + settings.skips + 1), 3), np.int64)
        keys = settings.keys(tokens, extents)
        ids = self._index.find(keys.values, -1).astype(np.int64) + 1
        pairs, owners, mentions = np.unique(
            (keys.owners * self.size + ids)[ids > 0], return_inverse=True, return_counts=True
        )
        first, count, stride = extents[: len(ids)][ids > 0].T
        within_ngram = np.arange(count.sum()) - offsets_of(count)[:-1].repeat(count)
        places = first.repeat(count) + within_ngram * stride.repeat(count)
        ngrams = Ragged(pairs % self.size, offsets_of(np.bincount(pairs // self.size, minlength=len(texts))))
        return ngrams, owners.repeat(count), places, (1 / (count * mentions[owners])).repeat(count)

    def files(self) -> dict[str, bytes]:
        return {**super().files(), _FILE: safetensors.numpy.save({"keys": self._keys})}


class NgramSettings(WordSettings):
    order: int = Field(3, ge=1, le=8)
    """The longest n-gram."""
    skips: int = Field(0, ge=0, le=8)
    """Also pair tokens that have up to so many others between them."""
    stem: int = Field(4, ge=0)
    """Also use so many first letters of each word, which joins its inflections. 0 is off."""
    max_ngrams: int = Field(2_000_000, gt=0, le=MAX_KEYS)
    """The rarest n-grams are dropped, a count at a time, until no more remain. Over two classes share the room."""

    def keys(self, tokens: Tokens, extents: Ints = _NO_EXTENTS) -> Ragged:
        """`extents`, if it is given, gets each key's first token, number of tokens and the stride between them."""
        stems = tokens.prefixes(self.stem) if self.stem else tokens.hashes.values[:0]
        return Ragged(
            *_hash_ngrams(tokens.hashes.values, stems, tokens.hashes.offsets, self.order, self.skips, extents)
        )

    def fit(self, texts: Sequence[str], corpus: Corpus) -> NgramFeaturizer:
        words = super().fit(texts, corpus)
        if corpus.min_texts > 1:  # a hash hides nothing: whoever guesses a name can look its hash up
            keys, counts = count_texts(words.tokenizer, texts, self.keys)
        else:
            keys, counts = count_keys(
                np.concatenate(words.tokenizer.map(lambda tokens: self.keys(tokens).values, texts))
            )
        room = self.max_ngrams * 2 // max(2, len(corpus.labels.get("label", ())))
        too_rare = np.partition(counts, -room - 1)[-room - 1] if len(counts) > room else 0
        return NgramFeaturizer(words, self, keys[counts > max(too_rare, corpus.min_texts - 1)])

    def restore(self, files: Mapping[str, bytes]) -> NgramFeaturizer:
        return NgramFeaturizer(super().restore(files), self, safetensors.numpy.load(files[_FILE])["keys"])


@inlined
def _put(keys: Array, extents: Ints, count: int, key: int, extent: tuple[int, int, int]) -> int:
    keys[count] = key
    if len(extents):
        extents[count, 0], extents[count, 1], extents[count, 2] = extent
    return count + 1


@kernel
def _hash_ngrams(
    hashes: Array, stems: Array, offsets: Ints, order: int, skips: int, extents: Ints
) -> tuple[Array, Ints]:
    keys, count = np.empty(len(hashes) * (order + skips) + len(stems), np.uint64), 0
    key_offsets = np.zeros_like(offsets)
    for text in range(len(offsets) - 1):
        stop = offsets[text + 1]
        for start in range(offsets[text], stop):
            key = uint64(0)
            for at in range(start, min(stop, start + order)):
                key = mix(key, hashes[at])
                count = _put(keys, extents, count, key, (start, at + 1 - start, 1))
            for at in range(start + 2, min(stop, start + 2 + skips)):
                key = mix(mix(at - start, hashes[start]), hashes[at])
                count = _put(keys, extents, count, key, (start, 2, at - start))
            if len(stems):
                count = _put(keys, extents, count, mix(1, stems[start]), (start, 1, 1))
        key_offsets[text + 1] = count
    return keys[:count], key_offsets


@kernel
def _distinct(positions: Ints, offsets: Ints, size: int) -> tuple[Ints, Ints]:
    """Each text's ids, once each, without the n-grams that have none."""
    ids, count = np.empty(len(positions) + 1, np.int32), 0
    id_offsets, seen = np.zeros_like(offsets), np.zeros(size // 8 + 1, np.uint8)
    for text in range(len(offsets) - 1):
        seen[0] = 1
        for position in positions[offsets[text] : offsets[text + 1]]:
            ngram = position + 1
            ids[count] = ngram
            count += 1 - (seen[ngram >> 3] >> (ngram & 7) & 1)  # a branch here could not be predicted
            seen[ngram >> 3] |= 1 << (ngram & 7)
        id_offsets[text + 1] = count
        for ngram in ids[id_offsets[text] : count]:
            seen[ngram >> 3] = 0
    return ids[:count].copy(), id_offsets
