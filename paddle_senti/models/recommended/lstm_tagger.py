"""The recommended aspect extractor."""

from typing import ClassVar

import paddle.nn.functional as F
from paddle import Tensor, nn
from pydantic import Field, PositiveInt

from paddle_senti.features.base import FeatureSettings
from paddle_senti.features.vectors import VectorFeaturizer, VectorSettings
from paddle_senti.models.base import TAGS, NetworkSettings, Tagger, mean_of
from paddle_senti.models.layers.tokens import Encoder, TokenLinear, drop_words, tokens_of
from paddle_senti.ops.packed import Packing, dropout


class LstmTaggerSettings(NetworkSettings):
    features: ClassVar[type[FeatureSettings]] = VectorSettings
    head: ClassVar[str] = "aspects"

    members: PositiveInt = 3
    """Networks that are trained apart and averaged."""
    hidden: int = Field(256, gt=0, multiple_of=2)
    """Outputs of the first layer, and of the LSTM's two directions together."""
    layers: PositiveInt = 1
    """Of LSTM."""
    dropout: float = Field(0.4, ge=0, lt=1)
    """Before each layer."""
    word_dropout: float = Field(0.3, ge=0, lt=1)
    """The share of tokens that training blanks."""

    def build(self, featurizer: VectorFeaturizer, classes: int) -> "LstmTagger":
        return LstmTagger(featurizer.size, self)


class LstmTagger(Tagger):
    """DE-CNN's frozen double embedding, under a ReLU layer and a BiLSTM, several times over."""

    batch_tokens = graph_batch_tokens = 4096

    def __init__(self, size: int, settings: LstmTaggerSettings) -> None:
        super().__init__()
        self.members = nn.LayerList([_Member(size, settings) for _ in range(settings.members)])

    def forward(self, *inputs: Tensor) -> Tensor:
        return mean_of(self.trained_logits(*inputs))

    def trained_logits(self, *inputs: Tensor) -> dict[str, Tensor]:
        vectors, rows, lengths = inputs
        packing = Packing(rows, lengths)
        return {f"member_{index}": member(vectors, rows, packing) for index, member in enumerate(self.members)}


class _Member(nn.Layer):
    def __init__(self, size: int, settings: LstmTaggerSettings) -> None:
        super().__init__()
        self.rate, self.word_dropout = settings.dropout, settings.word_dropout
        self.narrow = TokenLinear(size, settings.hidden)
        self.encoder = Encoder(settings.hidden, settings.hidden, settings.layers, settings.dropout)
        self.output = TokenLinear(settings.hidden, len(TAGS), 3)

    def forward(self, vectors: Tensor, rows: Tensor, packing: Packing) -> Tensor:
        if self.training:
            tokens = dropout(drop_words(tokens_of(vectors, rows, packing), self.word_dropout, True), self.rate, True)
            states = self.encoder(F.relu(self.narrow(tokens, packing)), packing)  # [N, hidden]
        else:
            states = self.encoder.over_words(F.relu(self.narrow(vectors, packing)), rows, packing)
        return packing.unpack(self.output(states, packing))  # [B, T, 3]
