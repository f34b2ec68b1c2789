"""The arc-factored dependency parser of Kiperwasser and Goldberg (TACL 2016): words only, unlabelled arcs."""

from typing import ClassVar

import paddle
from paddle import Tensor, nn
from pydantic import Field, PositiveInt

from paddle_senti import runtime
from paddle_senti.features.base import FeatureSettings
from paddle_senti.features.vectors import VectorFeaturizer, VectorSettings
from paddle_senti.models.base import Network, NetworkSettings
from paddle_senti.models.layers.tokens import Encoder, TokenLinear, TunedVectors
from paddle_senti.ops.arcs import arc_hinge, arc_scores
from paddle_senti.ops.packed import Packing


class ArcParserSettings(NetworkSettings):
    features: ClassVar[type[FeatureSettings]] = VectorSettings
    head: ClassVar[str] = "dependencies"

    hidden: int = Field(300, gt=0, multiple_of=2)
    """The LSTM's outputs, over its directions together."""
    layers: PositiveInt = 1
    """Of LSTM."""
    bidirectional: bool = True
    """The article leaves this open."""
    arc_dim: PositiveInt = 100
    """Units of the layer that scores an arc."""
    dropout: float = Field(0.5, ge=0, lt=1)
    """Before and after the LSTM."""

    def build(self, featurizer: VectorFeaturizer, classes: int) -> Network:
        return ArcParser(featurizer, self)


class ArcParser(Network):
    """`s(head, dependent) = v . tanh(W_h h_head + W_d h_dependent + b)`, over an LSTM's states h."""

    inputs = ("vectors", "words", "rows", "lengths")
    batch_tokens = 4096
    head_layers = ("roles", "root", "vector")

    def __init__(self, featurizer: VectorFeaturizer, settings: ArcParserSettings) -> None:
        super().__init__()
        self.embedding = TunedVectors(featurizer)
        self.encoder = Encoder(
            featurizer.size, settings.hidden, settings.layers, settings.dropout, settings.bidirectional
        )
        # Near zero tanh is linear, so a head would score the same for every dependent. From small weights
        # the hinge does best by shrinking all scores, and under dropout it never gets out again.
        self.roles = TokenLinear(settings.hidden, 2 * settings.arc_dim, gain=7)
        self.roles.bias.set_value(paddle.randn([2 * settings.arc_dim]) * 0.5)
        self.root = self.create_parameter([1, settings.arc_dim])
        self.vector = self.create_parameter([settings.arc_dim], nn.initializer.Uniform(-0.7, 0.7))

    def outputs(self, *inputs: Tensor) -> dict[str, Tensor]:
        """`arcs` [B, T, 1 + T]: for each word, the score of the root and of each word as its head."""
        return {"arcs": self._all_arcs(*inputs)}

    def hinge(self, gold: Tensor, *inputs: Tensor) -> Tensor:
        """`max over trees [score + wrong arcs] - score of gold`, summed over a sentence, for heads `gold` [B, T]."""
        roles, packing = self._roles(*inputs)
        return arc_hinge(roles, self.root, self.vector, gold, packing)

    def _roles(self, vectors: Tensor, words: Tensor, rows: Tensor, lengths: Tensor) -> tuple[Tensor, Packing]:
        packing = Packing(rows, lengths)
        states = self.encoder.over_words(self.embedding(vectors, words), rows, packing)  # [N, hidden]
        return self.roles(states, packing), packing  # [N, 2 * arc_dim]

    def _all_arcs(self, *inputs: Tensor) -> Tensor:
        with runtime.in_float32():  # close scores decide a tree
            roles, packing = self._roles(*inputs)
        return arc_scores(roles, self.root, self.vector, packing)
