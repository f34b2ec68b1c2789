"""A pretrained encoder under a head for each of three tasks."""

from typing import ClassVar

import numpy as np
import paddle
from paddle import Tensor, nn

from paddle_senti.arrays import Floats
from paddle_senti.features.base import Features
from paddle_senti.features.pieces import PieceFeaturizer
from paddle_senti.models.base import TAGS, AspectClassifier, Classifier, Network, Tagger
from paddle_senti.models.encoder.body import Encoder, EncoderSettings
from paddle_senti.models.layers.sentence_head import SentenceHead
from paddle_senti.models.layers.tokens import mean_over
from paddle_senti.ops.packed import dropout


class PretrainedSettings(EncoderSettings):
    def build(self, featurizer: PieceFeaturizer, classes: int = 0) -> Network:
        networks: dict[str | None, type[_Pretrained]] = {"label": PretrainedClassifier, "aspects": PretrainedTagger}
        return networks.get(self.head, PretrainedPolarity)(featurizer, classes, self)


class PretrainedTaggerSettings(PretrainedSettings):
    head: ClassVar[str] = "aspects"


class PretrainedPolaritySettings(PretrainedSettings):
    head: ClassVar[str] = "polarity"


class _Pretrained(Network):
    batch_tokens, graph_batch_tokens = Encoder.batch_tokens, Encoder.graph_batch_tokens

    def __init__(self, featurizer: PieceFeaturizer, classes: int, settings: PretrainedSettings) -> None:
        super().__init__()
        self.rate, self.frozen = settings.dropout, settings.frozen
        self.encoder = Encoder(featurizer, settings)
        self.head = self._head(self.encoder.size, classes)

    def _head(self, size: int, classes: int) -> nn.Layer:
        raise NotImplementedError

    def initialize(self, features: Features) -> None:
        self.encoder.initialize(features)


class PretrainedClassifier(_Pretrained, Classifier):
    """Reads the mean of the pieces' states, which unlike [CLS] means something before fine-tuning."""

    inputs = ("pieces", "segments", "lengths")
    _known: dict[bytes, Floats] | None = None
    """While a frozen one trains, each text's embedding, so that only the first epoch runs the encoder."""

    def initialize(self, features: Features) -> None:
        super().initialize(features)
        self._known = {} if self.frozen else None

    def _head(self, size: int, classes: int) -> nn.Layer:
        return SentenceHead(size, classes, self.rate) if self.frozen else nn.Linear(size, classes)

    def forward(self, *inputs: Tensor) -> Tensor:
        return self.head(self.embed(*inputs))

    def embed(self, *inputs: Tensor) -> Tensor:
        if self._known is None or not paddle.in_dynamic_mode():
            return self._mean_state(*inputs)
        keys = [row[:length].tobytes() for row, length in zip(inputs[0].numpy(), inputs[2].tolist(), strict=True)]
        if not all(key in self._known for key in keys):
            self._known.update(zip(keys, self._mean_state(*inputs).numpy(), strict=True))
        return paddle.to_tensor(np.stack([self._known[key] for key in keys]))

    def _mean_state(self, *inputs: Tensor) -> Tensor:
        return self.encoder(*inputs, inputs[2].unsqueeze(1))[0]  # any one place will do


class PretrainedTagger(_Pretrained, Tagger):
    """Tags each token from the piece that holds its first character."""

    inputs = ("pieces", "segments", "lengths", "words")

    def _head(self, size: int, classes: int) -> nn.Layer:
        return nn.Linear(size, len(TAGS))

    def forward(self, pieces: Tensor, segments: Tensor, lengths: Tensor, words: Tensor) -> Tensor:
        states = self.encoder(pieces, segments, lengths, words)[1]
        return self.head(dropout(states, self.rate, self.training))  # [B, T, 3]


class PretrainedPolarity(_Pretrained, AspectClassifier):
    """Reads `[CLS] sentence [SEP] aspect [SEP]`, and judges from [CLS] and the aspect's own place in the sentence."""

    inputs = ("pieces", "segments", "lengths", "aspect")

    def _head(self, size: int, classes: int) -> nn.Layer:
        return nn.Linear(2 * size, classes, weight_attr=nn.initializer.Normal(std=0.02))

    def forward(self, pieces: Tensor, segments: Tensor, lengths: Tensor, aspect: Tensor) -> Tensor:
        places = paddle.ones_like(pieces).cumsum(1) - 1
        states = self.encoder(pieces, segments, lengths, places)[1]
        inside = paddle.logical_and(aspect[:, :1] <= places, places < aspect[:, 1:])
        both = paddle.concat([states[:, 0], mean_over(states, inside)], axis=1)
        return self.head(dropout(both, self.rate, self.training))
