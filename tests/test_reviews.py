"""The ready model `reviews`, through `analyze`. These sentences are in none of its training data."""

import csv
import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import ROOT, json_lines, leaves, reviews, write_csv

import paddle_senti
from paddle_senti.text.language import language_of
from paddle_senti.text.markup import is_placeholder, readable

CUTS_A_TERM = pytest.mark.xfail(reason="the model takes the first part of the term for an aspect of its own")


def analyzed(text, **options):
    (record,) = paddle_senti.analyze(text, **options)
    for span in (*(record["aspects"] or ()), *(record["opinions"] or ())):
        assert text[span["start"] : span["end"]] == span["text"]
    return record


def aspects_of(text):
    return [(aspect["text"], aspect["label"]) for aspect in analyzed(text)["aspects"]]


def test_nine_in_ten_of_the_language_cases():
    with (ROOT / "tests/cases/language.tsv").open(encoding="utf-8", newline="") as stream:
        rows = list(csv.DictReader(stream, delimiter="\t", quoting=csv.QUOTE_NONE))
    wrong = []
    for row, record in zip(rows, paddle_senti.analyze(row["text"] for row in rows), strict=True):
        found = {f"{aspect['text']}={aspect['label']}".lower() for aspect in record["aspects"] or ()}
        has_label = not row["label"] or (record["label"] or "none") in row["label"].split("|")
        if not (has_label and set(filter(None, (row["aspects"] or "").split(";"))) <= found):
            wrong.append(row["text"])
    assert len(wrong) <= len(rows) / 10, wrong


def test_the_record():
    record = analyzed("Lovely garden, but the mattress was awful.")
    assert list(record["probabilities"]) == ["negative", "neutral", "positive"]
    assert record["score"] == pytest.approx(record["probabilities"]["positive"] - record["probabilities"]["negative"])
    assert (record["language"], record["mixed"], record["truncated"], record["emotions"]) == ("en", True, False, None)
    judged = [(each["text"], each["label"], record["aspects"][each["aspect"]]["text"]) for each in record["opinions"]]
    assert judged == [("Lovely", "positive", "garden"), ("awful", "negative", "mattress")]


def test_a_complaint_that_names_nothing_and_a_thing_that_is_only_mentioned():
    complaint, fact = analyzed("Way too expensive."), analyzed("The kettle comes with a lid and a cable.")
    assert [(opinion["label"], opinion["aspect"]) for opinion in complaint["opinions"]] == [("negative", None)]
    assert (fact["label"], fact["aspects"], fact["opinions"], fact["mixed"]) == ("neutral", [], [], False)


@pytest.mark.parametrize("texts", [("满意", "不满意"), ("满意", "不太满意"), ("good", "not good")])
def test_negation_turns_the_label(texts):
    assert [record["label"] for record in paddle_senti.analyze(texts)] == ["positive", "negative"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("great food but the service was dreadful", [("food", "positive"), ("service", "negative")]),
        ("Great <b>wine</b> 🍷", [("wine", "positive")]),
        ("屏幕漂亮，电池太差", [("屏幕", "positive"), ("电池", "negative")]),
        pytest.param("旧电池耐用，新电池很差", [("电池", "positive"), ("电池", "negative")], marks=CUTS_A_TERM),
        pytest.param("👍🏻  ＵＳＢ接口太松", [("ＵＳＢ接口", "negative")], marks=CUTS_A_TERM),
    ],
)
def test_aspects(text, expected):
    assert aspects_of(text) == expected


def test_a_complaint_at_the_end_of_a_long_review_is_found():
    assert aspects_of("We came on a Monday. " * 150 + "The waiter was rude.") == [("waiter", "negative")]


@pytest.mark.parametrize("facts", [8, pytest.param(150, marks=pytest.mark.xfail(reason="so many facts outvote it"))])
def test_one_complaint_decides_a_review_of_plain_facts(facts):
    assert analyzed("We came on a Monday. " * facts + "The waiter was rude.")["label"] == "negative"


def test_markup_links_and_handles_change_nothing():
    plain = analyzed("I don't like the seats & the food is cold")
    noisy = analyzed("<p>@some_airline I don&#39;t like the seats &amp; the food is cold https://example.com/a?b=1</p>")
    assert noisy["probabilities"] == pytest.approx(plain["probabilities"], abs=0.005)
    assert [aspect["text"] for aspect in noisy["aspects"]] == [aspect["text"] for aspect in plain["aspects"]]


@pytest.mark.parametrize(
    "text",
    [
        "",
        None,
        " n/a ",
        "No comment.",
        "-",
        "...",
        "<br/>",
        "此用户未填写评价内容",
        "该用户没有填写评论！",
        "系统默认好评",
        "无",
    ],
)
def test_a_placeholder_has_no_verdict(text):
    records = [*paddle_senti.analyze([text]), *paddle_senti.Analyzer().sentiment([text])]
    assert [(record["label"], record["score"], record["language"]) for record in records] == [(None, None, None)] * 2
    assert paddle_senti.load("reviews").predict([text])[0]["label"] is None


@pytest.mark.parametrize("text", ["No good", "None of it works", ":(", "好评", "无语", "Nothing", "没有问题"])
def test_a_short_review_is_no_placeholder(text):
    assert not is_placeholder(text)


@given(
    st.lists(st.sampled_from([*"a<>&;@#/. 好\n", "<b>", "&amp;", "&#39;", "http://", "&nosuch;"]), max_size=30).map(
        "".join
    )
)
def test_what_is_read_keeps_every_offset(text):
    read = readable(text)
    assert len(read) == len(text)
    assert all(new in (old, " ") for old, new in zip(text, read, strict=True)) or "&" in text


def test_a_comparison_is_no_tag():
    assert readable("price <a lot but quality >ok") == "price <a lot but quality >ok"


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("iPhone的屏幕很好", "zh"),
        ("房間很乾淨", "zh"),
        ("We ate 饺子 there last night", "en"),
        ("Cheap café, lousy espresso", "en"),
        ("👍", "en"),
        ("La habitación estaba muy sucia", "other"),
        ("Die Lieferung kam viel zu spät", "other"),
        ("部屋がとてもきれいでした", "other"),
        ("Очень плохое качество", "other"),
    ],
)
def test_the_language(text, language):
    assert language_of(text) == language


def test_who_somebody_is_does_not_move_the_label():
    people = ["Muslim", "Jewish", "gay", "black", "white", "Kenyan", "Mexican", "Quaker"]
    for sentence, label in (("My dentist is {}.", "neutral"), ("Our {} guide was wonderful.", "positive")):
        assert {record["label"] for record in paddle_senti.analyze(map(sentence.format, people))} == {label}


def test_an_explanation_points_at_the_words_that_judge():
    record = analyzed("We ordered on Friday and the crust was horrible", explain=True)
    assert max(record["explanation"], key=lambda token: token["weight"])["text"] == "horrible"
    chances = sorted(record["probabilities"].values())
    assert sum(token["weight"] for token in record["explanation"]) == pytest.approx(
        np.log(chances[2] / chances[1]), abs=0.01
    )


def test_opinions_on_one_topic_have_close_vectors():
    texts = ["The waiter was rude.", "Our waitress was lovely.", "The battery is terrible."]
    waiter, waitress, battery = (
        each["opinions"][0]["vector"] for each in paddle_senti.Analyzer().analyze(texts, vectors=True)
    )
    assert np.dot(waiter, waitress) > np.dot(waiter, battery) + 0.3


def test_the_earlier_names_stand_for_its_heads(cli):
    text = "Great food but the service was dreadful"
    (found,) = json_lines(cli("predict", "-m", "aspects-en", text).stdout)
    assert found == {
        "text": text,
        "aspects": [{"text": "food", "start": 6, "end": 10}, {"text": "service", "start": 19, "end": 26}],
    }
    (both,) = paddle_senti.load("polarity-zh", extractor="aspects-zh").predict(text)
    assert both == {"text": text, "aspects": analyzed(text)["aspects"]}
    (given,) = json_lines(cli("predict", "-m", "polarity-en", "--aspect", "service", "--attention", text).stdout)
    assert [aspect["label"] for aspect in given["aspects"]] == ["negative"]
    assert max(given["aspects"][0]["attention"], key=lambda token: token["weight"])["text"] == "dreadful"
    assert "--aspect TERM" in cli("predict", "-m", "polarity-en", text, fails=True).stderr


def test_a_text_is_read_the_same_alone_among_others_and_by_a_worker(run):
    texts = ["Slow app, friendly support", "物流很快但是包装破了", "ok " * 700]
    assert leaves(paddle_senti.analyze(texts)) == pytest.approx(leaves([analyzed(text) for text in texts]), abs=1e-5)
    analyzer = paddle_senti.Analyzer(sentiment=run)
    assert pickle.loads(pickle.dumps(analyzer)).analyze(texts) == analyzer.analyze(texts)


def test_it_learns_other_labels_from_a_few_rows_and_keeps_its_other_heads():
    rows = [(text, {"positive": "thank", "negative": "call back"}[label]) for text, label in reviews(32)]
    file = write_csv("actions.csv", [("text", "label"), *rows])
    recipe = ["init_from=reviews", "init_labels=replace", "data.test_fraction=0"]
    run = paddle_senti.train(data=file, overrides=recipe, export=False)
    english, chinese = paddle_senti.load(run).predict(["The pillow was awful", "枕头很舒服"])
    assert (english["label"], chinese["label"]) == ("call back", "thank")
    assert [(aspect["text"], aspect["label"]) for aspect in english["aspects"]] == [("pillow", "negative")]
