"""`serve` with sentiment-en beside a plain FastAPI wrapper of it: single reviews from 32 connections.
Then how long one sentence waits while a request of 4 MB is worked, and while an uploaded file is analysed.

    python benchmarks/service.py [--only rate|waits] [--seconds N]

The client shares the machine's cores with the server. With --seconds, each large job is given up after that long.
"""

import argparse
import json
import select
import time
from http.client import HTTPConnection
from itertools import cycle, islice

import numpy as np
import requests
from harness import show, timed
from load import post_all, serving

import paddle_senti
from paddle_senti.features.domain_vectors import reviews_in

REVIEWS = "review_text/restaurant_zomato.txt.gz"
SENTENCE = "Great food, but the service was dreadful. "


def plain_wrapper(port):
    import uvicorn
    from fastapi import FastAPI

    app = FastAPI()
    predictor = paddle_senti.load("sentiment-en")

    @app.post("/predict")
    def predict(question: dict):
        return {"results": predictor.predict(question["texts"])}

    uvicorn.run(app, port=port, log_level="warning")


def contend(name, arguments, count):
    reviews = cycle(reviews_in(REVIEWS))
    bodies = ({"texts": [text]} for text in reviews)
    seconds = {}
    with serving(*arguments) as (port, megabytes):
        post_all(port, "/predict", islice(bodies, 2000), 32)
        before = megabytes()
        with timed(seconds, "all"):
            outcomes = post_all(port, "/predict", islice(bodies, count), 32)
        after = megabytes()
    waits, statuses = zip(*outcomes, strict=True)
    errors = sum(status != 200 for status in statuses)
    rate = round(count / seconds["all"])
    return name, count, rate, np.percentile(waits, 99) * 1000, errors, before, after


def waits_until(is_done, port, path, seconds):
    """The count, median and longest of the waits of one-sentence requests, in ms, and whether the job ended."""
    waits, deadline = [], time.monotonic() + seconds
    while not waits or (time.monotonic() < deadline and not is_done()):
        ((wait, status),) = post_all(port, path, [{"texts": [SENTENCE]}])
        assert status == 200
        waits.append(wait * 1000)
        time.sleep(0.2)
    return len(waits), np.median(waits), max(waits), "yes" if is_done() else "no"


def beside_a_large_request(port, path, count, characters, seconds):
    texts = [(SENTENCE * characters)[:characters]] * count
    connection = HTTPConnection("127.0.0.1", port)
    connection.request("POST", path, json.dumps({"texts": texts}))

    def is_answered():
        return bool(select.select([connection.sock], [], [], 0)[0])

    waits = waits_until(is_answered, port, path, seconds)
    assert not is_answered() or connection.getresponse().status == 200
    connection.close()
    return path, f"{count:,} texts of {characters:,} characters", *waits


def beside_a_file(port, rows, seconds):
    reviews = islice(cycle(reviews_in(REVIEWS)), rows)
    lines = "\n".join(json.dumps({"review": text}) for text in reviews)
    with requests.Session() as browser:
        files = f"http://127.0.0.1:{port}/files"
        file = f"{files}/{browser.post(files, lines, params={'name': 'reviews.jsonl'}).json()['id']}"
        browser.post(f"{file}/analysis", json={"columns": {"text": "review"}}).raise_for_status()
        waits = waits_until(lambda: browser.get(file).json()["analysed"], port, "/analyze", seconds)
        browser.delete(file)
    return "/analyze", f"a file of {rows:,} reviews", *waits


def fairness(seconds):
    with serving("-m", "paddle_senti", "serve") as (port, _):
        rows = [("/analyze", "nothing", *waits_until(lambda: False, port, "/analyze", 3))]
        for path in ("/predict", "/analyze"):
            for count, characters in ((1000, 3990), (4, 999_000)):
                rows.append(beside_a_large_request(port, path, count, characters, seconds))
        rows.append(beside_a_file(port, 10_000, seconds))
    show("One sentence beside a large job", ("", "beside", "requests", "median, ms", "longest, ms", "it ended"), rows)


def rates():
    rows = [
        contend("serve", ["-m", "paddle_senti", "serve", "-m", "sentiment-en"], 200_000),
        contend("plain FastAPI", [__file__], 10_000),
    ]
    show("HTTP", ("", "requests", "a second", "p99, ms", "errors", "MB before", "MB after"), rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--only", choices=["rate", "waits"])
    parser.add_argument("--seconds", type=float, default=float("inf"))
    parser.add_argument("--port", type=int, help="Be the plain wrapper.")
    options = parser.parse_args()
    if options.port:
        plain_wrapper(options.port)
    else:
        if options.only != "waits":
            rates()
        if options.only != "rate":
            fairness(options.seconds)
