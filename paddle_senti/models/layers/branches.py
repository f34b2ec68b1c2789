"""The layers of the heads that can be put on any body. Each takes the body's `Reading`."""

import paddle
import paddle.nn.functional as F
from paddle import Tensor, nn

from paddle_senti.models.base import TAGS, Classifier, Network, Reading, Tagger
from paddle_senti.ops.sequence import LOWEST

LINK_SIZE, VECTOR_SIZE = 64, 128
LINK_CUES = 64
"""How many values the cues of `OpinionBranch.links` have together."""


class LabelBranch(Classifier):
    def __init__(self, size: int, classes: int) -> None:
        super().__init__()
        self.output = nn.Linear(size, classes)

    def forward(self, reading: Reading) -> Tensor:
        return self.output(reading.text)  # [B, C]


class AttendedLabelBranch(Classifier):
    """Each token votes for the labels, with a learnt weight. One complaint can so outweigh pages of plain facts."""

    class_columns = ("output", 1)

    def __init__(self, size: int, classes: int) -> None:
        super().__init__()
        self.output = nn.Linear(size, 1 + classes, weight_attr=nn.initializer.Normal(std=0.02))

    def forward(self, reading: Reading) -> Tensor:
        return self.votes(reading)[1].sum(axis=1)  # [B, C]

    def votes(self, reading: Reading) -> tuple[Tensor, Tensor]:
        """Each token's weight [B, T, 1], and its part of the logits [B, T, C]."""
        scores, logits = reading.padded(self.output(reading.tokens)).split([1, -1], axis=2)
        weights = F.softmax(scores + (reading.places == 0).astype("float32").unsqueeze(2) * LOWEST, axis=1)
        return weights, weights * logits

    def outputs(self, *inputs: Reading) -> dict[str, Tensor]:
        votes = self.votes(*inputs)[1]
        return {"probabilities": F.softmax(votes.sum(axis=1)), "votes": votes}


class TagBranch(Tagger):
    by_sentence = False

    def __init__(self, size: int) -> None:
        super().__init__()
        self.output = nn.Linear(size, len(TAGS))

    def forward(self, reading: Reading) -> Tensor:
        return reading.padded(self.output(reading.tokens))  # [B, T, 3]


class TokenLabelBranch(Network):
    """Logits for each token. Their mean over a span labels it, so any span can be judged after one run."""

    def __init__(self, size: int, classes: int) -> None:
        super().__init__()
        self.output = nn.Linear(size, classes)

    def outputs(self, *inputs: Reading) -> dict[str, Tensor]:
        (reading,) = inputs
        return {"logits": reading.padded(self.output(reading.tokens))}  # [B, T, C]


class OpinionBranch(TagBranch):
    """Tags for the opinions' words and, for each token, the values whose means over a span label and link it."""

    class_columns = ("values", 0)

    def __init__(self, size: int, classes: int) -> None:
        super().__init__(size)
        self._widths = {"logits": classes, "queries": LINK_SIZE, "keys": LINK_SIZE, "vectors": VECTOR_SIZE}
        self.values = nn.Linear(size, sum(self._widths.values()))
        self.cues = nn.Embedding(LINK_CUES, LINK_SIZE, weight_attr=nn.initializer.Normal(std=0.3))
        self.link = nn.Linear(LINK_SIZE, 1)

    def token_values(self, reading: Reading) -> dict[str, Tensor]:
        """Packed, as [N, K]."""
        return dict(zip(self._widths, self.values(reading.tokens).split(list(self._widths.values()), 1), strict=True))

    def outputs(self, *inputs: Reading) -> dict[str, Tensor]:
        (reading,) = inputs
        values = {name: reading.padded(packed) for name, packed in self.token_values(reading).items()}
        return {**super().outputs(reading), **values}

    def links(self, queries: Tensor, keys: Tensor, cues: Tensor) -> Tensor:
        """[P]: for pairs of an opinion's query and an aspect's key, the log-odds that the one is about the other.

        `cues` [P, K] say how the two lie in their text.
        """
        placed = paddle.gather_nd(self.cues.weight, cues.unsqueeze(2)).sum(axis=1)
        match = (queries * keys).sum(axis=1) * LINK_SIZE**-0.5
        return self.link(F.relu(queries + keys + placed)).squeeze(1) + match
