"""Layers on packed tokens [N, D], and the sentence encoder that the aspect networks and the parser share."""

import paddle
from paddle import Tensor, nn

from paddle_senti.features.vectors import VectorFeaturizer
from paddle_senti.ops.embedding import embed
from paddle_senti.ops.lstm import LstmWeights, lstm_directions
from paddle_senti.ops.packed import Packing, rows_of, window_linear


class TokenLinear(nn.Layer):
    """A linear layer or, with a width, a convolution that keeps the length."""

    may_round = False
    """Whether its CPU kernel may use products of lower precision."""

    def __init__(self, inputs: int, outputs: int, width: int = 1, gain: float = 1) -> None:
        super().__init__()
        bound = gain * (width * inputs) ** -0.5
        self.width = width
        self.weight = self.create_parameter([width * inputs, outputs], nn.initializer.Uniform(-bound, bound))
        self.bias = self.create_parameter([outputs], is_bias=True)

    def forward(self, tokens: Tensor, packing: Packing) -> Tensor:
        windows = packing.windows(self.width) if self.width > 1 else None
        return window_linear(tokens, windows, self.weight, self.bias, self.may_round)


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
        return self.run(tokens, None, packing)

    def over_words(self, table: Tensor, rows: Tensor, packing: Packing) -> Tensor:
        """The same for `table[rows]`, with the input products made once for each distinct word."""
        return self.run(table, packing.pack(rows), packing)

    def run(
        self, vectors: Tensor, words: Tensor | None, packing: Packing, rates: tuple[float, float] = (0, 0)
    ) -> Tensor:
        """`lstm_directions` with this layer's weights."""
        weights = LstmWeights(self.gates.weight, self.gates.bias, self.weights)
        return lstm_directions(vectors, words, weights, packing, rates, self.gates.may_round)


class TunedVectors(nn.Layer):
    """Pretrained vectors plus a learnt change for each training word: the same as training the vectors."""

    def __init__(self, featurizer: VectorFeaturizer) -> None:
        super().__init__()
        self.change = nn.Embedding(len(featurizer.vocabulary), featurizer.size, weight_attr=nn.initializer.Constant(0))

    def forward(self, vectors: Tensor, words: Tensor) -> Tensor:
        return vectors + embed(self.change, words)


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
        return self._run(tokens, None, packing)

    def over_words(self, table: Tensor, rows: Tensor, packing: Packing) -> Tensor:
        """The same for `table[rows]`, and faster in prediction, when no dropout sets a word's mentions apart."""
        return self._run(table, packing.pack(rows), packing)

    def _run(self, vectors: Tensor, words: Tensor | None, packing: Packing) -> Tensor:
        rate = self.rate if self.training else 0
        *lower, top = self.lstms
        for lstm in lower:
            vectors, words = lstm.run(vectors, words, packing, (rate, 0)), None
        return top.run(vectors, words, packing, (rate, rate))


def allow_rounding(network: nn.Layer) -> None:
    """Let the CPU kernels of a network's linear layers and LSTMs use products of lower precision."""
    for layer in network.sublayers():
        if isinstance(layer, TokenLinear):
            layer.may_round = True


def tokens_of(vectors: Tensor, rows: Tensor, packing: Packing) -> Tensor:
    """[N, D]: each token's vector, from the distinct words' [U, D]."""
    return rows_of(vectors, packing.pack(rows))


def drop_words(tokens: Tensor, rate: float, training: bool) -> Tensor:
    """Blank whole tokens, so that a network learns from the context too."""
    if not training or rate == 0:
        return tokens
    is_kept = paddle.rand([tokens.shape[0], 1]) >= rate
    return tokens * is_kept.astype("float32")


def distance_to(aspect: Tensor, packing: Packing) -> Tensor:
    """[B, T]: how many tokens lie from the aspect to each token; 0 inside it and negative before it."""
    places = paddle.arange(paddle.shape(packing.index)[1], dtype="int64").unsqueeze(0)
    after = (places - aspect[:, 1:] + 1).clip(min=0)
    before = (aspect[:, :1] - places).clip(min=0)
    return after - before


def mean_over(values: Tensor, chosen: Tensor) -> Tensor:
    """[B, D]: the mean of `values` [B, T, D] where `chosen` [B, T] is true."""
    weights = chosen.astype("float32").unsqueeze(1)
    return paddle.matmul(weights / weights.sum(axis=2, keepdim=True).clip(min=1), values).squeeze(1)


def final_states(states: Tensor, packing: Packing) -> Tensor:
    """[B, 2H]: where each direction of `states` [N, 2H] ends, at a text's last token and at its first."""
    ends, half = packing.lengths.cumsum(0), states.shape[1] // 2
    last, first = paddle.gather(states, ends - 1), paddle.gather(states, ends - packing.lengths)
    return paddle.concat([last[:, :half], first[:, half:]], axis=1)
