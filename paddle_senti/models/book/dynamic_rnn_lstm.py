"""The book's single LSTM."""

import paddle
from paddle import Tensor, nn
from pydantic import Field, PositiveInt

from paddle_senti.features.words import WordFeaturizer
from paddle_senti.models.base import Classifier, NetworkSettings
from paddle_senti.models.layers.fluid import DynamicLstm, Fc
from paddle_senti.ops.lstm import lstm_stack
from paddle_senti.ops.sequence import distinct


class DynamicRnnLstm(Classifier):
    """A tanh layer, one LSTM, and a softmax layer on its last step.

    From the third script of the book's chapter "understand_sentiment". Takes word ids [B, T] and lengths [B].
    """

    graph_batch_tokens = 131_072  # a step costs the graph much the same for one text as for fifty
    head_layers = ("fc.1",)

    def __init__(self, input_dim: int, class_dim: int = 2, emb_dim: int = 128, hid_dim: int = 512) -> None:
        super().__init__()
        self.embedding = nn.Embedding(input_dim, emb_dim)
        self.fc = nn.LayerList([Fc([emb_dim], hid_dim), Fc([hid_dim // 4], class_dim)])
        self.lstm = nn.LayerList([DynamicLstm(hid_dim)])

    def forward(self, words: Tensor, lengths: Tensor) -> Tensor:
        ids, rows = distinct(words)
        table = paddle.tanh(self.fc[0](self.embedding(ids)))  # [U, hid_dim]
        _, _, last = lstm_stack([self.lstm[0](table, [])], rows, lengths)  # [B, hid_dim / 4]
        return self.fc[1](last)  # [B, class_dim]


class DynamicRnnLstmSettings(NetworkSettings):
    emb_dim: PositiveInt = 128
    """Size of a word's vector."""
    hid_dim: int = Field(512, gt=0, multiple_of=4)
    """Width of the tanh layer. As in Fluid, the LSTM has a quarter as many units."""

    def build(self, featurizer: WordFeaturizer, classes: int) -> DynamicRnnLstm:
        return DynamicRnnLstm(len(featurizer.vocabulary), classes, **self.arguments())
