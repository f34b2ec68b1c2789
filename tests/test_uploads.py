"""The routes behind the front page: a file's way from its upload to its deletion."""

import csv
import gzip
import io
import multiprocessing
import tempfile
import time
from pathlib import Path

import openpyxl
import pytest
import requests
from samples import reviews, write_csv
from served import PATIENCE, ROWS, WordList, record_of, served

import paddle_senti
from paddle_senti.web.uploads import lesson, schema, store, trainer, upload

COLUMNS = {"text": "review", "date": "date", "rating": "stars", "groups": ["branch"]}


@pytest.fixture
def model():
    return WordList()


@pytest.fixture
def disk(tmp_path, monkeypatch):
    """Lists the uploaded files."""
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    return lambda: [path.name for path in tmp_path.glob("paddle_senti-uploads-*/*/**/*")]


@pytest.fixture
def address(model, disk, monkeypatch):
    monkeypatch.setattr(store, "_SWEEP_SECONDS", 0.02)
    with served(model) as address:
        yield address


def as_csv(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue().encode()


def as_workbook(**sheets):
    workbook, content = openpyxl.Workbook(write_only=True), io.BytesIO()
    for name, rows in sheets.items():
        sheet = workbook.create_sheet(name)
        for row in rows:
            sheet.append(row)
    workbook.save(content)
    return content.getvalue()


def until(condition):
    deadline = time.monotonic() + PATIENCE
    while not (outcome := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return outcome


class File:
    """An upload, from a browser of its own."""

    def __init__(self, address, content=None, name="reviews.csv"):
        self.browser = requests.Session()
        sent = self.browser.post(
            f"{address}/files", as_csv(ROWS) if content is None else content, params={"name": name}
        )
        assert sent.status_code == 201, sent.text
        self.url = f"{address}/files/{sent.json()['id']}"

    def ask(self, method, path="", body=None, status=200, **headers):
        answer = self.browser.request(method, self.url + path, json=body, headers=headers)
        assert answer.status_code == status, answer.text
        return answer.json() if answer.headers.get("content-type") == "application/json" else answer.content

    def finished(self):
        return until(lambda: not (state := self.ask("GET"))["work"] and state)

    def analyse(self, columns=COLUMNS, **fields):
        self.ask("POST", "/analysis", {"columns": columns, **fields}, 202)
        assert self.finished()["problem"] is None
        return self

    def table(self, kind):
        return list(csv.DictReader(io.StringIO(self.ask("GET", f"/results/{kind}").decode("utf-8-sig"))))

    def labels(self):
        return [row["pred_label"] for row in self.table("reviews.csv")]

    def topics(self):
        return [topic["name"] for topic in self.ask("GET", "/results/view.json")["topics"]]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("reviews.csv", as_csv(ROWS)),
        ("../../评论 2024.CSV", as_csv([("Export",), (), *ROWS], delimiter=";").decode().encode("utf-16")),
        ("reviews.csv.gz", gzip.compress(as_csv(ROWS))),
        ("reviews.xlsx", as_workbook(rows=ROWS)),
    ],
    ids=range(4),
)
def test_a_table_is_read_however_it_was_saved(address, name, content):
    file = File(address, content, name)
    preview = file.ask("POST", "/preview", {})
    assert (preview["rows"], preview["names"]) == (6, list(ROWS[0]))
    assert preview["columns"] == {**COLUMNS, "date_order": None}
    workbook = openpyxl.load_workbook(io.BytesIO(file.analyse().ask("GET", "/results/reviews.xlsx")))
    header, *rows = workbook["rows"].values
    assert [row[header.index("pred_label")] for row in rows[:2]] == ["positive", "negative"]
    assert "topics" in workbook.sheetnames


def test_what_the_file_leaves_in_doubt_is_asked(address):
    file = File(address, as_workbook(May=ROWS, June=ROWS[:3]), "two.xlsx")
    preview = file.ask("POST", "/preview", {})
    assert (preview["sheets"], preview["layout"]["sheet"], preview["rows"]) == (["May", "June"], "May", 6)
    assert len(file.analyse(layout={"sheet": "June"}).labels()) == 2

    file = File(
        address, as_csv([("Ann", "The pizza was great"), ("Bob", "The waiter was rude"), ("Cy", "No more now")])
    )
    preview = file.ask("POST", "/preview", {})
    assert (preview["layout"]["has_header"], preview["rows"]) == (False, 3)
    preview = file.ask("POST", "/preview", {"has_header": True})
    assert (preview["names"], preview["rows"]) == (["Ann", "The pizza was great"], 2)

    file = File(address, as_csv([("date", "review"), ("05/03/2024", "It was great"), ("06/04/2024", "It was rude")]))
    columns = file.ask("POST", "/preview", {})["columns"]
    question = file.ask("POST", "/analysis", {"columns": columns}, 422)
    assert question["readings"] == {"dmy": "2024-03-05", "mdy": "2024-05-03"}
    assert "--" not in question["detail"]
    file.analyse({**columns, "date_order": "mdy"})


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("photo.png", b"\x89PNG\r\n\x1a\n" + bytes(200), "photo.png is a binary file"),
        ("cut.xlsx", as_workbook(rows=ROWS)[:900], "cut.xlsx "),
        ("empty.csv", b"", "empty.csv is empty."),
        ("header.csv", as_csv(ROWS[:1]), "header.csv has no reviews."),
        ("long.csv", as_csv(ROWS * 2), "long.csv has more than 10 rows"),
        ("small.csv.gz", gzip.compress(b"a" * 100_001), "small.csv.gz unpacks to over 100,000 bytes"),
        ("small.xlsx", as_workbook(rows=[["a" * 30_000 + str(n)] for n in range(4)]), "small.xlsx unpacks to over"),
    ],
    ids=range(7),
)
def test_a_file_that_cannot_be_read_is_explained_under_its_own_name(address, monkeypatch, name, content, message):
    monkeypatch.setattr(schema, "MAX_ROWS", 10)
    monkeypatch.setattr(schema, "MAX_UNPACKED_BYTES", 100_000)
    assert File(address, content, name).ask("POST", "/preview", {}, 422)["detail"].startswith(message)


def test_the_limits_of_size_and_number(address, disk, monkeypatch):
    monkeypatch.setattr(schema, "MAX_FILE_BYTES", 1000)
    monkeypatch.setattr(schema, "MAX_FILES", 1)
    for content in (b"a" * 1001, iter([b"a" * 1000, b"a"])):
        assert requests.post(f"{address}/files?name=a.csv", content).status_code == 413
    assert disk() == []
    file = File(address)
    assert requests.post(f"{address}/files?name=a.csv", b"a").status_code == 503
    file.ask("POST", "/preview", {"sheet": "a" * schema.MAX_JSON_BYTES}, 413)
    assert file.ask("POST", "/preview", {"page": 1}, 422)["detail"].startswith("body.page: ")


def test_every_route_answers_only_to_the_browser_that_sent_the_file(address):
    file, stranger = File(address).analyse(), File(address).browser
    paths = requests.get(f"{address}/openapi.json").json()["paths"]
    routes = [(method, path) for path in paths for method in paths[path] if path.startswith("/files/")]
    assert len(routes) > 10
    for method, path in routes:
        url = file.url + path.removeprefix("/files/{id}").format(index=0, kind="view.json")
        for other in (stranger, requests):
            assert other.request(method, url, json={}).status_code == 404, (method, path)
        assert file.browser.request(method, url, json={}, headers={"Origin": "http://shop.example"}).status_code == 403
    assert file.browser.get(f"{file.url}/results/view.json").headers["Cache-Control"] == "no-store"


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 200),
        ({"Sec-Fetch-Site": "same-origin", "Origin": "https://proxy.example"}, 200),
        ({"Origin": "http://reviews:8000", "Host": "reviews:8000"}, 200),
        ({"Origin": "http://proxy.example", "X-Forwarded-Host": "proxy.example"}, 200),
        ({"Sec-Fetch-Site": "same-site"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
        ({"Origin": "http://reviews:3000", "Host": "reviews:8000"}, 403),
        ({"Origin": "null"}, 403),
    ],
)
def test_a_page_from_another_origin_starts_no_work(address, model, headers, status):
    assert requests.post(f"{address}/analyze", json={"texts": ["a"]}, headers=headers).status_code == status
    assert model.texts_read == (status == 200)
    assert requests.get(address, headers=headers).status_code == 200  # a link to the page may be anywhere


def test_files_are_deleted_on_request_on_leaving_when_idle_and_at_the_end(model, disk, monkeypatch):
    monkeypatch.setattr(store, "_SWEEP_SECONDS", 0.02)
    left_by_a_killed_server = Path(tempfile.gettempdir(), "paddle_senti-uploads-old")
    (left_by_a_killed_server / "one").mkdir(parents=True)
    for name in ("in-use.lock", "one/upload.csv"):
        (left_by_a_killed_server / name).touch()
    with served(model) as address:
        file = File(address).analyse()
        file.ask("GET", "/results/report.html")
        until(lambda: disk() == ["upload.csv"])
        with served(model) as second:
            requests.get(second)
        assert disk() == ["upload.csv"]
        file.ask("DELETE", status=204)
        file.ask("GET", status=404)
        assert disk() == []

        file = File(address)
        monkeypatch.setattr(schema, "LEFT_SECONDS", 0)
        file.ask("POST", "/leaving", status=204)
        until(lambda: not disk())
        with monkeypatch.context() as patch:
            patch.setattr(schema, "IDLE_SECONDS", 0.5)
            File(address)
            until(lambda: not disk())
        File(address, b"wait for it", "lines.txt").ask("POST", "/analysis", {"columns": {"text": "text"}}, 202)
        assert model.waiting.wait(PATIENCE)
    assert not list(Path(tempfile.gettempdir()).glob("paddle_senti-uploads-*"))


def test_the_api_answers_beside_an_analysis_which_can_be_stopped(address, model):
    file, request = File(address, b"wait for it\nThe pizza was great", "lines.txt"), {"columns": {"text": "text"}}
    file.ask("POST", "/analysis", request, 202)
    assert model.waiting.wait(PATIENCE)
    assert requests.post(f"{address}/analyze", json={"texts": ["It was great"]}).ok
    assert file.ask("GET")["work"] == {"kind": "analysis", "is_queued": False, "stage": 1, "done": 0, "total": 2}
    file.ask("POST", "/analysis", request, 409)
    file.ask("GET", "/results/view.json", status=409)
    state = file.ask("DELETE", "/work")
    assert (state["work"], state["analysed"], state["problem"]) == (None, None, None)
    model.released.set()
    assert file.analyse(**request).labels() == ["neutral", "positive"]


def test_topics_and_labels_change_without_the_model_running_again(address, model):
    file = File(address).analyse(topics={"pizza": [], "waiter": []})
    file.ask("POST", "/topics/joining", {"names": ["pizza"], "name": "food"})
    file.ask("POST", "/topics", {"name": "power", "examples": ["battery"]})
    file.ask("POST", "/topics/joining", {"names": ["food", "waiter"], "name": "meal"})
    assert file.topics() == ["meal", "power"]
    file.ask("POST", "/topics/joining", {"names": ["food"], "name": "meal"}, 422)
    assert file.ask("DELETE", "/topics/last-change")["topic_changes"] == 2

    for index, label in ((0, "positive"), (1, "neutral"), (3, "neutral"), (1, None)):
        file.ask("PUT", f"/labels/{index}", {"label": label})
    file.ask("PUT", "/labels/0", {"label": "splendid"}, 422)
    file.ask("PUT", "/labels/6", {"label": "neutral"}, 422)
    file.analyse({"text": "review"}, topics={"pizza": [], "waiter": []})
    assert file.topics() == ["food", "waiter", "power"]
    assert file.labels()[:4] == ["positive", "negative", "negative", "neutral"]
    expected = [{"text": ROWS[1][3], "label": "positive"}, {"text": ROWS[4][3], "label": "neutral"}]
    assert file.table("corrections.csv") == expected
    assert model.texts_read == 6
    assert file.analyse({"text": "branch"}).table("corrections.csv") == []


def test_training_changes_nothing_until_it_is_asked_to(address, disk, monkeypatch):
    monkeypatch.setattr(trainer, "RECIPE", {"model.cnns": 0, "data.min_texts": 1})
    monkeypatch.setattr(upload, "Analyzer", WordList)
    monkeypatch.setattr(lesson, "sure_rows", lambda *_: {})  # the list of words is sure that all are neutral
    rows = [row for row in reviews(160) if row[0].isascii()]
    file = File(address, as_csv([("review", "label"), *rows])).analyse({"text": "review"}, topics={"film": []})
    file.ask("POST", "/topics/joining", {"names": ["film"], "name": "movie"})
    assert "at least 20" in file.ask("POST", "/training", status=409)["detail"]
    file.ask("POST", "/analysis", {"columns": {"text": "review"}, "trained": True}, 409)
    for index, (_, label) in enumerate(rows[:60]):
        file.ask("PUT", f"/labels/{index}", {"label": label})
    before = file.labels()

    file.ask("POST", "/training", status=202)
    until(multiprocessing.active_children)
    assert not file.ask("DELETE", "/work")["has_model"]
    assert (multiprocessing.active_children(), disk()) == ([], ["upload.csv"])

    assert file.ask("POST", "/training", status=202)["work"]["kind"] == "training"
    state = file.finished()
    assert (state["problem"], state["has_model"]) == (None, True)
    assert file.labels() == before
    Path("model.zip").write_bytes(file.ask("GET", "/results/model.zip"))

    after = file.analyse({"text": "review"}, topics={"film": []}, trained=True).labels()
    assert after[:60] == before[:60]
    own = paddle_senti.load("model.zip").predict([text for text, _ in rows[60:]])
    assert after[60:] == [record["label"] for record in own] != before[60:]
    assert file.topics() == ["movie"]
    answer = requests.post(f"{address}/analyze", json={"texts": ["On a Sunday"]}).json()
    assert answer["results"][0]["label"] == "neutral"


def test_each_row_is_labelled_by_a_model_that_did_not_learn_it(small_start):
    rows = dict(reviews(30))
    data = Path(write_csv("checked.csv", [("text", "label"), *rows.items()])).resolve()
    held_out = trainer.learn(data, Path("model.zip"), {**trainer.RECIPE, "init_labels": "keep"}, lambda _: None)
    assert held_out.keys() == rows.keys()
    assert sorted(set(held_out.values())) == paddle_senti.load("model.zip").labels


def test_sure_reviews_of_every_label_are_learnt_too_and_not_scored():
    """Taught only the least sure reviews, of which none was praise, a model called nothing positive."""
    texts = [
        f"{start} {number}: it was {word}"
        for start in ("No.", "Perhaps")
        for word in ("great", "rude")
        for number in range(9)
    ]
    checked = dict(zip(texts[-4:], ["neutral", "neutral", "neutral", "negative"], strict=True))
    sure = lesson.sure_rows(map(record_of, texts * 2), checked)
    assert sorted(sure.values()) == ["negative"] * 3 + ["positive"] * 3
    assert all(text.startswith("No.") for text in sure)
    scores = lesson.scores(checked, dict.fromkeys(checked, "negative"), {**sure, **dict.fromkeys(checked, "neutral")})
    assert (scores.reviews, scores.before, scores.after) == (4, 0.25, 0.75)


def test_columns_without_a_name_of_their_own_can_be_chosen(address):
    file = File(
        address, as_csv([("", "shop", "shop", "review"), *((n, "A", "B", row[3]) for n, row in enumerate(ROWS[1:]))])
    )
    assert file.ask("POST", "/preview", {})["names"] == ["column 1", "shop", "shop_", "review"]
    file.analyse({"text": "review", "groups": ["column 1", "shop_"]})
