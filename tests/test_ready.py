"""The models in the package, on the cases that users report against such tools."""

import json
import zipfile
from pathlib import Path

import numpy as np
import pytest
from samples import aspect_rows, cause_rows, json_lines, reviews, write_csv

import paddle_senti
from paddle_senti import UserError
from paddle_senti.config import CONFIGS, load_config, parse_config
from paddle_senti.dataset.catalog import CORPORA
from paddle_senti.ready import READY


def test_they_fit_their_budget_and_are_listed(cli):
    assert sum(file.stat().st_size for file in {ready.file for ready in READY.values()}) <= 75_000_000
    assert READY["parser-en"].file.stat().st_size < 10_000_000
    listed = {line.split()[0]: line for line in cli("models").stdout.splitlines()}
    assert list(listed) == list(READY)
    assert "research only" in listed["causes-zh"]


@pytest.mark.parametrize("name", [ready.name for ready in READY.values() if not ready.head_of])
def test_each_has_a_card_and_the_config_that_made_it(name, cli):
    stored = parse_config(json.loads(zipfile.Path(READY[name].file, "config.json").read_bytes())["config"])
    config = load_config(f"ready_{name.replace('-', '_')}")
    assert (stored.model, stored.heads, stored.lessons) == (config.model, config.heads, config.lessons)
    assert stored.training == config.training.model_copy(
        update={"checkpoint_seconds": stored.training.checkpoint_seconds}
    )
    assert all(word in cli("models", name).stdout for word in ("## Data", "## Terms", "## Scores", "## Limits"))


def test_the_fast_tier_has_three_labels_and_says_when_it_knows_no_word():
    texts = ["Wonderful acting!", "Dreadful plot.", "It arrived on Tuesday.", "差", "很满意", "zzqx"]
    records = paddle_senti.Analyzer().sentiment(texts)
    assert [record["label"] for record in records[:5]] == ["positive", "negative", "neutral", "negative", "positive"]
    assert records[5]["known_words"] == 0


def test_an_emotion_and_its_cause():
    (emotion,) = paddle_senti.analyze("我的手机昨天丢了，我现在很难过。")[0]["emotions"]
    assert (emotion["text"], emotion["cause"]["text"]) == ("难过", "我的手机昨天丢了")


def test_a_comma_changes_the_tree(cli):
    bare, marked = json_lines(cli("parse", "No investments will be made", "No, investments will be made").stdout)
    assert "(NP (DT No) (NNS investments))" in bare["tree"]
    assert "(NP (NNS investments))" in marked["tree"]


def test_a_ready_model_exports_and_can_be_trained_further(cli, reviews_file):
    assert Path(cli("export", "-m", "sentiment-zh").stdout.strip(), "inference/signature.json").exists()
    on_each = [paddle_senti.load("sentiment-zh", engine).predict("不太满意")[0] for engine in ("dynamic", "inference")]
    assert on_each[0]["probabilities"] == pytest.approx(on_each[1]["probabilities"], abs=1e-5)
    run = paddle_senti.train(data=reviews_file, overrides=["init_from=sentiment-zh", "training.epochs=1"])
    assert paddle_senti.load(run).predict("物流太慢了")[0]["label"] == "negative"


def test_terms_travel_into_copies_and_into_models_that_start_from_one(cli):
    cli("export", "-m", "causes-zh", "--output", "copy")
    rows = write_csv("causes.csv", [("text", "emotion", "cause"), *cause_rows(20)])
    run = paddle_senti.train(data=rows, overrides=["init_from=copy", "training.max_steps=1", "terms=[Ours]"])
    own, inherited = json.loads((run / "model/config.json").read_bytes())["config"]["terms"]
    assert own == "Ours"
    assert "causes-zh: research only" in inherited


def test_packing_keeps_the_answers_and_damage_is_named(train_small, cli):
    run, texts = train_small("ngram_cnn", "model.emb_dim=400"), [text for text, _ in reviews(40, seed=3)]
    cli("export", "-m", run, "--output", "small.zip")
    exact, rounded = (
        [r["probabilities"]["positive"] for r in paddle_senti.load(m).predict(texts)] for m in (run, "small.zip")
    )
    np.testing.assert_allclose(exact, rounded, atol=0.02)
    assert Path("small.zip").stat().st_size < (run / "model/weights.safetensors").stat().st_size / 2
    Path("small.zip").write_bytes(Path("small.zip").read_bytes()[:-99])
    with pytest.raises(UserError, match="damaged"):
        paddle_senti.load("small.zip")


@pytest.mark.parametrize(
    ("student", "teacher"), [("ngram_cnn",) * 2, ("lstm_tagger",) * 2, ("position_attention", "ngram_cnn")]
)
def test_lessons_add_model_labelled_examples_but_no_held_out_text(train_small, caplog, student, teacher):
    own = [row[0] for row in (reviews(600) if student == "ngram_cnn" else aspect_rows(500))]
    Path("unlabelled.txt").write_text("\n".join(own), "utf-8")
    lesson = {"teacher": str(train_small(teacher)), "texts": [str(Path("unlabelled.txt").resolve())]}
    lesson |= {"extractor": str(train_small("lstm_tagger"))} if student != teacher else {}
    run = train_small(student, f"lessons={json.dumps([lesson])}")
    kept, drawn = map(int, caplog.text.split(" labelled ")[1].split()[:3:2])
    assert 0.6 * drawn < kept < 0.85 * drawn  # a fifth of them are development or test texts
    assert paddle_senti.evaluate(run)[paddle_senti.load(run).model.heads.first.headline] > 0.9


def test_a_lesson_can_label_the_clauses_of_the_training_texts(train_small, caplog):
    rows = [(f"{text}，第{row}号", label) for row, (text, label) in enumerate(reviews(100))]
    file = write_csv(Path("two_clauses.csv"), [("text", "label"), *rows])
    lesson = {"teacher": str(train_small("ngram_cnn")), "by_clause": True, "shortest": 4, "longest": 4}
    data = {"dev_fraction": 0, "test_fraction": 0}
    paddle_senti.train(data=file, overrides={"lessons": [lesson], "data": data, "model.cnns": 0})
    short = {clause for text, _ in rows for clause in text.split("，") if len(clause) == 4}
    assert f"labelled {len(short)} of {len(short)} texts" in caplog.text


def test_no_written_opinion_has_two_labels():
    examples = {(document.text, document.label) for document in CORPORA["opinions_zh"]().train}
    assert len({text for text, _ in examples}) == len(examples) > 1000
    assert {label for _, label in examples} == {"positive", "negative"}


def test_every_config_loads_and_names_helpers_that_exist():
    names = {path.stem for path in CONFIGS.rglob("*.yaml")}
    for config in map(load_config, names):
        helpers = [
            config.init_from,
            *(name for lesson in config.lessons for name in (lesson.teacher, lesson.extractor)),
        ]
        assert {str(helper) for helper in helpers if helper} <= {*names, *READY}


def test_the_fast_tier_on_real_development_sets(shared):
    for model, corpus, floor in (("en", "imdb", 0.88), ("en", "sst2", 0.8), ("zh", "online_shopping", 0.91)):
        documents = CORPORA[corpus]().dev
        chances = [
            each["probabilities"] for each in paddle_senti.load(f"sentiment-{model}").predict(d.text for d in documents)
        ]
        sides = [max(("positive", "negative"), key=each.get) for each in chances]
        assert np.mean([side == document.label for side, document in zip(sides, documents, strict=True)]) >= floor
