"""What the constituency parser reads, and the labels that it chooses from."""

import json
import zlib
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from paddle_senti.core.settings import Settings
from paddle_senti.dataset.corpus import Corpus
from paddle_senti.document import Constituent
from paddle_senti.features.base import Input
from paddle_senti.features.vectors import TokenFeatures, VectorFeaturizer, VectorSettings

ENDINGS = 2000
_FILE = "phrases.json"
_MOST_CHAINS = 63


class _Stored(Settings):
    tags: list[str]
    chains: list[list[str]]


class PhraseFeaturizer(VectorFeaturizer):
    def __init__(self, vectors: VectorFeaturizer, tags: Sequence[str], chains: Sequence[Sequence[str]]) -> None:
        """`chains` are the labels that one span can have, outermost first. The first is empty: no phrase."""
        super().__init__(vectors, vectors.sources)
        self.tags, self.chains = list(tags), list(map(tuple, chains))
        meaning = f"for each distinct word, the CRC-32 of its last three letters modulo {ENDINGS}"
        self.inputs = {**self.inputs, "endings": Input("int64", ("distinct",), meaning)}

    def encode(self, texts: Sequence[str], *, presplit: bool = False) -> TokenFeatures:
        features = super().encode(texts, presplit=presplit)
        endings = np.array([zlib.crc32(word[-3:].encode()) % ENDINGS for word in features.spellings], np.int64)
        return replace(features, by_word={**features.by_word, "endings": endings})

    def files(self) -> dict[str, bytes]:
        return {**super().files(), _FILE: json.dumps({"tags": self.tags, "chains": self.chains}).encode()}


class PhraseSettings(VectorSettings):
    def fit(self, texts: Sequence[str], corpus: Corpus) -> PhraseFeaturizer:
        trees = [document.constituents or [] for document in corpus.train]
        tags = sorted({node.label for tree in trees for node in tree if node.is_tag})
        counts = Counter(chain for tree in trees for chain in chains_of(tree).values())
        chains = [chain for chain, _ in counts.most_common(_MOST_CHAINS)] or [("X",)]
        return PhraseFeaturizer(super().fit(texts, corpus), tags, [(), *chains])

    def restore(self, files: Mapping[str, bytes]) -> PhraseFeaturizer:
        return PhraseFeaturizer(super().restore(files), **dict(_Stored.model_validate_json(files[_FILE])))


def chains_of(nodes: Sequence[Constituent]) -> dict[tuple[int, int], tuple[str, ...]]:
    """The labels of each span that is a phrase, outermost first."""
    chains = defaultdict[tuple[int, int], tuple[str, ...]](tuple)
    for start, end, label, is_tag in nodes:
        if not is_tag:
            chains[start, end] += (label,)
    return chains
