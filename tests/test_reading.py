"""Files and frames that could be misread in silence: each gives the right texts, or a message with the cause."""

import datetime
import gzip
import json
import logging
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import write_csv
from test_tables import cells, read, typed, workbook

from paddle_senti import UserError
from paddle_senti.inference.bulk import text_batches
from paddle_senti.tables.columns import TEXT
from paddle_senti.tables.formats import open_table
from paddle_senti.tables.memory import frame_table, strings
from paddle_senti.tables.stars import stars_in
from paddle_senti.tables.table import TableSettings
from paddle_senti.text.vectors import read_vectors

CASES = Path(__file__).parent / "cases"
PROSE = ["The kettle boils fast and looks good", "It leaked within a week of use", "Does the job, nothing more"]


def texts(path, **settings):
    settings = TableSettings(**settings)
    return [text for batch, _ in text_batches(open_table(Path(path), settings), settings) for text in batch]


def columns(**named):
    return write_csv("t.csv", [list(named), *zip(*named.values(), strict=True)])


@pytest.mark.parametrize(
    ("name", "count", "first"),
    [
        ("feedback_is_a_flag.tsv", 3, "Sounds great and was easy to set up."),
        ("numeric_reviews_column.csv", 2, "Great food"),
        ("merged_header.xlsx", 2, "Awful rude service"),
        ("big5.csv", 2, "這家餐廳的服務很好，菜也很好吃"),
        ("shift_jis.csv", 2, "とても美味しかったです"),
        ("stray_quote_swallows_rows.tsv", 5, '"Best pizza ever'),
        ("one_stray_quote_splits_multiline.csv", 3, "Great food,\nlovely staff"),
        ("json_array.json", 2, "Great"),
        ("tiny.parquet", 30, "Great"),
        ("tiny.csv.gz", 2, "Great"),
        ("far_cell_on_other_sheet.xlsx", 1, "Great food"),
    ],
)
def test_awkward_files_are_read(name, count, first):
    found = texts(CASES / name)
    assert len(found) == count
    assert found[0].startswith(first)


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("utf8_with_one_cp1252_byte.csv", "line 5: the byte 0xE9"),
        ("stray_quote_swallows_rows.csv", "line 2: .* lines 2 to 5"),
        ("no_header_drops_rows.csv", "line 3: 'Comment' could be"),
    ],
)
def test_doubtful_files_name_the_line(name, message):
    with pytest.raises(UserError, match=message):
        texts(CASES / name)


@pytest.mark.parametrize("name", ["text", "review", "评论"])
@pytest.mark.parametrize(
    "values",
    [
        ["1,204", "3.5", "-7"],
        ["12 reviews", "4 stars", "$5.00"],
        ["TRUE", "false", "Yes"],
        ["R2X9KQ", "a81f-33c0", "https://a.example/r"],
        ["2024-03-01T09:30:00Z", "March 3, 2024", "2024年3月1日"],
        ["Positive", "negative", "neutral"],
    ],
)
def test_a_name_does_not_make_a_column_the_text(name, values, caplog):
    with caplog.at_level(logging.INFO):
        assert texts(columns(id=[1, 2, 3], **{name: values}, said=PROSE)) == PROSE
    assert "the text is in the column 'said'" in caplog.text


def test_content_settles_what_names_leave_open():
    titles, people = ["Love it", "Poor", "So so"], ["Ann Lee", "Bo Chan", "Cy Young"]
    assert texts(columns(reviewer_name=people, review_title=titles, customer_review=PROSE)) == PROSE
    assert texts(columns(n=[1, 2, 3], who=people, headline=PROSE)) == PROSE
    assert texts(columns(review=["approved", "pending", "spam"], comment=PROSE)) == PROSE
    assert texts(columns(review=titles, reply=PROSE)) == titles
    assert texts(columns(review=["", "", ""], reply=PROSE)) == ["", "", ""]
    assert texts(columns(id=[1, 2, 3], review=[4, 5, 6]), text_column="review") == ["4", "5", "6"]
    with pytest.raises(UserError, match="'review' holds numbers, not text"):
        texts(columns(who=people, review=[4, 5, 6]))
    with pytest.raises(UserError, match="more than one column could be the text: 'pros', 'cons'"):
        texts(columns(id=[1, 2, 3], pros=PROSE, cons=PROSE))


def test_labels_are_chosen_by_content_too():
    moods = ["positive", "negative", "neutral"]
    expected = list(zip(PROSE, moods, strict=True))
    assert read(columns(text=PROSE, label=["", "", ""], verdict=moods)) == expected
    assert read(columns(text=PROSE, rating_count=[7, 8, 9], user_rating=[5, 1, 3]), stars=True) == expected


@pytest.mark.parametrize(
    "above",
    [
        [],
        [("Type", "Review"), ("Exported", "2024-03-01"), (), ("id", "review", "stars")],
        [("Reviews",), ("n", "verbatim", "user_rating")],
        [("Order", "Review", ""), ("id", "body", "stars")],
        [("id", "review", "stars"), ("编号", "评论", "评分")],
        [("id", "Q1", "Q2"), ("Response", "Why?", "How many?"), ['{"ImportId":"x"}'] * 3],
    ],
    ids=["no header", "notes", "title", "groups", "two languages", "survey"],
)
def test_every_review_is_one_row_whatever_is_above(above):
    rows = [*above, *((number, text, 5 - number) for number, text in enumerate(PROSE))]
    assert texts(write_csv("t.csv", rows)) == PROSE
    assert texts(workbook(data=rows)) == PROSE


def test_names_that_look_like_ids_are_a_header():
    rows = [(f"27_00{n}", f"488_1{n}", text) for n, text in enumerate(PROSE)]
    assert texts(write_csv("t.csv", [("Dialogue_Key", "Face_Box", "said"), *rows])) == PROSE


def test_a_file_with_no_header_can_be_read_by_place():
    file = write_csv("t.csv", zip(["Ann", "Bo", "Cy"], PROSE, strict=True))
    with pytest.raises(UserError, match="could be a header or data"):
        texts(file)
    assert texts(file, text_column="column 2") == PROSE


def test_one_column_needs_a_clear_header():
    assert texts(typed("t.csv", "Shop A\n\nreview\nGreat\nAwful\n")) == ["Great", "Awful"]
    for content in ("Great food\nAwful service\n", "内容很好\n太差了\n", "1,Comment\n2,Great food\n3,Awful\n"):
        with pytest.raises(UserError, match="add a header row"):
            texts(typed("t.csv", content))


@pytest.mark.parametrize(
    "content",
    [
        'text,label\n"Best ever,pos\nAwful,neg\nA screen of 15",pos\n',
        'name,review\nAnn,"Best ever\nBo,Awful, really\nCy,A screen of 15"\n',
        'id;评论;评分\n1;"很好;5\n\n2;屏幕15";1\n',
        'review\n"Great "food",\nlovely staff"\nAwful\n',
        'review\tid\n"Great "food",\nlovely staff"\t1\n',
    ],
)
def test_stray_quotes_do_not_change_the_rows(content):
    with pytest.raises(UserError, match="line 2: a double quote"):
        texts(typed("t.csv", content))


@pytest.mark.parametrize("review", ["Good, hot\nand quick, too", "好吃,便宜\n下次,还来", "Pros:\n1,cheap\n2,fast"])
@pytest.mark.parametrize("other", ["7", "Ann"])
def test_a_review_may_have_lines_and_commas(review, other):
    assert texts(write_csv("t.csv", [("review", "x"), (review, other)])) == [review]
    if not review.startswith("Pros") or other == "Ann":
        assert texts(write_csv("t.csv", [("x", "review"), (other, review)])) == [review]


@pytest.mark.parametrize(
    ("encoding", "last"), [("gbk", "质量很好，非常喜欢"), ("cp1252", "It’s a café"), ("utf-8", "好")]
)
def test_the_first_letter_beyond_ascii_may_come_late(encoding, last):
    assert texts(typed("t.csv", "text\n" + "plain words here\n" * 20_000 + last, encoding))[-1] == last


@given(
    st.sampled_from(["I didn’t like it", "质量很好，非常喜欢", "Nice 👍"]), st.integers(1, 30), st.integers(0x80, 0xFF)
)
def test_damaged_utf8_is_never_garbled(line, count, stray):
    Path("t.csv").write_bytes(b"text\n" + f"{line}\n".encode() * count + b"The d%ccor\n" % stray)
    with pytest.raises(UserError, match=f"line {count + 2}:"):
        texts("t.csv")


@pytest.mark.parametrize("name", ["t.csv", "t.txt", "t.json", "t"])
@pytest.mark.parametrize(
    "content", [b"\x89PNG\r\n\x1a\n" + bytes(40), b"%PDF-1.4\nabc", np.random.default_rng(0).bytes(900)], ids=len
)
def test_binary_files_are_refused(name, content):
    for saved in (content, gzip.compress(content), (CASES / "merged_header.xlsx").read_bytes()):
        Path(name).write_bytes(saved)
        with pytest.raises(UserError, match="is a binary file"):
            texts(name)


def test_gzip():
    Path("t.txt.gz").write_bytes(gzip.compress("one\n二\n".encode()))
    Path("t.jsonl.gz").write_bytes(gzip.compress(b'{"text": "a"}\n{"text": "b"}\n'))
    Path("v.vec.gz").write_bytes(gzip.compress(b"1 2\ngood 0.5 2\n"))
    assert (texts("t.txt.gz"), texts("t.jsonl.gz")) == (["one", "二"], ["a", "b"])
    assert read_vectors(Path("v.vec.gz"), [], 5).look_up(["good"]).tolist() == [[0.5, 2]]
    Path("t.txt.gz").write_bytes(Path("t.txt.gz").read_bytes()[:-6])
    with pytest.raises(UserError, match="incomplete gzip"):
        texts("t.txt.gz")


@pytest.mark.parametrize("indent", [None, 1])
@pytest.mark.parametrize(
    "document",
    [
        ["a", "b"],
        [{"text": "a"}, {"text": "b", "n": 1}],
        {"total": 2, "reviews": [{"text": "a"}, {"text": "b"}]},
        {"text": {"0": "a", "1": "b"}, "n": {"0": 1, "1": 2}},
        {"text": ["a", "b"], "n": [1, 2]},
        {"r1": {"text": "a"}, "r2": {"text": "b"}},
    ],
)
def test_json_documents(document, indent):
    assert texts(typed("t.json", json.dumps(document, indent=indent))) == ["a", "b"]


def test_an_object_in_a_file_is_not_scored():
    with pytest.raises(UserError, match="row 2: the text is of type dict"):
        texts(typed("t.jsonl", '{"text": "a"}\n{"text": {"en": "b"}}\n'))


def test_merged_cells_hold_for_all_their_rows():
    assert [row[0] for row in cells(CASES / "merged_product_cells.xlsx")] == ["Kettle"] * 3 + ["Lamp"] * 2
    book = openpyxl.Workbook()
    for place, value in {"C3": "shop", "D3": "review", "C4": "A", "D4": "Great", "D5": "Poor", "D6": "#N/A"}.items():
        book.active[place] = value
    book.active.merge_cells("C4:C5")
    book.save("t.xlsx")
    assert cells("t.xlsx") == [["A", "Great"], ["A", "Poor"], ["", "#N/A"]]
    assert texts("t.xlsx") == ["Great", "Poor", ""]

    book.active["XFD1048576"] = "stray"  # as a full rectangle, this would take 500 GB
    book.save("t.xlsx")
    assert cells("t.xlsx") == [["A", "Great", ""], ["A", "Poor", ""], ["", "#N/A", ""], ["", "", "stray"]]


def test_merged_cells_in_ods():
    def cell(text, span=1):
        start = f'<table:table-cell office:value-type="string" table:number-rows-spanned="{span}">'
        return f"{start}<text:p>{text}</text:p></table:table-cell>"

    rows = [cell("shop") + cell("review"), cell("A", 2) + cell("Great"), "<table:covered-table-cell/>" + cell("Poor")]
    spaces = " ".join(f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "table", "text"))
    table = "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
    with zipfile.ZipFile("t.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr("content.xml", f'<d {spaces}><table:table table:name="s">{table}</table:table></d>')
    assert cells("t.ods") == [["A", "Great"], ["A", "Poor"]]


@pytest.mark.parametrize(
    ("stars", "forms"),
    [
        (5, "5★|5⭐|⭐️⭐️⭐️⭐️⭐️|Five Stars|FIVE|五星|5 - Excellent|5-star|5/5|5 颗星，最多 5 颗星|allstar50|５分|好评"),
        (4.5, "4.5★|★ 4.5|4,5 von 5 Sternen|Rated 4.5 out of 5 stars|四星半|4½|5つ星のうち4.5|★★★★☆ (4.5)"),
        (3.5, "★★★½|★★★½☆|three and a half stars"),
        (2, "★★☆☆☆|**|2 (poor)|Rating: 2|2.0 of 5|2.00E+00"),
        (None, "0|6|-1|8/10|4/10|80%|☆☆☆☆☆|★★★★☆☆☆☆☆☆|2 days ago|2024-03-01|1-2|great|10★"),
    ],
)
def test_star_ratings(stars, forms):
    assert {form: stars_in(form) for form in forms.split("|")} == dict.fromkeys(forms.split("|"), stars)


def test_missing_values_are_blank():
    assert strings(["a", None, float("nan"), np.float32("nan"), pd.NA, pd.NaT, 666]) == ["a", *[""] * 5, "666"]
    assert strings(pd.Series(["a", None], dtype="string")) == ["a", ""]
    assert strings(np.array(["a", "b"])) == ["a", "b"]
    assert strings(pd.NA) == [""]


@pytest.mark.parametrize(
    "given", [b"good", [b"good"], {"text": "a"}, [{"text": "a"}], [["a"]], [object()], 5, [1, 0], [datetime.date.max]]
)
def test_nothing_is_scored_by_its_repr(given):
    with pytest.raises(UserError):
        strings(given)


@pytest.mark.parametrize("library", ["pandas", "polars"])
def test_a_frame_is_a_table(library):
    frame = pytest.importorskip(library).DataFrame({"review": [1, 0, 1, 1], "said": [*PROSE, None]})
    assert strings(frame) == [*PROSE, ""]
    table = frame_table(frame)
    assert (TEXT.find(table, "review"), list(table.rows())[-1]) == (0, (4, [1, None]))


def test_slow_libraries_wait_until_needed():
    code = "import sys; from paddle_senti.tables import memory, scored; memory.strings([None]); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"pandas", "pyarrow", "openpyxl", "chardet"} & set(loaded)
