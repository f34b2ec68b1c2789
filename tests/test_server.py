import http.client
import json
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager

import pytest
from samples import reviews

import paddle_senti
from paddle_senti.web import schema
from paddle_senti.web.batching import SLICE_CHARACTERS
from paddle_senti.web.schema import MAX_BODY_BYTES


@contextmanager
def serving(*arguments):
    command = [sys.executable, "-m", "paddle_senti", "serve", "--port", "0", *map(str, arguments)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            address = next(line for line in process.stderr if line.startswith("Serving on http://127.0.0.1:"))
            yield process, int(address.rpartition(":")[2])
        finally:
            process.kill()


@pytest.fixture(scope="module")
def port():
    with serving() as (_, number):
        yield number


def ask(port, path, body=None, **headers):
    with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=120)) as connection:
        content = json.dumps(body) if isinstance(body, dict) else body
        connection.request("GET" if body is None else "POST", path, content, headers)
        response = connection.getresponse()
        content = response.read()
        return response.status, json.loads(content) if content.startswith(b"{") else content


def test_it_answers_as_python_does(port):
    texts = ["great food but the service was dreadful", "", "屏幕漂亮，电池太差"]
    assert ask(port, "/analyze", {"texts": texts}) == (200, {"results": paddle_senti.analyze(texts)})
    results = ask(port, "/predict", {"texts": ["Wonderful!", "太差"]})[1]["results"]
    assert [result["label"] for result in results] == ["positive", "negative"]
    assert ask(port, "/predict", {"texts": []}) == (200, {"results": []})
    assert ask(port, "/health") == (200, {"status": "ok"})
    body = ask(port, "/openapi.json")[1]["paths"]["/predict"]["post"]["requestBody"]
    assert body["content"]["application/json"]["schema"]["required"] == ["texts"]


def test_records_have_the_fields_that_the_schema_describes(port):
    texts = ["The waiter was rude.", "", "屏幕漂亮，收到礼物我很高兴"]
    for path, fields in (("/predict", {}), ("/analyze", {"topics": {"staff": ["waiter"], "price": []}})):
        status, answer = ask(port, path, {"texts": texts, "explain": True, **fields})
        assert status == 200
        schema.Answer.model_validate(answer, strict=True)
    assert answer["results"][0]["topics"] == [{"name": "staff", "label": "negative"}]
    for path, (question, result) in {"/predict": schema.PREDICT_EXAMPLE, "/analyze": schema.ANALYZE_EXAMPLE}.items():
        assert ask(port, path, question)[1]["results"][0].keys() == result.keys()
        schema.Result.model_validate(result)


def test_the_schema_describes_every_field_and_refusal(port):
    openapi = ask(port, "/openapi.json")[1]
    routes = [route for methods in openapi["paths"].values() for route in methods.values()]
    bodies = [body["schema"] for route in routes for body in route.get("requestBody", {}).get("content", {}).values()]
    fields = [
        field
        for kind in (*openapi["components"]["schemas"].values(), *bodies)
        for field in kind.get("properties", {}).values()
    ]
    parameters = [parameter for route in routes for parameter in route.get("parameters", ())]
    assert [part for part in (*routes, *fields, *parameters) if not part.get("description")] == []
    assert list(openapi["paths"]["/analyze"]["post"]["responses"]) == ["200", "403", "408", "413", "422", "503"]


@pytest.mark.parametrize("topics", ["price", [], [" "], ["a"] * 101, {"price": "cheap"}], ids=range(5))
def test_topics_that_are_not_names_are_refused(port, topics):
    status, answer = ask(port, "/analyze", {"texts": ["a"], "topics": topics})
    assert (status, "topic" in answer["detail"]) == (422, True)


def test_concurrent_requests_get_their_own_answers(port):
    texts = [text for text, _ in reviews(200)]
    with ThreadPoolExecutor(16) as pool:
        replies = pool.map(lambda text: ask(port, "/predict", {"texts": [text]}), texts)
        answers = [reply["results"][0] for _, reply in replies]
    for answer, expected in zip(answers, paddle_senti.Analyzer().sentiment(texts), strict=True):
        assert answer["text"] == expected["text"]
        assert answer["probabilities"] == pytest.approx(expected["probabilities"], abs=1e-5)


def test_a_sliced_request_equals_one_call(port):
    texts = [f"{text} " * 20 for text, _ in reviews(150)]
    texts.insert(70, "The wine was dreadful. " * 2500)
    assert len(texts[70]) > SLICE_CHARACTERS
    answers = ask(port, "/predict", {"texts": texts})[1]["results"]
    for answer, expected in zip(answers, paddle_senti.Analyzer().sentiment(texts), strict=True):
        assert (answer["text"], answer["label"]) == (expected["text"], expected["label"])
        assert answer["probabilities"] == pytest.approx(expected["probabilities"], abs=1e-5)


@pytest.mark.parametrize(
    ("body", "status", "message"),
    [
        ("not json", 422, "Send JSON like"),
        ("[" * 100_000, 422, "Send JSON like"),
        ({"texts": "one"}, 422, "texts:"),
        ({"texts": ["a"], "aspects": ["a"]}, 422, "served with -m"),
        ({"texts": ["a"] * 1001}, 413, "limit is 1,000"),
        ({"texts": ["a" * 1_000_001]}, 422, "limit is 1,000,000"),
        ({"texts": ["a" * 100_001], "explain": True}, 413, "with `explain`"),
        ({"texts": [1] * 2000}, 413, "limit is 1,000"),
        ({"texts": ["a"], "explain": False, "aspects": None, "emotions": None, "one": 1, "two": 2}, 422, "one:"),
    ],
    ids=range(9),
)
def test_refusals(port, body, status, message):
    code, answer = ask(port, "/predict", body)
    assert code == status
    assert message in answer["detail"]


def test_a_large_body_and_a_foreign_host_are_refused(port):
    assert ask(port, "/predict", "", **{"Content-Length": str(MAX_BODY_BYTES + 1)})[0] == 413
    assert ask(port, "/predict", iter([b" " * MAX_BODY_BYTES, b" "]))[0] == 413
    assert ask(port, "/health", Host="reviews.example")[0] == 400


@pytest.mark.skipif(sys.platform == "win32", reason="SIGTERM cannot be caught there")
def test_an_own_model_on_paddle_inference_and_a_clean_stop(run):
    alone = ("--aspects-model", "none", "--causes-model", "none")  # or the ready models would be exported too
    with serving("-m", run, "--engine", "inference", *alone) as (process, number):
        with closing(http.client.HTTPConnection("127.0.0.1", number, timeout=120)) as connection:
            connection.request("POST", "/predict", json.dumps({"texts": ["the plot was dull " * 200] * 1000}))
            assert ask(number, "/health")[0] == 200
            process.send_signal(signal.SIGTERM)
            results = json.load(connection.getresponse())["results"]
        assert {result["label"] for result in results} == {"negative"}
        assert process.wait(60) == 0
        assert "Traceback" not in process.stderr.read()


@pytest.mark.skipif(sys.platform == "win32", reason="there is no SIGHUP")
def test_closing_the_terminal_deletes_the_uploads(run, tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    with serving("-m", run) as (process, number):
        assert ask(number, "/files?name=reviews.txt", "Great food")[0] == 201
        assert len(list(tmp_path.rglob("upload.txt"))) == 1
        process.send_signal(signal.SIGHUP)
        assert process.wait(60) == 0
    assert not list(tmp_path.rglob("upload.txt"))
