"""One contender of analyze.py: prints its reviews a second as JSON."""

import json
import sys
import time
from pathlib import Path

texts = [record["text"] for record in json.loads(Path(sys.argv[2]).read_bytes())]


def rate(run, some):
    run(some[:64])
    start = time.perf_counter()
    run(some)
    return len(some) / (time.perf_counter() - start)


def ours():
    import paddle_senti

    analyzer = paddle_senti.Analyzer()
    return {
        "analyze": rate(analyzer.analyze, texts),
        "analyze, explained": rate(lambda some: analyzer.analyze(some, explain=True), texts),
        "sentiment-en": rate(paddle_senti.load("sentiment-en").predict, texts * 15),
    }


def peer():
    import torch
    from transformers import pipeline

    name, some = "distilbert/distilbert-base-uncased-finetuned-sst-2-english", texts[::3]
    plain = pipeline("sentiment-analysis", name)
    rates = {
        "pipeline, as it comes": rate(plain, some),
        "pipeline, sorted batches of 32": rate(lambda some: plain(sorted(some, key=len), batch_size=32), some),
    }
    if torch.cpu._is_avx512_bf16_supported():  # elsewhere it is many times slower
        halved = pipeline("sentiment-analysis", name, dtype=torch.bfloat16)
        rates["pipeline, the same in bfloat16"] = rate(lambda some: halved(sorted(some, key=len), batch_size=32), some)
    return rates


print(json.dumps({"ours": ours, "peer": peer}[sys.argv[1]]()))
