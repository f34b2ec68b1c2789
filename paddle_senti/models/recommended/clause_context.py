"""The recommended network for emotion causes."""

from typing import ClassVar

import paddle
import paddle.nn.functional as F
from paddle import Tensor, nn
from pydantic import Field, PositiveInt

from paddle_senti.features.base import FeatureSettings
from paddle_senti.features.clauses import ClauseFeaturizer, ClauseSettings
from paddle_senti.models.base import CauseFinder, NetworkSettings
from paddle_senti.models.layers.tokens import Distances, Encoder, TokenLinear, drop_words, tokens_of
from paddle_senti.ops.attention import attend
from paddle_senti.ops.packed import Packing, dropout

_DISTANCE_DIM = 32


class ClauseContextSettings(NetworkSettings):
    features: ClassVar[type[FeatureSettings]] = ClauseSettings
    head: ClassVar[str] = "emotions"

    members: PositiveInt = 1
    """Networks that are trained apart and averaged."""
    hidden: int = Field(128, gt=0, multiple_of=2)
    """Outputs of each layer."""
    dropout: float = Field(0.3, ge=0, lt=1)
    """Before each layer."""
    word_dropout: float = Field(0.1, ge=0, lt=1)
    """The share of tokens that training blanks."""

    def build(self, featurizer: ClauseFeaturizer, classes: int) -> "ClauseContext":
        return ClauseContext(featurizer, self)


class ClauseContext(CauseFinder):
    """One BiLSTM reads each clause and another reads the clauses, which then compete to be the cause."""

    inputs = ("vectors", "rows", "lengths", "emotions", "distances", "clauses")
    in_context, phrase_weight = True, 0.5

    def __init__(self, featurizer: ClauseFeaturizer, settings: ClauseContextSettings) -> None:
        super().__init__()
        self.members = nn.LayerList([_Member(featurizer, settings) for _ in range(settings.members)])

    def forward(self, *inputs: Tensor) -> tuple[Tensor, Tensor]:
        scores, attention = (paddle.stack(each).mean(axis=0) for each in zip(*self.answers(*inputs), strict=True))
        return scores, attention

    def answers(self, *inputs: Tensor) -> list[tuple[Tensor, Tensor]]:
        vectors, rows, lengths, emotions, distances, clauses = inputs
        words, documents = Packing(rows, lengths), Packing(clauses, (clauses > 0).astype("int64").sum(axis=1))
        return [member(vectors, rows, emotions, distances, words, documents) for member in self.members]


class _Member(nn.Layer):
    def __init__(self, featurizer: ClauseFeaturizer, settings: ClauseContextSettings) -> None:
        super().__init__()
        size, self.rate, self.word_dropout = settings.hidden, settings.dropout, settings.word_dropout
        self.narrow = TokenLinear(featurizer.size, size)
        self.distances = Distances(featurizer.reach, _DISTANCE_DIM)
        self.place = nn.Linear(_DISTANCE_DIM, size)
        self.emotion = self.create_parameter([1, size], nn.initializer.Normal(std=0.3))
        self.words = Encoder(size, size, 1, settings.dropout)
        self.salience = nn.Linear(size, 1, bias_attr=False)
        self.clauses = Encoder(2 * size + _DISTANCE_DIM, size, 1, 0)
        self.output = nn.Linear(size + _DISTANCE_DIM, 1, bias_attr=False)

    def forward(
        self, vectors: Tensor, rows: Tensor, emotions: Tensor, distances: Tensor, words: Packing, documents: Packing
    ) -> tuple[Tensor, Tensor]:
        table = self.narrow(dropout(vectors, self.rate, self.training), words)  # [U, hidden]
        tokens = drop_words(tokens_of(table, rows, words), self.word_dropout, self.training)  # [N, hidden]
        place, clause = self.distances(distances), words.pack(paddle.zeros_like(rows) + _counted(rows))
        is_emotion = words.pack((rows == emotions.unsqueeze(1)).astype("float32")).unsqueeze(1)
        tokens = tokens + paddle.gather(self.place(place), clause) + paddle.matmul(is_emotion, self.emotion)
        packed = self.words(tokens, words)
        states = words.unpack(packed)  # [C, T, hidden]
        attention, attended = attend(states, words.unpack(self.salience(packed)).squeeze(2), words)
        sums = paddle.matmul(words.mask, words.unpack(F.relu(packed)), transpose_x=True).squeeze(1)
        summary = paddle.concat([attended, sums * words.mask.sum(axis=1).rsqrt(), place], axis=1)  # [C, ...]
        in_context = dropout(self.clauses(summary, documents), self.rate, self.training)
        return self.output(paddle.concat([in_context, place], axis=1)), attention


def _counted(rows: Tensor) -> Tensor:
    return paddle.arange(paddle.shape(rows)[0], dtype="int64").unsqueeze(1)
