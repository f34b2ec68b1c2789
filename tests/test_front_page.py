"""The served page in a browser, as somebody with no terminal uses it."""

import csv
import re
import tempfile
from pathlib import Path

import openpyxl
import pytest
from playwright.sync_api import expect
from samples import MARKUP, write_csv
from served import PATIENCE, ROWS, WordList, served

from paddle_senti.web.uploads import schema, trainer, upload

expect.set_options(timeout=PATIENCE * 1000)
PHONE = {"width": 360, "height": 700}


@pytest.fixture
def model():
    return WordList()


@pytest.fixture
def address(model, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    with served(model) as address:
        yield address


def press(page, name):
    page.locator(f'button[name="{name}"]').last.click()


def drop(page, name, text):
    script = "([name, text]) => { const it = new DataTransfer(); it.items.add(new File([text], name)); return it; }"
    page.dispatch_event("#drop", "drop", {"dataTransfer": page.evaluate_handle(script, [name, text])})


def analysed(page, address, rows=ROWS, topics=""):
    page.goto(address)
    page.set_input_files("input[type=file]", write_csv("reviews.csv", rows))
    page.click("summary")
    page.fill("[name=topics]", topics)
    press(page, "analyse")
    page.wait_for_selector("#results .view")


def downloaded(page, name):
    with page.expect_download() as download:
        press(page, name)
    download.value.save_as(download.value.suggested_filename)
    return Path(download.value.suggested_filename)


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_from_a_dropped_file_to_its_downloads_on_a_phone(page, address, model):
    rows = [("date", MARKUP, "review"), ("05/03/2024", "A", f"wait! The pizza was great. {MARKUP}")]
    rows += [("06/04/2024", MARKUP, "The waiter was rude.")]
    page.set_viewport_size(PHONE)
    page.goto(address)
    drop(page, "<b>May.csv", Path(write_csv("rows.csv", rows)).read_text("utf-8"))
    expect(page.locator("#columns")).to_contain_text("<b>May.csv has 2 rows")
    assert [page.input_value(f"select[name={role}]") for role in ("text", "date", "rating")] == ["review", "date", ""]
    page.get_by_role("checkbox", name=MARKUP).check()
    press(page, "analyse")
    page.get_by_label("3 May 2024").check()
    assert fits(page)
    press(page, "analyse")

    expect(page.locator("#wait")).to_contain_text("0 of 2 rows")
    model.released.set()
    expect(page.locator("#results h1")).to_have_text("<b>May.csv")
    expect(page.locator("#groups-0")).to_contain_text(MARKUP)
    assert fits(page)
    page.reload()
    assert "topics" in openpyxl.load_workbook(downloaded(page, "workbook")).sheetnames
    report = downloaded(page, "report")
    assert (page.locator("img").count(), page.title()) == (0, "paddle_senti")
    assert all(url.startswith((address, "blob:")) for url in page.requested)

    press(page, "closeFile")
    press(page, "closeAndDelete")
    expect(page.locator("dialog")).to_have_count(0)
    assert not list(Path().glob("paddle_senti-uploads-*/*/*"))
    drop(page, "empty.csv", "")
    expect(page.locator("#drop .problem")).to_have_text("empty.csv is empty.")
    page.goto(report.resolve().as_uri())
    expect(page.locator(".view h1")).to_have_text("<b>May.csv")


def test_typed_and_pasted_reviews(page, address, model):
    text = f"👍🏻 The food was great, but the service was dreadful. {MARKUP}"
    page.goto(address)
    page.fill("#review", text)
    expect(page.locator(".verdict .marked")).to_have_text(text)
    expect(page.locator(".verdict u")).to_have_text(["food", "service"])
    expect(page.locator(".verdict mark")).to_have_text(["great", "dreadful"])
    assert page.locator("img").count() == 0

    page.fill("#review", "wait, the food was great")
    assert page.inner_text("#verdicts") == "Reading…"
    page.wait_for_event("request", lambda request: request.url.endswith("/analyze"))
    page.fill("#review", "屏幕很好\n\n电池很差，我很失望\n")
    model.released.set()
    press(page, "language")
    expect(page.locator(".verdict .about .tag")).to_have_text(["正面", "负面"])
    expect(page.locator(".verdict li").last).to_have_text("失望原因：电池很差")
    expect(page.locator("#verdicts .key")).to_contain_text("原因")
    page.check("[name=asOne]")
    expect(page.locator(".verdict")).to_have_count(1)
    page.uncheck("[name=asOne]")
    press(page, "exploreLines")
    expect(page.locator(".facts")).to_have_text("2 条评论")


def test_topics_are_renamed_merged_and_added(page, address):
    analysed(page, address, topics="pizza\nstaff: waiter")
    names = page.locator("#topics tbody th .link")
    press(page, "rename:pizza")
    page.fill("dialog [name=name]", "Staff")
    press(page, "rename")
    expect(page.locator("dialog .problem")).to_contain_text("Use Merge")
    page.fill("dialog [name=name]", MARKUP)
    press(page, "rename")
    expect(names).to_have_text([MARKUP, "staff"])

    press(page, "addTopic")
    page.fill("dialog [name=name]", "power")
    page.fill("dialog [name=examples]", "battery, charger")
    press(page, "add")
    expect(page.locator("#status")).to_contain_text("“power” is added.")
    press(page, "merge:staff")
    page.select_option("dialog select", "power")
    press(page, "merge")
    expect(names).to_have_text(["power", MARKUP])
    press(page, "undo")
    expect(names).to_have_text([MARKUP, "staff", "power"])


def test_labels_are_corrected_least_sure_first_and_learnt(page, address, monkeypatch):
    def train(data, packed, settings, listener):
        packed.write_bytes(data.read_bytes())
        return {ROWS[1][3]: "positive", ROWS[4][3]: "neutral"}

    monkeypatch.setattr(schema, "LEAST_CHECKED", 2)
    monkeypatch.setattr(trainer, "train", train)
    monkeypatch.setattr(upload, "Analyzer", lambda **_: WordList())
    analysed(page, address)
    press(page, "checkLabels")
    expect(page.locator(".review .marked").first).to_have_text("Perhaps the pizza was dreadful.")
    press(page, "label:3:neutral")
    expect(page.locator("[name=train]")).to_be_disabled()
    for name, count in (("label:1:neutral", 2), ("label:1:neutral", 1), ("label:0:positive", 2)):
        press(page, name)
        expect(page.locator("#labels h2")).to_contain_text(f"checked {count} review")
    page.keyboard.press("Escape")
    with downloaded(page, "corrections").open(encoding="utf-8-sig") as stream:
        assert list(csv.reader(stream))[1:] == [[ROWS[1][3], "positive"], [ROWS[4][3], "neutral"]]

    press(page, "train")
    expect(page.locator(".scores b")).to_have_text(["50%", "100%"])
    press(page, "useTrained")
    expect(page.locator("#labels")).to_contain_text("This file is labelled by your model.")
    expect(page.locator("#labels h2")).to_contain_text("checked 2 reviews")


def test_it_says_when_the_server_is_gone_and_when_it_is_back(page, model):
    with served(model) as address:
        analysed(page, address)
        typing = page.context.new_page()
        typing.goto(address)
        typing.fill("#review", "The food was great")
        expect(typing.locator(".verdict")).to_contain_text("positive", ignore_case=True)
    typing.fill("#review", "The food was dreadful")
    expect(typing.locator("#verdicts")).to_have_text("There is no verdict, as the server is not answering.")
    expect(page.locator("#status")).to_contain_text("The server is not answering")

    with served(model, int(address.rpartition(":")[2])):
        expect(typing.locator(".verdict")).to_contain_text("negative", ignore_case=True)
        expect(typing.locator("#status")).to_be_hidden()
        expect(page.locator("#status")).to_contain_text("no longer on the server")
        expect(page.locator(".facts")).to_contain_text("6 reviews")


def test_another_origins_page_and_another_browser_get_nothing(page, address, model):
    analysed(page, address)
    results = next(url for url in page.requested if url.endswith("view.json"))
    with page.context.browser.new_context() as stranger:
        assert stranger.new_page().goto(results).status == 404

    with served(WordList()) as elsewhere:  # on another port, so it is sent this server's cookie
        other = page.context.new_page()
        other.route(f"{elsewhere}/", lambda route: route.fulfill(body="Hello", content_type="text/html"))
        other.goto(f"{elsewhere}/")
        script = """async ([address, results]) => {
            const post = {method: "POST", mode: "no-cors", credentials: "include", body: '{"texts": ["a"]}'};
            for (const path of ["/analyze", "/files?name=a.txt"]) await fetch(address + path, post).catch(() => {});
            return fetch(results, {credentials: "include"}).then(answer => answer.text(), () => "refused");
        }"""
        assert other.evaluate(script, [address, results]) == "refused"
    assert (model.texts_read, len(list(Path().glob("paddle_senti-uploads-*/*/*")))) == (6, 1)


def test_the_apis_page_loads_nothing_and_its_links_lead_somewhere(page, address):
    page.set_viewport_size(PHONE)
    page.goto(f"{address}/docs")
    assert page.requested == [f"{address}/docs"]
    assert fits(page)
    for words in ("POST /analyze", "at most 1,000 items", "4,000,000 bytes", "P(positive) minus P(negative)"):
        assert words in page.inner_text("body")
    html = page.content()
    assert set(re.findall(r'href="#(\w+)"', html)) <= set(re.findall(r'id="(\w+)"', html))
