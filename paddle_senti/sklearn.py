"""A scikit-learn classifier of raw texts, for a Pipeline, cross-validation or a search."""

import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from paddle_senti import runtime
from paddle_senti.arrays import Array
from paddle_senti.config import Overrides, overridden
from paddle_senti.core.errors import UserError
from paddle_senti.inference.predictor import load
from paddle_senti.tables.labels import LabelledSettings, LabelReader, spellings
from paddle_senti.tables.memory import FRAME, FrameTable, is_frame, strings, text_column_of
from paddle_senti.training.automatic.job import Use
from paddle_senti.training.experiment import train

try:
    from sklearn.base import BaseEstimator, ClassifierMixin
    from sklearn.utils.multiclass import check_classification_targets
    from sklearn.utils.validation import check_consistent_length, check_is_fitted, column_or_1d
except ModuleNotFoundError:
    raise UserError("paddle_senti.sklearn needs scikit-learn. Run `pip install scikit-learn`.") from None

_RUNTIME = set(runtime.RuntimeSettings.model_fields)
_LEAST_CHANCE = 1e-8  # records round to seven places, and a log loss needs more than zero


class SentimentClassifier(ClassifierMixin, BaseEstimator):
    """The model that `paddle_senti.train` makes, held in memory. It pickles whole and leaves no files.

    Args:
        config: A YAML file or the name of a built-in config. Without one, the data chooses the model.
        overrides: The config's keys, such as `{"threads": 1}`.
        use: `encoder`, `ngrams` or `blend`, in place of the data's choice.
        minutes: The work allowed for each `fit`.
        text_column: Where `X` is a data frame. Without it, `fit` finds the column as in a file.
        random_state: The seed.

    Attributes:
        classes_: The labels, sorted, in their own type. They are the columns of `predict_proba`.
        model_: The loaded model, as `paddle_senti.load` gives it.
    """

    def __init__(
        self,
        config: str | Path | None = None,
        overrides: Overrides = None,
        *,
        use: Use | None = None,
        minutes: float | None = None,
        text_column: str | None = None,
        random_state: int | None = None,
    ) -> None:
        self.config, self.overrides, self.use, self.minutes = config, overrides, use, minutes
        self.text_column, self.random_state = text_column, random_state

    def fit(self, X: Any, y: Any) -> "SentimentClassifier":
        """Learn the labels `y` of the texts `X`, which are a list, a series, an array or a data frame."""
        self._text_column = text_column_of(X, self.text_column) if is_frame(X) and X.shape[1] > 1 else None
        texts, y = self._texts(X), column_or_1d(y, warn=True)
        check_consistent_length(texts, y)
        check_classification_targets(y)
        classes, places = np.unique(y, return_inverse=True)
        names = _names(classes.tolist())
        rows = list(enumerate(([text, names[place]] for text, place in zip(texts, places, strict=True)), 1))
        settings = overridden({} if self.random_state is None else {"seed": self.random_state}, self.overrides)
        with tempfile.TemporaryDirectory(prefix="paddle_senti-") as folder:
            own = {"output_dir": Path(folder, "run"), "data": {"text_column": "text", "label_column": "label"}}
            run = train(
                self.config,
                FrameTable(FRAME, ["text", "label"], rows.__iter__),
                overridden(overridden({"data": {"test_fraction": 0}}, settings), own),
                use=self.use,
                minutes=self.minutes,
                export=False,
            )
            self.model_ = load(run, **{key: settings[key] for key in settings.keys() & _RUNTIME})
        learnt = spellings(FRAME, names, None if set(self.model_.labels) <= set(names) else self.model_.labels)
        self.classes_, self._labels = classes, [learnt[name] for name in names]
        self._shares = np.bincount(places) / len(places)
        return self

    def predict_proba(self, X: Any) -> Array:
        """[texts, classes]. A text with nothing to read gets each class's share of the training rows."""
        check_is_fitted(self, "model_")
        found = [record["probabilities"] for record in self.model_.predict(self._texts(X))]
        rows = [[own.get(label, 0.0) for label in self._labels] if own else self._shares for own in found]
        chances = np.array(rows, np.float64).reshape(-1, len(self.classes_)).clip(_LEAST_CHANCE)
        return np.asarray(chances / chances.sum(axis=1, keepdims=True))

    def predict(self, X: Any) -> Array:
        """The likeliest of `classes_` for each text."""
        best = self.predict_proba(X).argmax(axis=1)
        return np.asarray(self.classes_[best])

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = tags.input_tags.one_d_array = tags.input_tags.allow_nan = True
        return tags

    def _texts(self, X: Any) -> list[str]:
        if is_frame(X) and self._text_column is not None:
            return strings(X, self._text_column)
        shape: tuple[int, ...] = getattr(X, "shape", ())
        if len(shape) == 2 and shape[1] != 1:
            raise UserError(f"X has {shape[1]} columns. Give the texts themselves, with no vectorizer before.")
        return strings(np.asarray(X, object)[:, 0] if len(shape) == 2 else X)


def _names(classes: Sequence[Any]) -> list[str]:
    """The classes' own names, by which sentiments are known; or numbered ones, if training would drop or merge any."""
    read = LabelReader(LabelledSettings())
    names = [read(label, "y") or "" for label in classes]
    if all(names) and len(set(spellings(FRAME, names, None).values())) == len(names):
        return names
    return [f"class {number}" for number in range(len(classes))]
