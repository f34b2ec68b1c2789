"""Models through every interface, on one short text, 10,000 of them and one of 100,000 characters.

    python benchmarks/interfaces.py [MODEL ...]

With no model: the ready ones and `analyze`. The command line's seconds include starting and loading. A
polarity model judges three given terms. An encoder gets 100 texts and 2,000 characters.
"""

import json
import sys
import tempfile
from pathlib import Path

from harness import command, measure, show, timed
from load import post_all, serving

import paddle_senti
from paddle_senti.features.domain_vectors import reviews_in
from paddle_senti.ready import READY
from paddle_senti.text.sentences import sentences

TERMS = ["food", "service", "place", "房间", "服务", "酒店"]


def is_encoder(model):
    return any(word in model for word in ("bert", "reviews", "analyze"))


def inputs_for(model):
    is_chinese = "zh" in model or "ece" in model
    reviews = reviews_in("chnsenticorp" if is_chinese else "review_text/restaurant_zomato.txt.gz")
    texts = [review[a:b] for review in reviews for a, b in sentences(review) if b - a > (15 if is_chinese else 40)]
    count, size = (100, 2000) if is_encoder(model) else (10_000, 100_000)
    return {"one": texts[:1], "many": texts[1 : count + 1], "long": [" ".join(texts[::-1])[:size]]}


def in_python(model, engine):
    if model.startswith("analyze"):
        run, options = paddle_senti.Analyzer(engine=engine).analyze, {}
    else:
        predictor = paddle_senti.load(model, engine)
        run, options = predictor.predict, {"aspects": TERMS} if predictor.layers == ["polarity"] else {}
    seconds, inputs = {}, inputs_for(model)
    run(inputs["many"][: 10 if is_encoder(model) else 300], **options)
    for size in ("long", "many", *["one"] * 5):
        with timed(seconds, size):
            run(inputs[size], **options)
    return {**seconds, "options": options}


def every_interface(model):
    dynamic, inference = (measure("interfaces.py", model, engine) for engine in ("dynamic", "inference"))
    inputs, options, by_command, by_http = inputs_for(model), dynamic["options"], {}, {}
    verb, which = ("analyze", []) if model.startswith("analyze") else ("predict", ["-m", model])
    with tempfile.TemporaryDirectory() as folder:
        for size, texts in inputs.items():
            file, terms = Path(folder, "in.jsonl"), [f"--aspect={term}" for term in options.get("aspects", [])]
            file.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
            by_command[size] = command(verb, *which, *terms, "--input", file, "--output", Path(folder, "out.jsonl"))[
                "seconds"
            ]
    with serving("-m", "paddle_senti", "serve", *which) as (port, _):
        for size in ("long", "long", "many", "one"):
            bodies = [{"texts": inputs[size][at : at + 1000], **options} for at in range(0, len(inputs[size]), 1000)]
            waits, statuses = zip(*post_all(port, f"/{verb}", bodies), strict=True)
            by_http[size] = sum(waits) if set(statuses) == {200} else float("nan")
    cells = (
        " / ".join(f"{seconds[size] * 1000:,.{seconds[size] < 0.01:d}f}" for size in inputs)
        for seconds in (dynamic, inference, by_http, by_command)
    )
    return Path(model).name, *cells


if __name__ == "__main__":
    if sys.argv[-1] in ("dynamic", "inference"):
        print(json.dumps(in_python(*sys.argv[1:])))
    else:
        ready = [name for name, model in READY.items() if not model.head_of]
        rows = [every_interface(model) for model in sys.argv[1:] or [*ready, "analyze-en", "analyze-zh"]]
        show("Milliseconds for one / many / long", ("", "Python", "Paddle Inference", "HTTP", "Command"), rows)
