"""Layers on packed tokens [N, D], and the sentence encoder that the aspect networks and the parser share."""

import paddle
from paddle import Tensor, nn

from paddle_senti.features.vectors import VectorFeaturizer
from paddle_senti.ops.lstm import lstm_directions
from paddle_senti.ops.packed import Packing, dropout, window_linear
from paddle_senti.ops.sequence import LOWEST


class TokenLinear(nn.Layer):
    """A linear layer or, with a width, a convolution that keeps the length."""

    def __init__(self, inputs: int, outputs: int, width: int = 1, gain: float = 1) -> None:
        super().__init__()
        bound = gain * (width * inputs) ** -0.5
        self.width = width
        self.weight = self.create_parameter([width * inputs, outputs], nn.initializer.Uniform(-bound, bound))
        self.bias = self.create_parameter([outputs], is_bias=True)

    def forward(self, tokens: Tensor, packing: Packing) -> Tensor:
        return window_linear(tokens, packing.windows(self.width) if self.width > 1 else None, self.weight, self.bias)

    def over_words(self, table: Tensor, rows: Tensor, packing: Packing) -> Tensor:
        """The same for `table[rows]`, with the products made once for each distinct word."""
        if self.width == 1:
            return tokens_of(self(table, packing), rows, packing)
        table = paddle.concat([paddle.zeros([1, table.shape[1]]), table])  # row 0 is what lies outside a text
        words = paddle.concat([paddle.zeros([1], "int64"), packing.pack(rows) + 1])
        taps = zip(self.weight.split(self.width), packing.windows(self.width).unbind(1), strict=True)
        share = self.bias / self.width
        return paddle.add_n(
            [window_linear(table, None, weight, share).gather(words.gather(index)) for weight, index in taps]
        )


class Lstm(nn.Layer):
    """An ordinary LSTM with `size` outputs, which two directions share equally."""

    def __init__(self, inputs: int, size: int, bidirectional: bool = True) -> None:
        super().__init__()
        units = size // 2 if bidirectional else size
        self.gates = TokenLinear(inputs, 4 * size)
        self.weights = self.create_parameter(
            [size // units, units, 4 * units], nn.initializer.Uniform(-(units**-0.5), units**-0.5)
        )

    def forward(self, tokens: Tensor, packing: Packing) -> Tensor:
        return lstm_directions(self.gates(tokens, packing), self.weights, packing)

    def over_words(self, table: Tensor, rows: Tensor, packing: Packing) -> Tensor:
        """The same for `table[rows]`, with the input products made once for each distinct word."""
        return lstm_directions(self.gates.over_words(table, rows, packing), self.weights, packing)


class TunedVectors(nn.Layer):
    """Pretrained vectors plus a learnt change for each training word: the same as training the vectors."""

    def __init__(self, featurizer: VectorFeaturizer) -> None:
        super().__init__()
        self.change = nn.Embedding(len(featurizer.vocabulary), featurizer.size, weight_attr=nn.initializer.Constant(0))

    def forward(self, vectors: Tensor, words: Tensor) -> Tensor:
        return vectors + self.change(words)


class Distances(nn.Layer):
    """A learnt vector for each signed distance; those beyond `farthest` share its vector."""

    def __init__(self, farthest: int, size: int, deviation: float = 0.3) -> None:
        super().__init__("embedding")  # checkpoints hold the optimiser's state under this name
        self.farthest = farthest
        self.weight = self.create_parameter([2 * farthest + 1, size], nn.initializer.Normal(std=deviation))

    def forward(self, distances: Tensor) -> Tensor:
        return paddle.gather(self.weight, distances.clip(-self.farthest, self.farthest) + self.farthest)


class Encoder(nn.Layer):
    """LSTM layers, with dropout before each and after the last."""

    def __init__(self, inputs: int, size: int, layers: int, rate: float, bidirectional: bool = True) -> None:
        super().__init__()
        self.rate = rate
        self.lstms = nn.LayerList([Lstm(size if depth else inputs, size, bidirectional) for depth in range(layers)])

    def forward(self, tokens: Tensor, packing: Packing) -> Tensor:
        for lstm in self.lstms:
            tokens = lstm(dropout(tokens, self.rate, self.training), packing)
        return dropout(tokens, self.rate, self.training)

    def over_words(self, table: Tensor, rows: Tensor, packing: Packing) -> Tensor:
        """The same for `table[rows]`, and faster in prediction, when no dropout sets a word's mentions apart."""
        if self.training:
            return self(tokens_of(table, rows, packing), packing)
        first, *later = self.lstms
        tokens = first.over_words(table, rows, packing)
        for lstm in later:
            tokens = lstm(tokens, packing)
        return tokens


def tokens_of(vectors: Tensor, rows: Tensor, packing: Packing) -> Tensor:
    """[N, D]: each token's vector, from the distinct words' [U, D]."""
    return paddle.gather(vectors, packing.pack(rows))


def drop_words(tokens: Tensor, rate: float, training: bool) -> Tensor:
    """Blank whole tokens, so that a network learns from the context too."""
    return tokens * (paddle.rand([tokens.shape[0], 1]) >= rate).astype("float32") if training and rate else tokens


def distance_to(aspect: Tensor, packing: Packing) -> Tensor:
    """[B, T]: how many tokens lie from the aspect to each token; 0 inside it and negative before it."""
    places = paddle.arange(paddle.shape(packing.index)[1], dtype="int64").unsqueeze(0)
    return (places - aspect[:, 1:] + 1).clip(min=0) - (aspect[:, :1] - places).clip(min=0)


def mean_over(values: Tensor, chosen: Tensor) -> Tensor:
    """[B, D]: the mean of `values` [B, T, D] where `chosen` [B, T] is true."""
    weights = chosen.astype("float32").unsqueeze(1)
    return paddle.matmul(weights / weights.sum(axis=2, keepdim=True).clip(min=1), values).squeeze(1)


def final_states(states: Tensor, packing: Packing) -> Tensor:
    """[B, 2H]: where each direction of `states` [N, 2H] ends, at a text's last token and at its first."""
    ends, half = packing.lengths.cumsum(0), states.shape[1] // 2
    last, first = paddle.gather(states, ends - 1), paddle.gather(states, ends - packing.lengths)
    return paddle.concat([last[:, :half], first[:, half:]], axis=1)


def attend(values: Tensor, scores: Tensor, packing: Packing) -> tuple[Tensor, Tensor]:
    """The softmax of `scores` [B, T] over each text's tokens, and the mean of `values` [B, T, D] under it."""
    weights = nn.functional.softmax(scores + (1 - packing.mask.squeeze(2)) * LOWEST)
    return weights, paddle.matmul(weights.unsqueeze(1), values).squeeze(1)
