"""Several heads on one body, documents as records, and starting from a model."""

import json
from pathlib import Path

import numpy as np
import pytest
import safetensors.numpy
from hypothesis import given
from hypothesis import strategies as st
from samples import aspect_rows, leaves, metrics_of, reviews, weights_file, write_csv

import paddle_senti
from paddle_senti import UserError
from paddle_senti.dataset.catalog import CORPORA
from paddle_senti.dataset.corpus import Corpus
from paddle_senti.dataset.files import read_documents
from paddle_senti.dataset.records import from_record, to_records
from paddle_senti.document import Aspect, Document, Opinion
from paddle_senti.heads.spans import token_ranges
from paddle_senti.tables.labels import LabelledSettings

REVIEW = "great food but the service was dreadful"


def with_aspects(count):
    documents = {}
    for text, term, label, start in aspect_rows(count):
        documents.setdefault(text, {})[start] = Aspect(start, start + len(term), label)
    return [Document(text, aspects=list(aspects.values())) for text, aspects in documents.items()]


def write_records(name, documents):
    records = to_records(documents, ["label", "aspects"])
    Path(name).write_text("".join(json.dumps(record) + "\n" for record in records))
    return name


def weights(run):
    return safetensors.numpy.load(weights_file(run))


def terms(record):
    return [aspect["text"] for aspect in record["aspects"]]


def test_corpora_with_different_layers_train_together(train_small, monkeypatch):
    labelled, tagged = [Document(*row) for row in reviews(600)], with_aspects(400)
    monkeypatch.setitem(CORPORA, "labelled", lambda: Corpus(labelled[100:], labelled[:50], labelled[50:100]))
    monkeypatch.setitem(CORPORA, "tagged", lambda: Corpus(tagged[40:], tagged[:20], tagged[20:40], {}))
    run = train_small("bigru", "heads=[label, aspects]", "data.file=null", "data.corpus=labelled+tagged")
    scores = metrics_of(run)["test"]
    assert (scores["examples"], scores["aspects"]["gold"]) == (50, 40)  # each head is scored on its own documents
    assert min(scores["accuracy"], scores["aspects"]["f1"]) > 0.9

    texts = ["the soup was superb", REVIEW, ""]
    records = paddle_senti.load(run).predict(texts)
    assert (records[0]["label"], terms(records[1])) == ("positive", ["food", "service"])
    assert leaves(paddle_senti.load(run, "inference").predict(texts)) == pytest.approx(leaves(records), abs=1e-5)
    signature = json.loads((run / "model/inference/signature.json").read_bytes())
    assert [output["name"] for output in signature["outputs"]] == ["label.probabilities", "aspects.tags"]


def test_one_run_of_an_encoder_gives_the_label_the_aspects_and_their_opinions(train_small):
    run = train_small("encoder")
    scores = metrics_of(run)["test"]
    assert (
        min(scores["accuracy"], scores["aspects"]["f1"], scores["polarity"]["accuracy"], scores["opinions"]["f1"])
        > 0.95
    )
    (record,) = paddle_senti.load(run).predict("the service was awful today. the hot soup was dull again. ")
    assert [(opinion["text"], terms(record)[opinion["aspect"]]) for opinion in record["opinions"]] == [
        ("awful", "service"),
        ("dull", "hot soup"),
    ]


@given(st.lists(st.text("ab ,", max_size=12), min_size=1, max_size=4), st.data())
def test_token_ranges_are_those_that_a_span_touches(train_small, texts, data):
    features = paddle_senti.load(train_small("lstm_tagger")).model.featurizer.encode(texts)
    spans = [data.draw(st.lists(st.tuples(st.integers(0, 6), st.integers(7, 12)), max_size=3)) for _ in texts]
    ranges = token_ranges(features, spans)
    for row, own in enumerate(spans):
        assert ranges[row].tolist() == [list(features.covering(row, *span)) for span in own]


def test_a_head_is_added_to_a_trained_model_from_its_records(train_small):
    start = train_small("bigru")
    data = write_records("both.jsonl", [*with_aspects(300), *(Document(*row) for row in reviews(300))])
    recipe = [f"init_from={start}", "heads=[aspects]", "training={learning_rate: 0.03, optimizer: adamw}"]
    run = paddle_senti.train(data=data, overrides=[*recipe, "training.body_learning_rate=0.01", "training.epochs=12"])
    plain, mixed = paddle_senti.load(run).predict(["today, the soup was dreadful again.", REVIEW])
    assert (plain["label"], terms(mixed)) == ("negative", ["food", "service"])
    assert paddle_senti.evaluate(run, data)["aspects"]["f1"] > 0.9


def test_the_body_has_a_learning_rate_of_its_own(train_small):
    start = train_small("convolution_net")
    recipe = {
        "optimizer": "adamw",
        "max_steps": 1,
        "learning_rate": 0.01,
        "body_learning_rate": 1e-4,
        "weight_decay": 0,
    }
    data = write_csv(
        "flipped.csv",
        [("text", "label"), *zip([t for t, _ in reviews(99)], [y for _, y in reviews(100)[1:]], strict=True)],
    )
    run = paddle_senti.train(data=data, overrides={"init_from": start, "training": recipe})
    moved = {name: np.abs(array - weights(start)[name]).max() for name, array in weights(run).items()}
    assert (moved["embedding.weight"], moved["fc.0.weights.0"]) == pytest.approx((1e-4, 0.01), rel=0.02)


@pytest.mark.parametrize("network", ["ngram_cnn", "convolution_net"])
def test_labels_are_kept_added_or_replaced(train_small, network):
    start = train_small(network)
    plain = [(f"{when} {n}, the soup", "neutral") for when in ("today", "again", "overall") for n in range(40)]
    three = write_csv("three.csv", [("text", "label"), *plain, *((text, y.upper()) for text, y in reviews(200))])
    recipe = [f"init_from={start}", "training={learning_rate: 0.02, batch_size: 16}"]
    with pytest.raises(UserError, match="but the model's are"):
        paddle_senti.train(data=three, overrides=recipe)

    added = paddle_senti.load(paddle_senti.train(data=three, overrides=[*recipe, "init_labels=add"]))
    assert added.labels == ["negative", "positive", "neutral"]
    texts = ["today, the plot was awful", "today, the plot was superb", "again, the soup"]
    assert [record["label"] for record in added.predict(texts)] == added.labels

    rows = [(text, "en" if text.isascii() else "zh") for text, _ in reviews(200)]
    languages = write_csv("languages.csv", [("text", "label"), *rows])
    replaced = paddle_senti.load(paddle_senti.train(data=languages, overrides=[*recipe, "init_labels=replace"]))
    assert [record["label"] for record in replaced.predict(["the plot was superb", "屏幕太差"])] == ["en", "zh"]


def test_an_added_label_starts_beside_the_weights_of_the_earlier_ones(train_small):
    start = train_small("convolution_net")
    data = write_csv("three.csv", [("text", "label"), *reviews(20), *((f"the soup {n}", "neutral") for n in range(9))])
    still = "training={max_steps: 1, learning_rate: 1.0e-9}"
    run = paddle_senti.train(data=data, overrides=[f"init_from={start}", "init_labels=add", still])
    np.testing.assert_allclose(weights(run)["fc.0.weights.0"][:, :2], weights(start)["fc.0.weights.0"], atol=1e-6)


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        (["heads=[aspect]"], "Did you mean 'aspects'"),
        (["heads=[label]"], "ngram_cnn cannot carry"),
        (["model.name=bigru", "features={general_vectors: null, skip_gram: 4}", "heads=[aspects]"], "no training text"),
    ],
)
def test_a_head_that_cannot_be_trained_is_named(reviews_file, overrides, message):
    with pytest.raises(UserError, match=message):
        paddle_senti.train(data=reviews_file, overrides=overrides)


def test_a_job_reports_its_progress_to_a_callback(reviews_file, capsys):
    updates = []
    paddle_senti.train(data=reviews_file, overrides=["training.max_steps=3"], on_progress=updates.append)
    assert [(each.stage, each.done, each.total, each.finished) for each in updates] == [
        *(("Training", step, 3, False) for step in range(4)),
        ("Training", 3, 3, True),
    ]
    assert capsys.readouterr().out == ""


@st.composite
def documents(draw):
    text, labels = draw(st.text(min_size=1, max_size=20)), st.sampled_from([None, "positive", "negative"])
    spans = st.lists(st.integers(0, len(text)), min_size=2, max_size=2, unique=True).map(sorted)
    aspects = draw(st.none() | st.lists(st.builds(lambda span, label: Aspect(*span, label), spans, labels), max_size=3))
    places = st.sampled_from([None, *range(len(aspects or ()))])
    opinion = st.builds(lambda span, label, place: Opinion(*span, label, place), spans, labels, places)
    return Document(text, draw(labels), aspects, draw(st.none() | st.lists(opinion, max_size=3)))


@given(documents())
def test_a_record_reads_back_as_its_document(document):
    (record,) = json.loads(json.dumps(to_records([document], ["label", "aspects", "opinions"])))
    assert from_record(record["text"], record) == document


def test_the_labels_of_a_records_spans_are_read_as_a_cells_are():
    aspects = [{"start": 6, "end": 10, "label": 1}, {"start": 19, "end": 26, "label": -1.0}]
    Path("a.jsonl").write_text(json.dumps({"text": REVIEW, "aspects": aspects}))
    settings = LabelledSettings(rename={"1": "positive", "-1": "negative"})
    (document,) = read_documents(Path("a.jsonl"), ["aspects", "polarity"], settings, {})
    assert document.aspects == [Aspect(6, 10, "positive"), Aspect(19, 26, "negative")]


def test_a_record_whose_span_has_moved_is_refused():
    with pytest.raises(ValueError, match="'food' is not at 0-4"):
        from_record(REVIEW, {"aspects": [{"text": "food", "start": 0, "end": 4}]})


@pytest.mark.parametrize("name", ["arc_parser", "span_parser"])
def test_a_parsers_output_is_training_data(train_small, cli, name):
    cli("parse", "-m", train_small(name), "the soup was dull today", "the food was good", "--output", "parsed.jsonl")
    scores = paddle_senti.evaluate(train_small(name), "parsed.jsonl")
    assert scores.get("uas", scores.get("f1")) == 1
