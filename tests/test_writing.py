"""Scored files keep what the user had."""

import datetime
import decimal
import os
import re
import shutil
import zipfile
from pathlib import Path

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st
from samples import read_csv, write_csv
from test_reading import CASES
from test_tables import cells, typed, workbook

from paddle_senti import UserError
from paddle_senti.cli import sources
from paddle_senti.tables import parquet
from paddle_senti.tables.formats import open_table
from paddle_senti.tables.scored import write_beside
from paddle_senti.tables.table import TableSettings
from paddle_senti.tables.writers import Sheet


def score(source, output, added=("good", 0.5), more_sheets=()):
    table = open_table(Path(source), TableSettings())
    write_beside(table, Path(output), ["label", "p"], ((row, list(added)) for row in table.rows()), more_sheets)
    return output


def parts(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def rewrite(path, part, change):
    contents = parts(path)
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in {**contents, part: change(contents.get(part))}.items():
            archive.writestr(name, content)


@pytest.mark.parametrize("output", ["in.xlsx", "out.xlsx"])
def test_a_workbook_only_gains_cells(output):
    before = parts(shutil.copyfile(CASES / "two_sheets_formats.xlsx", "in.xlsx"))
    after = parts(score("in.xlsx", output))
    assert [name for name in before if before[name] != after[name]] == ["xl/worksheets/sheet1.xml"]
    sheet = openpyxl.load_workbook(output)["Reviews"]
    assert [cell.value for cell in sheet[3]][5:] == ["pred_label", "pred_p"]
    assert [cell.value for cell in sheet[4]] == [501, "Great food", 0.25, "=C4*2", "open", "good", 0.5]
    assert (sheet["A4"].number_format, sheet["C4"].number_format) == ("00000", "0%")
    assert sheet["E4"].hyperlink
    assert cells(output)[1] == [2134, "Awful service", "", "#DIV/0!", "", "good", 0.5]


def test_new_cells_pass_formulas_and_replace_only_empty_cells():
    book = openpyxl.load_workbook(workbook(aspects=[("id", "review"), (1, "Great", "=A2")]))
    for place in ("D2", "H2"):
        book.active[place].number_format = "0%"
    book.save("in.xlsx")
    book = openpyxl.load_workbook(score("in.xlsx", "out.xlsx", more_sheets=[Sheet("aspects", ["a"], [["=x"]])]))
    assert [cell.value for cell in book["aspects"][2]] == [1, "Great", "=A2", "good", 0.5, None, None, None]
    assert book["aspects"]["H2"].number_format == "0%"
    assert [(cell.value, cell.data_type) for cell in book["aspects 2"]["A"]] == [("a", "s"), ("=x", "s")]


@pytest.mark.parametrize(
    "change",
    [
        lambda xml: re.sub(rb"<(/?)(?=\w)", rb"<\1x:", xml).replace(b"xmlns=", b"xmlns:x="),
        lambda xml: re.sub(rb' r="\w+"', b"", xml),
        lambda xml: xml.replace(b"><c", b">\n  <c").replace(b"<row", b"\n<row"),
    ],
    ids=["prefixes", "no references", "indented"],
)
def test_sheets_as_other_programs_write_them(change):
    file = workbook(data=[("id", "review"), (1, "Great"), (2, "Poor")])
    rewrite(file, "xl/worksheets/sheet1.xml", change)
    assert cells(score(file, "out.xlsx")) == [[1, "Great", "good", 0.5], [2, "Poor", "good", 0.5]]


@given(st.text(st.characters(codec="utf-8", min_codepoint=32, max_codepoint=0xFFFD), min_size=1))
def test_any_text_survives_in_a_copied_workbook(text):
    assert cells(score(workbook(data=[("id", "review"), (1, "Great")]), "out.xlsx", (text, 1)))[0][2] == text


def test_a_copy_leaves_macros_out():
    Path("macros.bin").write_bytes(b"code")
    with xlsxwriter.Workbook("in.xlsm") as book:
        book.add_vba_project("macros.bin")
        book.add_worksheet().write_column(0, 0, ["review", "Great"])
    copied = parts(score("in.xlsm", "out.xlsx"))
    assert not re.search("vbaProject|macroEnabled", str(copied))
    assert cells("out.xlsx") == [["Great", "good", 0.5]]


def test_csv_keeps_digits_and_guards_only_formulas():
    assert read_csv(score(CASES / "id_16_digits.xlsx", "out.csv"))[1][3] == "1234567890123456"
    rows = read_csv(score(CASES / "apostrophes_added.csv", "out.csv"))
    assert rows[1][:4] == ["007", "'+44 20 7946 0000", "-", "'- Great food"]


def test_parquet_keeps_its_types():
    own = {
        "text": ["Great", None],
        "small": pa.array([None, 3], pa.int8()),
        "when": pa.array([datetime.datetime(2026, 3, 1), None], pa.timestamp("ms", "UTC")),
        "price": [decimal.Decimal("1.50"), None],
        "shop": pa.array(["a", "a"]).dictionary_encode(),
        "more": [{"tags": ["a"]}, None],
    }
    pq.write_table(pa.table(own), "in.parquet")
    scored = pq.read_table(score("in.parquet", "out.parquet"))
    assert scored.select(list(own)).to_pylist() == pa.table(own).to_pylist()
    assert scored.schema.types == [*pq.read_schema("in.parquet").types, pa.string(), pa.float64()]
    assert cells(score("in.parquet", "out.xlsx"))[0][2:4] == ["2026-03-01 00:00:00+00:00", 1.5]


def test_parquet_columns_hold_whatever_comes_later(monkeypatch):
    monkeypatch.setattr(parquet, "_BATCH_ROWS", 1)
    file = typed("in.jsonl", '{"text": "a", "n": 1, "id": 7}\n{"text": "", "n": 2.5, "id": "x", "late": [1]}\n')
    assert [row[1:4] for row in cells(score(file, "out.parquet"))] == [[1.0, "7", None], [2.5, "x", [1]]]
    assert cells(score(typed("in.csv", "text\n"), "out.parquet")) == []


@pytest.mark.parametrize("name", ["in.csv", "./new/../in.csv", "soft.csv", "hard.csv", "soft.xlsx"])
def test_the_input_is_not_overwritten(name):
    before = Path(write_csv("in.csv", [("text",), ("Great",)])).read_bytes()
    for link in ("soft.csv", "soft.xlsx"):
        Path(link).symlink_to("in.csv")
    os.link("in.csv", "hard.csv")
    with pytest.raises(UserError, match="is the input file"):
        score("in.csv", name)
    assert Path("in.csv").read_bytes() == before


def test_analyze_adds_to_a_workbook_and_says_what_it_read(cli):
    file = workbook(notes=[("to do",)], data=[("March",), (), ("n", "said"), (1, "The food was great")])
    said = cli("analyze", "--input", file, "--output", "out.xlsx", "--report", "r.html").stderr
    assert "the text is in the column 'said'" in said
    book = openpyxl.load_workbook("out.xlsx")
    assert book.sheetnames == ["notes", "data", "topics", "aspects"]
    assert [cell.value for cell in book["aspects"][2]][:4] == [4, "food", "food", "positive"]


def test_results_need_files_of_their_own(cli, monkeypatch):
    typed("in.html", "Great\n")
    Path("r.html").symlink_to("out.csv")
    assert "--report and --input" in cli("analyze", "--input", "in.html", "--report", "in.html", fails=True).stderr
    assert (
        "--report and --output" in cli("analyze", "a", "--output", "out.csv", "--report", "r.html", fails=True).stderr
    )
    with typed("in.csv", "Great\n").open() as stream, pytest.raises(UserError, match="standard input"):
        monkeypatch.setattr("sys.stdin", stream)
        sources.check_distinct(None, Path("in.csv"))
