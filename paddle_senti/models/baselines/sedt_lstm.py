"""SEDT-LSTM: Liu, Hu, Wei, Yang and Nyberg, "Structural Embedding of Syntactic Trees" (2017), as a classifier."""

from typing import ClassVar

import paddle
from paddle import Tensor
from pydantic import PositiveInt

from paddle_senti.features.base import FeatureSettings
from paddle_senti.features.syntax import PathSettings, SyntaxFeaturizer
from paddle_senti.models.baselines.bigru import SentenceNetwork, SentenceNetworkSettings
from paddle_senti.models.layers.tokens import Lstm, final_states, tokens_of
from paddle_senti.ops.packed import Packing


class SedtLstmSettings(SentenceNetworkSettings):
    features: ClassVar[type[FeatureSettings]] = PathSettings

    path_hidden: PositiveInt = 32
    """Units of the LSTM that reads a path."""

    def build(self, featurizer: SyntaxFeaturizer, classes: int) -> "SedtLstm":
        return SedtLstm(featurizer, classes, self)


class SedtLstm(SentenceNetwork):
    """Each word's vector is joined with an LSTM's reading of its path to the root, and a BiLSTM reads the result."""

    inputs = ("vectors", "words", "rows", "lengths", "paths", "depths")

    def __init__(self, featurizer: SyntaxFeaturizer, classes: int, settings: SedtLstmSettings) -> None:
        super().__init__(featurizer, 2 * settings.hidden, classes, settings.dropout)
        self.path = Lstm(featurizer.size, settings.path_hidden, bidirectional=False)
        self.text = Lstm(featurizer.size + settings.path_hidden, 2 * settings.hidden)

    def embed(self, *inputs: Tensor) -> Tensor:
        vectors, words, rows, lengths, paths, depths = inputs
        table, packing, steps = self.table(vectors, words), Packing(rows, lengths), Packing(paths, depths)
        climbed = self.path.over_words(table, paths, steps)
        at_root = paddle.gather(climbed, depths.cumsum(0) - 1)  # [N, path_hidden]
        return final_states(
            self.text(paddle.concat([tokens_of(table, rows, packing), at_root], axis=1), packing), packing
        )
