"""One label for each text."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import paddle
import paddle.nn.functional as F
from paddle import Tensor

from paddle_senti.arrays import Floats, Ints
from paddle_senti.dataset.examples import Kind
from paddle_senti.features.base import Outputs
from paddle_senti.heads.base import Metrics, Record, Request, Runner, Split, Task
from paddle_senti.heads.explanation import explanations
from paddle_senti.heads.metrics import label_metrics
from paddle_senti.models.base import Classifier


class Classification(Task):
    output = "float32 [batch, labels]: probabilities, in the order of the labels"
    kind: Kind = "labels"
    headline = "accuracy"
    network: Classifier
    _class_weights: Floats

    def split(self, examples: Sequence[Any]) -> Split:
        return Split(examples, self.featurizer.encode([example.text for example in examples]), self._classes(examples))

    def prepare(self, train: Split, max_imbalance: float | None) -> None:
        counts = np.bincount(train.targets, minlength=len(self.labels)).clip(1)
        self._class_weights = np.maximum(1, counts.max() / ((max_imbalance or np.inf) * counts)).astype(np.float32)
        self.network.solve(train.features, train.targets, self._class_weights[train.targets])

    def losses(self, train: Split, rows: Ints) -> dict[str, Tensor]:
        truth = paddle.to_tensor(np.diag(self._class_weights)[train.targets[rows]] / len(rows))  # [B, C]
        logits = self.network.trained_logits(*self.network.tensors(train.features, rows))
        return {name: -(F.log_softmax(value) * truth).sum() for name, value in logits.items()}

    def tune(self, dev: Split) -> None:
        self.network.calibrate(dev.features, dev.targets, self._class_weights[dev.targets])

    def metrics(self, split: Split, outputs: Outputs) -> Metrics:
        return label_metrics(
            self.labels, [example.text for example in split.examples], split.targets, np.asarray(outputs)
        )

    def predict(self, texts: Sequence[str], run: Runner, request: Request) -> list[Record]:
        features = self.featurizer.encode(texts)
        cut = [False] * len(texts) if features.cut_at is None else (features.cut_at >= 0).tolist()
        chances = np.asarray(run(features))
        rows = zip(texts, self._verdicts(chances), features.known_words.tolist(), cut, strict=True)
        records: list[Record] = [
            {
                "text": text,
                "label": label if text.strip() else None,
                "probabilities": probabilities if text.strip() else None,
                "known_words": known_words,
                "truncated": truncated,
            }
            for text, (label, probabilities), known_words, truncated in rows
        ]
        if request.explain:
            for record, tokens in zip(
                records, explanations(texts, chances, self.featurizer, self.network, run), strict=True
            ):
                record["explanation"] = tokens
        return records

    def columns(self, records: Sequence[Record]) -> dict[str, list[Any]]:
        chances = [record["probabilities"] or {} for record in records]
        return {
            "label": [record["label"] for record in records],
            **{f"prob_{label}": [chance.get(label) for chance in chances] for label in self.labels},
            "known_words": [record["known_words"] for record in records],
            **(
                {"truncated": [record["truncated"] for record in records]}
                if self.featurizer.encode([""]).cut_at is not None
                else {}
            ),
        }

    def _classes(self, examples: Sequence[Any]) -> Ints:
        index = {label: place for place, label in enumerate(self.labels)}
        return np.array([index[example.label] for example in examples], np.int64)

    def _verdicts(self, outputs: Outputs) -> Iterator[tuple[str, dict[str, float]]]:
        chances = np.asarray(outputs, np.float64)
        rounded = chances.round(7).tolist()  # all that float32 holds
        for best, row in zip(chances.argmax(axis=1).tolist(), rounded, strict=True):
            yield self.labels[best], dict(zip(self.labels, row, strict=True))
