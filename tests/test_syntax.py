"""Constituency trees, and the classifiers that read them."""

import shutil
from pathlib import Path

import numpy as np
import paddle
import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import json_lines, reviews, vectors_text, write_csv

import paddle_senti
from paddle_senti import UserError, runtime
from paddle_senti.core import cache
from paddle_senti.dataset import catalog, constituents
from paddle_senti.ops.cpu.cky import best_spans
from paddle_senti.ops.gru import bigru_states
from paddle_senti.ops.packed import Packing
from paddle_senti.text.brackets import looks_like_tree, read_brackets, write_brackets

SOUP = "(ROOT (S (NP (DT the) (NN soup)) (VP (VBD was) (ADJP (JJ dull)))))"


def every_tree(first, last):
    if first == last:
        return [[(first, last)]]
    halves = ((every_tree(first, split), every_tree(split + 1, last)) for split in range(first, last))
    return [[(first, last), *left, *right] for lefts, rights in halves for left in lefts for right in rights]


def tree_input(predictor, text):
    featurizer = predictor.model.featurizer
    features = featurizer.encode([text])
    return " ".join([*features.spellings, *featurizer.node_labels][row] for row in features.arrays["tree"][0])


@given(st.integers(1, 7), st.integers(0, 1000))
def test_cky_equals_enumeration(length, seed):
    gains = np.random.default_rng(seed).normal(size=(length, length)).astype(np.float32)
    trees = [[span for span in tree[1:] if gains[span[0], span[1] - span[0]] > 0] for tree in every_tree(0, length - 1)]
    best = max(trees, key=lambda tree: sum(gains[first, last - first] for first, last in tree))
    found = best_spans(gains, length).tolist()
    assert [(first, last) for first, last, is_leaf in found if not is_leaf] == [(0, length - 1), *best]
    assert [first for first, _, is_leaf in found if is_leaf] == list(range(length))


@given(st.lists(st.integers(1, 9), min_size=1, max_size=8), st.sampled_from([3, 70]))
def test_the_gru_kernel_equals_paddles_gru(lengths, units):
    paddle.seed(1)
    layer, array, results = paddle.nn.GRU(5, units, direction="bidirect"), paddle.randn([12, 5]).numpy(), []
    rows = paddle.randint(0, 11, [len(lengths), max(lengths)])
    for kernels in ("auto", "portable"):
        runtime.configure(runtime.RuntimeSettings(device="cpu", kernels=kernels))
        vectors = paddle.to_tensor(array, stop_gradient=False)
        states = bigru_states(layer, vectors, rows, Packing(rows, paddle.to_tensor(lengths)))
        paddle.sin(states * 3).sum().backward()
        results.append([states.numpy(), *(tensor.grad.numpy() for tensor in (vectors, *layer.parameters()))])
        layer.clear_gradients()
    for kernel, portable in zip(*results, strict=True):
        np.testing.assert_allclose(kernel, portable, atol=2e-4, rtol=1e-4)


def test_treebank_quirks_are_dropped():
    content = "( (CODE <TURN>))\n( (S (NP-SBJ-1 (-NONE- *))\n\t(VP=2 (VB Do) (RB n't) (-LRB- -LRB-)) ('' '')))"
    ((text, nodes),) = read_brackets(content)
    assert write_brackets(text, nodes) == """(ROOT (S (VP (VB Do) (RB n't) (-LRB- -LRB-)) ('' ")))"""
    assert text == "Don't ( \""


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("(S (NN a))\n(S (NN a)", "line 2: a bracket is never closed"),
        ("(S a b)", "'a' is not"),
        ("(S " * 600, "nested"),
    ],
)
def test_a_bad_tree_names_its_line(content, message):
    Path("t.mrg").write_text(content)
    with pytest.raises(UserError, match=f"t.mrg.*{message}"):
        constituents.read_constituents(Path("t.mrg"))


@pytest.mark.parametrize(
    "text", ["(SPOILERS) bad (really)", "(I (really) like it)", "(5 stars)", "(Great (really good) phone)"]
)
def test_a_review_in_parentheses_is_not_a_tree(text):
    assert not looks_like_tree(text)


def test_parsing_raw_text_of_any_length(train_small, cli):
    run = train_small("span_parser")
    soup, blank, two = json_lines(
        cli("parse", "-m", run, "the soup was dull", " ", "soup was bad\nfood was good").stdout
    )
    assert (soup["tree"], blank["tree"], two["tree"].count("(S ")) == (SOUP, "(ROOT)", 2)
    for unit in ("the soup was dull ", "( "):
        ((text, _),) = read_brackets(paddle_senti.load(run).parse(unit * 2500)[0]["tree"])
        assert text.split() == unit.split() * 2500


def test_the_tree_is_read_in_pre_order_from_our_parser_or_any_other(train_small):
    predictor = paddle_senti.load(train_small("tree_bigru"))
    assert tree_input(predictor, "the soup was dull") == "ROOT S NP DT the NN soup VP VBD was ADJP JJ dull"
    assert tree_input(predictor, "(TOP (FRAG-1 (UH The) (, ,)))") == "ROOT FRAG UH the , ,"
    ours, given = predictor.predict(["the soup was dull", SOUP])
    assert ours["probabilities"] == pytest.approx(given["probabilities"])


def test_sst_labels_never_reach_the_input(train_small):
    predictor = paddle_senti.load(train_small("tree_bigru"))
    inputs = {tree_input(predictor, f"({label} (2 soup) ({label} (2 was) ({label} good)))") for label in "04"}
    assert inputs == {"ROOT X X soup X X was X good"}


def test_punctuation_is_stripped_before_parsing_and_the_cut_is_reported(train_small):
    run = train_small("tree_bigru", "features.punctuation=false", "features.max_tokens=20", "training.epochs=1")
    predictor = paddle_senti.load(run)
    marked, plain = predictor.embed(["the soup, was... (dull)! it's", "the soup was dull it 's"])
    np.testing.assert_allclose(marked, plain, atol=1e-6)
    assert [record["truncated"] for record in predictor.predict(["good, " * 20, "good " * 21])] == [False, True]


def test_the_folder_holds_its_parser_and_parses_are_cached(train_small, cli):
    parser = shutil.copytree(train_small("span_parser") / "model", "parser")
    run = train_small("tree_bigru", f"features.parser={Path(parser).resolve()}", "training.epochs=2")
    shutil.rmtree(parser)
    cli("export", "-m", run, "--output", "shipped")
    (record,) = json_lines(cli("predict", "-m", "shipped", "--engine", "inference", "the soup was lovely").stdout)
    assert record["label"] == "positive"
    assert len(list((cache.folder() / "parses").iterdir())) >= 3
    assert len(json_lines(cli("embed", "-m", "shipped", input="good\n").stdout)[0]["embedding"]) == 512


def test_training_on_trees_with_no_parser():
    vectors = "vectors.txt"
    Path(vectors).write_text(vectors_text(), "utf-8")
    rows = [(f"(IP {' '.join(f'(W {word})' for word in text.split())})", label) for text, label in reviews(90)]
    write_csv("t.csv", [("text", "label"), *rows])
    overrides = {"features": {"parser": None, "general_vectors": vectors}, "training.epochs": 1, "model.hidden": 8}
    predictor = paddle_senti.load(paddle_senti.train("rt_tree_bigru", "t.csv", overrides))
    assert tree_input(predictor, "(IP (W good))") == "ROOT IP W good"
    with pytest.raises(UserError, match="has no parser"):
        predictor.predict("good")


def test_dependency_paths_lead_to_the_root(train_small):
    features = paddle_senti.load(train_small("sedt_lstm")).model.featurizer.encode(["the soup was dull today"])
    batch = features.batch(np.arange(1), ["rows", "paths", "depths"])
    words = dict(zip(batch["rows"][0], ["the", "soup", "was", "dull", "today"], strict=True))
    paths = [" ".join(words[row] for row in path[:n]) for path, n in zip(batch["paths"], batch["depths"], strict=True)]
    assert paths == ["the soup dull", "soup dull", "was dull", "dull", "today dull"]


def test_the_real_treebanks_and_sst5(shared):
    corpus = catalog.CORPORA["masc_gum"]()
    assert min(map(len, (corpus.dev, corpus.test))) > 100
    assert not any("<TURN>" in tree.text or "*T*" in tree.text for tree in corpus.train)
    sst = catalog.CORPORA["sst5"]()
    assert (len(sst.train), len(sst.dev), len(sst.test), len(sst.labels["label"])) == (8544, 1101, 2210, 5)
