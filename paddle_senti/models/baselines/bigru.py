"""The BiGRU baselines of the tree-BiGRU's paper, and the parts that its other networks share."""

from typing import ClassVar

import paddle
from paddle import Tensor, nn
from pydantic import Field, PositiveInt

from paddle_senti.features.base import FeatureSettings
from paddle_senti.features.syntax import SentenceSettings, SyntaxFeaturizer
from paddle_senti.models.base import Classifier, NetworkSettings, Reading
from paddle_senti.models.layers.sentence_head import SentenceHead
from paddle_senti.models.layers.tokens import final_states
from paddle_senti.ops.attention import attend
from paddle_senti.ops.gru import bigru_states
from paddle_senti.ops.packed import Packing, dropout


class SentenceNetworkSettings(NetworkSettings):
    features: ClassVar[type[FeatureSettings]] = SentenceSettings

    hidden: PositiveInt = 256
    """Units in each direction of the layer that reads the words."""
    dropout: float = Field(0.3, ge=0, lt=1)
    """On the word vectors, and in the classifier."""


class BiGruSettings(SentenceNetworkSettings):
    attention: bool = False
    """Pool the states with attention, instead of keeping the final ones."""

    def build(self, featurizer: SyntaxFeaturizer, classes: int) -> "BiGru":
        return BiGru(featurizer, classes, self)


class SentenceNetwork(Classifier):
    """A sentence embedding of `size` under the shared classifier. Subclasses write `embed`."""

    inputs: tuple[str, ...] = ("vectors", "words", "rows", "lengths")
    batch_tokens = graph_batch_tokens = 8192

    def __init__(self, featurizer: SyntaxFeaturizer, size: int, classes: int, rate: float) -> None:
        super().__init__()
        self.rate, entries = rate, len(featurizer.vocabulary) + len(featurizer.node_labels)
        self.learnt = nn.Embedding(entries, featurizer.size, weight_attr=nn.initializer.Normal(std=0.1))
        self.head = SentenceHead(size, classes, rate)

    def forward(self, *inputs: Tensor) -> Tensor:
        return self.head(self.embed(*inputs))

    def table(self, vectors: Tensor, words: Tensor) -> Tensor:
        """[U, D]: general vectors stay frozen; the words and labels that have none get trainable ones."""
        is_lacking = (vectors.abs().sum(axis=1, keepdim=True) == 0).astype("float32")
        return dropout(vectors + self.learnt(words) * is_lacking, self.rate, self.training)


class PooledGru(nn.Layer):
    """A BiGRU's final states or, with attention, `sum_i softmax(w . tanh(h_i)) h_i`."""

    def __init__(self, inputs: int, units: int, attention: bool) -> None:
        super().__init__()
        self.gru = nn.GRU(inputs, units, direction="bidirect")
        self.salience = nn.Linear(2 * units, 1, bias_attr=False) if attention else None

    def forward(self, table: Tensor, rows: Tensor, lengths: Tensor) -> Tensor:
        return self.read(table, rows, lengths).text

    def read(self, table: Tensor, rows: Tensor, lengths: Tensor) -> Reading:
        packing = Packing(rows, lengths)
        states = bigru_states(self.gru, table, rows, packing)  # [N, 2 * units]
        if self.salience is None:
            return Reading(final_states(states, packing), states, packing.index)
        scores = packing.unpack(self.salience(paddle.tanh(states))).squeeze(2)
        return Reading(attend(packing.unpack(states), scores, packing)[1], states, packing.index)


class BiGru(SentenceNetwork):
    def __init__(self, featurizer: SyntaxFeaturizer, classes: int, settings: BiGruSettings) -> None:
        super().__init__(featurizer, 2 * settings.hidden, classes, settings.dropout)
        self.text = PooledGru(featurizer.size, settings.hidden, settings.attention)
        self.state_size = 2 * settings.hidden

    def embed(self, *inputs: Tensor) -> Tensor:
        return self.read(*inputs).text

    def read(self, *inputs: Tensor) -> Reading:
        vectors, words, rows, lengths = inputs
        return self.text.read(self.table(vectors, words), rows, lengths)
