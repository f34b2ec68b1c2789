"""Scoring short Chinese reviews: beside SnowNLP, and through the command line at two sizes of file."""

import csv
import itertools
import tempfile
from pathlib import Path

from harness import command, show, timed
from snownlp import SnowNLP

import paddle_senti
from paddle_senti.dataset.catalog import CORPORA

texts, seconds = [each.text for each in CORPORA["online_shopping"]().test], {}
with tempfile.TemporaryDirectory() as folder:
    scratch = Path(folder)
    run = paddle_senti.train(overrides={"data.corpus": "chnsenticorp", "output_dir": scratch / "run"})
    predictor = paddle_senti.load(run)
    with timed(seconds, "SnowNLP"):
        scores = [SnowNLP(text).sentiments for text in texts[::6]]
    with timed(seconds, "paddle_senti"):
        predictor.predict(texts[::6])
    show("Reviews a second", ("", "rate"), [(name, round(len(scores) / value)) for name, value in seconds.items()])

    rows = []
    for count, extension in ((200_000, "csv"), (2_000_000, "csv"), (200_000, "xlsx")):
        with (scratch / "in.csv").open("w", encoding="utf-8", newline="") as stream:
            csv.writer(stream).writerows([("id", "review"), *zip(range(count), itertools.cycle(texts))])
        cost = command("predict", "-m", run, "--input", scratch / "in.csv", "--output", scratch / f"out.{extension}")
        rows.append((f"{count:,} rows to {extension}", cost["seconds"], round(cost["megabytes"])))
    show("predict --input", ("", "seconds", "peak MB"), rows)
