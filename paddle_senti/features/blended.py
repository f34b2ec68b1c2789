"""Texts as an encoder's pieces and, beside them, as sets of n-grams."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from paddle_senti.dataset.corpus import Corpus
from paddle_senti.features.ngrams import NgramFeaturizer, NgramSettings
from paddle_senti.features.pieces import PieceFeatures, PieceFeaturizer, PieceSettings


class BlendedFeaturizer(PieceFeaturizer):
    def __init__(self, settings: PieceSettings, pieces: PieceFeaturizer, ngrams: NgramFeaturizer) -> None:
        super().__init__(settings, pieces.blueprint, pieces.cutter)
        self.ngrams, self.inputs = ngrams, {**pieces.inputs, "ngrams": ngrams.inputs["ngrams"]}

    def encode(self, texts: Sequence[str]) -> PieceFeatures:
        features = super().encode(texts)
        return replace(features, arrays={**features.arrays, "ngrams": self.ngrams.encode(texts).arrays["ngrams"]})

    def files(self) -> dict[str, bytes]:
        return {**super().files(), **self.ngrams.files()}

    def sample_texts(self) -> list[str]:
        return [*super().sample_texts(), *self.ngrams.sample_texts()]


class BlendedSettings(PieceSettings):
    ngrams: NgramSettings = NgramSettings()
    """The keys of the n-gram model's `features`."""

    def fit(self, texts: Sequence[str], corpus: Corpus) -> BlendedFeaturizer:
        return BlendedFeaturizer(self, super().fit(texts, corpus), self.ngrams.fit(texts, corpus))

    def restore(self, files: Mapping[str, bytes]) -> BlendedFeaturizer:
        return BlendedFeaturizer(self, super().restore(files), self.ngrams.restore(files))
