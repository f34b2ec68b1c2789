"""The recommended network for aspect polarity."""

from typing import ClassVar

import paddle
import paddle.nn.functional as F
from paddle import Tensor, nn
from pydantic import Field, PositiveInt

from paddle_senti.features.base import FeatureSettings
from paddle_senti.features.vectors import VectorFeaturizer, VectorSettings
from paddle_senti.models.base import AspectClassifier, NetworkSettings, mean_of
from paddle_senti.models.layers.tokens import (
    Distances,
    Encoder,
    TokenLinear,
    distance_to,
    drop_words,
    mean_over,
    tokens_of,
)
from paddle_senti.ops.attention import attend
from paddle_senti.ops.packed import Packing
from paddle_senti.ops.sequence import max_over_time

_FARTHEST = 20
_DISTANCE_DIM = 32


class PositionAttentionSettings(NetworkSettings):
    features: ClassVar[type[FeatureSettings]] = VectorSettings
    head: ClassVar[str] = "polarity"

    members: PositiveInt = 3
    """Networks that are trained apart and averaged."""
    hidden: int = Field(256, gt=0, multiple_of=2)
    """The LSTM's outputs, over both directions."""
    layers: PositiveInt = 1
    """Of LSTM."""
    dropout: float = Field(0.6, ge=0, lt=1)
    """Before and after the LSTM."""
    word_dropout: float = Field(0.2, ge=0, lt=1)
    """The share of tokens that training blanks."""
    reach: PositiveInt = 30
    """A token's features fade to nothing at this distance from the aspect."""
    by_clause: bool = False
    """Read only the aspect's clause. Chinese reviews often run many opinions together with commas."""

    def build(self, featurizer: VectorFeaturizer, classes: int) -> "PositionAttention":
        return PositionAttention(featurizer.size, classes, self)


class PositionAttention(AspectClassifier):
    """Every token knows how far it is from the aspect, so two mentions of one word can be judged apart."""

    inputs = ("vectors", "rows", "lengths", "aspect")

    def __init__(self, size: int, classes: int, settings: PositionAttentionSettings) -> None:
        super().__init__()
        self.by_clause = settings.by_clause
        self.members = nn.LayerList([_Member(size, classes, settings) for _ in range(settings.members)])

    def forward(self, *inputs: Tensor) -> Tensor:
        return mean_of(self.trained_logits(*inputs))

    def trained_logits(self, *inputs: Tensor) -> dict[str, Tensor]:
        return {name: logits for name, (_, logits) in self._each(*inputs).items()}

    def attention(self, *inputs: Tensor) -> Tensor:
        return mean_of({name: weights for name, (weights, _) in self._each(*inputs).items()})

    def _each(self, vectors: Tensor, rows: Tensor, lengths: Tensor, aspect: Tensor) -> dict[str, tuple[Tensor, Tensor]]:
        packing = Packing(rows, lengths)
        tokens, distance = tokens_of(vectors, rows, packing), distance_to(aspect, packing)
        return {f"member_{index}": member(tokens, distance, packing) for index, member in enumerate(self.members)}


class _Member(nn.Layer):
    def __init__(self, size: int, classes: int, settings: PositionAttentionSettings) -> None:
        super().__init__()
        self.word_dropout, self.reach = settings.word_dropout, settings.reach
        self.distances = Distances(_FARTHEST, _DISTANCE_DIM)
        self.encoder = Encoder(size + _DISTANCE_DIM, settings.hidden, settings.layers, settings.dropout)
        self.phrases = TokenLinear(settings.hidden, settings.hidden // 2, 3)
        self.query = nn.Linear(settings.hidden, settings.hidden)
        self.output = nn.Linear(2 * settings.hidden + settings.hidden // 2, classes)

    def forward(self, tokens: Tensor, distance: Tensor, packing: Packing) -> tuple[Tensor, Tensor]:
        place = self.distances(packing.pack(distance))
        packed = self.encoder(
            paddle.concat([drop_words(tokens, self.word_dropout, self.training), place], axis=1), packing
        )
        states = packing.unpack(packed)  # [B, T, hidden]
        target = mean_over(states, distance == 0)  # [B, hidden]
        nearness = (1 - distance.abs().astype("float32") / self.reach).clip(min=1e-3)  # [B, T]
        match = paddle.matmul(states, self.query(target).unsqueeze(2)).squeeze(2) * states.shape[2] ** -0.5
        weights, attended = attend(states, match + 3 * nearness.log(), packing)
        phrases = F.relu(self.phrases(packed, packing)) * packing.pack(nearness).unsqueeze(1)
        peaks = max_over_time(packing.unpack(phrases), packing.mask)  # [B, hidden / 2]
        return weights, self.output(paddle.concat([attended, target, peaks], axis=1))
