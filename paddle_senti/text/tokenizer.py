"""Tokens with offsets for English, Chinese and mixtures of them."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import Literal, TypeVar

import numpy as np

from paddle_senti.arrays import Array, Ints, Ragged, offsets_of
from paddle_senti.core import threads
from paddle_senti.core.errors import UserError
from paddle_senti.text import alphabets
from paddle_senti.text.scanner import hash_prefixes, hash_rows, scan
from paddle_senti.text.segmenter import Segmenter

Style = Literal["standard", "jieba", "book", "presplit"]
Result = TypeVar("Result")

MAX_CHARACTERS = 1_000_000
_CHUNK_CHARACTERS = 200_000  # the scanner's arrays for a chunk stay in cache
_LINE_BREAK_TAG = re.compile(r"<(?:br|BR) ?/?>")
_UNGLUED = np.zeros(0, np.bool_)


@dataclass(frozen=True)
class Tokens:
    """The tokens of several texts."""

    hashes: Ragged
    spans: Ints
    """[tokens, 2]: start and end, in code points of the original text."""
    _kinds: Array
    _codes: Array
    _bounds: Ints

    def prefixes(self, size: int) -> Array:
        return hash_prefixes(self._codes, self._bounds, self.spans, self.hashes.offsets, size)

    def distinct(self) -> tuple[list[str], Ragged]:
        """The different spellings, and each token's position among them."""
        _, first, places = np.unique(self.hashes.values, return_index=True, return_inverse=True)
        return self.spell(first), Ragged(places, self.hashes.offsets)

    def spell(self, chosen: Ints) -> list[str]:
        """The folded spelling of the tokens at these positions of `hashes.values`."""
        texts = np.searchsorted(self.hashes.offsets, chosen, side="right") - 1
        hashed = (self._kinds == alphabets.LETTER) | (self._kinds == alphabets.SINGLE)
        spans = offsets_of(hashed)[self.spans[chosen] + self._bounds[texts, None]]
        letters = self._codes[hashed].tobytes().decode("utf-32-le", "surrogatepass")
        return [letters[start:end] for start, end in spans.tolist()]


class Tokenizer:
    """`standard` keeps words, punctuation and emoji, and takes Chinese a character at a time.

    `jieba` joins Chinese characters into words, `book` is `paddle.dataset.imdb`'s tokeniser, and
    `presplit` cuts at spaces alone.
    """

    def __init__(self, style: Style = "standard", user_dictionary: str = "") -> None:
        self.style = style
        self.user_dictionary = user_dictionary
        self._segmenter = Segmenter(user_dictionary) if style == "jieba" else None

    def scan(self, texts: Sequence[str]) -> Tokens:
        if self.style in ("book", "presplit"):
            return _scan(texts, alphabets.BOOK if self.style == "book" else alphabets.PRESPLIT)
        return _scan([without_tags(text) for text in texts], alphabets.STANDARD, self._segmenter)

    def map(self, use: Callable[[Tokens], Result], texts: Sequence[str]) -> list[Result]:
        """Scan the texts in chunks, on all threads, and keep what `use` makes of each chunk."""
        return threads.spread(lambda chunk: use(self.scan(chunk)), _chunks(texts))

    def scans(self, texts: Sequence[str]) -> list[Callable[[], Tokens]]:
        """A function for each chunk of the texts. Scanning again is cheaper than keeping every token."""
        return [partial(self.scan, chunk) for chunk in _chunks(texts)]

    def word_lists(self, texts: Sequence[str]) -> Iterator[list[str]]:
        """Each text's tokens as folded strings."""
        for chunk in _chunks(texts):
            words, places = self.scan(chunk).distinct()
            spelt = np.array(words, object)[places.values].tolist()
            yield from (spelt[start:stop] for start, stop in pairwise(places.offsets.tolist()))

    def split(self, text: str) -> list[tuple[str, int, int]]:
        """One text's tokens as (folded spelling, start, end)."""
        tokens = self.scan([text])
        words = tokens.spell(np.arange(len(tokens.spans)))
        return [(word, start, end) for word, (start, end) in zip(words, tokens.spans.tolist(), strict=True)]


def hash_words(words: Sequence[str]) -> Array:
    """The hashes of tokens, given their folded spellings."""
    return hash_rows(alphabets.code_points("".join(words)), _bounds(words))


def fingerprints(texts: Sequence[str]) -> Array:
    """A hash of each text that ignores case, spaces and punctuation."""

    def of_chunk(chunk: Sequence[str]) -> Array:
        hashes = _scan([without_tags(text) for text in chunk], alphabets.WORDING).hashes
        prints = np.zeros(len(chunk), np.uint64)
        prints[hashes.lengths > 0] = hashes.values
        return prints

    return np.concatenate(threads.spread(of_chunk, _chunks(texts)))


def check_length(text: str, place: str = "A text") -> None:
    if len(text) > MAX_CHARACTERS:
        raise UserError(f"{place} has {len(text):,} characters; the limit is {MAX_CHARACTERS:,}. Split it up.")


def _scan(texts: Sequence[str], alphabet: alphabets.Alphabet, segmenter: Segmenter | None = None) -> Tokens:
    check_length(max(texts, key=len, default=""))
    bounds = _bounds(texts)
    kinds, codes = alphabet.read("".join(texts))
    hashes, spans, offsets = scan(kinds, codes, bounds, segmenter.glue(codes, bounds) if segmenter else _UNGLUED)
    return Tokens(Ragged(hashes, offsets), spans, kinds, codes, bounds)


def without_tags(text: str) -> str:
    return _LINE_BREAK_TAG.sub(lambda tag: " " * len(tag[0]), text) if "<" in text else text


def _bounds(texts: Sequence[str]) -> Ints:
    return offsets_of(list(map(len, texts)))


def _chunks(texts: Sequence[str]) -> list[Sequence[str]]:
    starts = np.flatnonzero(np.diff(_bounds(texts)[:-1] // _CHUNK_CHARACTERS)) + 1
    return [texts[start:stop] for start, stop in pairwise([0, *starts.tolist(), len(texts)])]
