"""Karami, Mosallanezhad, Mancenido and Liu, "Let's Eat Grandma": when punctuation matters in sentiment analysis."""

from typing import ClassVar

import paddle
from paddle import Tensor, nn
from pydantic import PositiveInt

from paddle_senti.features.base import FeatureSettings
from paddle_senti.features.syntax import SyntaxFeaturizer, TreeSettings
from paddle_senti.models.baselines.bigru import PooledGru, SentenceNetwork, SentenceNetworkSettings

_FUSED = 512


class TreeBiGruSettings(SentenceNetworkSettings):
    features: ClassVar[type[FeatureSettings]] = TreeSettings

    tree_hidden: PositiveInt = 128
    """Units in each direction of the GRU that reads the tree."""

    def build(self, featurizer: SyntaxFeaturizer, classes: int) -> "TreeBiGru":
        return TreeBiGru(featurizer, classes, self)


class TreeBiGru(SentenceNetwork):
    """One BiGRU reads the words and another their constituency tree in pre-order, which punctuation shapes."""

    inputs = ("vectors", "words", "rows", "lengths", "tree", "nodes")

    def __init__(self, featurizer: SyntaxFeaturizer, classes: int, settings: TreeBiGruSettings) -> None:
        super().__init__(featurizer, _FUSED, classes, settings.dropout)
        self.text = PooledGru(featurizer.size, settings.hidden, attention=True)
        self.tree = PooledGru(featurizer.size, settings.tree_hidden, attention=False)
        self.fuse = nn.Linear(2 * (settings.hidden + settings.tree_hidden), _FUSED)

    def embed(self, *inputs: Tensor) -> Tensor:
        vectors, words, rows, lengths, tree, nodes = inputs
        table = self.table(vectors, words)  # [U, D]
        return self.fuse(paddle.concat([self.text(table, rows, lengths), self.tree(table, tree, nodes)], axis=1))
