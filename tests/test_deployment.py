"""Models away from this process: under Paddle Inference alone, and on workers."""

import importlib.util
import pickle
import re
import shutil
from pathlib import Path

import numpy as np
import pytest
import tokenizers
from hypothesis import given, settings
from hypothesis import strategies as st
from samples import ROOT, json_lines, leaves

import paddle_senti
from paddle_senti.inference.reading import TOKEN
from paddle_senti.text import markup
from paddle_senti.text.tokenizer import Tokenizer

EXAMPLE = ROOT / "examples/bare_inference.py"
WITHOUT_PACKAGE = (
    "import runpy, sys; sys.modules.update(dict.fromkeys(['paddle_senti', 'numba', 'paddlenlp'])); "
    "del sys.argv[0]; runpy.run_path(sys.argv[0], run_name='__main__')"
)
TEXTS = [
    "Great food, but the service was dreadful.",
    "屏幕很漂亮，电池太差",
    "<p>@shop I don&#39;t like the hot soup 🍷</p> https://example.com",
    "N/A",
    "",
]
PARTS = [
    *"ant'’NＴ1_ .,!\n\x00\x1c\x85\xa0\u3000\xad\u200b\u200d\u2060\ufe0f\u20e3\u0301\ud83d",
    *"的房间很好。！〇𠀀のéक्🏻👍👩❤©",
    *("n't", "good ", "the soup. ", "<br />", "<b>", "&amp;", "&#39;", "[SEP]", "</s>", "@you ", "N/A", ":(", "无"),
]
messy_texts = st.lists(st.sampled_from(PARTS), max_size=40).map("".join)


@pytest.fixture(scope="module")
def example():
    spec = importlib.util.spec_from_file_location("bare_inference", EXAMPLE)
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def assert_same(bare, ours):
    """The example gives each opinion once, with no link to an aspect."""
    for own, other in zip(bare, ours, strict=True):
        keys = [key for key in ("text", "label", "probabilities", "aspects") if key in other]
        assert leaves([own[key] for key in keys]) == pytest.approx(leaves([other[key] for key in keys]), abs=1e-4)
        first, second = (
            {(each["start"], each["end"], each["label"]) for each in record.get("opinions", ())}
            for record in (own, other)
        )
        assert first == second


@settings(max_examples=400)
@given(messy_texts)
def test_the_exported_patterns_read_as_the_package_does(example, text):
    readable = markup.readable(text)
    assert example.without_markup(text, markup.patterns()) == readable
    splitter = tokenizers.pre_tokenizers.Split(tokenizers.Regex(TOKEN), "removed", invert=True)
    spans = [span for _, span in splitter.pre_tokenize_str(re.sub("\ud83d", " ", readable))]
    assert spans == [(start, end) for _, start, end in Tokenizer().split(readable)]


@pytest.mark.parametrize("network", ["encoder", "pretrained_classifier"])
def test_a_fine_tuned_encoder_runs_on_tokenizers_alone(example, train_small, network):
    run, texts = train_small(network), [*TEXTS, "the food was good today.<br/>the service was bad again. " * 50]
    model = example.load(run)
    assert_same(map(model.predict, texts), paddle_senti.load(run, kernels="float32").predict(texts))


def test_reviews_runs_without_the_package(example, cli, python):
    cli("export", "-m", "reviews", "--output", "exported")
    bare = python("-c", WITHOUT_PACKAGE, EXAMPLE, "exported", *TEXTS)
    assert bare.returncode == 0, bare.stderr
    package = paddle_senti.load("exported", kernels="float32")
    assert_same(json_lines(bare.stdout), package.predict(TEXTS))
    assert [aspect["label"] for aspect in json_lines(bare.stdout)[0]["aspects"]] == ["positive", "negative"]

    model, featurizer = example.load(Path("exported")), package.model.featurizer
    model.rules["window"] = featurizer._room = 9

    @settings(max_examples=200)
    @given(messy_texts)
    def inputs_are_the_same(text):
        _, inputs = model.inputs(markup.readable(text))
        ours = featurizer.encode([text]).batch(np.array([0]), inputs)
        assert inputs == {name: rows[0].tolist() for name, rows in ours.items()}

    inputs_are_the_same()


def test_the_example_says_what_it_cannot_run(example, run, train_small, python):
    result = python(EXAMPLE, run, "good")
    assert (result.returncode, result.stdout) == (1, "")
    assert "needs paddle_senti's featurizer" in result.stderr and "Traceback" not in result.stderr
    for network in ("convolution_net", "pretrained_tagger", "pretrained_polarity"):
        with pytest.raises(ValueError, match="featurizer"):
            example.load(train_small(network))
    with pytest.raises(ValueError, match="paddle-senti export"):
        example.load(Path("reviews"))


def test_an_analyzer_works_in_another_process_without_its_folders(run, python):
    analyzer = paddle_senti.Analyzer(sentiment=shutil.copytree(run, "own"), causes="none", threads=1)
    expected = analyzer.analyze(TEXTS[:2])
    Path("sent").write_bytes(pickle.dumps(analyzer))
    shutil.rmtree("own")
    assert Path("sent").stat().st_size < 5_000_000  # a worker has its own copy of the ready model
    code = f"import json, pickle; print(json.dumps(pickle.load(open('sent', 'rb')).analyze({TEXTS[:2]!a})))"
    result = python("-c", code)
    assert leaves(json_lines(result.stdout)) == pytest.approx(leaves(expected), abs=1e-5), result.stderr
