"""From "Using Dependency Information to Enhance Attention Mechanism for Aspect-based Sentiment Analysis"."""

from typing import ClassVar

from paddle import Tensor, nn
from pydantic import NonNegativeFloat

from paddle_senti.features.vectors import VectorFeaturizer
from paddle_senti.models.base import AspectClassifier, Network
from paddle_senti.models.layers.tokens import allow_rounding
from paddle_senti.models.parsers.arc_parser import ArcParser, ArcParserSettings
from paddle_senti.ops.attention import tanh_attention
from paddle_senti.ops.bag import span_mean
from paddle_senti.ops.close_calls import checked_text_logits
from paddle_senti.ops.packed import Packing


class DependencyAttentionSettings(ArcParserSettings):
    head: ClassVar[str] = "polarity"

    parser_weight: NonNegativeFloat = 0.1
    """The paper's lambda. 0 is the baseline, an attention LSTM that learns no syntax."""

    def side_heads(self) -> list[str]:
        return ["dependencies"] if self.parser_weight else []

    def build(self, featurizer: VectorFeaturizer, classes: int) -> "DependencyAttention":
        return DependencyAttention(featurizer, classes, self)


class DependencyAttention(AspectClassifier):
    """An embedding and an LSTM under two heads: attention for polarity, and a parser that prediction leaves out.

    t = FC(mean of the aspect's embeddings);  a = softmax_i(tanh(h_i . W t));  logits = W_o sum a_i h_i
    """

    batch_tokens = 16_384
    head_layers = ("target", "query", "output", *ArcParser.head_layers)

    def __init__(self, featurizer: VectorFeaturizer, classes: int, settings: DependencyAttentionSettings) -> None:
        super().__init__()
        self.parser, self.parser_weight = ArcParser(featurizer, settings), settings.parser_weight
        allow_rounding(self.parser)
        self.target = nn.Linear(featurizer.size, featurizer.size)
        self.query = nn.Linear(featurizer.size, settings.hidden, bias_attr=False)
        self.output = nn.Linear(settings.hidden, classes)

    def side_heads(self) -> list[tuple[str, Network, float]]:
        return [("dependencies", self.parser, self.parser_weight)] if self.parser_weight else []

    def forward(self, *inputs: Tensor) -> Tensor:
        if self.training:
            return self._logits(*inputs)
        vectors, words, rows, lengths, aspect = inputs
        return checked_text_logits(self._logits, [vectors, words], rows, lengths, aspect)

    def attention(self, *inputs: Tensor) -> Tensor:
        return self._attend(*inputs)[0]

    def _logits(self, *inputs: Tensor) -> Tensor:
        return self.output(self._attend(*inputs)[1])  # [B, C]

    def _attend(
        self, vectors: Tensor, words: Tensor, rows: Tensor, lengths: Tensor, aspect: Tensor
    ) -> tuple[Tensor, Tensor]:
        packing = Packing(rows, lengths)
        table = self.parser.embedding(vectors, words)  # [U, size]
        states = self.parser.encoder.over_words(table, rows, packing)  # [N, hidden]
        target = self.target(span_mean(table, rows, aspect))  # [B, size]
        return tanh_attention(states, self.query(target), packing)
