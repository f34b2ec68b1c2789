"""Gui, Hu, He, Xu, Lu and Du, "A Question Answering Approach to Emotion Cause Extraction" (EMNLP 2017)."""

from typing import ClassVar

import paddle
from paddle import Tensor, nn
from pydantic import Field, PositiveInt

from paddle_senti.features.base import FeatureSettings
from paddle_senti.features.clauses import ClauseFeaturizer, ClauseSettings
from paddle_senti.models.base import CauseFinder, NetworkSettings
from paddle_senti.models.layers.tokens import Distances, TunedVectors, tokens_of
from paddle_senti.ops.memory import memory_hops
from paddle_senti.ops.packed import Packing, dropout


class ConvMemnetSettings(NetworkSettings):
    features: ClassVar[type[FeatureSettings]] = ClauseSettings
    head: ClassVar[str] = "emotions"

    hops: PositiveInt = 3
    """Times that a clause is read."""
    window: PositiveInt = 3
    """Words in a memory slot. 1 is the plain Memnet."""
    dropout: float = Field(0.4, ge=0, lt=1)
    """On the word vectors."""
    as_published: bool = False
    """Judge each clause alone, with its distance only as one more input of the last layer. It scores much lower."""

    def build(self, featurizer: ClauseFeaturizer, classes: int) -> "ConvMemnet":
        return ConvMemnet(featurizer, **self.arguments())


class ConvMemnet(CauseFinder):
    """A clause is the memory, the emotion's word E the question, and the answer whether the clause is the cause.

    m_i = e_(i-1) . q_prev + e_i . q_cur + e_(i+1) . q_next;  a = softmax(m);  each q gains its own sum a_i e

    Unless it is `as_published`, the distance is also added to the question and chooses the weights that read the
    answer, and a text's clauses share one softmax.
    """

    batch_tokens = 30_000

    def __init__(
        self,
        featurizer: ClauseFeaturizer,
        hops: int = 3,
        window: int = 3,
        dropout: float = 0.4,
        as_published: bool = False,
    ) -> None:
        super().__init__()
        self.hops, self.window, self.rate = hops, window, dropout
        self.in_context = not as_published
        self.embedding = TunedVectors(featurizer)
        self.distances = Distances(featurizer.reach, featurizer.size)
        self.output = nn.Linear((window + 1) * featurizer.size, 1, bias_attr=as_published)
        self.readers = None if as_published else Distances(2, window * featurizer.size, deviation=0.01)

    def forward(self, *inputs: Tensor) -> tuple[Tensor, Tensor]:
        vectors, words, rows, lengths, emotions, distances, _ = inputs
        packing, table = Packing(rows, lengths), self.embedding(vectors, words)
        tokens = dropout(tokens_of(table, rows, packing), self.rate, self.training)  # [N, D]
        emotion, place = paddle.gather(table, emotions), self.distances(distances)  # [C, D]
        question = paddle.concat([emotion + place if self.in_context else emotion] * self.window, axis=1)
        answer, attention = memory_hops(tokens, question, packing, self.window, self.hops)  # [C, window * D], [C, T]
        scores = self.output(paddle.concat([answer, place], axis=1))
        if self.readers is not None:
            scores = scores + (answer * self.readers(distances)).sum(axis=1, keepdim=True)
        return scores, attention
