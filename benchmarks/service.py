"""`serve` with sentiment-en beside a plain FastAPI wrapper of it: single reviews from 32 connections.

    python benchmarks/service.py

The client shares the machine's cores with the server.
"""

import sys
from itertools import cycle, islice

import numpy as np
from harness import show, timed
from load import post_all, serving

import paddle_senti
from paddle_senti.features.domain_vectors import reviews_in


def plain_wrapper(port):
    import uvicorn
    from fastapi import FastAPI

    app, predictor = FastAPI(), paddle_senti.load("sentiment-en")

    @app.post("/predict")
    def predict(question: dict):
        return {"results": predictor.predict(question["texts"])}

    uvicorn.run(app, port=port, log_level="warning")


def contend(name, arguments, requests):
    bodies, seconds = ({"texts": [text]} for text in cycle(reviews_in("review_text/restaurant_zomato.txt.gz"))), {}
    with serving(*arguments) as (port, megabytes):
        post_all(port, "/predict", islice(bodies, 2000), 32)
        before = megabytes()
        with timed(seconds, "all"):
            waits, statuses = zip(*post_all(port, "/predict", islice(bodies, requests), 32), strict=True)
        errors = sum(status != 200 for status in statuses)
        return (
            name,
            requests,
            round(requests / seconds["all"]),
            np.percentile(waits, 99) * 1000,
            errors,
            before,
            megabytes(),
        )


if __name__ == "__main__":
    if len(sys.argv) > 1:
        plain_wrapper(int(sys.argv[-1]))
    else:
        rows = [
            contend("serve", ["-m", "paddle_senti", "serve", "-m", "sentiment-en"], 200_000),
            contend("plain FastAPI", [__file__], 10_000),
        ]
        show("HTTP", ("", "requests", "a second", "p99, ms", "errors", "MB before", "MB after"), rows)
