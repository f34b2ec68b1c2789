"""Dates, ratings and groups: reading their cells, and finding their columns."""

import datetime
from datetime import date
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from paddle_senti.analysis import facets
from paddle_senti.analysis.facets import FacetSettings, find_facets, group_key
from paddle_senti.core.errors import UserError
from paddle_senti.tables.dates import AmbiguousDates, date_in, order_of
from paddle_senti.tables.table import Table


def found(columns, **settings):
    """The facets of a table with a text column and these, and its rows."""
    rows = [["A fine meal.", *cells] for cells in zip(*columns.values(), strict=True)]
    table = Table(Path("in.csv"), ["review", *columns], lambda: enumerate(rows, 2))
    return find_facets(table, 0, FacetSettings(**settings)), rows


@pytest.mark.parametrize(
    "cell",
    [
        *["2024-03-17", "2024/3/17", "2024.03.17", "3/17/2024", "3/17/24", "03-17-2024", "03 17, 2024", " 2024-03-17 "],
        *["17-Mar-24", "17 March 2024", "17MAR2024", "March 17th, 2024", "Mar. 17, 2024", "17th of March, 2024"],
        *["2024-03-17T23:59:59.123-08:00", "2024-03-17 00:00:01Z", "3/17/2024 9:05 PM", "Mar 17, 2024 at 9:05pm PST"],
        *["Sun Mar 17 10:00:00 +0000 2024", "Sun, 17 Mar 2024 10:00:00 GMT", "Reviewed in India on 17 March 2024"],
        *["2024年3月17日", "2024年03月17日 下午3:20", "２０２４年３月１７日", "发表于2024-03-17", "24年3月17号"],
        *[20240317, "20240317", 45368, 45368.75, 1710676800, "1710676800000", datetime.datetime(2024, 3, 17, 23)],
    ],
)
def test_a_date_in_its_usual_spellings(cell):
    assert date_in(cell, "mdy") == date(2024, 3, 17)


def test_a_month_stands_for_its_first_day():
    cells = ["2024年3月", "March 2024", "Mar-24", "Mar '24", "2024-03", "3/2024", 202403]
    assert [date_in(cell, "dmy") for cell in cells] == [date(2024, 3, 1)] * len(cells)


def test_what_is_no_date():
    cells = ["N/A", "", None, True, 5, 4.5, "2024", "March 17", "3 weeks ago", "2024-02-30", "1970-01-01", "10:30"]
    cells += ["SKU-2024-03-17", "2024-03-1234", "2024-03-17-A", "1234-5-6", "B07-12-2019X", "1.2.3.4", "MARKET 2024"]
    assert [cell for cell in cells if date_in(cell, "dmy")] == []


@given(st.lists(st.dates(date(2015, 1, 1), date(2025, 12, 31)), min_size=1), st.data())
def test_a_column_is_read_right_or_asked_about(days, data):
    form = data.draw(
        st.sampled_from(["%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y %H:%M", "%m/%d/%y", "%d-%b-%y", "%Y年%m月%d日"])
    )
    cells = [day.strftime(form) for day in days]
    try:
        order = order_of(cells, "in.csv", "date")
    except AmbiguousDates:
        assert all(day.day <= 12 for day in days) or "%y" in form
    else:
        assert [date_in(cell, order) for cell in cells] == days


@given(st.text() | st.text("0123456789 ./-:,年月marT"))
def test_any_text_is_a_date_or_none(text):
    assert isinstance(date_in(text, "ymd"), date | None)


def test_one_late_row_settles_the_order_and_none_asks():
    cells = ["05.03.2024"] * 6000
    chosen, rows = found({"Date": [*cells, "N/A", "17.03.2024"]})
    assert [chosen.dates.of(row) for row in rows[-3:]] == [date(2024, 3, 5), None, date(2024, 3, 17)]
    with pytest.raises(AmbiguousDates, match="dmy for 5 March 2024 or --date-order mdy for 3 May 2024"):
        found({"Date": cells[:3]})
    with pytest.raises(AmbiguousDates):
        found({"Date": ["05/03/2024", "17/03/2024", "03/18/2024"]})
    assert found({"Date": cells[:3]}, date_order="mdy")[0].dates.of(rows[0]) == date(2024, 5, 3)
    assert found({"Date": cells[:3]}, date_column="none")[0].dates is None


def test_the_year_may_come_first_in_two_digits():
    assert order_of([f"24/03/{day:02}" for day in range(1, 26)], "in.csv", "date") == "ymd"
    assert order_of([f"{day:02}/03/24" for day in range(1, 26)], "in.csv", "date") == "dmy"


def test_codes_and_other_peoples_dates_are_not_the_date():
    others = {
        "SKU": ["2024-03-17", "2023-11-02"],
        "code": ["2024-11", "2023-02"],
        "x": ["10-12-14", "11-13-15"],
        "build": ["2024.3.1", "2024.3.2"],
        "amount": [45368, 45369],
        "delivery time": [45, 30],
        "reply date": ["2024-04-01", "2024-04-02"],
        "date of birth": ["1990-04-01", "1985-04-02"],
    }
    assert found(others)[0].dates is None
    both = {"order date": ["2024-03-01"] * 2, "posted": ["2024-03-09"] * 2}
    assert found(others | both)[0].dates.at == len(others) + 2
    assert found({"c3": ["2024-03-17", "2024-03-18"]})[0].dates.at == 1


@pytest.mark.parametrize(
    ("name", "cells", "ratings"),
    [
        ("Rating", ["5", 4.0, "N/A", "0"], [5, 4, None, None]),
        ("c2", ["★★★★☆", "2.0 out of 5 stars"], [4, 2]),
        ("评分", ["力荐", "3星"], [5, 3]),
        ("Reviewer_Score", ["9,6", "4/10", 0], [9.6, 4, 0]),
        ("score", [0.93, 0.2], None),
        ("score", [1, 0], None),
        ("score", [1, 250, 31, 2], None),
        ("rating_count", [3, 4], None),
        ("quantity", [3, 4], None),
    ],
)
def test_ratings(name, cells, ratings):
    chosen, rows = found({name: cells})
    assert (chosen.ratings and list(map(chosen.ratings.of, rows))) == ratings


def test_a_total_does_not_change_the_scale():
    table = Table(Path("in.csv"), ["review", "stars"], lambda: enumerate([["Good", 4], ["Fine", 5], ["", 9]], 2))
    assert find_facets(table, 0).ratings.scale == 5


def test_the_overall_rating_is_preferred():
    assert found({"food rating": [1, 2], "overall rating": [4, 5]})[0].ratings.at == 2


def test_groups():
    columns = {"Branch": ["Leeds", "York"] * 5, "size": [38.0, 40] * 5, "day": ["17/3/2024", "N/A"] * 5}
    assert [groups.at for groups in found(columns)[0].groups] == [1]
    assert not found(columns, by=["none"])[0].groups
    chosen, rows = found(columns, by=["size", "branch", "day", "size"])
    assert [[groups.of(row) for groups in chosen.groups] for row in rows[:2]] == [
        ["38", "Leeds", "2024-03"],
        ["40", "York", ""],
    ]


def test_mistakes_name_their_fix(monkeypatch):
    monkeypatch.setattr(facets, "MAX_GROUPS", 2)
    for settings, message in [
        ({"by": ["shop"]}, "no column 'shop'.*Choose one with --by"),
        ({"by": ["name"]}, "has over 2 values"),
        ({"date_column": "name"}, "holds 'Ann', not dates.*--date-column"),
        ({"rating_column": "name"}, "holds 'Ann', not ratings.*--rating-column"),
    ]:
        with pytest.raises(UserError, match=message):
            found({"name": ["Ann", "Bo", "Cy"]}, **settings)


def test_groups_that_differ_in_case_width_or_a_full_stop_are_one():
    assert set(map(group_key, ["North", "NORTH.", "ｎｏｒｔｈ"])) == {"north"}
