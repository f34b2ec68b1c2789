"""One label for each text, from its tokens' weighted votes. Those votes are also its explanation."""

from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np
import paddle
from paddle import Tensor

from paddle_senti.arrays import Ints
from paddle_senti.features.base import Outputs
from paddle_senti.heads.base import Example, Runner, Split
from paddle_senti.heads.explanation import as_weights, rivals_of
from paddle_senti.heads.label import LabelHead
from paddle_senti.heads.spans import gold_tags, spans_of, token_ranges
from paddle_senti.models.layers.branches import AttendedLabelBranch

_GUIDANCE = 0.1


class AttendedLabelHead(LabelHead):
    """Where a text's opinions are known, the weights are also taught to fall on those that agree with its label."""

    outputs: ClassVar = {
        **LabelHead.outputs,
        "votes": "float32 [batch, tokens, labels]: each token's part of the logits",
    }
    network: AttendedLabelBranch

    @classmethod
    def branch(cls, size: int, classes: int) -> AttendedLabelBranch:
        return AttendedLabelBranch(size, classes)

    def prepare(self, train: Split, max_imbalance: float | None) -> None:
        super().prepare(train, max_imbalance)
        documents = [example.document for example in train.examples]
        deciding = [
            [each for each in document.opinions or () if each.label == document.label] for document in documents
        ]
        self._deciding = gold_tags(train.features, token_ranges(train.features, list(map(spans_of, deciding))))

    def losses(self, train: Split, rows: Ints, *inputs: Any) -> dict[str, Tensor]:
        weights, votes = self.network.votes(*inputs)
        deciding = (self._deciding.padded(rows) > 0).astype(np.float32)
        on_opinions = (weights.squeeze(2) * paddle.to_tensor(deciding)).sum(axis=1)
        guidance = -((on_opinions + 1e-4).log() * paddle.to_tensor(deciding.max(axis=1))).mean()
        return {"cross_entropy": self._cross_entropy(votes.sum(axis=1), train, rows), "guidance": _GUIDANCE * guidance}

    def decode(self, examples: Sequence[Example], features: Any, outputs: Outputs) -> None:
        super().decode(examples, features, outputs)
        for row in np.flatnonzero(features.spans.lengths == 0).tolist():  # nothing but markup or a placeholder
            examples[row].document.label = examples[row].document.probabilities = None

    def explain(self, examples: Sequence[Example], features: Any, outputs: Outputs, run: Runner) -> None:
        rivals, lengths = rivals_of(np.asarray(outputs["probabilities"])), features.spans.lengths
        votes = [
            own[:length, rivals[row]] for row, (own, length) in enumerate(zip(outputs["votes"], lengths, strict=True))
        ]
        weights = -np.diff(np.concatenate(votes)).ravel()
        for example, explanation in zip(examples, as_weights(features.spans, weights), strict=True):
            example.document.explanation = explanation
