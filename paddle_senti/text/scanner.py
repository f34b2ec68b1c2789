"""The kernel that cuts characters into tokens. A token is a span and a 64-bit hash; no string is made."""

import numpy as np
from numba import uint64

from paddle_senti.arrays import Array, Ints
from paddle_senti.core.jit import inlined, kernel
from paddle_senti.text.alphabets import DELETED, JOINER, LETTER, MODIFIER, SINGLE, SPACE

_APOSTROPHE, _N, _T = map(ord, "'nt")


@inlined
def mix(state: int, value: int) -> int:
    """Fold a value into a hash. Saved models hold these hashes: a change here is a new format version."""
    product = (uint64(state) ^ uint64(value) ^ uint64(0x2545F4914F6CDD1D)) * uint64(0x9E3779B97F4A7C15)
    return product ^ (product >> uint64(32))  # type: ignore[no-any-return]


@kernel
def hash_rows(codes: Array, offsets: Ints) -> Array:
    """The hash that `scan` gives a token with each row's spelling."""
    hashes = np.zeros(len(offsets) - 1, np.uint64)
    for row in range(len(hashes)):
        for code in codes[offsets[row] : offsets[row + 1]]:
            hashes[row] = mix(hashes[row], code)
    return hashes


@kernel
def hash_prefixes(codes: Array, bounds: Ints, spans: Ints, offsets: Ints, size: int) -> Array:
    """A hash of the first `size` characters of each token."""
    hashes = np.empty(len(spans), np.uint64)
    for text in range(len(offsets) - 1):
        for token in range(offsets[text], offsets[text + 1]):
            state = uint64(0)
            for at in range(spans[token, 0], min(spans[token, 1], spans[token, 0] + size)):
                state = mix(state, codes[bounds[text] + at])
            hashes[token] = state
    return hashes


@inlined
def _clitic_length(kinds: Array, codes: Array, at: int) -> int:
    """How many characters from `at` open a new word: 3 for the n't of don't, 2 for the 's of it's, else 0."""
    if codes[at] == _N and at + 2 < len(codes) and codes[at + 1] == _APOSTROPHE and codes[at + 2] == _T:
        return 3 if kinds[at + 1] == SINGLE else 0
    if codes[at] == _APOSTROPHE and kinds[at] == SINGLE and at + 1 < len(codes) and kinds[at + 1] == LETTER:
        return 2 if at > 0 and kinds[at - 1] == LETTER else 0
    return 0


@kernel
def scan(kinds: Array, codes: Array, bounds: Ints, glued: Array) -> tuple[Array, Array, Ints]:
    """Tokenise the texts that lie between `bounds`.

    `glued`, unless it is empty, marks the characters that continue a word by a segmenter's choice.
    Returns each token's hash, its [start, end) within its text, and each text's first token.
    """
    hashes, spans = np.empty(len(codes), np.uint64), np.empty((len(codes), 2), np.int32)
    offsets, last = np.zeros(len(bounds), np.int64), -1
    for text in range(len(bounds) - 1):
        text_kinds, text_codes = kinds[bounds[text] : bounds[text + 1]], codes[bounds[text] : bounds[text + 1]]
        before, clitic_end, state = SPACE, 0, uint64(0)
        for at in range(len(text_codes)):
            kind, code = text_kinds[at], text_codes[at]
            if kind == LETTER or kind == SINGLE:
                continues = before == (LETTER if kind == LETTER else JOINER) and (kind == LETTER or code > 0x2100)
                if len(glued) and glued[bounds[text] + at] and before != SPACE:
                    continues = True
                if at < clitic_end:
                    continues, kind = True, LETTER
                elif code == _N or code == _APOSTROPHE:
                    clitic_end = at + _clitic_length(text_kinds, text_codes, at)
                    continues = continues and clitic_end == at
                if not continues:
                    last, state = last + 1, uint64(0)
                    spans[last, 0] = at
                state = mix(state, code)
                before = kind
                hashes[last], spans[last, 1] = state, at + 1
            elif kind == MODIFIER and before != SPACE:
                spans[last, 1] = at + 1
            elif kind == JOINER and before == SINGLE:
                before = JOINER
            elif kind != DELETED and kind != JOINER:
                before = SPACE
        offsets[text + 1] = last + 1
    return hashes[: last + 1], spans[: last + 1], offsets
