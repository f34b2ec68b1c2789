"""One label for each text."""

from collections.abc import Iterator, Sequence
from typing import Any, ClassVar

import numpy as np
import paddle
import paddle.nn.functional as F
from paddle import Tensor

from paddle_senti.arrays import Floats, Ints
from paddle_senti.document import Layer, Record
from paddle_senti.features.base import Features, Outputs
from paddle_senti.heads.base import Example, Head, Metrics, Runner, Split
from paddle_senti.heads.explanation import explanations
from paddle_senti.heads.metrics import label_metrics
from paddle_senti.models.base import Classifier
from paddle_senti.models.layers.branches import LabelBranch


class LabelHead(Head):
    layer: ClassVar[Layer] = "label"
    headline = "accuracy"
    outputs: ClassVar = {"probabilities": "float32 [batch, labels]: probabilities, in the order of the labels"}
    accepts = frozenset({"explain"})
    network: Classifier
    _class_weights: Floats

    @classmethod
    def branch(cls, size: int, classes: int) -> Classifier:
        return LabelBranch(size, classes)

    def targets(self, examples: Sequence[Example], features: Features) -> Ints:
        return self._classes([example.document.label for example in examples])

    def prepare(self, train: Split, max_imbalance: float | None) -> None:
        self._class_weights = class_weights(train.targets[train.known], len(self.labels), max_imbalance)
        self.network.solve(train.features, train.targets, self._class_weights[train.targets])

    def losses(self, train: Split, rows: Ints, *inputs: Any) -> dict[str, Tensor]:
        logits = self.network.trained_logits(*inputs)
        return {name: self._cross_entropy(value, train, rows) for name, value in logits.items()}

    def tune(self, dev: Split) -> None:
        self.network.calibrate(dev.features, dev.targets, self._class_weights[dev.targets])

    def decode(self, examples: Sequence[Example], features: Features, outputs: Outputs) -> None:
        is_cut = [False] * len(examples) if features.cut_at is None else (features.cut_at >= 0).tolist()
        rows = zip(
            examples,
            verdicts(self.labels, outputs["probabilities"]),
            features.known_words.tolist(),
            is_cut,
            strict=True,
        )
        for example, verdict, known_words, truncated in rows:
            document = example.document
            document.known_words, document.truncated = known_words, truncated
            if example.text.strip():
                document.label, document.probabilities = verdict

    def explain(self, examples: Sequence[Example], features: Features, outputs: Outputs, run: Runner) -> None:
        texts, chances = [example.text for example in examples], np.asarray(outputs["probabilities"])
        for example, weights in zip(
            examples, explanations(texts, chances, self.featurizer, self.network, run), strict=True
        ):
            example.document.explanation = weights

    def metrics(self, split: Split, outputs: Outputs) -> Metrics:
        texts = [example.text for example in split.examples]
        return label_metrics(self.labels, texts, split.targets, np.asarray(outputs["probabilities"]))

    def columns(self, records: Sequence[Record]) -> dict[str, list[Any]]:
        chances = [record["probabilities"] or {} for record in records]
        columns = {"label": [record["label"] for record in records]}
        for label in self.labels:
            columns[f"prob_{label}"] = [chance.get(label) for chance in chances]
        columns["known_words"] = [record["known_words"] for record in records]
        if self.featurizer.encode([""]).cut_at is not None:
            columns["truncated"] = [record["truncated"] for record in records]
        return columns

    def _cross_entropy(self, logits: Tensor, train: Split, rows: Ints) -> Tensor:
        truth = paddle.to_tensor(np.diag(self._class_weights)[train.targets[rows]] / len(rows))  # [B, C]
        return -(F.log_softmax(logits) * truth).sum()

    def _classes(self, labels: Sequence[str | None]) -> Ints:
        index = {label: place for place, label in enumerate(self.labels)}
        return np.array([index[label] if label else 0 for label in labels], np.int64)


def class_weights(classes: Ints, count: int, max_imbalance: float | None) -> Floats:
    """For each of `count` classes, the weight that brings it up to `max_imbalance` times rarer than the commonest."""
    sizes = np.bincount(classes, minlength=count).clip(1)
    return np.asarray(np.maximum(1, sizes.max() / ((max_imbalance or np.inf) * sizes)), np.float32)


def verdicts(labels: Sequence[str], probabilities: Any) -> Iterator[tuple[str, dict[str, float]]]:
    """For each row of `probabilities`, the likeliest of the `labels` and the probability of each."""
    chances = np.asarray(probabilities, np.float64)
    rounded = chances.round(7).tolist()  # all that float32 holds
    for best, row in zip(chances.argmax(axis=1).tolist(), rounded, strict=True):
        yield labels[best], dict(zip(labels, row, strict=True))
