"""Cutting texts into an encoder's pieces."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np
import tokenizers

from paddle_senti.arrays import Ints, Ragged, offsets_of
from paddle_senti.core.errors import UserError
from paddle_senti.features.pretrained_files import word_pieces
from paddle_senti.text.tokenizer import without_tags

TOKENIZER_FILE = "tokenizer.json"
_LONG_TEXT = 50_000  # characters, from which cutting would hold up the requests of other threads
_SURROGATE = re.compile("[\ud800-\udfff]")


class Cut(NamedTuple):
    """The pieces of several texts, without those that open and close a window."""

    ids: Ragged
    starts: Ints
    """Where each piece starts in its text."""
    tokens: Ragged
    """The spans of the tokens that the pieces cover."""


class Cutter:
    """Cuts a whole text with the checkpoint's own tokenizer, as it was pretrained."""

    def __init__(self, tokenizer: tokenizers.Tokenizer) -> None:
        self._tokenizer = tokenizer
        tokenizer.no_padding()
        tokenizer.no_truncation()
        tokenizer.encode_special_tokens = True  # "[SEP]" in a review is text
        if len(ends := tokenizer.encode("").ids) != 2 or ends[0] == ends[1]:
            raise UserError(
                "The encoder's tokenizer must put one piece before a text and another after it, like BERT's."
            )
        self.opener, self.closer = ends
        found = (tokenizer.token_to_id(piece) for piece in ("[UNK]", "<unk>"))
        self.unknown: int = next((piece for piece in found if piece is not None), self.closer)

    def cut(self, texts: Sequence[str], tokens: Ragged) -> Cut:
        """`tokens` are the spans of our own tokens."""
        ids: list[int] = []
        spans: list[Ints] = []
        pending: list[tuple[int, int]] = []
        counts = []
        for text in texts:
            encoding = self._encode(_SURROGATE.sub("\ufffd", without_tags(text)))
            counts.append(len(encoding))
            ids += encoding.ids
            pending += encoding.offsets
            if len(pending) > 10_000:  # as tuples they take eight times the room
                spans.append(_flat(pending))
                pending = []
        pieces = np.array(ids, np.int64)
        pieces[(pieces == self.opener) | (pieces == self.closer)] = self.unknown  # a Unigram can still spell "<s>"
        return Cut(Ragged(pieces, offsets_of(counts)), np.concatenate([*spans, _flat(pending)])[::2], tokens)

    def _encode(self, text: str) -> tokenizers.Encoding:
        """Only the library's batches release the GIL. They also start threads, of which it warns after a fork."""
        if len(text) > _LONG_TEXT:
            return self._tokenizer.encode_batch([text], add_special_tokens=False)[0]
        return self._tokenizer.encode(text, add_special_tokens=False)

    def spell(self, ids: Sequence[int]) -> list[str]:
        return [self._tokenizer.id_to_token(piece) or "" for piece in ids]

    def size(self) -> int:
        return int(self._tokenizer.get_vocab_size())

    def files(self) -> dict[str, bytes]:
        return {TOKENIZER_FILE: self._tokenizer.to_str().encode()}

    def description(self) -> dict[str, object]:
        """What encoder.json holds besides the blueprint."""
        return {}


class TokenCutter(Cutter):
    """How the models of release 0.3.0 read: each of our tokens is cut by itself, until `room` pieces are full."""

    def __init__(self, pieces: Sequence[str], lower_case: bool, room: int) -> None:
        super().__init__(word_pieces(pieces, lower_case))
        splitters = tokenizers.pre_tokenizers
        symbols = splitters.Split(tokenizers.Regex(r"[\p{S}〇ØŋƱ]"), "isolated")  # PaddleNLP parts these too
        self._tokenizer.pre_tokenizer = splitters.Sequence([splitters.BertPreTokenizer(), symbols])
        self._description: dict[str, object] = {"pieces": pieces, "lower_case": lower_case}
        self._room, self._pieces_of = room, lru_cache(100_000)(self._cut_token)

    def cut(self, texts: Sequence[str], tokens: Ragged) -> Cut:
        rows, starts, read = [], [], np.zeros(len(texts), np.int64)
        for row, text in enumerate(texts):
            pieces: list[int] = []
            for span in tokens[row][: self._room].tolist():
                # We cut "do|n't"; BERT learnt "don|'t".
                start, end = (edge + (text[edge : edge + 3].lower() in ("n't", "n’t")) for edge in span)
                word = self._pieces_of(text[start:end])
                if len(pieces) + len(word) > self._room:
                    break
                pieces += word
                starts += [span[0]] + [span[0] + 1] * (len(word) - 1)
                read[row] += 1
            rows.append(pieces)
        return Cut(Ragged.of(rows), np.array(starts, np.int64), tokens.first(read))

    def files(self) -> dict[str, bytes]:
        return {}

    def description(self) -> dict[str, object]:
        return self._description

    def _cut_token(self, token: str) -> list[int]:
        plain = unicodedata.normalize("NFKC", _SURROGATE.sub("", token)).replace("’", "'")
        model, pieces = self._tokenizer.model, []
        for word, _ in self._tokenizer.pre_tokenizer.pre_tokenize_str(self._tokenizer.normalizer.normalize_str(plain)):
            found = [piece.id for piece in model.tokenize(word)]
            pieces += [piece.id for piece in model.tokenize(word.lower())] if found == [self.unknown] else found
        return pieces[: len(token)] or [self.unknown]


def _flat(pairs: Sequence[tuple[int, int]]) -> Ints:
    return np.fromiter(chain.from_iterable(pairs), np.int32, 2 * len(pairs))
