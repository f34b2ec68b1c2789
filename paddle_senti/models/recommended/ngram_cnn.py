"""The n-gram model: weighted n-grams beside max-pooled CNNs."""

from collections.abc import Sequence
from typing import ClassVar

import numpy as np
import paddle
import paddle.nn.functional as F
from paddle import Tensor, nn
from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt

from paddle_senti.arrays import Floats, Ints, Ragged
from paddle_senti.features.base import Features, FeatureSettings
from paddle_senti.features.ngrams import NgramFeaturizer, NgramSettings
from paddle_senti.models.base import Classifier, NetworkSettings
from paddle_senti.models.layers.attribution import convolved, credit
from paddle_senti.models.layers.blend import Blend
from paddle_senti.models.layers.ngram_linear import NgramLinear
from paddle_senti.ops.convolution import conv_max_pool
from paddle_senti.ops.cpu import bridge
from paddle_senti.ops.sequence import distinct
from paddle_senti.text.cooccurrence import cooccurrence_vectors

_VECTOR_LENGTH = 3.0


class NgramCnnSettings(NetworkSettings):
    features: ClassVar[type[FeatureSettings]] = NgramSettings

    cnns: NonNegativeInt = 1
    """How many CNNs are averaged. 0 leaves the linear part alone, which is much faster."""
    emb_dim: PositiveInt = 128
    """Size of a word's vector."""
    filters: PositiveInt = 128
    """Filters of each width."""
    widths: list[PositiveInt] = Field([1, 3, 5], min_length=1)
    """Tokens that a filter reads."""
    dropout: float = Field(0.2, ge=0, lt=1)
    """On the pooled features."""
    word_dropout: float = Field(0.1, ge=0, lt=1)
    """The share of tokens that training reads as `<unk>`."""
    cost: PositiveFloat = 1.0
    """The SVMs' C: higher fits the training texts more closely."""

    def build(self, featurizer: NgramFeaturizer, classes: int) -> "NgramCnn":
        return NgramCnn(len(featurizer.vocabulary), featurizer.size, classes, self)


class NgramCnn(Classifier):
    """Takes n-gram ids [B, N] and, if it has CNNs, word ids [B, T] and lengths [B].

    The parts learn apart and are blended on development data. Trained as one sum, the n-grams would
    fit the training set first and leave the CNNs nothing to learn from.
    """

    head_layers = ("linear", "blend", "output")

    def __init__(self, words: int, ngrams: int, classes: int, settings: NgramCnnSettings) -> None:
        super().__init__()
        self.inputs = ("ngrams", "words", "lengths") if settings.cnns else ("ngrams",)
        self.linear = NgramLinear(ngrams, classes, settings.cost)
        self.cnns = nn.LayerList([MaxPooledCnn(words, classes, settings) for _ in range(settings.cnns)])
        self.blend = Blend([0.9, 0.6, 0.08, 0.35] if settings.cnns else [1.2, 0.9, 0.08], classes)

    def forward(self, ngrams: Tensor, *text: Tensor) -> Tensor:
        return self.blend(self.scores(ngrams, *text))

    def scores(self, ngrams: Tensor, *text: Tensor) -> Tensor:
        parts = [self.linear(ngrams)]
        if len(self.cnns) > 0:
            parts.append(paddle.stack([cnn(*text) for cnn in self.cnns], axis=2).mean(axis=2, keepdim=True))
        return paddle.concat(parts, axis=2)  # [B, C, parts]

    def trained_logits(self, *inputs: Tensor) -> dict[str, Tensor]:
        return {f"cnn_{index}": cnn(*inputs[1:]) for index, cnn in enumerate(self.cnns)}

    def embed(self, *inputs: Tensor) -> Tensor:
        return (
            paddle.concat([cnn.embed(*inputs[1:]) for cnn in self.cnns], axis=1) if len(self.cnns) else super().embed()
        )

    def token_logits(self, featurizer: NgramFeaturizer, texts: Sequence[str]) -> Floats:
        """A token gets equal parts of each n-gram that it is in, and of each filter whose peak it is under."""
        words, scales = featurizer.encode(texts).arrays["words"], self.blend.scales.numpy()
        by_token = Ragged(np.zeros((len(words.values), len(self.blend.bias))), words.offsets)
        self.linear.add_token_logits(featurizer, texts, by_token.values, scales[:3])
        for cnn in self.cnns:
            cnn.add_token_logits(words, by_token, scales[3] / len(self.cnns))
        return by_token.values

    def initialize(self, features: Features) -> None:
        if len(self.cnns) > 0:
            vectors = cooccurrence_vectors(features.arrays["words"].values, *self.cnns[0].embedding.weight.shape)
            for cnn in self.cnns:
                cnn.embedding.weight.set_value(cnn.embedding.weight.numpy() + vectors * _VECTOR_LENGTH)

    def solve(self, features: Features, classes: Ints, importance: Floats) -> None:
        self.linear.solve(features.arrays["ngrams"], classes, importance)

    def calibrate(self, features: Features, classes: Ints, importance: Floats) -> None:
        self.blend.fit(np.asarray(self.rows_of(features, self.scores)), classes, importance)


class MaxPooledCnn(nn.Layer):
    """Kim's CNN (EMNLP 2014), whose word vectors start from the training texts' co-occurrences."""

    def __init__(self, words: int, classes: int, settings: NgramCnnSettings) -> None:
        super().__init__()
        self.unknown, self.word_dropout = words - 1, settings.word_dropout
        small = nn.initializer.Uniform(-0.05, 0.05)
        self.embedding = nn.Embedding(words, settings.emb_dim, weight_attr=small)
        shapes = [[width * settings.emb_dim, settings.filters] for width in settings.widths]
        self.filters = nn.ParameterList([self.create_parameter(shape) for shape in shapes])
        self.bias = self.create_parameter([len(shapes) * settings.filters], is_bias=True)
        self.dropout = nn.Dropout(settings.dropout)
        self.output = nn.Linear(len(shapes) * settings.filters, classes)

    def forward(self, words: Tensor, lengths: Tensor) -> Tensor:
        return self.output(self.dropout(self.embed(words, lengths)))  # [B, C]

    def embed(self, words: Tensor, lengths: Tensor) -> Tensor:
        if self.training:
            words = paddle.where(
                paddle.rand(words.shape) < self.word_dropout, paddle.full_like(words, self.unknown), words
            )
        ids, rows = distinct(words)
        vectors = self.embedding(ids)  # [U, emb_dim]
        peaks = paddle.concat([conv_max_pool(vectors, rows, lengths, weight) for weight in self.filters], axis=1)
        return F.relu(peaks + self.bias)

    def add_token_logits(self, words: Ragged, by_token: Ragged, scale: float) -> None:
        embedding, count = bridge.view(self.embedding.weight.cpu()), len(self.filters)
        biases, outputs = np.split(self.bias.numpy(), count), np.split(self.output.weight.numpy() * scale, count)
        for weight, bias, output in zip((each.numpy() for each in self.filters), biases, outputs, strict=True):
            for row in np.flatnonzero(words.lengths).tolist():
                peaks, places = np.full(len(bias), -np.inf), np.zeros(len(bias), np.int64)
                for first, values in convolved(embedding, words[row], weight):
                    places = np.where(values.max(axis=0) > peaks, first + values.argmax(axis=0), places)
                    peaks = np.maximum(peaks, values.max(axis=0))
                credit(
                    by_token[row], places, len(weight) // embedding.shape[1], (peaks + bias).clip(0)[:, None] * output
                )
