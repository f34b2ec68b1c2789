"""Sentiment analysis native to PaddlePaddle, for English and Chinese.

    paddle_senti.analyze(["Great food, but the service was dreadful."])
    run = paddle_senti.train(data="reviews.xlsx")
    paddle_senti.load(run).predict(["Wonderful acting!"])

Paddle itself is imported only when one of these is first used.
"""

import importlib
from typing import TYPE_CHECKING, Any

from paddle_senti import quirks
from paddle_senti.errors import UserError

if TYPE_CHECKING:
    from paddle_senti.app.analyzer import Analyzer, analyze
    from paddle_senti.experiment import evaluate, train
    from paddle_senti.inference.predictor import load

__all__ = ["Analyzer", "UserError", "analyze", "evaluate", "load", "train"]
__version__ = "0.3.0"

_HOMES = {
    "train": "experiment",
    "evaluate": "experiment",
    "load": "inference.predictor",
    "analyze": "app.analyzer",
    "Analyzer": "app.analyzer",
}

quirks.prepare_process()


def __getattr__(name: str) -> Any:
    if name == "dataset":
        return importlib.import_module("paddle_senti.dataset")
    if name not in _HOMES:
        raise AttributeError(f"module 'paddle_senti' has no attribute '{name}'")
    importlib.import_module("paddle_senti.runtime")  # first, as it explains a missing Paddle
    return getattr(importlib.import_module(f"paddle_senti.{_HOMES[name]}"), name)
