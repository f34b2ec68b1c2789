"""Sentiment analysis native to PaddlePaddle, for English and Chinese.

    paddle_senti.analyze(["Great food, but the service was dreadful."])
    run = paddle_senti.train(data="reviews.xlsx")
    paddle_senti.load(run).predict(["Wonderful acting!"])

Paddle itself is imported only when one of these is first used.
"""

import importlib
from typing import TYPE_CHECKING, Any

from paddle_senti.core import quirks
from paddle_senti.core.errors import UserError

if TYPE_CHECKING:
    from paddle_senti.analysis.analyzer import Analyzer, analyze
    from paddle_senti.analysis.table_job import summarize
    from paddle_senti.inference.predictor import load
    from paddle_senti.training.evaluation import evaluate
    from paddle_senti.training.experiment import train

__all__ = ["Analyzer", "UserError", "analyze", "evaluate", "load", "summarize", "train"]
__version__ = "0.4.0"

_HOMES = {
    "train": "training.experiment",
    "evaluate": "training.evaluation",
    "load": "inference.predictor",
    "analyze": "analysis.analyzer",
    "Analyzer": "analysis.analyzer",
    "summarize": "analysis.table_job",
}

quirks.prepare_process()


def __getattr__(name: str) -> Any:
    if name in ("dataset", "sklearn"):
        return importlib.import_module(f"paddle_senti.{name}")
    if name not in _HOMES:
        raise AttributeError(f"module 'paddle_senti' has no attribute '{name}'")
    importlib.import_module("paddle_senti.runtime")  # first, as it explains a missing Paddle
    return getattr(importlib.import_module(f"paddle_senti.{_HOMES[name]}"), name)
