import json
import pickle
import re
from pathlib import Path

import numpy as np
import paddle
import pytest
from samples import json_lines, metrics_of, read_csv, write_csv

import paddle_senti
from paddle_senti import runtime
from paddle_senti.dataset import catalog, loading
from paddle_senti.dataset.corpus import Corpus
from paddle_senti.dataset.dependencies import of_words
from paddle_senti.document import Aspect, Document
from paddle_senti.ops.cpu.eisner import best_trees

REVIEW = "great food but the service was dreadful"


@pytest.fixture
def models(train_small):
    return train_small("position_attention"), train_small("lstm_tagger")


def verdicts(record):
    assert all(record["text"][aspect["start"] : aspect["end"]] == aspect["text"] for aspect in record["aspects"])
    return [(aspect["text"], aspect["label"]) for aspect in record["aspects"]]


@pytest.mark.parametrize("engine", ["dynamic", "inference"])
def test_from_raw_text_to_judged_aspects(models, cli, engine):
    texts = [REVIEW, "旧屏幕漂亮，新电池太差", "旧电池耐用，新电池很差", "the pizza was awful but good service", ""]
    records = json_lines(cli("predict", "-m", models[0], "--extractor", models[1], "--engine", engine, *texts).stdout)
    assert list(map(verdicts, records)) == [
        [("food", "positive"), ("service", "negative")],
        [("屏幕", "positive"), ("电池", "negative")],
        [("电池", "positive"), ("电池", "negative")],
        [("pizza", "negative"), ("service", "positive")],  # a word that training never saw
        [],
    ]
    assert pickle.loads(pickle.dumps(paddle_senti.load(models[0], engine, models[1]))).predict(texts) == records


def test_named_aspects_and_attention_in_a_long_text(models, cli):
    text = "Overall, today again. " * 100 + "The SERVICE was awful but the food was great"
    (record,) = json_lines(
        cli("predict", "-m", models[0], text, "--aspect", "service", "--aspect", "foo", "--attention").stdout
    )
    assert verdicts(record) == [("SERVICE", "negative")]
    tokens = record["aspects"][0]["attention"]
    assert " ".join(text[token["start"] : token["end"]] for token in tokens) == text[2200:]
    assert sum(token["weight"] for token in tokens) == pytest.approx(1, abs=1e-5)
    assert "--aspect TERM" in cli("predict", "-m", models[0], text, fails=True).stderr
    assert "not one" in cli("predict", "-m", models[1], text, "--aspect", "food", fails=True).stderr


def test_a_table_names_its_own_aspects(models, cli):
    write_csv("in.csv", [("text", "aspect"), (REVIEW, "service"), (REVIEW, "food"), (REVIEW, "")])
    cli("predict", "-m", models[0], "--input", "in.csv", "--output", "out.csv")
    assert [row[2] for row in read_csv("out.csv")] == ["pred_summary", "service: negative", "food: positive", ""]


def test_scores_are_against_the_whole_gold_set(models, cli, caplog):
    cut = Document(REVIEW, aspects=[Aspect(6, 9, "positive"), Aspect(19, 26, None)])
    metrics = paddle_senti.load(models[1]).evaluate([cut])
    assert (metrics["gold"], metrics["precision"], metrics["recall"]) == (2, 0.5, 0.5)
    assert "1 aspects cut through a token" in caplog.text

    rows = [(REVIEW, "food", "positive"), (REVIEW, "service", "positive")]
    write_csv("t.csv", [("text", "aspect", "label"), *rows])
    metrics = json.loads(cli("eval", "-m", models[0], "--extractor", models[1], "--data", "t.csv").stdout)
    assert (metrics["accuracy"], metrics["end_to_end"]["f1"], metrics["disagreeing_examples"]) == (0.5, 0.5, 0)


def test_the_multitask_model_parses_but_exports_no_parser(train_small, cli):
    run = train_small("dependency_attention")
    (record,) = json_lines(cli("parse", "-m", run, "the soup was dull today").stdout)
    assert [token["head"] for token in record["tokens"]] == [2, 4, 4, 0, 4]
    weights = paddle_senti.load(run).model.network.parser.roles.weight.numpy()
    assert weights.tobytes() not in (run / "model/inference/model.pdiparams").read_bytes()
    baseline = train_small("dependency_attention", "model.parser_weight=0", "training.epochs=1")
    assert "has not learnt to parse" in cli("parse", "-m", baseline, "good", fails=True).stderr
    assert "up to 500" in cli("parse", "-m", run, "good " * 501, fails=True).stderr


def test_the_parser_learns_under_the_papers_dropout_and_optimiser(shared):
    """From small first weights, the hinge collapses here to a UAS under 0.2."""
    Path("vectors.safetensors").write_bytes(paddle_senti.load("parser-en").model.files()["vectors.safetensors"])
    recipe = {
        "data.limit": 3000,
        "features": {"general_vectors": "vectors.safetensors"},
        "model": {"hidden": 300, "layers": 1, "dropout": 0.5},
        "training": {"epochs": 4, "optimizer": "rmsprop", "learning_rate": 0.001, "decay": "none", "keep": "last"},
    }
    assert metrics_of(paddle_senti.train("ewt_parser", overrides=recipe))["dev"]["uas"] > 0.35


def test_the_hinge_is_the_margin_of_the_best_rival(train_small, kernels):
    model = paddle_senti.load(train_small("arc_parser")).model
    runtime.configure(runtime.RuntimeSettings(kernels=kernels))
    trees = [of_words(["the", "food", "was", "bad"], (0, 1, 2, 3)), of_words(["good", "soup"], (0, 1))]
    split = model.heads.splits(trees)["dependencies"]
    rows, lengths = np.arange(2), np.array([4, 2])
    with paddle.no_grad():
        scores = model.network.outputs(*model.network.tensors(split.features, rows))["arcs"].numpy()
    gold = split.targets.padded(rows)
    rival = best_trees(scores, lengths, gold)
    margins = [
        scores[b, w, rival[b, w]] + (rival[b, w] != gold[b, w]) - scores[b, w, gold[b, w]]
        for b in rows
        for w in range(lengths[b])
    ]
    assert model.heads.losses({"dependencies": split}, rows)["dependencies.hinge"].item() == pytest.approx(
        sum(margins) / 2, abs=1e-4
    )


def test_pooling_leaves_out_what_overlaps(monkeypatch):
    held_out, other = (Document(text, aspects=[]) for text in ("The soup was far too cold today.", "Fine wine"))
    leaks = [Document(text, aspects=[]) for text in ("the soup was far too cold today", f"Sadly, {held_out.text} Ugh")]
    monkeypatch.setitem(catalog.CORPORA, "more", lambda: Corpus([*leaks, other], [], []))
    pooled = loading.for_training(Corpus([], [], [held_out]), loading.DataSettings(also_train_on=["more"]), ["aspects"])
    assert pooled.train == [other]


def test_a_corpus_of_the_wrong_kind(cli):
    Path("t.csv").write_text("text,aspect\ngood food,food\n")
    assert "have no labels" in cli("train", "-c", "rest14_dep_mtl", "--data", "t.csv", fails=True).stderr
    assert "does not have" in cli("train", "-c", "rest16_decnn", "-o", "data.corpus=movie_reviews", fails=True).stderr


def test_a_run_on_list_is_read_in_linear_size(models):
    head = paddle_senti.load(models[0]).model.heads["polarity"]
    text = "pizza, wine, " * 400
    document = Document(text, aspects=[Aspect(*term.span()) for term in re.finditer(r"\w+", text)])
    assert sum(len(example.text) for example in head.examples([document])) < 10 * len(text)
    short = Document(text[:390], aspects=document.aspects[:60])
    assert {example.text for example in head.examples([short])} == {short.text}
