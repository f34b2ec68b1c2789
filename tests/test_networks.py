"""The contract that every network keeps."""

import numpy as np
import pytest
from samples import metrics_of

import paddle_senti
from paddle_senti.dataset import catalog
from paddle_senti.models import NETWORKS

TEXTS = [
    "差",
    "the food was dreadful",
    "!!!",
    "",
    "the soup was lovely today " * 90,
    "zzqx",
    "屏幕 is good 👍",
    "小狗生病了，我很难过",
]


def leaves(value):
    if isinstance(value, dict | list):
        return [leaf for item in (value.values() if isinstance(value, dict) else value) for leaf in leaves(item)]
    return [value]


@pytest.fixture(
    params=[*((name,) for name in NETWORKS), ("de_cnn", "model.crf=true", "model.max_pool=true", "training.epochs=40")],
    ids="-".join,
)
def trained(request, train_small):
    return train_small(*request.param)


def test_learns_an_easy_set_and_reloads_as_trained(trained):
    metrics = paddle_senti.evaluate(trained)
    assert metrics == metrics_of(trained)["test"]
    # The paper's polarity model sees no positions, which these texts need, and a random encoder hardly does.
    floor = 0.6 if "dependency_attention" in trained.name else 0.65 if "pretrained_polarity" in trained.name else 0.95
    assert metrics[paddle_senti.load(trained).model.task.headline] >= floor


def test_every_parameter_gets_a_gradient(trained, kernels):
    stored = paddle_senti.load(trained, kernels=kernels).model
    model = type(stored)(stored.config, stored.labels, stored.featurizer, None)
    corpus = catalog.with_extras(
        catalog.load_corpus(model.config.data, model.task.kind), model.config.data, model.task.kind
    )
    split = model.task.training_split(corpus.train[:30])
    model.task.attach(corpus)
    model.task.prepare(split, None)
    model.network.train()
    sum(model.task.losses(split, np.arange(30)).values()).backward()
    idle = [name for name, weight in model.network.named_parameters() if not weight.grad.numpy().any()]
    assert [name for name in idle if "k_proj.bias" not in name] == []  # a softmax cancels the keys' bias


def test_batched_equals_single_on_every_path(trained):
    task = paddle_senti.load(trained).model.task
    aspects = ["差", "food", "today", "屏幕"] if task.kind == "aspects" else None
    texts = [
        text for text in TEXTS if task.kind not in ("trees", "brackets") or len(text) < 50
    ]  # a repeated clause has tied trees
    expected = pytest.approx(leaves(paddle_senti.load(trained).predict(texts, aspects)), abs=1e-5)
    for settings in ({}, {"kernels": "portable"}, {"engine": "inference"}):
        predictor = paddle_senti.load(trained, **settings)
        assert leaves(predictor.predict(texts, aspects)) == expected
        assert leaves([predictor.predict(text, aspects) for text in texts]) == expected


@pytest.mark.parametrize("name", ["convolution_net", "ngram_cnn"])
def test_an_exported_convolution_reads_every_slab_of_a_long_text(train_small, name):
    texts = ["the " * before + "great awful 差" + " the" * 9 for before in (1012, 1013, 1022, 1023, 1024, 3000)]
    on_kernels, exported = (paddle_senti.load(train_small(name), engine) for engine in ("dynamic", "inference"))
    expected = pytest.approx(leaves(on_kernels.predict(texts)), abs=1e-5)
    assert leaves([exported.predict(text) for text in texts]) == expected
