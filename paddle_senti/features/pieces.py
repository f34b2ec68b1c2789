"""Texts as a pretrained encoder's word pieces. Our own tokens are cut into pieces, so offsets carry over."""

import json
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
from pydantic import Field, TypeAdapter

from paddle_senti.arrays import Array, Ints, Ragged
from paddle_senti.dataset.examples import Corpus
from paddle_senti.features import pretrained_files
from paddle_senti.features.base import FeatureSettings, Input, SpanFeatures, cuts
from paddle_senti.text.tokenizer import Tokenizer

_FILE = "encoder.json"
_ASPECT_PIECES = 16
_UNKNOWN = "[UNK]"


@dataclass(frozen=True)
class PieceFeatures(SpanFeatures):
    """Its `words` are the places of each token's first piece in `pieces`."""

    def with_aspects(self, tokens: Ints) -> "PieceFeatures":
        """Repeats each aspect as BERT's second sentence, and counts `aspect` in pieces."""
        pieces, segments, ranges = [], [], []
        for row, bounds in enumerate(tokens):
            own = self.arrays["pieces"][row]
            first, stop = np.append(self.arrays["words"][row], len(own) - 1)[bounds]
            second = [*own[first:stop][: _ASPECT_PIECES - 1], own[-1]]
            pieces.append([*own, *second])
            segments.append([0] * len(own) + [1] * len(second))
            ranges.append([first, stop])
        arrays = {"pieces": Ragged.of(pieces), "segments": Ragged.of(segments), "aspect": Ragged.of(ranges)}
        return replace(self, arrays={**self.arrays, **arrays})

    def batch(self, rows: Ints, names: Iterable[str]) -> dict[str, Array]:
        lengths = self.arrays["pieces"].lengths[rows]
        return {name: lengths if name == "lengths" else self.arrays[name].padded(rows) for name in names}


class PieceFeaturizer:
    inputs: Mapping[str, Input] = {
        "pieces": Input("int64", ("batch", "pieces"), f"positions in the pieces of {_FILE}, from [CLS] to [SEP]"),
        "segments": Input("int64", ("batch", "pieces"), "0 for the text, and 1 for an aspect repeated after it"),
        "lengths": Input("int64", ("batch",), "pieces in each text"),
        "words": Input("int64", ("batch", "tokens"), "the place of each token's first piece"),
        "aspect": Input("int64", ("batch", 2), "the aspect's first piece, and the one after its last"),
    }

    def __init__(self, settings: "PieceSettings", blueprint: pretrained_files.Blueprint) -> None:
        self.encoder, self.blueprint, self.tokenizer = settings.encoder, blueprint, Tokenizer()
        positions = blueprint.shape.get("max_position_embeddings", 512)
        self._room = min(settings.max_pieces, positions - _ASPECT_PIECES) - 1
        self._ids = {piece: place for place, piece in enumerate(blueprint.pieces)}
        bert = pretrained_files.paddlenlp("transformers.bert.tokenizer")
        self._basic = bert.BasicTokenizer(blueprint.lower_case)
        self._wordpiece = bert.WordpieceTokenizer(self._ids, _UNKNOWN)
        self._cut = lru_cache(100_000)(self._pieces_of)

    def encode(self, texts: Sequence[str]) -> PieceFeatures:
        tokens = self.tokenizer.scan(texts)
        every_span, rows = Ragged(tokens.spans, tokens.hashes.offsets), []
        for row, text in enumerate(texts):
            pieces, firsts, known = [self._ids["[CLS]"]], [], 0
            for start, end in every_span[row][: self._room].tolist():
                # We cut "do|n't"; BERT learnt "don|'t".
                start, end = (edge + (text[edge : edge + 3].lower() in ("n't", "n’t")) for edge in (start, end))
                word = self._cut(text[start:end])
                if len(pieces) + len(word) > self._room:
                    break
                firsts.append(len(pieces))
                pieces += word
                known += word[0] != self._ids[_UNKNOWN] and any(map(str.isalnum, text[start:end]))
            rows.append((firsts, [*pieces, self._ids["[SEP]"]], known))
        words, all_pieces = Ragged.of([row[0] for row in rows]), Ragged.of([row[1] for row in rows])
        spans, cut_at = every_span.first(words.lengths), cuts(every_span, words.lengths)
        segments = Ragged(np.zeros_like(all_pieces.values), all_pieces.offsets)
        arrays = {"words": words, "pieces": all_pieces, "segments": segments}
        return PieceFeatures(arrays, np.array([row[2] for row in rows], np.int64), spans, cut_at=cut_at)

    def _pieces_of(self, token: str) -> list[int]:
        """At most one for each character, so that a limit on characters is one on pieces."""
        pieces: list[str] = []
        for word in self._basic.tokenize(unicodedata.normalize("NFKC", token).replace("’", "'")):
            found = self._wordpiece.tokenize(word)
            pieces += self._wordpiece.tokenize(word.lower()) if found == [_UNKNOWN] else found
        return [self._ids[piece] for piece in pieces[: len(token)] or [_UNKNOWN]]

    def files(self) -> dict[str, bytes]:
        return {_FILE: json.dumps(self.blueprint._asdict(), ensure_ascii=False, indent=0).encode()}

    def sample_texts(self) -> list[str]:
        random = np.random.default_rng(0)
        return [" ".join(random.choice(self.blueprint.pieces, length)) for length in (0, 1, 2, 7)]


class PieceSettings(FeatureSettings):
    encoder: str = "google-bert/bert-base-uncased"
    """A BERT or an ERNIE: a folder, `owner/model` on the Hugging Face hub, or a name that PaddleNLP has."""
    max_pieces: int = Field(496, ge=8)
    """The rest of a text is not read, and its result says `truncated`."""

    def fit(self, texts: Sequence[str], corpus: Corpus) -> PieceFeaturizer:
        return PieceFeaturizer(self, pretrained_files.locate(self.encoder)[0])

    def restore(self, files: Mapping[str, bytes]) -> PieceFeaturizer:
        return PieceFeaturizer(self, TypeAdapter(pretrained_files.Blueprint).validate_json(files[_FILE]))
