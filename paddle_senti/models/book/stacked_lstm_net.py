"""The book's stacked bidirectional LSTM."""

import paddle
from paddle import Tensor, nn
from pydantic import Field, PositiveInt, field_validator

from paddle_senti.features.words import WordFeaturizer
from paddle_senti.models.base import Classifier, NetworkSettings
from paddle_senti.models.layers.fluid import DynamicLstm, Fc
from paddle_senti.ops.lstm import lstm_stack
from paddle_senti.ops.sequence import distinct


class StackedLstmNet(Classifier):
    """Pairs of a linear layer and an LSTM, in alternating directions; the top pair is max-pooled.

    From the PaddlePaddle book, chapter "understand_sentiment". Takes word ids [B, T] and lengths [B].

    The book computes `fc[k](fc[k - 1]'s output, lstm[k - 1]'s output)` at every position. With no
    activation between them, the linear layers can be multiplied out once a batch instead, leaving a
    look-up for the word and one small product for each LSTM below. Outputs and gradients are the same.
    """

    graph_batch_tokens = 131_072  # a step costs the graph much the same for one text as for fifty

    def __init__(
        self, input_dim: int, class_dim: int = 2, emb_dim: int = 128, hid_dim: int = 512, stacked_num: int = 3
    ) -> None:
        super().__init__()
        self.head_layers = (f"fc.{stacked_num}",)
        pair = [hid_dim, hid_dim // 4]
        self.embedding = nn.Embedding(input_dim, emb_dim)
        later = [Fc(pair, hid_dim) for _ in range(stacked_num - 1)]
        self.fc = nn.LayerList([Fc([emb_dim], hid_dim), *later, Fc(pair, class_dim)])
        self.lstm = nn.LayerList([DynamicLstm(hid_dim) for _ in range(stacked_num)])

    def forward(self, words: Tensor, lengths: Tensor) -> Tensor:
        ids, rows = distinct(words)
        vectors = self.embedding(ids)  # [U, emb_dim]
        from_word, bias = self.fc[0].weights[0], self.fc[0].bias
        from_below: list[Tensor] = []
        layers = []
        for depth, lstm in enumerate(self.lstm):
            if depth > 0:
                from_fc, from_lstm = self.fc[depth].weights[0], self.fc[depth].weights[1]
                from_word = paddle.matmul(from_word, from_fc)  # [emb_dim, hid_dim]
                from_below = [paddle.matmul(weight, from_fc) for weight in from_below] + [from_lstm]
                bias = paddle.matmul(bias, from_fc) + self.fc[depth].bias
            layers.append(lstm(paddle.matmul(vectors, from_word), from_below, bias))
        fc_peaks, lstm_peaks, _ = lstm_stack(layers, rows, lengths)  # [B, hid_dim], [B, hid_dim / 4]
        has_words = (lengths > 0).astype("float32").unsqueeze(1)
        return self.fc[len(layers)](fc_peaks + bias * has_words, lstm_peaks)  # [B, class_dim]


class StackedLstmNetSettings(NetworkSettings):
    emb_dim: PositiveInt = 128
    """Size of a word's vector."""
    hid_dim: int = Field(512, gt=0, multiple_of=4)
    """Width of the linear layers. As in Fluid, an LSTM has a quarter as many units."""
    stacked_num: PositiveInt = 3
    """Pairs of layers; odd, so that the top LSTM runs forwards."""

    @field_validator("stacked_num")
    @classmethod
    def _is_odd(cls, value: int) -> int:
        if value % 2 == 0:
            raise ValueError("must be odd")
        return value

    def build(self, featurizer: WordFeaturizer, classes: int) -> StackedLstmNet:
        return StackedLstmNet(len(featurizer.vocabulary), classes, **self.arguments())
