"""Data frames in and out, and records in a notebook."""

import copy
import json
import pickle
import re
from html import unescape
from pathlib import Path

import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import (
    MARKUP,
    aspect_rows,
    cause_rows,
    json_lines,
    metrics_of,
    review_records,
    reviews,
    weights_file,
    write_csv,
)

import paddle_senti
from paddle_senti import UserError
from paddle_senti.dataset.files import read_documents
from paddle_senti.inference.results import Records
from paddle_senti.tables.labels import LabelledSettings
from paddle_senti.tables.memory import as_source, name_of, with_results

LINEAR = {"model.cnns": 0}
TEXTS = ["the soup was wonderful", None, "这次，房间和服务太差。"]

libraries = pytest.mark.parametrize("library", [pd, pl], ids=["pandas", "polars"])


def frame_of(library, names, rows):
    return library.DataFrame(dict(zip(names, map(list, zip(*rows, strict=True)), strict=True)))


def test_a_frame_trains_the_model_that_its_file_does():
    rows = [(text, int(label == "positive")) for text, label in reviews(80)] + [(None, 1), ("no label", None)]
    file = write_csv("reviews.csv", [("review", "liked"), *rows])
    from_file = paddle_senti.train(data=file, overrides=LINEAR)
    run = paddle_senti.train(data=frame_of(pd, ["review", "liked"], rows), overrides=LINEAR)
    assert re.fullmatch(r"frame-\w{8}", run.name)
    assert weights_file(run) == weights_file(from_file)
    assert paddle_senti.load(run).labels == ["0", "1"]
    assert paddle_senti.evaluate(run) == metrics_of(from_file)["test"]
    assert paddle_senti.evaluate(run, frame_of(pl, ["review", "liked"], rows)) == paddle_senti.evaluate(run, file)
    with pytest.raises(UserError, match="trained on a data frame"):
        paddle_senti.evaluate(run, engine="inference")


def test_two_frames_do_not_share_a_run_folder():
    names = [name_of(as_source(frame_of(pd, ["text", "label"], reviews(9, seed)))) for seed in (0, 0, 1)]
    assert names[0] == names[1] != names[2]


@libraries
@pytest.mark.parametrize(
    ("layer", "names", "rows"),
    [
        ("label", ["text", "label"], reviews(9)),
        ("polarity", ["text", "aspect", "label", "start"], aspect_rows(9)),
        ("emotions", ["text", "emotion", "cause"], cause_rows(9)),
    ],
    ids=["labels", "aspects", "causes"],
)
def test_a_frame_is_read_as_its_file_is(library, layer, names, rows):
    sources = as_source(frame_of(library, names, rows)), write_csv("rows.csv", [names, *rows])
    from_frame, from_file = (read_documents(source, [layer], LabelledSettings(), {}) for source in sources)
    assert from_frame == from_file != []


@libraries
def test_a_frame_of_records_is_read_after_parquet(library):
    records = json_lines(review_records(9))
    records[0]["opinions"][0]["aspect"] = None
    Path("records.jsonl").write_text("\n".join(map(json.dumps, records)))
    pd.DataFrame(records).to_parquet("records.parquet")
    sources = as_source(library.read_parquet("records.parquet")), Path("records.jsonl")
    from_frame, from_file = (read_documents(each, ["label", "opinions"], LabelledSettings(), {}) for each in sources)
    assert repr(from_frame) == repr(from_file)  # as 1.0 equals 1, but is no place in a list


def test_mistakes_name_the_fix_in_python(run):
    twins = pd.DataFrame({"text": ["good soup", "bad soup"], "review": ["a fine room", "a dull room"]})
    with pytest.raises(UserError, match=r"the data frame: more than one .* text_column=NAME"):
        paddle_senti.load(run).predict(twins)
    assert [record["text"] for record in paddle_senti.load(run).predict(twins, text_column="text")] == list(twins.text)
    with pytest.raises(UserError, match=r'the data frame: .* overrides=\{"data.label_column": NAME\}'):
        paddle_senti.train(data=twins[["text"]])
    with pytest.raises(UserError, match="collect"):
        paddle_senti.train(data=pl.LazyFrame({"text": ["good"]}))
    with pytest.raises(UserError, match="not list"):
        paddle_senti.evaluate(run, [("good", "positive")])


def test_results_keep_a_pandas_index_and_leave_the_input_alone(run):
    model, index = paddle_senti.load(run), pd.Index(["b", "a", "b"], name="shop")
    frame = pd.DataFrame({"review": TEXTS, "stars": [5, 3, 1]}, index)
    scored = model.predict(frame, as_frame=True)
    assert list(frame.columns) == ["review", "stars"]
    pd.testing.assert_frame_equal(scored.iloc[:, :2], frame)
    assert list(scored.columns[2:]) == ["pred_label", "pred_prob_negative", "pred_prob_positive", "pred_known_words"]
    assert scored.pred_label.fillna("").tolist() == ["positive", "", "negative"]
    assert scored.pred_prob_positive.iloc[0] == model.predict(frame)[0]["probabilities"]["positive"]
    pd.testing.assert_frame_equal(model.predict(frame.review, as_frame=True), scored.drop(columns="stars"))
    assert "pred_2_label" in model.predict(scored, as_frame=True)
    explained = model.predict(iter(TEXTS), explain=True, as_frame=True)
    assert (explained.text[0], explained.pred_explanation[0][-1]["text"]) == (TEXTS[0], "wonderful")


@libraries
def test_analyze_gives_the_kind_of_frame_that_it_got(library, run, train_small):
    model = train_small("encoder")
    analyzer = paddle_senti.Analyzer(sentiment=run, aspects=model, polarity=model, causes="none")
    frame = library.DataFrame({"review": [None, "the food was good today. the service was bad again. "]})
    scored, records = analyzer.analyze(frame, as_frame=True), analyzer.analyze(frame)
    assert isinstance(scored, library.DataFrame)
    assert scored["pred_aspects"].to_list() == [None, records[1]["aspects"]] and records[1]["aspects"]
    assert analyzer.sentiment(frame["review"], as_frame=True)["pred_score"][1] == records[1]["score"]
    for nothing in (frame[:0], frame[:1]):  # as a filter may leave them
        assert analyzer.analyze(nothing, as_frame=True).shape == (len(nothing), scored.shape[1])


def test_flags_select_rows_and_records_keep_their_types():
    opinions = [[], [{"aspect": None}], [{"aspect": 1}]]
    results = {"mixed": [None, True, False], "opinions": opinions}
    scored = with_results(["a", "b", "c"], ["a", "b", "c"], results)
    assert scored[scored.pred_mixed].text.tolist() == ["b"]
    assert with_results(pl.Series(["a", "b", "c"]), [], results)["pred_opinions"].to_list() == opinions


@libraries
def test_a_column_of_aspects_has_one_for_each_row(library, train_small):
    frame = library.DataFrame({"text": ["the food and the service"] * 3, "aspect": ["food", "service", None]})
    records = paddle_senti.load(train_small("encoder")).predict(frame, frame["aspect"])
    assert [[aspect["text"] for aspect in record["aspects"]] for record in records] == [["food"], ["service"], []]


def test_records_are_still_dicts_in_a_list(run):
    records = paddle_senti.load(run).predict(TEXTS)
    assert isinstance(records, list) and type(records[0]) is dict
    assert records == json.loads(json.dumps(records)) == copy.deepcopy(records) == pickle.loads(pickle.dumps(records))
    assert b"paddle_senti" not in pickle.dumps(records)
    assert repr(records) == repr(list(records))
    assert pl.DataFrame(records)["text"].to_list() == pd.DataFrame(records).text.tolist()
    assert TEXTS[2] in records[2:]._repr_html_() and TEXTS[0] not in records[2:]._repr_html_()


def test_a_notebook_marks_aspects_and_opinions():
    html = Records(json_lines(review_records(25)))._repr_html_()
    assert re.search(r'title="positive aspect">(food|service|hot soup)</span>', html)
    assert re.search(r'title="negative opinion">(dreadful|bad|awful|dull|poor)</span>', html)
    assert html.count("<tr>") == 20 and "first 20 of 25" in html
    topics = [{"name": "<fit>", "label": "negative"}]
    assert "&lt;fit&gt;: negative" in Records([{"text": "tight", "label": None, "topics": topics}])._repr_html_()
    assert Records([{"text": "a", "tree": "(S a)"}])._repr_html_() is None


@given(st.lists(st.tuples(st.integers(0, len(MARKUP) - 1), st.integers(1, 9)), max_size=6))
def test_a_notebook_shows_text_as_text_however_marks_overlap(places):
    spans = [{"start": start, "end": min(len(MARKUP), start + size)} for start, size in places]
    opinions = [{**span, "label": MARKUP} for span in spans[1::2]]
    html = Records([{"text": MARKUP, "label": MARKUP, "aspects": spans[::2], "opinions": opinions}])._repr_html_()
    assert set(re.findall(r"<(\w+)", html)) <= {"div", "table", "tr", "th", "td", "b", "span", "small"}
    assert 'onerror="' not in html
    assert [unescape(re.sub("<[^>]*>", "", cell)) for cell in re.findall("<td.*?</td>", html)] == [MARKUP] * 2
