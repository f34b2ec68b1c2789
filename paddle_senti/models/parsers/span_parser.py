"""A span-based constituency parser, after Stern, Andreas and Klein (ACL 2017), with a softmax for each span."""

from typing import ClassVar

import paddle
import paddle.nn.functional as F
from paddle import Tensor, nn
from pydantic import Field, PositiveInt

from paddle_senti.features.base import FeatureSettings
from paddle_senti.features.phrases import ENDINGS, PhraseFeaturizer, PhraseSettings
from paddle_senti.models.base import Network, NetworkSettings
from paddle_senti.models.layers.tokens import Encoder, TokenLinear, drop_words, tokens_of
from paddle_senti.ops.packed import Packing

_LEARNT_DIM = 32


class SpanParserSettings(NetworkSettings):
    features: ClassVar[type[FeatureSettings]] = PhraseSettings
    head: ClassVar[str] = "constituents"

    hidden: int = Field(384, gt=0, multiple_of=2)
    """The LSTM's outputs, over both directions."""
    layers: PositiveInt = 2
    """Of LSTM."""
    span_dim: PositiveInt = 128
    """Units of the layer that labels a span."""
    dropout: float = Field(0.25, ge=0, lt=1)
    """Before each layer."""
    word_dropout: float = Field(0.05, ge=0, lt=1)
    """The share of words that training knows only by their ending."""

    def build(self, featurizer: PhraseFeaturizer, classes: int) -> "SpanParser":
        return SpanParser(featurizer, self)


class SpanParser(Network):
    """`logits(i, j) = W relu(L h_(i-1..i+1) + R h_(j-1..j+1))` over a BiLSTM's states h, and a tag from each h."""

    inputs = ("vectors", "words", "endings", "rows", "lengths")
    batch_tokens = graph_batch_tokens = 1024
    head_layers = ("edges", "chains", "tags")

    def __init__(self, featurizer: PhraseFeaturizer, settings: SpanParserSettings) -> None:
        super().__init__()
        small, self.word_dropout = nn.initializer.Normal(std=0.1), settings.word_dropout
        self.words = nn.Embedding(len(featurizer.vocabulary), _LEARNT_DIM, weight_attr=small)
        self.endings = nn.Embedding(ENDINGS, _LEARNT_DIM, weight_attr=small)
        self.encoder = Encoder(featurizer.size + 2 * _LEARNT_DIM, settings.hidden, settings.layers, settings.dropout)
        self.edges = TokenLinear(settings.hidden, 2 * settings.span_dim, 3)
        self.chains = TokenLinear(settings.span_dim, len(featurizer.chains))
        self.tags = TokenLinear(settings.hidden, len(featurizer.tags))

    def forward(self, *inputs: Tensor) -> tuple[Tensor, Tensor, Packing, Packing]:
        """Logits for the S spans and the N tokens, the packing of spans by (first token, width), and of tokens."""
        vectors, words, endings, rows, lengths = inputs
        packing = Packing(rows, lengths)
        known = tokens_of(paddle.concat([vectors, self.words(words)], axis=1), rows, packing)
        tokens = [drop_words(known, self.word_dropout, self.training), tokens_of(self.endings(endings), rows, packing)]
        states = self.encoder(paddle.concat(tokens, axis=1), packing)  # [N, hidden]
        left, right = self.edges(states, packing).split(2, axis=1)

        steps = paddle.arange(paddle.shape(rows)[1], dtype="int64").unsqueeze(0)
        lasts = packing.pack(packing.index - 1).unsqueeze(1) + steps  # [N, T]
        spans = Packing(lasts, packing.pack(lengths.unsqueeze(1) - steps))
        hidden = F.relu(tokens_of(left, lasts - steps, spans) + tokens_of(right, lasts, spans))  # [S, span_dim]
        return self.chains(hidden, spans), self.tags(states, packing), spans, packing

    def outputs(self, *inputs: Tensor) -> dict[str, Tensor]:
        """`gains` and `chains` [B, T, T], by a span's first token and its width less one, and `tags` [B, T]."""
        chains, tags, spans, packing = self(*inputs)
        phrases, tokens = chains[:, 1:], (packing.index - 1).clip(min=0)

        def by_span(values: Tensor) -> Tensor:
            return _gathered(_gathered(values, (spans.index - 1).clip(min=0)), tokens)

        return {
            "gains": by_span(phrases.max(axis=1) - chains[:, 0]),
            "chains": by_span(phrases.argmax(axis=1) + 1),
            "tags": _gathered(tags.argmax(axis=1), tokens),
        }


def _gathered(values: Tensor, index: Tensor) -> Tensor:
    """`values[index]`, for a matrix of indices."""
    return paddle.gather_nd(values, index.unsqueeze(2))
