"""What a featurizer is, and what it makes."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np

from paddle_senti.arrays import Array, Ints, Ragged
from paddle_senti.dataset.examples import Corpus
from paddle_senti.settings import Settings

Outputs = Array | list[Array]
"""A network's output for each text. Where it has a row for each token, padding may follow those rows."""

_MAX_BATCH_TEXTS = 4096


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

    def by_length(self, max_tokens: int) -> list[Ints]:
        """Batches of rows with similar lengths, each within `max_tokens` once padded, if a text is."""
        order = np.argsort(-self.lengths, kind="stable")
        batches: list[Ints] = []
        while len(order):
            size = np.clip(max_tokens // max(1, self.lengths[order[0]]), 1, _MAX_BATCH_TEXTS)
            batches.append(order[:size])
            order = order[size:]
        return batches


def in_order(batches: Sequence[Ints], outputs: Sequence[Array]) -> Outputs:
    """Undo `by_length`."""
    if len(batches[0]) == len(batches) == 1:
        return outputs[0]
    order = np.argsort(np.concatenate(batches))
    if len({output.shape[1:] for output in outputs}) == 1:
        return np.concatenate(outputs)[order]
    rows = [row for output in outputs for row in output]
    return [rows[place] for place in order]


class Featurizer(Protocol):
    inputs: Mapping[str, Input]

    def encode(self, texts: Sequence[str]) -> Features: ...

    def files(self) -> dict[str, bytes]:
        """What the model folder must hold to restore it."""

    def sample_texts(self) -> list[str]:
        """Texts of several lengths, in words that it knows, for checking an export."""


class FeatureSettings(Settings):
    def fit(self, texts: Sequence[str], corpus: Corpus) -> Featurizer:
        """`texts` are those of the corpus that training may see."""
        raise NotImplementedError

    def restore(self, files: Mapping[str, bytes]) -> Featurizer:
        raise NotImplementedError
