"""The report, in a browser. Its records are made by hand, so every number is known."""

import json
import math
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect
from samples import MARKUP, write_csv
from scipy.stats import fisher_exact

from benchmarks.made_up import COLUMNS, made_up, record_of
from paddle_senti.analysis.facets import FacetSettings, find_facets
from paddle_senti.analysis.table_job import Analysis
from paddle_senti.tables.table import Table
from paddle_senti.web import view_data
from paddle_senti.web.report import PAGES, view_script, write_report

REVIEWS = list(made_up(2400))
HOSTILE = f"</script><!-- {MARKUP}"


def analysed(reviews, columns=COLUMNS, **settings):
    """The arguments of `view_data`. The text is in the last column."""
    table = Table(Path("in.csv"), columns, lambda: enumerate((cells for cells, _ in reviews), 2))
    facets = find_facets(table, len(columns) - 1, FacetSettings(**settings))
    return Analysis((record for _, record in reviews), table), facets, columns[0]


def show(page, reviews, columns=COLUMNS, **settings):
    write_report(Path("r.html"), *analysed(reviews, columns, **settings))
    page.goto(Path("r.html").resolve().as_uri())
    page.wait_for_selector(".view")


def mount(page, reviews, hooks="{}", columns=COLUMNS):
    """As the served page does it."""
    data = b"".join(view_data.view_data(*analysed(reviews, columns))).decode()
    page.evaluate(f"data => {{ window.view = Report.mount(document.body, JSON.parse(data), {hooks}); }}", data)


def complaining(topic, reviews=REVIEWS):
    return [cells for cells, record in reviews if {"name": topic, "label": "negative"} in record["topics"]]


def listed(page):
    return int(page.locator(".reader h2").inner_text().split()[0].replace(",", ""))


def test_it_opens_with_the_findings_and_they_lead_to_their_reviews(page):
    show(page, REVIEWS)
    headlines = page.locator("#findings h3").all_text_contents()
    assert headlines == ["price", "delivery", "Station Road", "food"]
    assert page.locator("#findings").bounding_box()["y"] < 300
    assert float(page.locator("#stars td").nth(2).inner_text()) == pytest.approx(1.7, abs=0.15)  # as it was made
    assert page.locator("#groups-0 tbody th").first.inner_text() == "Station Roadclearly worse"
    assert page.locator("#groups-0 th:has-text('uncertain') button").all_inner_texts() == ["Airport kiosk"]

    late = [cells for cells in complaining("delivery") if cells[0] >= "2025-10"]
    assert "in Q4 2025" in page.locator("#rising").inner_text()
    page.locator("#rising p button").nth(1).click()
    assert listed(page) == len(late)
    page.select_option(".reader [name=order]", label="In the file's order")
    while page.locator(".reader .more").count():
        page.click(".reader .more")
    assert page.locator(".review .marked").all_text_contents() == [cells[3] for cells in late]
    first = page.locator(".review").first
    assert first.locator(".row").inner_text() == f"Row {[cells for cells, _ in REVIEWS].index(late[0]) + 2}"
    assert first.locator("dd").all_inner_texts() == list(map(str, late[0][:3]))
    assert first.locator("u:not(.aside)").all_inner_texts() == ["delivery"]
    assert page.requested == [page.url]


def test_every_count_is_the_length_of_its_list(page):
    show(page, REVIEWS[:150])
    pairs = page.evaluate(r"""() => [...document.querySelectorAll(".view .link")].flatMap(link => {
        const count = link.textContent.match(/(?:^| )(\d{1,3})(?: reviews| complaints)?$/);
        if (!count) return [];
        link.click();
        return [[count[1], document.querySelector(".reader h2").textContent.split(" ")[0]]];
    })""")
    assert len(pairs) > 80
    assert [shown for shown, _ in pairs] == [length for _, length in pairs]


def test_filters_and_search(page):
    show(page, REVIEWS)
    page.select_option(".view [name=group-0]", label="branch: Riverside")
    page.select_option(".view [name=period]", label="Nov 2025")
    there = [review for review in REVIEWS if review[0][1] == "Riverside" and review[0][0].startswith("2025-11")]
    assert page.locator(".facts button").first.inner_text() == f"{len(there)} reviews"
    page.fill(".view [name=search]", 'DELIVERY "was late"')
    page.keyboard.press("Enter")
    assert listed(page) == sum("delivery was late" in cells[3] for cells, _ in there) > 0
    assert "was" in page.locator(".review .hit").nth(1).inner_text()

    page.click(".reader >> text=Clear filters")
    page.select_option(".reader [name=topic]", label="price")
    page.select_option(".reader [name=side]", label="Complaints")
    page.select_option(".reader [name=label]", label="positive")
    assert listed(page) == len(complaining("price", [one for one in REVIEWS if one[1]["label"] == "positive"]))
    page.fill(".reader [name=search]", "(nowhere")
    expect(page.locator(".reader .list")).to_have_text("No review matches.")


def test_chance_is_no_finding_and_nor_is_a_spell_that_is_over(page):
    page.add_script_tag(content=view_script())
    for seed in range(6):
        mount(page, list(made_up(600, seed, troubles=False)))
        assert page.locator("#rising h3, #worst-group h3").all_inner_texts() == ["No clear rise", "None stands out"]
        assert page.locator(".view .tag:not([data-tone=other])").count() == 0
    months = {"2025-10": "2025-07", "2025-07": "2025-12", "2025-12": "2025-08", "2025-08": "2025-10"}
    mount(page, [([months.get(cells[0][:7], cells[0][:7]), *cells[1:]], record) for cells, record in REVIEWS])
    assert page.locator("#rising h3").inner_text() == "No clear rise"


def test_a_group_is_not_in_trouble_for_being_talked_about(page):
    page.add_script_tag(content=view_script())
    for praised, verdict in [(40, "None stands out"), (4, "fruit")]:
        said = [("fruit", "apples", "negative")] * 40 + [("fruit", "apples", "positive")] * praised
        said += [("shoes", "fit", "negative")] * 10 + [("shoes", "fit", "positive")] * 90
        records = [record_of([(topic, side, "{So} it is.")]) | {"label": "neutral"} for _, topic, side in said]
        reviews = [([shop, ""], record) for (shop, *_), record in zip(said, records, strict=True)]
        mount(page, reviews, columns=["shop", "text"])
        assert page.locator("#worst-group h3").inner_text() == verdict


def test_fishers_test_agrees_with_scipy(page):
    page.add_script_tag(content=PAGES.loader.get_source(PAGES, "view/statistics.js")[0])
    for part, total, other_part, other_total in [(5, 5, 10, 200), (9, 40, 3, 60), (900, 10_000, 7000, 90_000)]:
        cells = [[part, total - part], [other_part, other_total - other_part]]
        ours = page.evaluate("counts => logChanceOfExcess(...counts)", [part, total, other_part, other_total])
        assert ours == pytest.approx(math.log(fisher_exact(cells, alternative="greater").pvalue), abs=1e-3)


def test_no_group_is_hidden_and_case_makes_no_new_one(page):
    good, bad = (record_of([("food", label, "The [food] was {so}.")]) for label in ("positive", "negative"))
    rows = [(f"Dish {number}", "Leeds", good) for number in range(250) for _ in range(2)]
    rows += [("Eel pie", "LEEDS ", bad), ("eel pie", "York", bad), ("Eel pie", "", bad)] * 2
    rows += [("Tea", "York", good)] * 30
    show(page, [([*row[:2], "text"], row[2]) for row in rows], ["dish", "town", "review"], by=["dish", "town"])
    assert page.locator("#worst-group h3").inner_text() == "Eel pie"
    assert page.locator("#groups-1 tbody th button").all_inner_texts() == ["(blank)", "York", "Leeds"]
    page.click("#groups-0 .more")
    dishes = page.locator("#groups-0 tbody th button").all_inner_texts()
    assert (dishes[:2], len(dishes)) == (["Eel pie", "Tea"], 252)


def test_markup_stays_text_and_marks_follow_code_points(page):
    record = record_of([(HOSTILE, "negative", "The [waiter] was {rude} 😀.")], "😀👍🏻 \ud83d " + HOSTILE + ".")
    record["label"], record["probabilities"] = HOSTILE, {HOSTILE: 0.9}
    show(page, [([HOSTILE, record["text"]], record)], [HOSTILE, "review"], by=[HOSTILE])
    assert page.locator("#complaints blockquote").inner_text() == "The waiter was rude 😀."
    page.click("#top-complaint h3 button")
    assert page.locator(".review :is(u, mark)").all_inner_texts() == ["waiter", "rude"]
    for place in ("h1", "#top-complaint h3", "#groups-0 tbody th", ".review .marked", ".review dd", ".review .tag"):
        assert HOSTILE in page.locator(place).text_content()
    assert (page.locator("img").count(), page.title(), page.requested) == (0, HOSTILE, [page.url])


def test_chinese_reviews_get_a_chinese_report_with_their_emotions(page):
    record = record_of([("物流", "negative", "[快递]{太慢}，我很失望。")])
    cause = {"text": "快递太慢", "start": 0, "end": 4, "probability": 0.9}
    record |= {"language": "zh", "emotions": [{"text": "失望", "start": 7, "end": 9, "cause": cause}]}
    show(page, [([f"2024年{month}月", record["text"]], record) for month in (3, 4)], ["日期", "评论"])
    assert page.locator(".facts").inner_text() == "2 条评论2024年3月至2024年4月"
    assert "".join(page.locator("#emotions .cause").all_inner_texts()) == "快递太慢"
    assert re.findall("[A-Za-z]+", page.locator(".view").inner_text()) == ["English"]
    page.click("text=English")
    assert page.locator("#complaints h2").inner_text().startswith("What people complain about")


def test_on_a_phone_in_the_dark_and_in_print(page):
    long_name = "Averylongbranchnamewithnospacesinit" * 3
    page.set_viewport_size({"width": 340, "height": 700})
    page.emulate_media(color_scheme="dark")
    show(page, [([cells[0], cells[1].replace("Harbour", long_name), *cells[2:]], one) for cells, one in REVIEWS[:600]])
    page.click("#trend summary")
    assert page.evaluate("document.documentElement.scrollWidth") == 340
    expect(page.locator("body")).to_have_css("background-color", "rgb(18, 22, 28)")
    page.locator("#trend .plot button").first.click()
    assert listed(page) == sum(one["label"] == "negative" and cells[0] < "2025-02" for cells, one in REVIEWS[:600])
    assert page.locator(".reader").evaluate("reader => reader.scrollWidth") == 340
    page.click("text=Close")

    page.set_viewport_size({"width": 720, "height": 1000})
    page.emulate_media(media="print")
    expect(page.locator("body")).to_have_css("background-color", "rgb(255, 255, 255)")
    assert page.locator("input:visible, select:visible").count() == 0
    assert page.locator("#trend polyline").first.bounding_box()["width"] > 200
    assert 2 <= len(re.findall(rb"/Type\s*/Page\b", page.pdf())) <= 5


@pytest.mark.parametrize(("limit", "size"), [("MOST_TEXTS", 100), ("MOST_BYTES", 16_500)])
def test_a_large_file_keeps_all_counts_and_a_labelled_sample(page, monkeypatch, limit, size):
    monkeypatch.setattr(view_data, limit, size)
    reviews = REVIEWS[:1000]
    kept = sum(len(review) == 7 for review in json.loads(b"".join(view_data.view_data(*analysed(reviews))))["reviews"])
    assert 60 < kept < 140
    show(page, reviews)
    assert re.findall(r"\d[\d,]*", page.locator(".view .notice").inner_text()) == ["1,000", str(kept)]
    page.click("#complaints li:has-text('prices') .number button")
    assert listed(page) == len(complaining("price", reviews))
    assert f"texts of {page.locator('.review').count()} of them" in page.locator(".reader .notice").inner_text()


def test_the_served_pages_hooks(page):
    page.add_script_tag(content=view_script())
    hook = "review => Report.element('button', {onclick: () => view.relabel(review, 'neutral')}, `fix ${review.index}`)"
    blank = (["2025-01-01", "Harbour", 5, ""], record_of([]) | {"label": None, "probabilities": None})
    mount(page, [blank, REVIEWS[0]], f"{{reviewActions: {hook}}}")
    assert "1 row without text" in page.locator(".facts").inner_text()
    page.evaluate("view.read({order: 'unsure'})")
    page.click("text=fix 1")
    assert page.locator(".review .about").first.text_content() == "neutralcheckedRow 3"
    assert "100% neutral" in page.locator("#mix").text_content()
    mount(page, [blank])
    assert page.locator(".view .note").inner_text() == "No review matches."


def test_from_the_command_line(cli, page):
    rows = [("05/03/2024", "Leeds", "Soup", "5", "The food was delicious."), ("06/04/2024", "York", "Pie", "1", MARKUP)]
    file = write_csv("in.csv", [("Date", "Town", "Dish", "Stars", "Review"), *rows])
    arguments = ["analyze", "--input", file, "--report", "r.html", "--by", "town", "--by", "dish"]
    assert "--date-order dmy for 5 March 2024" in cli(*arguments, fails=True).stderr
    cli(*arguments, "--date-order", "dmy")
    page.goto(Path("r.html").resolve().as_uri())
    expect(page.locator("[id^=groups] h2")).to_have_text(["By Town", "By Dish"])
    expect(page.locator(".facts")).to_have_text(re.compile(r"2 reviews5 Mar\s–\s6 Apr 2024.*3.00 out of 5"))
