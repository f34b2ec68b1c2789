"""What a featurizer is, and what it makes."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, NamedTuple, Protocol

import numpy as np

from paddle_senti.arrays import Array, Ints, Ragged
from paddle_senti.core.settings import Settings
from paddle_senti.dataset.corpus import Corpus
from paddle_senti.document import Layer
from paddle_senti.text.tokenizer import Tokenizer

Rows = Array | list[Array]
"""One output for each text. Where it has a row for each token, padding may follow those rows."""
Outputs = Mapping[str, Rows]
"""A network's outputs by name."""


class Input(NamedTuple):
    """One of a network's inputs, as the export's signature describes it."""

    dtype: str
    shape: tuple[str | int, ...]
    meaning: str


@dataclass(frozen=True)
class Features:
    """Several texts as named arrays. `words` is always among them."""

    arrays: Mapping[str, Ragged]
    known_words: Ints
    cut_at: Ints | None = field(default=None, kw_only=True)
    """Where the unread rest of each text starts, or -1. None if this featurizer always reads it all."""

    @classmethod
    def join(cls, parts: Sequence["Features"]) -> "Features":
        arrays = {name: Ragged.join([part.arrays[name] for part in parts]) for name in parts[0].arrays}
        return cls(arrays, np.concatenate([part.known_words for part in parts]))

    def __len__(self) -> int:
        return len(self.known_words)

    @property
    def lengths(self) -> Ints:
        return self.arrays["words"].lengths

    def batch(self, rows: Ints, names: Iterable[str]) -> dict[str, Array]:
        return {name: self.lengths[rows] if name == "lengths" else self.arrays[name].padded(rows) for name in names}

    def by_length(self, max_tokens: int, max_texts: int = 4096) -> list[Ints]:
        """Batches of rows with similar lengths, each within `max_tokens` once padded, if a text is."""
        order = np.argsort(-self.lengths, kind="stable")
        batches: list[Ints] = []
        while len(order):
            size = np.clip(max_tokens // max(1, self.lengths[order[0]]), 1, max_texts)
            batches.append(order[:size])
            order = order[size:]
        return batches


@dataclass(frozen=True)
class SpanFeatures(Features):
    """Features that know each token's place in its text."""

    spans: Ragged
    """[start, end) of each token."""

    def covering(self, row: int, start: int, end: int) -> tuple[int, int]:
        """The first token of a text that the characters touch, and the one after the last."""
        spans = self.spans[row]
        return int(spans[:, 1].searchsorted(start, "right")), int(spans[:, 0].searchsorted(end))

    def with_aspects(self, tokens: Ints) -> "SpanFeatures":
        """Adds `aspect`, from each text's pair of tokens [texts, 2] as `covering` gives them."""
        return replace(self, arrays={**self.arrays, "aspect": Ragged(tokens.ravel(), 2 * np.arange(len(tokens) + 1))})


def cuts(spans: Ragged, read: Ints) -> Ints:
    """`Features.cut_at`, given all the tokens and how many of each text's are read."""
    is_cut, cut_at = read < spans.lengths, np.full(len(spans), -1)
    cut_at[is_cut] = spans.values[(spans.offsets[:-1] + read)[is_cut], 0]
    return cut_at


def in_order(batches: Sequence[Ints], results: Sequence[Mapping[str, Array]]) -> Outputs:
    """Undo `by_length`: from each batch's outputs to each output's rows in the order of the texts."""
    if len(batches[0]) == len(batches) == 1:
        return results[0]
    order, outputs = np.argsort(np.concatenate(batches)), dict[str, Rows]()
    for name in results[0]:
        parts = [result[name] for result in results]
        if len({part.shape[1:] for part in parts}) == 1:
            outputs[name] = np.concatenate(parts)[order]
        else:
            rows = [row for part in parts for row in part]
            outputs[name] = [rows[place] for place in order]
    return outputs


class Parser(NamedTuple):
    """What a featurizer that needs syntax is handed."""

    structures: Callable[[Sequence[str]], Ragged]
    """For each text, rows of (start, end, a node's label) or (start, end, characters to the token's head)."""
    labels: Sequence[str]


class Featurizer(Protocol):
    inputs: Mapping[str, Input]
    tokenizer: Tokenizer

    def encode(self, texts: Sequence[str]) -> Features: ...

    def files(self) -> dict[str, bytes]:
        """What the model folder must hold to restore it."""

    def sample_texts(self) -> list[str]:
        """Texts of several lengths, in words that it knows, for checking an export."""


class SpanFeaturizer(Featurizer, Protocol):
    def encode(self, texts: Sequence[str]) -> SpanFeatures: ...


class FeatureSettings(Settings):
    parses: ClassVar[Layer | None] = None
    """The layer that it needs from a parser."""

    def fit(self, texts: Sequence[str], corpus: Corpus) -> Featurizer:
        """`texts` are those of the corpus that training may see."""
        raise NotImplementedError

    def restore(self, files: Mapping[str, bytes]) -> Featurizer:
        raise NotImplementedError

    def parser_source(self) -> str | None:
        """The model or config of the parser that it needs, if any."""
        return None

    def with_parser(self, featurizer: Any, parser: Parser) -> Featurizer:
        """A copy of a `featurizer` from `fit` or `restore` that reads syntax from `parser`."""
        raise NotImplementedError
