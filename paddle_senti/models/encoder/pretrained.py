"""A pretrained BERT or ERNIE from PaddleNLP, under a head for each of three tasks."""

from typing import ClassVar

import numpy as np
import paddle
from paddle import Tensor, nn
from pydantic import Field

from paddle_senti.arrays import Floats
from paddle_senti.core.errors import UserError
from paddle_senti.features import pretrained_files
from paddle_senti.features.base import Features, FeatureSettings
from paddle_senti.features.pieces import PieceFeaturizer, PieceSettings
from paddle_senti.models.base import TAGS, AspectClassifier, Classifier, Network, NetworkSettings, Tagger
from paddle_senti.models.layers.sentence_head import SentenceHead
from paddle_senti.models.layers.tokens import distance_to, mean_over
from paddle_senti.ops.packed import Packing, dropout, take
from paddle_senti.ops.transformer import transformer_states


class PretrainedSettings(NetworkSettings):
    features: ClassVar[type[FeatureSettings]] = PieceSettings

    frozen: bool = False
    """Train only the head. For classification this is the tree-BiGRU paper's BERT baseline."""
    dropout: float = Field(0.1, ge=0, lt=1)
    """In the encoder, unless it is frozen, and in the head."""

    def build(self, featurizer: PieceFeaturizer, classes: int) -> Network:
        networks = {"label": PretrainedClassifier, "aspects": PretrainedTagger}
        return networks.get(self.head, PretrainedPolarity)(featurizer, classes, self)


class PretrainedTaggerSettings(PretrainedSettings):
    head: ClassVar[str] = "aspects"


class PretrainedPolaritySettings(PretrainedSettings):
    head: ClassVar[str] = "polarity"


class _Pretrained(Network):
    batch_tokens = graph_batch_tokens = 1024

    def __init__(self, featurizer: PieceFeaturizer, classes: int, settings: PretrainedSettings) -> None:
        super().__init__()
        prefix, library = pretrained_files.FAMILIES[featurizer.blueprint.family], pretrained_files.paddlenlp()
        inner = 0.0 if settings.frozen else settings.dropout
        config = getattr(library, prefix + "Config")(
            **featurizer.blueprint.shape, hidden_dropout_prob=inner, attention_probs_dropout_prob=inner
        )
        self.source, self.rate, self.frozen = featurizer.encoder, settings.dropout, settings.frozen
        self.encoder = getattr(library, prefix + "Model")(config)
        self.encoder.pooler = nn.Identity()  # no head reads it, and many checkpoints lack it
        for weight in self.encoder.parameters():
            weight.trainable = not settings.frozen
        self.head = self._head(config.hidden_size, classes)

    def _head(self, size: int, classes: int) -> nn.Layer:
        raise NotImplementedError

    def initialize(self, features: Features) -> None:
        """PaddleNLP's own loader only warns about a weight that it did not find, and leaves it random."""
        file = pretrained_files.locate(self.source)[1]
        weights, state = pretrained_files.read_weights(file), self.encoder.state_dict()
        unloaded = [name for name in state if name not in weights or list(weights[name].shape) != state[name].shape]
        if unloaded:
            raise UserError(
                f"{file} lacks {len(unloaded)} of the encoder's weights, or has them in another shape: "
                f"{', '.join(unloaded[:5])}. Does its config.json belong to it?"
            )
        for name, tensor in state.items():
            tensor.set_value(np.ascontiguousarray(weights[name], np.float32))

    def _states(self, pieces: Tensor, segments: Tensor, lengths: Tensor) -> tuple[Tensor, Packing]:
        packing = Packing(pieces, lengths)
        return transformer_states(self.encoder, pieces, segments, packing), packing  # [B, P, D]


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
        states, packing = self._states(*inputs)
        return mean_over(states, packing.mask.squeeze(2) > 0)


class PretrainedTagger(_Pretrained, Tagger):
    """Tags each token from its first piece."""

    inputs = ("pieces", "segments", "lengths", "words")

    def _head(self, size: int, classes: int) -> nn.Layer:
        return nn.Linear(size, len(TAGS))

    def forward(self, pieces: Tensor, segments: Tensor, lengths: Tensor, words: Tensor) -> Tensor:
        states, packing = self._states(pieces, segments, lengths)
        logits = self.head(dropout(packing.pack(states), self.rate, self.training))  # [N, 3]
        return take(logits, packing.index[:, :1] + words)  # [B, T, 3]


class PretrainedPolarity(_Pretrained, AspectClassifier):
    """Reads `[CLS] sentence [SEP] aspect [SEP]`, and judges from [CLS] and the aspect's own place in the sentence."""

    inputs = ("pieces", "segments", "lengths", "aspect")

    def _head(self, size: int, classes: int) -> nn.Layer:
        return nn.Linear(2 * size, classes, weight_attr=nn.initializer.Normal(std=0.02))

    def forward(self, pieces: Tensor, segments: Tensor, lengths: Tensor, aspect: Tensor) -> Tensor:
        states, packing = self._states(pieces, segments, lengths)
        both = paddle.concat([states[:, 0], mean_over(states, distance_to(aspect, packing) == 0)], axis=1)
        return self.head(dropout(both, self.rate, self.training))
