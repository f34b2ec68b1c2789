import pickle
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest
from samples import reviews
from sklearn.base import clone, is_classifier
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from paddle_senti import UserError
from paddle_senti.sklearn import SentimentClassifier

TEXTS, LABELS = map(list, zip(*reviews(120), strict=True))
NEW = ["the soup was wonderful", "the soup was dreadful"]


def linear(**parameters):
    return SentimentClassifier(overrides={"model.cnns": 0}, **parameters)


@pytest.mark.parametrize(
    ("good", "bad"),
    [("positive", "negative"), (10, 2), (True, False), (1.0, -1.0), ("NA", "EU"), ("A", "a"), (" 好 ", "差")],
)
def test_labels_keep_their_type_and_their_order(good, bad):
    y = np.array([good if label == "positive" else bad for label in LABELS])
    fitted = linear().fit(TEXTS, y)
    assert fitted.classes_.tolist() == sorted([good, bad])
    assert (fitted.predict(NEW).tolist(), fitted.predict(NEW).dtype) == ([good, bad], y.dtype)
    assert fitted.predict_proba(NEW)[0, sorted([good, bad]).index(good)] > 0.5


def test_it_cross_validates_in_a_pipeline_and_leaves_no_files(monkeypatch):
    Path("temporary").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(Path("temporary").resolve()))
    pipeline = make_pipeline(FunctionTransformer(lambda frame: frame["review"].str.strip()), linear(random_state=3))
    assert is_classifier(pipeline)
    frame = pd.DataFrame({"review": TEXTS}, index=range(500, 620))
    scores = cross_val_score(pipeline, frame, LABELS, cv=2, scoring="roc_auc", error_score="raise")
    assert scores.min() > 0.8
    assert list(Path().rglob("*")) == [Path("temporary")]


def test_a_pickle_predicts_and_a_clone_starts_afresh():
    fitted = linear(random_state=1).fit(np.array(TEXTS)[:, None], pd.Series(LABELS, dtype="category"))
    assert pickle.loads(pickle.dumps(fitted)).predict_proba(NEW).tolist() == fitted.predict_proba(NEW).tolist()
    assert clone(fitted).get_params() == fitted.get_params()
    with pytest.raises(NotFittedError):
        clone(fitted).predict(NEW)
    assert fitted.predict_proba([None, " "]).tolist() == [[0.5, 0.5]] * 2
    assert fitted.predict_proba([]).shape == (0, 2)


def test_the_column_that_fit_found_is_the_one_that_is_read():
    fitted = linear().fit(pl.DataFrame({"id": range(120), "said": TEXTS}), pl.Series(LABELS))
    assert fitted.predict(pd.DataFrame({"text": NEW[::-1], "said": NEW})).tolist() == ["positive", "negative"]


def test_mistakes():
    with pytest.raises(UserError, match="no vectorizer"):
        linear().fit(np.ones((4, 3)), [0, 1, 0, 1])
    with pytest.raises(ValueError, match="inconsistent numbers"):
        linear().fit(NEW, [0, 1, 0])
    with pytest.raises(ValueError, match="continuous"):
        linear().fit(NEW, [0.5, 0.7])
