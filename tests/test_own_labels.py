"""`train --data` with no config. It starts from a tiny encoder that knows the made-up reviews' sentiment."""

import json
import random
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import aspect_rows, json_lines, metrics_of, review_records, reviews, weights_file, write_csv

import paddle_senti
from paddle_senti import UserError
from paddle_senti.dataset.loading import DataSettings
from paddle_senti.heads.attended_label import AttendedLabelHead
from paddle_senti.store.model import Model, weights_of
from paddle_senti.training.automatic import sentiments
from paddle_senti.training.automatic.choosing import calibrated
from paddle_senti.training.automatic.contents import layers_in
from paddle_senti.training.scores import interval

pytestmark = pytest.mark.usefixtures("small_start")

HEADER = ("text", "label")
HEAD_ONLY = 0.05  # minutes


def train(rows, *overrides, minutes=HEAD_ONLY, header=HEADER, **options):
    file = write_csv("mine.csv", [header, *rows])
    return paddle_senti.train(None, file, ["output_dir=run", *overrides], minutes=minutes, export=False, **options)


def english(count, seed=0):
    return [row for row in reviews(2 * count, seed) if row[0].isascii()][:count]


def by_code(count, seed=0):
    """The label turns on a word that the encoder has no piece for, in a review whose sentiment has no bearing."""
    choose = random.Random(seed).choice
    teams = [choose(["billing", "shipping", "returns"]) for _ in range(count)]
    return [(f"{text} zq{team}", team) for (text, _), team in zip(english(count, seed), teams, strict=True)]


def labels_of(run, texts):
    return [record["label"] for record in paddle_senti.load(run).predict(texts)]


def test_few_rows_get_a_cross_validated_score_beside_the_ready_models(cli, small_start):
    write_csv("mine.csv", [HEADER, *((text, "好评" if y == "positive" else "差评") for text, y in english(60))])
    result = cli("train", "--data", "mine.csv", "--minutes", HEAD_ONLY, "--use", "encoder")
    for words in ("Chose the encoder", "On 54 cross-validated examples", "95% interval", "the ready model"):
        assert words in result.stderr
    metrics = metrics_of("output/mine")
    assert metrics["score"]["before"]["examples"] == metrics["score"]["after"]["examples"] == 54
    held = json_lines(Path("output/mine/held-out.jsonl").read_text("utf-8"))
    assert np.mean([row["label"] == row["predicted"] for row in held]) == metrics["score"]["after"]["accuracy"]
    assert paddle_senti.evaluate("output/mine") == metrics["test"]
    record = paddle_senti.load("output/mine", "inference").predict("the soup was dreadful")[0]
    assert (record["label"], list(record)) == ("差评", ["text", "label", "probabilities", "known_words", "truncated"])


def test_labels_that_turn_on_a_word_go_to_the_ngrams_and_have_no_ready_score():
    run = train(by_code(120))
    metrics = metrics_of(run)
    assert metrics["choice"]["model"] in ("ngrams", "blend")
    assert metrics["score"]["before"] is None
    texts, teams = zip(*by_code(30, seed=1), strict=True)
    assert labels_of(run, texts) == list(teams)


def test_the_blend_explains_itself_exactly_and_keeps_no_rare_word_but_the_terms(small_start, monkeypatch):
    monkeypatch.setattr("paddle_senti.training.automatic.job.Model.read", with_terms(Model.read, small_start))
    rows = by_code(90)
    run = train([(f"Quillfeather {rows[0][0]}", rows[0][1]), *rows[1:]], use="blend")
    assert b"quillfeather" not in b"".join(file.read_bytes().lower() for file in (run / "model").iterdir())
    predictor = paddle_senti.load(run)
    assert predictor.model.config.terms == ["Theirs"]
    (record,) = predictor.predict("<b>the soup</b> was good zqbilling", explain=True)
    (second, runner_up), (first, best) = sorted((p, label) for label, p in record["probabilities"].items())[-2:]
    bias = dict(zip(predictor.labels, predictor.model.network.blend.bias.tolist(), strict=True))
    scales, svms = predictor.model.network.blend.scales.numpy(), predictor.model.network.linear.bias.numpy()
    bias = {label: bias[label] + scales[1:3] @ svms[:, at] for at, label in enumerate(predictor.labels)}
    total = sum(token["weight"] for token in record["explanation"]) + bias[best] - bias[runner_up]
    assert (best, total) == ("billing", pytest.approx(np.log(first / second), abs=1e-2))


def with_terms(read, home):
    def reading(source):
        model = read(source)
        model.config = model.config.with_terms(["Theirs"] * (source == home))
        return model

    return reading


def test_noise_is_scored_as_noise_and_gets_modest_probabilities():
    chance = random.Random(0)
    run = train([(text, chance.choice("ab")) for text, _ in english(200)])
    assert metrics_of(run)["score"]["after"]["accuracy"] < 0.62
    records = paddle_senti.load(run).predict([text for text, _ in english(100, seed=1)])
    assert np.mean([max(record["probabilities"].values()) for record in records]) < 0.65


def test_a_rare_class_is_learnt():
    rows = [row for row in english(800) if "not" not in row[0]]
    good, bad = ([row for row in rows if row[1] == side] for side in ("positive", "negative"))
    run = train([(text, "usual") for text, _ in good[:228]] + [(text, "rare") for text, _ in bad[:12]], minutes=0.1)
    found = labels_of(run, [text for text, _ in bad[100:140]])
    assert found.count("rare") > 30


def test_corrections_of_one_class_keep_the_ready_labels():
    run = train([(text, "negative") for text, _ in english(40)], "init_labels=keep")
    assert labels_of(run, ["the soup was superb", "the soup was awful"]) == ["positive", "negative"]


@pytest.mark.parametrize(("name", "layers"), [("scored.csv", 1), ("scored.jsonl", 4)])
def test_a_scored_table_is_training_data(cli, small_start, name, layers):
    texts = [json.loads(line)["text"] for line in review_records(30).splitlines()]
    write_csv("new.csv", [("id", "text"), *enumerate(texts)])
    cli("predict", "-m", small_start, "--input", "new.csv", "--output", name)
    run = paddle_senti.train(data=name, minutes=0.01, use="encoder", export=False)
    assert len(paddle_senti.load(run).layers) == layers
    assert paddle_senti.evaluate(run)["accuracy"] == 1


def test_two_rows_are_learnt_and_get_no_score():
    run = train([("the soup was good", "a"), ("the soup was bad", "b")])
    assert metrics_of(run)["score"] is None
    assert labels_of(run, ["the soup was good", "the soup was bad"]) == ["a", "b"]


def test_a_file_too_large_for_the_time_gets_the_ngram_model():
    metrics = metrics_of(train(english(300), minutes=0.002))
    assert metrics["choice"]["model"] == "ngrams"
    assert "--minutes" in metrics["choice"]["reason"]
    assert metrics["score"]["before"]["examples"] == metrics["score"]["after"]["examples"]


def test_with_time_for_one_training_a_quarter_is_held_out():
    score = metrics_of(train(english(360), minutes=0.5, use="encoder"))["score"]
    assert (score["method"], score["after"]["examples"]) == ("development", pytest.approx(81, abs=8))


@pytest.mark.parametrize("stop_at", [15, 32])  # in the second fold, and in the last training
def test_fine_tuning_resumes_to_the_same_weights(monkeypatch, stop_at):
    monkeypatch.setattr("paddle_senti.training.automatic.labels.best_of", lambda candidates: list(candidates)[-1])
    recipe = english(45), "training.checkpoint_seconds=0"
    whole = weights_file(train(*recipe, "output_dir=whole", minutes=2))
    steps, losses = iter(range(1, 999)), AttendedLabelHead.losses

    def interrupted(*arguments):
        if next(steps) == stop_at:
            raise KeyboardInterrupt
        return losses(*arguments)

    monkeypatch.setattr(AttendedLabelHead, "losses", interrupted)
    with pytest.raises(KeyboardInterrupt):
        train(*recipe, minutes=2)
    with pytest.raises(UserError, match="have changed: --minutes"):
        train(*recipe, minutes=3, resume=True)
    assert weights_file(train(*recipe, minutes=2, resume=True)) == whole
    assert "fine-tuned for" in metrics_of("run")["choice"]["reason"]
    assert [file.name for file in Path("run/checkpoint").iterdir()] == ["recipe.json"]


def test_a_file_of_aspects_tunes_their_heads_under_its_own_labels():
    rows = [(text, term, int(label == "positive"), start) for text, term, label, start in aspect_rows(120)]
    run = train(rows, header=("text", "aspect", "label", "start"), minutes=2)
    score = metrics_of(run)["score"]
    assert score["after"]["loss"] < score["before"]["loss"]
    (record,) = paddle_senti.load(run).predict("the food was dreadful")
    assert [(aspect["text"], aspect["label"]) for aspect in record["aspects"]] == [("food", "0")]
    assert "label" not in record


def test_corrected_records_tune_every_head(cli):
    Path("corrected.jsonl").write_text(review_records(60).replace('"positive"', '"Good"'))
    said = cli("train", "--data", "corrected.jsonl", "--minutes", HEAD_ONLY).stderr
    assert said.count("the ready model 100.0%") == 4  # under their new names, the heads start as they were
    assert paddle_senti.load("output/corrected").layers == ["label", "aspects", "polarity", "opinions"]


def test_a_label_added_to_a_model_leaves_its_heads_as_they_were(small_start):
    records = [json.loads(line) for line in review_records(20).splitlines()]
    records[0]["label"] = records[0]["opinions"][0]["label"] = "unsure"
    Path("more.jsonl").write_text("\n".join(map(json.dumps, records)))
    still = "training={max_steps: 1, learning_rate: 1e-12, body_learning_rate: 1e-12}"
    keys = [f"init_from={small_start}", "init_labels=add", still]
    then, now = (
        weights_of(Model.read(home).network)
        for home in (small_start, paddle_senti.train(None, "more.jsonl", keys, export=False) / "model")
    )
    for name, new_column in (("added.attended_label.output.weight", 3), ("added.opinions.values.weight", 2)):
        np.testing.assert_allclose(np.delete(now[name], new_column, axis=1), then[name], atol=1e-6)


@pytest.mark.parametrize(
    ("rows", "layers"),
    [
        ([("text", "target"), ("it was 1 of a kind", "1"), ("0 stars from me", "0")], ["label"]),
        ([("text", "aspect", "label"), ("too dear", "price", "bad"), ("rude staff", "service", "bad")], ["label"]),
        ([("text", "Aspect", "label"), ("Staff were rude", "staff", "bad")], ["aspects", "polarity"]),
    ],
)
def test_a_column_holds_aspects_only_if_they_are_in_their_texts(rows, layers):
    assert layers_in(DataSettings(file=write_csv("t.csv", rows))) == layers


def test_the_ngram_models_keys_train_it_and_do_not_go_with_minutes(reviews_file, caplog):
    run = paddle_senti.train(data=reviews_file, overrides=["model.cnns=0"], export=False)
    assert paddle_senti.load(run).model.config.model.name == "ngram_cnn"
    assert "Training the n-gram model, as `model` is set" in caplog.text
    with pytest.raises(UserError, match="do not go with a config"):
        paddle_senti.train("imdb_cnn", reviews_file, minutes=5)


def test_numbers_are_sentiments_only_if_the_ready_model_agrees():
    ready_labels, classes = ["negative", "neutral", "positive"], np.array([0, 1, 2, 3, 4])
    agreeing = np.eye(3)[[0, 0, 1, 2, 2]]
    assert sentiments.meanings(list("12345"), classes, ready_labels, agreeing).tolist() == [0, 0, 1, 2, 2]
    assert sentiments.meanings(list("12345"), classes, ready_labels, agreeing[::-1]) is None
    scores = sentiments.comparison(
        list("12345"), ["."] * 5, classes, np.eye(5)[[1, 0, 2, 4, 3]], ready_labels, agreeing
    )
    assert [scores[key]["accuracy"] for key in ("after", "after_as_sentiments", "before")] == [0.2, 1, 1]


def test_calibration_undoes_overconfidence():
    random = np.random.default_rng(0)
    odds = random.normal(0, 2, 3000)
    classes = (random.random(3000) < 1 / (1 + np.exp(-odds))).astype(int)
    scores = np.stack([0 * odds, 3 * odds], axis=1)[:, :, None]
    assert calibrated(scores, [1.0], classes, np.ones(2)).scales.item() == pytest.approx(1 / 3, abs=0.03)


@given(st.integers(0, 500), st.integers(1, 500))
def test_an_interval_holds_its_share(right, wrong):
    low, high = interval(share := right / (right + wrong), right + wrong)
    assert 0 <= low <= share + 1e-12 < high <= 1


def test_an_interval_by_hand():
    assert interval(18 / 21, 21) == pytest.approx((0.654, 0.950), abs=1e-3)
