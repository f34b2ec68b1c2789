"""A pretrained encoder, blended with linear classifiers on n-grams. Those catch the words that a domain turns on."""

from collections.abc import Sequence
from typing import ClassVar

import numpy as np
import paddle
from paddle import Tensor
from pydantic import PositiveFloat

from paddle_senti.arrays import Floats, Ints
from paddle_senti.features.base import Features, FeatureSettings
from paddle_senti.features.blended import BlendedFeaturizer, BlendedSettings
from paddle_senti.features.pieces import PieceFeaturizer
from paddle_senti.models.base import Classifier, Reading
from paddle_senti.models.encoder.body import EncoderSettings
from paddle_senti.models.encoder.with_heads import SharedEncoder
from paddle_senti.models.layers.blend import Blend
from paddle_senti.models.layers.branches import AttendedLabelBranch
from paddle_senti.models.layers.ngram_linear import NgramLinear

USUAL_SCALES = [0.7, 0.6, 0.45, 0.04]
"""The encoder's, then those of the n-grams' three scores."""


class EncoderNgramsSettings(EncoderSettings):
    features: ClassVar[type[FeatureSettings]] = BlendedSettings

    cost: PositiveFloat = 1.0
    """The SVMs' C: higher fits the training texts more closely."""

    def build(self, featurizer: PieceFeaturizer, classes: int = 0) -> "EncoderNgrams":
        assert isinstance(featurizer, BlendedFeaturizer)
        return EncoderNgrams(featurizer, classes, self)


class EncoderNgrams(SharedEncoder, Classifier):
    """The parts learn apart and are blended on held-out texts, as those of `NgramCnn` are."""

    inputs = (*SharedEncoder.inputs, "ngrams")
    head_layers = (*SharedEncoder.head_layers, "voting", "linear", "blend")

    def __init__(self, featurizer: BlendedFeaturizer, classes: int, settings: EncoderNgramsSettings) -> None:
        super().__init__(featurizer, settings)
        self.voting = AttendedLabelBranch(self.state_size, classes)
        self.linear = NgramLinear(featurizer.ngrams.size, classes, settings.cost)
        self.blend = Blend(USUAL_SCALES, classes)

    def read(self, *inputs: Tensor) -> Reading:
        return super().read(*inputs[:-1])

    def forward(self, *inputs: Tensor) -> Tensor:
        return self.blend(self.scores(*inputs))

    def scores(self, *inputs: Tensor) -> Tensor:
        voted = self.voting(self.read(*inputs)).unsqueeze(2)
        return paddle.concat([voted, self.linear(inputs[-1])], axis=2)  # [B, C, 4]

    def trained_logits(self, *inputs: Tensor) -> dict[str, Tensor]:
        return {"cross_entropy": self.voting(self.read(*inputs))}

    def token_logits(self, featurizer: BlendedFeaturizer, texts: Sequence[str]) -> Floats:
        """The n-grams' parts, and each of the encoder's votes at the token where it starts."""
        scales, features, tokens = self.blend.scales.numpy(), featurizer.encode(texts), featurizer.tokenizer.scan(texts)
        logits, offsets = np.zeros((len(tokens.spans), len(self.blend.bias))), tokens.hashes.offsets
        self.linear.add_token_logits(featurizer.ngrams, texts, logits, scales[1:])
        for row, votes in enumerate(self.rows_of(features, lambda *inputs: self.voting.votes(self.read(*inputs))[1])):
            starts = features.spans[row][:, 0]
            places = tokens.spans[offsets[row] : offsets[row + 1], 0].searchsorted(starts, "right") - 1
            np.add.at(logits, offsets[row] + places.clip(0), votes[: len(starts)] * scales[0])
        return logits

    def solve(self, features: Features, classes: Ints, importance: Floats) -> None:
        self.linear.solve(features.arrays["ngrams"], classes, importance)

    def calibrate(self, features: Features, classes: Ints, importance: Floats) -> None:
        self.blend.fit(np.asarray(self.rows_of(features, self.scores)), classes, importance)
