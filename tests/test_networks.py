"""The contract that every network keeps."""

import random
from pathlib import Path

import numpy as np
import paddle
import pytest
from samples import leaves, metrics_of, write_csv

import paddle_senti
from paddle_senti import runtime
from paddle_senti.dataset import loading
from paddle_senti.dataset.dependencies import of_words
from paddle_senti.models import NETWORKS
from paddle_senti.models.recommended import position_attention
from paddle_senti.store.run_folder import RunFolder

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


@pytest.fixture(scope="session")
def own_words(tmp_path_factory):
    """Each aspect has its own words, so it needs no positions, which the paper's polarity model does not see."""
    words = {"food": ("wonderful", "dreadful"), "service": ("good", "bad"), "soup": ("superb", "awful")}
    chance, rows = random.Random(0), [("text", "aspect", "label")]
    for _ in range(600):
        verdicts = {term: chance.randrange(2) for term in chance.sample(sorted(words), 2)}
        clauses = [
            f"{words[term][side]} {term} {chance.choice(['today', 'again', 'overall'])}"
            for term, side in verdicts.items()
        ]
        rows += [(" but ".join(clauses), term, ("positive", "negative")[side]) for term, side in verdicts.items()]
    return f"data.file={write_csv(tmp_path_factory.mktemp('polarity') / 'aspects.csv', rows)}"


@pytest.fixture(
    params=[*((name,) for name in NETWORKS), ("de_cnn", "model.crf=true", "model.max_pool=true", "training.epochs=40")],
    ids="-".join,
)
def trained(request, train_small, own_words):
    name, *overrides = request.param
    if NETWORKS[name].head == "polarity":
        overrides += [own_words, "training.epochs=25"]
    return train_small(name, *overrides)


def test_learns_an_easy_set_and_reloads_as_trained(trained):
    metrics = paddle_senti.evaluate(trained)
    assert metrics == metrics_of(trained)["test"]
    assert metrics[paddle_senti.load(trained).model.heads.first.headline] >= 0.95


def test_the_contract_fails_a_polarity_network_that_ignores_its_aspect(train_small, own_words, monkeypatch):
    def everywhere(aspect, packing):
        return paddle.zeros_like(packing.index)

    monkeypatch.setattr(position_attention, "distance_to", everywhere)
    blind = train_small("position_attention", own_words, "training.epochs=25", "seed=1")
    with pytest.raises(AssertionError, match=r">= 0\.95"):
        test_learns_an_easy_set_and_reloads_as_trained(blind)


def test_every_parameter_gets_a_gradient(trained, kernels):
    stored = paddle_senti.load(trained).model
    runtime.configure(runtime.RuntimeSettings(kernels=kernels))
    model = type(stored)(stored.config, stored.labels, stored.featurizer, None)
    data = stored.config.data.model_copy(update={"file": Path(RunFolder(trained).data_paths()["file"])})
    documents = loading.load_corpus(data, stored.config.layers, {}).train[:30]
    trees = [of_words(["the", "food", "was", "bad"], (2, 4, 4, 0))]
    splits = model.heads.training_splits([*documents, *trees])
    model.heads.prepare(splits, None)
    model.network.train()
    sum(model.heads.losses(splits, np.arange(30)).values()).backward()
    idle = [name for name, weight in model.network.named_parameters() if not weight.grad.numpy().any()]
    assert [name for name in idle if "k_proj.bias" not in name] == []  # a softmax cancels the keys' bias


def test_batched_equals_single_on_every_path(trained):
    loaded = paddle_senti.load(trained, kernels="float32")
    aspects = ["差", "food", "today", "屏幕"] if "aspects" in loaded.accepts else None
    parses = loaded.layers[0] in ("dependencies", "constituents")
    texts = [text for text in TEXTS if not parses or len(text) < 50]  # a repeated clause has tied trees
    exact = leaves(loaded.predict(texts, aspects))
    for settings in ({}, {"kernels": "float32"}, {"kernels": "portable"}, {"engine": "inference"}):
        predictor = paddle_senti.load(trained, **settings)
        batched = leaves(predictor.predict(texts, aspects))
        assert batched == pytest.approx(exact, abs=1e-5 if settings else 0.03)  # the default may be int8
        assert leaves([predictor.predict(text, aspects) for text in texts]) == pytest.approx(batched, abs=1e-5)


@pytest.mark.parametrize("name", ["convolution_net", "ngram_cnn"])
def test_an_exported_convolution_reads_every_slab_of_a_long_text(train_small, name):
    texts = ["the " * before + "great awful 差" + " the" * 9 for before in (1012, 1013, 1022, 1023, 1024, 3000)]
    on_kernels, exported = (paddle_senti.load(train_small(name), engine) for engine in ("dynamic", "inference"))
    expected = pytest.approx(leaves(on_kernels.predict(texts)), abs=1e-5)
    assert leaves([exported.predict(text) for text in texts]) == expected
