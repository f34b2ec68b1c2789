"""A pretrained encoder for the heads that a config lists. They all read one run of it."""

from typing import ClassVar

import paddle
from paddle import Tensor, nn

from paddle_senti.features.base import Features
from paddle_senti.features.pieces import ENDS_PIECE, STARTS_PIECE, PieceFeaturizer
from paddle_senti.models.base import Network, Reading
from paddle_senti.models.encoder.body import Encoder, EncoderSettings
from paddle_senti.ops.packed import Packing, dropout


class SharedEncoderSettings(EncoderSettings):
    head: ClassVar[None] = None

    def build(self, featurizer: PieceFeaturizer, classes: int = 0) -> Network:
        return SharedEncoder(featurizer, self)


class SharedEncoder(Network):
    """Tokens that share a piece, as Chinese characters do, are told apart by which edge of it they lie at."""

    inputs: tuple[str, ...] = (*Encoder.inputs, "edges")
    batch_tokens, graph_batch_tokens = 4096, Encoder.graph_batch_tokens  # the heads keep several values for each token
    head_layers: tuple[str, ...] = ("edges",)

    def __init__(self, featurizer: PieceFeaturizer, settings: EncoderSettings) -> None:
        super().__init__()
        self.encoder, self.rate = Encoder(featurizer, settings), settings.dropout
        self.state_size = self.encoder.size
        self.edges = nn.Embedding(
            (STARTS_PIECE | ENDS_PIECE) + 1, self.state_size, weight_attr=nn.initializer.Constant(0)
        )

    def initialize(self, features: Features) -> None:
        self.encoder.initialize(features)

    def embed(self, *inputs: Tensor) -> Tensor:
        return self.read(*inputs).text

    def read(self, *inputs: Tensor) -> Reading:
        pieces, segments, lengths, words, edges = inputs
        means, states = self.encoder(pieces, segments, lengths, words)
        packing = Packing(words, (words > 0).astype("int64").sum(axis=1).clip(min=1))
        tokens = packing.pack(states) + paddle.gather(self.edges.weight, packing.pack(edges))
        return Reading(means, dropout(tokens, self.rate, self.training), packing.index)
