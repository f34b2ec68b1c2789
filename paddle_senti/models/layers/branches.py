"""The layers of the heads that can be put on any body."""

from paddle import Tensor, nn

from paddle_senti.models.base import TAGS, Classifier, Reading, Tagger


class LabelBranch(Classifier):
    def __init__(self, size: int, classes: int) -> None:
        super().__init__()
        self.output = nn.Linear(size, classes)

    def forward(self, reading: Reading) -> Tensor:
        return self.output(reading.text)  # [B, C]


class TagBranch(Tagger):
    by_sentence = False

    def __init__(self, size: int) -> None:
        super().__init__()
        self.output = nn.Linear(size, len(TAGS))

    def forward(self, reading: Reading) -> Tensor:
        return reading.padded(self.output(reading.tokens))  # [B, T, 3]
