"""How well labels were predicted, in forms that a person can act on."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from paddle_senti.arrays import Array, Floats, Ints

_CALIBRATION_BINS = 15
_MISTAKES = 10
_QUOTED_CHARACTERS = 300


def label_metrics(labels: Sequence[str], texts: Sequence[str], truth: Ints, probabilities: Floats) -> dict[str, Any]:
    probabilities = probabilities.astype(np.float64)
    predicted, confidence = probabilities.argmax(axis=1), probabilities.max(axis=1)
    confusion = np.bincount(truth * len(labels) + predicted, minlength=len(labels) ** 2).reshape(len(labels), -1)
    hits, support, claimed = confusion.diagonal(), confusion.sum(axis=1), confusion.sum(axis=0)
    precision, recall, f1 = hits / claimed.clip(1), hits / support.clip(1), 2 * hits / (support + claimed).clip(1)
    wrong = np.flatnonzero(predicted != truth)
    return {
        "accuracy": float(hits.sum() / len(truth)),
        "macro_f1": float(f1[support + claimed > 0].mean()),
        "majority_baseline": float(support.max() / len(truth)),
        "calibration_error": calibration_error(confidence, predicted == truth),
        "loss": float(-np.log(probabilities[np.arange(len(truth)), truth].clip(1e-12)).mean()),
        "examples": len(truth),
        "per_class": {
            label: {
                "precision": float(precision[i]),
                "recall": float(recall[i]),
                "f1": float(f1[i]),
                "support": int(support[i]),
            }
            for i, label in enumerate(labels)
        },
        "confusion_matrix": {
            label: dict(zip(labels, row, strict=True)) for label, row in zip(labels, confusion.tolist(), strict=True)
        },
        "confident_mistakes": [
            {
                "text": texts[i] if len(texts[i]) <= _QUOTED_CHARACTERS else texts[i][:_QUOTED_CHARACTERS] + "…",
                "label": labels[truth[i]],
                "predicted": labels[predicted[i]],
                "probability": round(float(confidence[i]), 4),
            }
            for i in wrong[np.argsort(-confidence[wrong], kind="stable")[:_MISTAKES]]
        ],
    }


def set_metrics(gold: set[Any], found: set[Any]) -> dict[str, Any]:
    """Exact matches, such as spans."""
    hits = len(gold & found)
    return {
        "f1": 2 * hits / max(1, len(gold) + len(found)),
        "precision": hits / max(1, len(found)),
        "recall": hits / max(1, len(gold)),
        "gold": len(gold),
    }


def calibration_error(confidence: Floats, correct: Array) -> float:
    """The expected gap between confidence and accuracy, over bins of equal width."""
    bins = np.minimum(confidence * _CALIBRATION_BINS, _CALIBRATION_BINS - 1).astype(int)
    return float(np.abs(np.bincount(bins, confidence - correct)).sum() / len(confidence))
