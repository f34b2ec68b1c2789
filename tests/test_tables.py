"""Files as people save and type them."""

import json
from collections import Counter
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import reviews, write_csv

from paddle_senti import UserError
from paddle_senti.dataset.labelled import read_labelled
from paddle_senti.dataset.splits import hold_out, hold_out_blocks
from paddle_senti.document import Document
from paddle_senti.tables.formats import open_table
from paddle_senti.tables.labels import LabelledSettings
from paddle_senti.tables.table import TableSettings
from paddle_senti.text.tokenizer import fingerprints

ROWS = [*reviews(12), ("NA", "negative"), ("666", "positive"), ('a "quoted"; odd, one', "negative")]
HEADER = ("review", "sentiment")


def read(path, known=None, **settings):
    return [(each.text, each.label) for each in read_labelled(Path(path), LabelledSettings(**settings), known)]


def typed(name, text, encoding="utf-8"):
    Path(name).write_bytes(text.encode(encoding))
    return Path(name)


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save("book.xlsx")
    return "book.xlsx"


def cells(path, **settings):
    return [row for _, row in open_table(Path(path), TableSettings(**settings)).rows()]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gbk", "utf-16"])
@pytest.mark.parametrize("separator", [",", ";", "\t", "|"])
@pytest.mark.parametrize("title", [[], [("Reviews",), ()], [("Shop A, week 3; all", ""), ("", "")]])
def test_one_table_saved_in_many_ways(encoding, separator, title):
    rows = [*title, HEADER, *ROWS[:5], (), ("", ""), *ROWS[5:], ()]
    assert read(write_csv("t.CSV", rows, encoding, delimiter=separator)) == ROWS


def test_windows_1252():
    rows = [("It’s a café with a naïve menu", "1"), ("I don’t like it — at all", "0")]
    assert read(write_csv("t.csv", [HEADER, *rows], "cp1252")) == rows


def test_other_formats_give_the_same_examples():
    numbers = [(int(text) if text.isdigit() else text, label) for text, label in ROWS]
    assert read(workbook(cover=[("Reviews",)], data=[(), ("Reviews",), HEADER, *numbers[:4], (), *numbers[4:]])) == ROWS
    assert read(typed("t.jsonl", "".join(json.dumps({"Text": t, "label": y}) + "\n\n" for t, y in numbers))) == ROWS
    assert read(typed("t.train", "".join(f"__label__{y} {t}\r\n" for t, y in ROWS))) == ROWS
    assert read(typed("t.txt", "".join(f"{t}\t{y}\n" for t, y in ROWS))) == ROWS
    assert read(typed("t.txt", "label\ttext_a\n" + "".join(f"{y}\t{t}\n" for t, y in ROWS))) == ROWS
    for index, (text, label) in enumerate(ROWS):
        Path("classes", label).mkdir(parents=True, exist_ok=True)
        typed(f"classes/{label}/{index}.txt", text + "\n")
    assert sorted(read("classes")) == sorted(ROWS)


@pytest.mark.parametrize("header", [("评论内容", "标签"), ("Review", "Freshness"), (" Review Text ", "RATING")])
def test_usual_column_names(header):
    assert read(write_csv("t.csv", [("id", *header), *((7, *row) for row in ROWS)])) == ROWS


@given(
    st.lists(st.lists(st.text(st.characters(codec="utf-8", min_codepoint=1)), min_size=2, max_size=2)),
    st.sampled_from(",;\t"),
)
def test_any_cells_survive_a_delimited_file(rows, separator):
    rows = [[str(index), *row] for index, row in enumerate(rows)]
    assert cells(write_csv("t.csv", [("id", "text", "note"), *rows], delimiter=separator)) == rows


def test_unquoted_files():
    assert cells(typed("t.tsv", 'text\tid\n"Great" it is not\t1\n"unclosed\t2\nlast\t3\n')) == [
        ['"Great" it is not', "1"],
        ['"unclosed', "2"],
        ["last", "3"],
    ]
    assert cells(typed("t.csv", "text\ngood, really\n\nbad\n")) == [["good, really"], [""], ["bad"]]
    assert cells(typed("t.csv", "text\nfine\nReview, please\nbad\n")) == [["fine"], ["Review, please"], ["bad"]]
    assert cells(typed("t.csv", 'id, text\n1, "a, b"\n')) == [["1", "a, b"]]
    assert cells(typed("t.txt", "one\u0085line\n\nText, me\n")) == [["one\u0085line"], [""], ["Text, me"]]


def test_label_spellings_are_one_class():
    labels = ["Positive", "positive ", "POSITIVE.", "positive", "1", "1.0", "", "NaN"]
    examples = read(write_csv("t.csv", [HEADER, *(("fine", label) for label in labels)]))
    assert Counter(label for _, label in examples) == {"positive": 4, "1": 2}


def test_stars_and_renaming():
    file = write_csv("t.csv", [HEADER, *(("a", stars) for stars in ["1", "2.5", "3.0 out of 5 stars", "4星", "★★★★★"])])
    assert [label for _, label in read(file, stars=True)] == ["negative", "negative", "neutral", "positive", "positive"]
    file = write_csv("t.csv", [HEADER, ("a", "1.0"), ("b", "0")])
    assert read(file, rename={1: "good", "0": "bad"}) == [("a", "good"), ("b", "bad")]


@pytest.mark.parametrize(
    ("name", "content", "settings", "message"),
    [
        ("t.csv", "foo,bar,baz\na,b,c\n", {}, "Its columns are 'foo', 'bar', 'baz'. Choose one with --text-column"),
        ("t.csv", "kind,said,mood\nreview,a,b\nreview,c,d\n", {}, "Its columns are 'kind', 'said', 'mood'"),
        ("t.csv", "text,review,label\na,b,c\n", {}, "more than one column could be the text: 'text', 'review'"),
        ("t.csv", "text,label\na,1\n", {"label_column": "mood"}, "there is no column 'mood'"),
        ("t.csv", "text,label\ngood, really,1\n", {}, "line 2: 3 cells, but the header has 2"),
        ("t.csv", 'text,label\na,1\n"unclosed,1\nb,0\n', {}, "line 3: a double quote is unclosed"),
        ("t.csv", "text,label\na,9\n", {"stars": True}, "row 2: '9' is not a rating"),
        ("t.csv", "text,label\n" + "".join(f"a,{n}\n" for n in range(101)), {}, "101 different labels"),
        ("t.csv", "text,label\na,1\n", {"known": ["good", "bad"]}, "--rename OLD=NEW"),
        ("t.csv", "text,label\n", {}, "no row with both"),
        ("t.csv", "\n\n", {}, "is empty"),
        ("t.csv", "text,label\né,1\n", {"encoding": "ascii"}, "cannot be read as text"),
        ("t.jsonl", '{"text": "a"}\n[1]\n', {}, "line 2: not an object"),
        ("t.jsonl", "[" * 100_000, {}, "line 1"),
        ("t.txt", "__label__a __label__b text\n", {}, "line 1: 2 labels"),
        ("t.txt", "just\nlines\n", {}, "no labels"),
        ("t.xlsx", "not a workbook", {}, "cannot be opened as a workbook"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_a_doubtful_file_gets_its_cause(name, content, settings, message):
    with pytest.raises(UserError, match=message):
        read(typed(name, content), **settings)


def test_two_sheets_of_reviews_need_a_choice():
    file = workbook(march=[HEADER, *ROWS], april=[HEADER, *ROWS[:2]])
    with pytest.raises(UserError, match="--sheet"):
        read(file)
    assert read(file, sheet="april") == ROWS[:2]


@given(st.lists(st.tuples(st.integers(0, 60), st.sampled_from(["", "!"]), st.sampled_from("abc")), max_size=200))
def test_splits_lose_nothing_keep_duplicates_together_and_ignore_order(rows):
    examples = [Document(f"text {number}{mark}", label) for number, mark, label in rows]
    for parts in (hold_out(examples, 0.1, 0.2), hold_out_blocks(examples, 2)):
        assert sorted(repr(each) for part in parts for each in part) == sorted(map(repr, examples))
        wordings = [set(fingerprints([each.text for each in part]).tolist()) for part in parts]
        assert sum(map(len, wordings)) == len(set().union(*wordings))
    forwards, backwards = (hold_out(order, 0.1) for order in (examples, examples[::-1]))
    assert forwards == [part[::-1] for part in backwards]


def test_splits_are_stratified():
    examples = [Document(f"text {n}", "common" if n < 950 else "rare") for n in range(1000)]
    counts = [Counter(each.label for each in part) for part in hold_out(examples, 0.1, 0.1)]
    assert counts == [{"common": 760, "rare": 40}, {"common": 95, "rare": 5}, {"common": 95, "rare": 5}]
