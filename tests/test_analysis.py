"""`analyze` on files: its stages and its tables."""

from pathlib import Path

import openpyxl
from samples import MARKUP, json_lines, write_csv

import paddle_senti
from paddle_senti.text.plurals import term_key

ROWS = [
    ("id", "Review", "date"),
    ("00731", "Great food, but the Waiters were rude.", "2026-03-02"),
    ("2", f"The waiter was awful {MARKUP}", "2026/3/30"),
    ("3", "", "2026-04-01"),
    ("4", "=1+1 The food is delicious", MARKUP),
    ("5", "我的手机昨天丢了，我现在很难过。", "2026-04-09"),
]


def test_variants_of_an_aspect_are_merged_and_others_are_not():
    same = [
        "Battery batteries",
        "dish DISHES",
        "glass glasses",
        "price prices",
        "cookie cookies",
        "menu menus",
        "ＵＳＢ usb",
    ]
    same += ["key keys", "potato potatoes", "quiche quiches", "box boxes", "shoe shoes"]
    assert [len(set(map(term_key, pair.split()))) for pair in same] == [1] * len(same)
    assert len(set(map(term_key, ["os", "o", "bar", "bass", "base", "win", "wine", "plan", "plane"]))) == 9


def test_stages_can_be_swapped_or_left_out(run, train_small, cli):
    flags = ["--sentiment-model", f"en={run}", "--polarity-model", "none", "--causes-model", "none"]
    english, chinese = json_lines(cli("analyze", *flags, input="the food was dull\n我很难过\n").stdout)
    assert english["probabilities"] == paddle_senti.load(run).predict(english["text"])[0]["probabilities"]
    assert chinese["probabilities"] == paddle_senti.analyze(chinese["text"])[0]["probabilities"]
    assert (english["aspects"], chinese["emotions"]) == ([{"text": "food", "start": 4, "end": 8}], None)
    assert "cannot do aspects" in cli("analyze", "x", "--aspects-model", run, fails=True).stderr


def test_a_model_that_reads_only_the_start_gets_every_sentence(train_small):
    text = "the soup was lovely today. " * 25 + "the soup was awful today. " * 75
    assert paddle_senti.load(train_small("bigru")).predict(text)[0]["truncated"]
    (record,) = paddle_senti.analyze(text, sentiment=train_small("bigru"), aspects="none")
    assert (record["label"], record["truncated"]) == ("negative", False)


def test_a_workbook_has_rows_and_aspects(cli):
    cli("analyze", "--input", write_csv("in.csv", ROWS), "--output", "out.xlsx", "--explain")
    workbook = openpyxl.load_workbook("out.xlsx")
    rows, aspects = (list(workbook[name].values) for name in ("rows", "aspects"))
    assert [row[:2] for row in rows] == [(number, text or None) for number, text, _ in ROWS]
    assert [row[rows[0].index("pred_label")] for row in rows[2:5]] == ["negative", None, "positive"]
    assert [(row[0], row[1], row[3]) for row in aspects[1:4]] == [
        (2, "food", "positive"),
        (2, "waiters", "negative"),
        (3, "waiters", "negative"),
    ]
    assert all(cell.data_type != "f" for sheet in workbook for row in sheet for cell in row)


def test_mistakes_are_caught_before_the_work(cli):
    write_csv("in.csv", ROWS)
    assert (
        "Choose one with --by"
        in cli("analyze", "--input", "in.csv", "--report", "r.html", "--by", "x", fails=True).stderr
    )
    assert "ends in .html" in cli("analyze", "--input", "in.csv", "--report", "in.csv", fails=True).stderr
    assert sorted(Path().iterdir()) == [Path("in.csv")]
