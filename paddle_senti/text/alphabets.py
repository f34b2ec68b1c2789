"""What each character is to the scanner, and what it is folded to. One alphabet is one way of tokenising."""

import string
import unicodedata
from collections.abc import Callable

import numpy as np

from paddle_senti.arrays import Array
from paddle_senti.core.jit import kernel

UNSEEN = 0  # not looked up yet
SPACE = 1  # ends a token
LETTER = 2  # runs of these are words
SINGLE = 3  # a token by itself: punctuation, an emoji, a Chinese character
DELETED = 4  # as if it were not there
MODIFIER = 5  # widens the span of the token before it, and leaves its identity alone: a skin tone
JOINER = 6  # glues two emoji into one

_KIND_SHIFT = 24
_CODE_MASK = (1 << _KIND_SHIFT) - 1


class Alphabet:
    """A rule from a character to (kind, folded character), kept as a table that fills as text is seen."""

    def __init__(self, rule: Callable[[str], tuple[int, str]]) -> None:
        self._rule = rule
        self._table = np.zeros(0x110000, np.uint32)

    def read(self, text: str) -> tuple[Array, Array]:
        """The kind and the folded code point of each character."""
        codes = code_points(text)
        kinds, folded, complete = _look_up(codes, self._table)
        if not complete:
            for code in np.unique(codes[kinds == UNSEEN]).tolist():
                kind, character = self._rule(chr(code))
                self._table[code] = kind << _KIND_SHIFT | ord(character)
            kinds, folded, _ = _look_up(codes, self._table)
        return kinds, folded


def code_points(text: str) -> Array:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


def is_chinese(character: str) -> bool:
    return unicodedata.name(character, "").startswith("CJK") or "\U00020000" <= character <= "\U0003ffff"


@kernel
def _look_up(codes: Array, table: Array) -> tuple[Array, Array, bool]:
    kinds, folded, complete = np.empty(len(codes), np.uint8), np.empty(len(codes), np.uint32), True
    for i in range(len(codes)):
        entry = table[codes[i]]
        kinds[i], folded[i] = entry >> _KIND_SHIFT, entry & _CODE_MASK
        complete &= entry != 0
    return kinds, folded, complete


def _standard(character: str) -> tuple[int, str]:
    category = unicodedata.category(character)
    if character.isspace() or category in ("Cc", "Cs"):
        return SPACE, " "
    if character == "\u200d":
        return JOINER, character
    if category == "Cf":
        return DELETED, character
    if "\U0001f3fb" <= character <= "\U0001f3ff" or "\ufe00" <= character <= "\ufe0f" or category == "Me":
        return MODIFIER, character
    plain = unicodedata.normalize("NFKC", character).lower()  # full-width forms become ordinary ones
    folded = "'" if character in "‘’´" else plain if len(plain) == 1 else character
    return LETTER if category[0] in "LMN" and not is_chinese(character) else SINGLE, folded


def _book(character: str) -> tuple[int, str]:
    if character in string.whitespace:
        return SPACE, " "
    if character in string.punctuation:
        return DELETED, character
    return LETTER, character.lower() if character.isascii() else character


def _wording(character: str) -> tuple[int, str]:
    kind, folded = _standard(character)
    is_punctuation = folded in string.punctuation or unicodedata.category(character)[0] == "P"
    return LETTER if kind in (LETTER, SINGLE) and not is_punctuation else DELETED, folded


def _presplit(character: str) -> tuple[int, str]:
    kind, folded = _standard(character)
    return (SPACE, " ") if character == " " else (LETTER, "_" if kind == SPACE else folded)


PRESPLIT = Alphabet(_presplit)
"""For a treebank's words: only a space separates them."""
STANDARD = Alphabet(_standard)
BOOK = Alphabet(_book)
"""`paddle.dataset.imdb`'s: ASCII punctuation deleted, ASCII lower case, split at ASCII white space."""
WORDING = Alphabet(_wording)
"""Makes a whole text one token, without case, spaces or punctuation: equal for duplicates."""
