"""The contract that every network keeps."""

import numpy as np
import pytest
from samples import metrics_of, reviews

import paddle_senti
from paddle_senti.dataset.examples import Example
from paddle_senti.models import NETWORKS

TEXTS = ["差", "the plot was dreadful", "!!!", "", "the soup was lovely today " * 100, "zzqx", "屏幕 is good 👍"]


def chances(records):
    return [record["probabilities"]["positive"] for record in records if record["label"]]


@pytest.fixture(scope="module", params=NETWORKS)
def trained(request, tmp_path_factory, reviews_file):
    folder = tmp_path_factory.mktemp(request.param)
    sizes = {} if request.param == "ngram_cnn" else {"model.emb_dim": 16, "model.hid_dim": 32}
    recipe = {"training.epochs": 8, "training.learning_rate": 0.02, "output_dir": folder}
    return paddle_senti.train(data=reviews_file, overrides={"model": {"name": request.param}, **sizes, **recipe})


def test_learns_an_easy_set(trained):
    assert paddle_senti.evaluate(trained)["accuracy"] >= 0.95


def test_every_parameter_gets_a_gradient(trained, kernels):
    model = paddle_senti.load(trained, kernels=kernels).model
    split = model.task.split([Example(*row) for row in reviews(30)])
    model.task.prepare(split, 3)
    sum(model.task.losses(split, np.arange(30)).values()).backward()
    assert [name for name, weight in model.network.named_parameters() if not weight.grad.numpy().any()] == []


def test_batched_equals_single_on_every_path(trained):
    expected = chances(paddle_senti.load(trained).predict(TEXTS))
    for settings in ({}, {"kernels": "portable"}, {"engine": "inference"}):
        predictor = paddle_senti.load(trained, **settings)
        np.testing.assert_allclose(chances(predictor.predict(TEXTS)), expected, atol=1e-5)
        np.testing.assert_allclose(chances(predictor.predict(text)[0] for text in TEXTS), expected, atol=1e-5)


def test_reloaded_equals_trained(trained):
    assert paddle_senti.evaluate(trained) == metrics_of(trained)["test"]
