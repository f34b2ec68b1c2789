"""One label for each text."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import paddle
import paddle.nn.functional as F
from paddle import Tensor

from paddle_senti.arrays import Array, Floats, Ints
from paddle_senti.dataset.examples import Example
from paddle_senti.features.base import Features
from paddle_senti.models.base import Classifier
from paddle_senti.tasks.base import Metrics, Record, Split, Task
from paddle_senti.tasks.metrics import label_metrics


class Classification(Task):
    output = "float32 [batch, labels]: probabilities, in the order of the labels"
    headline = "accuracy"
    network: Classifier
    _class_weights: Floats

    def split(self, examples: Sequence[Example]) -> Split:
        index = {label: place for place, label in enumerate(self.labels)}
        classes = np.array([index[example.label] for example in examples], np.int64)
        return Split(examples, self.featurizer.encode([example.text for example in examples]), classes)

    def prepare(self, train: Split, max_imbalance: float) -> None:
        counts = np.bincount(train.targets, minlength=len(self.labels)).clip(1)
        self._class_weights = np.maximum(1, counts.max() / (max_imbalance * counts)).astype(np.float32)
        self.network.solve(train.features, train.targets, self._class_weights[train.targets])

    def losses(self, train: Split, rows: Ints) -> dict[str, Tensor]:
        classes = train.targets[rows]
        truth = paddle.to_tensor(np.diag(self._class_weights)[classes] / len(rows))  # [B, C]
        logits = self.network.trained_logits(*self.network.tensors(train.features, rows))
        return {name: -(F.log_softmax(value) * truth).sum() for name, value in logits.items()}

    def tune(self, dev: Split) -> None:
        self.network.calibrate(dev.features, dev.targets, self._class_weights[dev.targets])

    def metrics(self, split: Split, outputs: Array) -> Metrics:
        return label_metrics(self.labels, [example.text for example in split.examples], split.targets, outputs)

    def records(self, texts: Sequence[str], features: Features, outputs: Array) -> list[Record]:
        rounded = outputs.astype(np.float64).round(7).tolist()  # all that float32 holds
        rows = zip(texts, outputs.argmax(axis=1).tolist(), rounded, features.known_words.tolist(), strict=True)
        return [
            {
                "text": text,
                "label": self.labels[best] if (scored := bool(text.strip())) else None,
                "probabilities": dict(zip(self.labels, probabilities, strict=True)) if scored else None,
                "known_words": known_words,
                "truncated": False,  # every classifier reads the whole text
            }
            for text, best, probabilities, known_words in rows
        ]

    def columns(self, records: Sequence[Record]) -> dict[str, list[Any]]:
        chances = [record["probabilities"] or {} for record in records]
        return {
            "label": [record["label"] for record in records],
            **{f"prob_{label}": [chance.get(label) for chance in chances] for label in self.labels},
            "known_words": [record["known_words"] for record in records],
        }
