"""Texts as a pretrained encoder's pieces, in windows, with the piece that each of our own tokens reads."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from pydantic import Field

from paddle_senti.arrays import Array, Ints, Ragged, offsets_of
from paddle_senti.core.errors import UserError
from paddle_senti.core.jit import inlined, kernel
from paddle_senti.dataset.corpus import Corpus
from paddle_senti.features.base import Features, FeatureSettings, Input, SpanFeatures, cuts
from paddle_senti.features.piece_cutters import TOKENIZER_FILE, Cutter, TokenCutter
from paddle_senti.features.pretrained_files import Blueprint, locate, read_tokenizer
from paddle_senti.text.alphabets import code_points
from paddle_senti.text.markup import readable
from paddle_senti.text.tokenizer import Tokenizer

STARTS_PIECE, ENDS_PIECE = 1, 2
"""The bits of `edges`."""

_FILE = "encoder.json"
_ASPECT_PIECES = 16
_SENTENCE_ENDS = tuple(map(ord, ".!?。！？"))


@dataclass(frozen=True)
class PieceFeatures(SpanFeatures):
    """Its `words` are the places in `pieces` that the tokens read. Only padding has the place 0."""

    second_segment: int
    """The segment of a second sentence: 1, or 0 for an encoder that has only one."""

    def with_aspects(self, tokens: Ints) -> "PieceFeatures":
        """Keeps each aspect's window, repeats the aspect as BERT's second sentence, and counts `aspect` in pieces."""
        pieces, segments, ranges = [], [], []
        for row, (first_token, stop_token) in enumerate(tokens):
            own = self.arrays["pieces"][row]
            places = np.append(self.arrays["words"][row], len(own) - 1)
            bounds = np.append(np.flatnonzero(own == own[0]), len(own))
            start, end = bounds[bounds.searchsorted(places[first_token], "right") - 1 :][:2]
            through = places[stop_token - 1] + 1 if stop_token > first_token else 0  # the next token may share a piece
            first, stop = places[first_token], min(max(places[stop_token], through), end - 1)
            second = [*own[first:stop][: _ASPECT_PIECES - 1], own[-1]]
            pieces.append([*own[start:end], *second])
            segments.append([0] * (end - start) + [self.second_segment] * len(second))
            ranges.append([first - start, stop - start])
        arrays = {"pieces": Ragged.of(pieces), "segments": Ragged.of(segments), "aspect": Ragged.of(ranges)}
        return replace(self, arrays={**self.arrays, **arrays})

    def batch(self, rows: Ints, names: Iterable[str]) -> dict[str, Array]:
        lengths = self.arrays["pieces"].lengths[rows]
        return {name: lengths if name == "lengths" else self.arrays[name].padded(rows) for name in names}

    def by_length(self, max_tokens: int, max_texts: int = 4096) -> list[Ints]:
        """By the number of pieces, which is what a batch costs."""
        if len(self) == 1:
            return [np.zeros(1, np.int64)]
        return Features({"words": self.arrays["pieces"]}, self.known_words).by_length(max_tokens, max_texts)


class PieceFeaturizer:
    inputs: Mapping[str, Input] = {
        "pieces": Input(
            "int64", ("batch", "pieces"), "the tokenizer's ids, in windows that each go from [CLS] to [SEP]"
        ),
        "segments": Input("int64", ("batch", "pieces"), "0 for the text, and 1 for an aspect repeated after it"),
        "lengths": Input("int64", ("batch",), "pieces in each text"),
        "words": Input("int64", ("batch", "tokens"), "the place of the piece that holds each token's first character"),
        "edges": Input("int64", ("batch", "tokens"), "1 if a token starts its piece, plus 2 if it ends its piece"),
        "aspect": Input("int64", ("batch", 2), "the aspect's first piece, and the one after its last"),
    }

    def __init__(self, settings: "PieceSettings", blueprint: Blueprint, cutter: Cutter) -> None:
        self.encoder, self.blueprint, self.cutter, self.tokenizer = settings.encoder, blueprint, cutter, Tokenizer()
        self._room, self._skips_markup = settings.room(blueprint), settings.skip_markup

    def encode(self, texts: Sequence[str]) -> PieceFeatures:
        texts = list(map(readable, texts)) if self._skips_markup else texts
        scanned, cutter = self.tokenizer.scan(texts), self.cutter
        every_span = Ragged(scanned.spans, scanned.hashes.offsets)
        ids, starts, spans = cutter.cut(texts, every_span)
        codes, text_starts = code_points("".join(texts)), offsets_of(list(map(len, texts)))
        pieces, offsets, words, edges = _in_windows(
            (ids.values, starts, ids.offsets),
            (spans.values, spans.offsets),
            (codes, text_starts),
            self._room,
            cutter.opener,
            cutter.closer,
        )
        arrays = {
            "pieces": Ragged(pieces, offsets),
            "segments": Ragged(np.zeros(len(pieces), np.int8), offsets),
            "words": Ragged(words, spans.offsets),
            "edges": Ragged(edges, spans.offsets),
        }
        ends = codes[spans.values - [0, 1] + text_starts[spans.owners, None]]  # each token's first and last character
        is_known = np.char.isalnum(ends.view("<U1")).any(axis=1) & (
            pieces[offsets[spans.owners] + words] != cutter.unknown
        )
        known = np.diff(offsets_of(is_known)[spans.offsets])
        second_segment = int(self.blueprint.segments > 1)
        return PieceFeatures(arrays, known, spans, second_segment, cut_at=cuts(every_span, spans.lengths))

    def files(self) -> dict[str, bytes]:
        description = self.blueprint.model_dump(exclude_unset=True) | self.cutter.description()
        return {_FILE: json.dumps(description, ensure_ascii=False, indent=0).encode(), **self.cutter.files()}

    def sample_texts(self) -> list[str]:
        random = np.random.default_rng(0)
        return [
            " ".join(self.cutter.spell(random.integers(self.cutter.size(), size=size).tolist()))
            for size in (0, 1, 2, 7)
        ]


class PieceSettings(FeatureSettings):
    encoder: str = "google-bert/bert-base-uncased"
    """A folder, `owner/model` on the Hugging Face hub, or a name that PaddleNLP has."""
    max_pieces: int = Field(496, ge=8)
    """The window: a longer text is read in several."""
    skip_markup: bool = False
    """Do not read HTML, links, handles and placeholders such as "N/A", and read entities as their characters."""

    def fit(self, texts: Sequence[str], corpus: Corpus) -> PieceFeaturizer:
        return self.featurizer()

    def featurizer(self) -> PieceFeaturizer:
        """`fit`, which learns nothing from the texts."""
        checkpoint = locate(self.encoder)
        cutter = Cutter(checkpoint.tokenizer())
        if cutter.size() > checkpoint.blueprint.shape.vocab_size:
            raise UserError(
                f"{checkpoint.vocabulary} has more pieces than config.json's vocab_size. Does it belong here?"
            )
        return PieceFeaturizer(self, checkpoint.blueprint, cutter)

    def restore(self, files: Mapping[str, bytes]) -> PieceFeaturizer:
        description = json.loads(files[_FILE])
        blueprint = Blueprint.model_validate(description)
        if "pieces" in description:
            cutter = TokenCutter(description["pieces"], description["lower_case"], self.room(blueprint))
            return PieceFeaturizer(self, blueprint, cutter)
        return PieceFeaturizer(self, blueprint, Cutter(read_tokenizer(files[TOKENIZER_FILE], TOKENIZER_FILE)))

    def room(self, blueprint: Blueprint) -> int:
        """How many of a text's own pieces a window holds."""
        positions = blueprint.shape.max_position_embeddings - blueprint.first_position
        return max(1, min(self.max_pieces, positions - _ASPECT_PIECES) - 2)


@inlined
def _window_end(starts: Ints, codes: Array, first: int, room: int) -> int:
    """Windows are about even. One ends with a sentence if it can, and otherwise with a word."""
    left = len(starts) - first
    if left <= room:
        return len(starts)
    even = left // -(-left // room)
    best, best_merit = first + even, -np.inf
    for stop in range(first + max(1, even // 2), first + room + 1):
        is_spaced = codes[starts[stop]] <= 32 or codes[max(0, starts[stop] - 1)] <= 32
        before = codes[max(0, starts[stop] - 1)]
        before = codes[max(0, starts[stop] - 2)] if before <= 32 else before
        ends_sentence = before in _SENTENCE_ENDS and (is_spaced or before > 127)
        merit = room * (2 if ends_sentence else int(is_spaced)) - abs(stop - first - even)
        if merit > best_merit:
            best, best_merit = stop, merit
    return best


@inlined
def _holder(starts: Ints, character: int, piece: int) -> int:
    """The last piece, from `piece` on, that starts at the character or before it."""
    while piece + 1 < len(starts) and starts[piece + 1] <= character:
        piece += 1
    return piece


@kernel
def _in_windows(
    cut: tuple[Ints, Ints, Ints],
    tokens: tuple[Ints, Ints],
    texts: tuple[Array, Ints],
    room: int,
    opener: int,
    closer: int,
) -> tuple[Ints, Ints, Ints, Ints]:
    """The values and offsets of `pieces`, and the values of `words` and `edges`. Each tuple ends with its offsets."""
    (ids, every_start, piece_offsets), (spans, token_offsets), (codes, text_offsets) = cut, tokens, texts
    pieces = np.empty(len(ids) + 2 * (len(piece_offsets) + len(ids) // max(1, room // 4)), np.int32)
    places, offsets, size = np.empty(len(ids), np.int32), np.zeros(len(piece_offsets), np.int64), 0
    words, edges = np.ones(len(spans), np.int32), np.full(len(spans), STARTS_PIECE | ENDS_PIECE, np.int8)
    for text in range(len(offsets) - 1):
        base, first = piece_offsets[text], 0
        starts = every_start[base : piece_offsets[text + 1]]
        while first < len(starts) or size == offsets[text]:
            stop = _window_end(starts, codes[text_offsets[text] : text_offsets[text + 1]], first, room)
            pieces[size] = opener
            for piece in range(base + first, base + stop):
                size += 1
                pieces[size], places[piece] = ids[piece], size - offsets[text]
            pieces[size + 1] = closer
            size, first = size + 2, stop
        offsets[text + 1], last = size, -1
        for token in range(token_offsets[text], token_offsets[text + 1] if len(starts) else 0):
            own = _holder(starts, spans[token, 0], max(0, last))
            if own == last:
                edges[token] &= ENDS_PIECE
                edges[token - 1] &= STARTS_PIECE
            words[token], last = places[base + own], _holder(starts, spans[token, 1] - 1, own)
    return pieces[:size], offsets, words, edges
