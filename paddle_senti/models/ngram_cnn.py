"""The default classifier: weighted n-grams beside max-pooled CNNs."""

from typing import ClassVar

import numpy as np
import paddle
import paddle.nn.functional as F
from paddle import Tensor, nn
from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt

from paddle_senti import threads
from paddle_senti.arrays import Floats, Ints
from paddle_senti.features.base import Features, FeatureSettings
from paddle_senti.features.ngrams import NgramFeaturizer, NgramSettings
from paddle_senti.models.base import Classifier, NetworkSettings
from paddle_senti.models.blend import Blend
from paddle_senti.ops.bag import bag_sum
from paddle_senti.ops.convolution import conv_max_pool
from paddle_senti.ops.cpu import svm
from paddle_senti.ops.sequence import distinct


class NgramCnnSettings(NetworkSettings):
    features: ClassVar[type[FeatureSettings]] = NgramSettings

    cnns: NonNegativeInt = 1
    """How many CNNs are averaged. 0 leaves the linear part alone, which is much faster."""
    emb_dim: PositiveInt = 64
    """Size of a word's vector."""
    filters: PositiveInt = 128
    """Filters of each width."""
    widths: list[PositiveInt] = Field([1, 3, 5], min_length=1)
    """Tokens that a filter reads."""
    dropout: float = Field(0.5, ge=0, lt=1)
    """On the pooled features."""
    word_dropout: float = Field(0.2, ge=0, lt=1)
    """The share of tokens that training reads as `<unk>`."""
    cost: PositiveFloat = 1.0
    """The SVM's C: higher fits the training texts more closely."""

    def build(self, featurizer: NgramFeaturizer, classes: int) -> "NgramCnn":
        return NgramCnn(len(featurizer.vocabulary), featurizer.size, classes, self)


class NgramCnn(Classifier):
    """Takes n-gram ids [B, N] and, if it has CNNs, word ids [B, T] and lengths [B].

    The parts learn apart and are blended on development data. Trained as one sum, the n-grams would
    fit the training set first and leave the CNNs nothing to learn from.
    """

    def __init__(self, words: int, ngrams: int, classes: int, settings: NgramCnnSettings) -> None:
        super().__init__()
        self.inputs = ("ngrams", "words", "lengths") if settings.cnns else ("ngrams",)
        self.linear = NgramSvm(ngrams, classes, settings.cost)
        self.cnns = nn.LayerList([MaxPooledCnn(words, classes, settings) for _ in range(settings.cnns)])
        self.blend = Blend([1.5, 0.4] if settings.cnns else [2.2], classes)

    def forward(self, ngrams: Tensor, *text: Tensor) -> Tensor:
        return self.blend(self.scores(ngrams, *text))

    def scores(self, ngrams: Tensor, *text: Tensor) -> Tensor:
        parts = [self.linear(ngrams)]
        if len(self.cnns) > 0:
            parts.append(paddle.add_n([cnn(*text) for cnn in self.cnns]) / len(self.cnns))
        return paddle.stack(parts, axis=2)  # [B, C, parts]

    def trained_logits(self, *inputs: Tensor) -> dict[str, Tensor]:
        return {f"cnn_{index}": cnn(*inputs[1:]) for index, cnn in enumerate(self.cnns)}

    def solve(self, features: Features, classes: Ints, importance: Floats) -> None:
        self.linear.solve(features, classes, importance)

    def calibrate(self, features: Features, classes: Ints, importance: Floats) -> None:
        self.blend.fit(self.run(features, self.scores), classes, importance)


class NgramSvm(nn.Layer):
    """One SVM for each class against the rest; two classes share one. See `ops/cpu/svm.py`."""

    def __init__(self, ngrams: int, classes: int, cost: float) -> None:
        super().__init__()
        self.cost, self.svms = cost, 1 if classes == 2 else classes
        self.register_buffer("table", paddle.zeros([ngrams, 2 * self.svms]))  # weights, then squared ratios
        self.register_buffer("bias", paddle.zeros([self.svms]))
        self._start: tuple[Floats, Floats] | None = None

    def forward(self, ngrams: Tensor) -> Tensor:
        weights, squares = bag_sum(self.table, ngrams).split(2, axis=1)  # [B, svms] each
        margins = weights * (squares + 1).rsqrt() + self.bias
        return paddle.concat([margins, -margins], axis=1) if self.svms == 1 else margins

    def solve(self, features: Features, classes: Ints, importance: Floats) -> None:
        """Every call starts from the weights that the first one found here: zeros, or an earlier model's."""
        self._start = self._start or (self.table.numpy(), self.bias.numpy())
        columns, bias = self._start[0].T.copy(), self._start[1]

        def fit(index: int) -> float:
            weights, squares = columns[index], columns[self.svms + index]
            return svm.solve(
                features.arrays["ngrams"], classes == index, importance, weights, squares, float(bias[index]), self.cost
            )

        self.bias.set_value(np.array(threads.spread(fit, range(self.svms)), np.float32))
        self.table.set_value(np.ascontiguousarray(columns.T))


class MaxPooledCnn(nn.Layer):
    """Kim's CNN (EMNLP 2014), with vectors learnt from scratch."""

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
        if self.training:
            words = paddle.where(
                paddle.rand(words.shape) < self.word_dropout, paddle.full_like(words, self.unknown), words
            )
        ids, rows = distinct(words)
        vectors = self.embedding(ids)  # [U, emb_dim]
        peaks = paddle.concat([conv_max_pool(vectors, rows, lengths, weight) for weight in self.filters], axis=1)
        return self.output(self.dropout(F.relu(peaks + self.bias)))  # [B, C]
