"""The classifier that the tree-BiGRU's paper puts on every model's sentence embedding."""

import paddle.nn.functional as F
from paddle import Tensor, nn

from paddle_senti.ops.packed import dropout


class SentenceHead(nn.Layer):
    """512, 128 and C units, with ReLU between them."""

    def __init__(self, size: int, classes: int, rate: float) -> None:
        super().__init__()
        self.rate = rate
        self.hidden = nn.LayerList([nn.Linear(size, 512), nn.Linear(512, 128)])
        self.output = nn.Linear(128, classes)

    def forward(self, embedding: Tensor) -> Tensor:
        for layer in self.hidden:
            embedding = F.relu(layer(dropout(embedding, self.rate, self.training)))
        return self.output(embedding)
