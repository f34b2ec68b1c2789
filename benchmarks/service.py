"""`serve` with sentiment-en beside a plain FastAPI wrapper of it: single reviews from 32 connections.
Then how long one sentence waits while a request of 4 MB is worked.

    python benchmarks/service.py

The client shares the machine's cores with the server.
"""

import sys
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle, islice

import numpy as np
from harness import show, timed
from load import post_all, serving

import paddle_senti
from paddle_senti.features.domain_vectors import reviews_in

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


def contend(name, arguments, requests):
    reviews = cycle(reviews_in("review_text/restaurant_zomato.txt.gz"))
    bodies = ({"texts": [text]} for text in reviews)
    seconds = {}
    with serving(*arguments) as (port, megabytes):
        post_all(port, "/predict", islice(bodies, 2000), 32)
        before = megabytes()
        with timed(seconds, "all"):
            outcomes = post_all(port, "/predict", islice(bodies, requests), 32)
        after = megabytes()
    waits, statuses = zip(*outcomes, strict=True)
    errors = sum(status != 200 for status in statuses)
    rate = round(requests / seconds["all"])
    return name, requests, rate, np.percentile(waits, 99) * 1000, errors, before, after


def beside_a_large_request(port, path, count, characters):
    """The waits of one-sentence requests, sent ten a second while a large request is worked."""
    small = [{"texts": [SENTENCE]}]
    text = (SENTENCE * characters)[:characters]
    post_all(port, path, small)
    waits = []
    with ThreadPoolExecutor(1) as pool:
        large = pool.submit(post_all, port, path, [{"texts": [text] * count}])
        while not large.done():
            ((wait, _),) = post_all(port, path, small)
            waits.append(wait)
            time.sleep(0.1)
    ((seconds, status),) = large.result()
    return path, f"{count} x {characters}", status, seconds, np.median(waits) * 1000, max(waits) * 1000


def fairness():
    rows = []
    with serving("-m", "paddle_senti", "serve") as (port, _):
        for path in ("/predict", "/analyze"):
            for count, characters in ((1000, 3990), (4, 999_000)):
                rows.append(beside_a_large_request(port, path, count, characters))
    columns = ("", "large request", "status", "its seconds", "small: median, ms", "longest, ms")
    show("One sentence beside 4 MB", columns, rows)


if __name__ == "__main__":
    if len(sys.argv) > 1:
        plain_wrapper(int(sys.argv[-1]))
    else:
        rows = [
            contend("serve", ["-m", "paddle_senti", "serve", "-m", "sentiment-en"], 200_000),
            contend("plain FastAPI", [__file__], 10_000),
        ]
        show("HTTP", ("", "requests", "a second", "p99, ms", "errors", "MB before", "MB after"), rows)
        fairness()
