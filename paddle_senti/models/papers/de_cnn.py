"""DE-CNN: Xu, Liu, Shu and Yu, "Double Embeddings and CNN-based Sequence Labeling for Aspect Extraction" (ACL 2018)."""

from typing import ClassVar

import numpy as np
import paddle.nn.functional as F
from paddle import Tensor, nn
from pydantic import Field

from paddle_senti import runtime
from paddle_senti.arrays import Floats
from paddle_senti.features.base import FeatureSettings
from paddle_senti.features.vectors import VectorFeaturizer, VectorSettings
from paddle_senti.models.base import TAGS, NetworkSettings, Tagger
from paddle_senti.models.layers.crf import Crf
from paddle_senti.models.layers.tokens import TokenLinear
from paddle_senti.ops.close_calls import checked_token_logits
from paddle_senti.ops.convolution_stack import relu_convolutions
from paddle_senti.ops.packed import Packing, take


class DeCnn(Tagger):
    """Four convolutions over frozen general and in-domain vectors, with no pooling, then a tag for each token."""

    batch_tokens = 65_536
    graph_batch_tokens = 4096
    head_layers = ("output", "crf")

    def __init__(
        self, size: int, filters: int = 256, dropout: float = 0.55, max_pool: bool = False, crf: bool = False
    ) -> None:
        super().__init__()
        self.rate, self.max_pool = dropout, max_pool
        self.first = nn.LayerList([TokenLinear(size, filters // 2, width) for width in (3, 5)])
        self.later = nn.LayerList([TokenLinear(filters, filters, 5) for _ in range(3)])
        self.output = TokenLinear(filters, len(TAGS))
        self.crf = Crf(len(TAGS)) if crf else None

    def forward(self, vectors: Tensor, rows: Tensor, lengths: Tensor) -> Tensor:
        if self.training:
            return self._logits(vectors, rows, lengths)
        if self.crf:  # its close calls are between paths, and do not show in a token's logits
            with runtime.in_float32():
                return self._logits(vectors, rows, lengths)
        reach = sum(conv.width // 2 for conv in (self.first[-1], *self.later)) + self.max_pool
        return checked_token_logits(self._logits, [vectors], rows, lengths, reach)

    def _logits(self, vectors: Tensor, rows: Tensor, lengths: Tensor) -> Tensor:
        packing = Packing(rows, lengths)
        layers = [[(conv.weight, conv.bias) for conv in self.first]]
        layers += [[(conv.weight, conv.bias)] for conv in self.later]
        tokens = relu_convolutions(vectors, rows, packing, layers, self.rate if self.training else 0)  # [N, filters]
        if self.max_pool:
            tokens = take(tokens, packing.windows(3)).max(axis=1)
        return packing.unpack(F.linear(tokens, self.output.weight, self.output.bias))  # [B, T, 3]

    def best_tags(self, chances: Floats) -> list[int]:
        # The log of a softmax is the emissions less a constant for each token, which changes no path's rank.
        return self.crf.best_path(np.log(chances.clip(1e-30))) if self.crf else super().best_tags(chances)

    def tag_loss(self, logits: Tensor, tags: Tensor, mask: Tensor) -> Tensor:
        return (
            self.crf.loss(logits, tags, mask).sum() / mask.sum() if self.crf else super().tag_loss(logits, tags, mask)
        )


class DeCnnSettings(NetworkSettings):
    features: ClassVar[type[FeatureSettings]] = VectorSettings
    head: ClassVar[str] = "aspects"

    filters: int = Field(256, gt=0, multiple_of=2)
    """In each layer. The first has half of width 3 and half of width 5."""
    dropout: float = Field(0.55, ge=0, lt=1)
    """On the input of each convolution."""
    max_pool: bool = False
    """The paper's ablation: max-pool the last layer, over three tokens."""
    crf: bool = False
    """The paper's ablation: a CRF in place of the softmax."""

    def build(self, featurizer: VectorFeaturizer, classes: int) -> DeCnn:
        return DeCnn(featurizer.size, **self.arguments())
