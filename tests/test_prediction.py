import datetime
import json
import pickle
import random
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import openpyxl
import pytest
import safetensors.numpy
from samples import json_lines, read_csv, reviews, write_csv

import paddle_senti
from paddle_senti import UserError
from paddle_senti.cli import render
from paddle_senti.inference import predictor
from paddle_senti.inference.engine import InferenceEngine
from paddle_senti.tables import writers

AWKWARD = [
    ["order", "sku", "review", "label"],
    ["1234567890123456789", "00731", '=HYPERLINK("x") superb', "kept"],
    ["2", "-5", "", ""],
    ["3", "@x", "666", ""],
    ["4", "<r>x</r>", "NA", ""],
    ["5", "http://a.example", 'two\n"lines" 电池太差', ""],
]


def positive(run, texts, **settings):
    return [record["probabilities"]["positive"] for record in paddle_senti.load(run, **settings).predict(texts)]


@pytest.fixture
def model(run):
    return shutil.copytree(run / "model", Path("copy"))


def test_records(run, cli):
    texts = ["Wonderful acting!", "Dreadful plot.", "zzqx!", " "]
    good, bad, unknown, blank = records = json_lines(cli("predict", "-m", run, *texts).stdout)
    assert list(good) == ["text", "label", "probabilities", "known_words", "truncated"]
    assert (good["label"], bad["label"], blank["label"]) == ("positive", "negative", None)
    assert (good["known_words"], unknown["known_words"]) == (2, 0)
    assert json_lines(cli("predict", "-m", run, input="\r\n".join(texts)).stdout) == records
    assert paddle_senti.load(run).predict(texts) == records
    assert [record["label"] for record in paddle_senti.load(run).predict([None, float("nan")])] == [None, None]
    assert paddle_senti.load(run).predict([]) == []


def test_predict_and_eval_agree(run, cli):
    rows = [(text, random.Random(text).choice(["Positive", "negative"])) for text, _ in reviews(50)]
    write_csv("t.csv", [("text", "label"), *rows])
    records = json_lines(cli("predict", "-m", run, "--input", "t.csv").stdout)
    right = np.mean([record["label"] == label.lower() for record, (_, label) in zip(records, rows, strict=True)])
    assert json.loads(cli("eval", "-m", run, "--data", "t.csv").stdout)["accuracy"] == pytest.approx(right)


def test_negation_lowers_the_score(run):
    content, discontent, less, good, not_good = positive(run, ["满意", "不满意", "不太满意", "good", "not good"])
    assert content > max(discontent, less)
    assert good > not_good


def test_a_complaint_after_filler_is_found(run):
    filler = "as usual, I think " * 120
    assert positive(run, [filler + "the battery was dreadful"])[0] < 0.5 < positive(run, [filler + "it was superb"])[0]


@pytest.mark.parametrize("engine", ["dynamic", "inference"])
def test_many_threads_give_the_serial_answers(run, engine):
    loaded, lengths = paddle_senti.load(run, engine), random.Random(0)
    texts = [text * lengths.randint(1, 40) for text, _ in reviews(400)]
    with ThreadPoolExecutor(16) as pool:
        assert list(pool.map(loaded.predict, texts)) == list(map(loaded.predict, texts))


@pytest.mark.parametrize("engine", ["dynamic", "inference"])
def test_a_pickled_predictor_needs_no_folder(model, engine):
    loaded = paddle_senti.load(model, engine)
    sent = pickle.dumps(loaded)
    shutil.rmtree(model)
    assert pickle.loads(sent).predict(["superb", "差"]) == loaded.predict(["superb", "差"])


def test_every_cell_is_kept_as_text_in_xlsx_and_json(run, cli, monkeypatch):
    monkeypatch.setattr(predictor, "_CHUNK_TEXTS", 2)
    write_csv("in.csv", AWKWARD)
    cli("predict", "-m", run, "--input", "in.csv", "--output", "out.xlsx")
    rows = list(openpyxl.load_workbook("out.xlsx").active.iter_rows())
    assert [[cell.value or "" for cell in row[:4]] for row in rows] == AWKWARD
    assert all(cell.data_type != "f" and not cell.hyperlink for row in rows for cell in row)
    assert [cell.value for cell in rows[0][4:]] == [
        "pred_label",
        "pred_prob_negative",
        "pred_prob_positive",
        "pred_known_words",
    ]
    assert [row[4].value is None for row in rows[1:]] == [False, True, False, False, False]

    cli("predict", "-m", run, "--input", "out.xlsx", "--output", "again.jsonl")
    records = json_lines(Path("again.jsonl").read_text("utf-8"))
    assert [list(record.values())[:4] for record in records] == AWKWARD[1:]
    assert all(record["pred_label"] == (record["pred_2_label"] or "") for record in records)


@pytest.mark.parametrize(("name", "separator"), [("out.csv", ","), ("out.TSV", "\t")])
def test_csv_opens_safely_in_a_spreadsheet(run, cli, name, separator):
    cli("predict", "-m", run, "--input", write_csv("in.csv", AWKWARD), "--output", name)
    assert Path(name).read_bytes().startswith(b"\xef\xbb\xbf")
    expected = [["'" + cell if cell.startswith(("=", "@")) else cell for cell in row] for row in AWKWARD]
    assert [row[:4] for row in read_csv(name, delimiter=separator)] == expected


def test_typed_cells_keep_their_types(run, cli):
    book, row = openpyxl.Workbook(), ["superb", 7, 2.5, True, datetime.datetime(2026, 3, 1, 9, 30)]
    book.active.append(["text", "a", "b", "c", "d"])
    book.active.append(row)
    book.save("in.xlsx")
    cli("predict", "-m", run, "--input", "in.xlsx", "--output", "in.xlsx")
    assert [cell.value for cell in openpyxl.load_workbook("in.xlsx").active[2]][:6] == [*row, "positive"]
    Path("in.jsonl").write_text('{"text": "bad", "id": 1234567890123456789}\n{"text": "good", "tags": ["a"]}\n')
    cli("predict", "-m", run, "--input", "in.jsonl", "--output", "out.xlsx")
    sheet = openpyxl.load_workbook("out.xlsx").active
    assert (sheet["B2"].value, sheet["C3"].value) == ("1234567890123456789", '["a"]')


@pytest.mark.parametrize(
    ("last_line", "message"),
    [("1," + "x" * 40_000, "32,767 characters"), ('1,"unclosed', "line 3"), ("1,a\n2,b\n3,c", "4 rows")],
    ids=["long cell", "bad row", "many rows"],
)
def test_a_failure_leaves_the_old_output(run, cli, monkeypatch, last_line, message):
    monkeypatch.setattr(writers, "XLSX_ROWS", 4)
    Path("in.csv").write_text(f"id,text\n0,fine\n{last_line}\n")
    Path("out.xlsx").write_text("earlier")
    assert message in cli("predict", "-m", run, "--input", "in.csv", "--output", "out.xlsx", fails=True).stderr
    assert Path("out.xlsx").read_text() == "earlier"
    assert sorted(path.name for path in Path().iterdir()) == ["in.csv", "out.xlsx"]


def test_a_review_cannot_command_the_terminal(run):
    assert "\x1b" not in render._line(paddle_senti.load(run).predict("\x1b[2J [bold]good")[0]).plain


def test_a_stale_damaged_or_missing_export_is_rebuilt(model):
    weights = safetensors.numpy.load_file(model / "weights.safetensors")
    before = positive(model, "superb", engine="inference")
    (model / "inference/model.pdiparams").write_bytes(b"damaged")
    assert positive(model, "superb", engine="inference") == before
    shutil.rmtree(model / "inference")
    safetensors.numpy.save_file({**weights, "blend.scales": -weights["blend.scales"]}, model / "weights.safetensors")
    assert positive(model, "superb", engine="inference")[0] < 0.5 < before[0]


def test_export_checks_itself_and_spares_other_files(model, cli, monkeypatch):
    assert cli("export", "-m", model, "--output", "out").stdout == "out\n"
    assert positive("out", "superb", engine="inference") == positive(model, "superb", engine="inference")
    Path("out/notes.txt").write_text("mine")
    assert "would be lost" in cli("export", "-m", model, "--output", "out", fails=True).stderr
    monkeypatch.setattr(
        InferenceEngine, "run", lambda self, features, *_: {"label.probabilities": np.zeros((len(features), 2))}
    )
    assert "differs from the dynamic one" in cli("export", "-m", model, "--output", "wrong", fails=True).stderr
    assert not Path("wrong").exists()


@pytest.mark.parametrize(
    ("name", "change", "message"),
    [
        ("vocabulary.json", lambda content: content.replace(b'"the",', b""), "cnns.0.embedding.weight is float32"),
        ("config.json", lambda content: content.replace(b'"format_version": 2', b'"format_version": 9'), "version 9"),
        ("weights.safetensors", lambda content: content[:-9], "damaged"),
        ("ngrams.safetensors", None, "'ngrams.safetensors' is missing"),
    ],
)
def test_a_model_that_does_not_fit_is_an_error(model, name, change, message):
    if change:
        (model / name).write_bytes(change((model / name).read_bytes()))
    else:
        (model / name).unlink()
    with pytest.raises(UserError, match=message):
        paddle_senti.load(model)
