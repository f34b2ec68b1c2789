import random

import numpy as np
import pytest
from samples import json_lines, read_csv, reviews

import paddle_senti

ENGLISH = [text for text, _ in reviews(60, seed=5) if text.isascii()]


def log_odds(predictor, texts):
    chances = predictor.model.network.run(predictor.model.featurizer.encode(texts))["probabilities"].astype(np.float64)
    return np.log(chances[:, 0] / chances[:, 1])


def without(text, token):
    return f"{text[: token['start']]} {text[token['end'] :]}"


@pytest.mark.parametrize(
    "name", ["ngram_cnn", "convolution_net", "stacked_lstm_net", "tree_bigru", "pretrained_classifier"]
)
def test_deleting_the_top_word_moves_the_score_more_than_a_random_one(train_small, name):
    predictor, choose = paddle_senti.load(train_small(name)), random.Random(0).choice
    tokens = [record["explanation"] for record in predictor.predict(ENGLISH, explain=True)]
    top, any_one = ([pick(each) for each in tokens] for pick in (lambda t: max(t, key=lambda w: w["weight"]), choose))
    before = log_odds(predictor, ENGLISH)
    drops = [
        (before - log_odds(predictor, list(map(without, ENGLISH, gone)))) * np.sign(before) for gone in (top, any_one)
    ]
    assert drops[0].mean() > 2 * abs(drops[1].mean())


@pytest.mark.parametrize(
    "run", [("convolution_net",), ("ngram_cnn",), ("ngram_cnn", "model.cnns=0", "features.skips=2")]
)
def test_additive_networks_are_explained_exactly(train_small, run):
    """The weights add up to the log-odds, less the bias that a blank text gets."""
    predictor = paddle_senti.load(train_small(*run))
    texts = [*ENGLISH[:5], "good good not good 不满意", "差", "the soup was " * 2000]
    network, featurizer = predictor.model.network, predictor.model.featurizer
    features = featurizer.encode([*texts, ""])
    logits = -np.diff(np.asarray(network.rows_of(features, network))).ravel()
    bias = logits[-1]
    if run == ("ngram_cnn",):  # a blank text also sets off the filters that have a positive bias
        cnn = network.cnns[0]
        bias += np.diff(cnn.bias.numpy().clip(0) @ cnn.output.weight.numpy()).item() * network.blend.scales.numpy()[3]
    sums = [
        sum(token["weight"] for token in record["explanation"]) for record in predictor.predict(texts, explain=True)
    ]
    np.testing.assert_allclose(sums * np.sign(logits[:-1]), logits[:-1] - bias, atol=0.01, rtol=1e-3)


def test_explanations_on_the_command_line(run, train_small, cli):
    text = "the plot was dreadful"
    record, blank = json_lines(cli("predict", "-m", run, "--explain", text, "").stdout)
    assert ([token["text"] for token in record["explanation"]], blank["explanation"]) == (text.split(), [])
    cli("predict", "-m", run, "--explain", text, "--output", "o.csv")
    assert read_csv("o.csv")[1][-1].startswith("dreadful")
    assert "not one" in cli("predict", "-m", train_small("lstm_tagger"), "--explain", text, fails=True).stderr
