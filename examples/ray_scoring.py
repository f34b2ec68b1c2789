"""Scoring lines of text on Ray workers, which need paddle_senti but not the model's folder.

RAY_USAGE_STATS_ENABLED=0 python examples/ray_scoring.py output/reviews reviews.txt > scored.jsonl
"""

import json
import sys
from itertools import islice
from pathlib import Path
from typing import Any

import ray

import paddle_senti


@ray.remote(num_cpus=1)
class Scorer:
    def __init__(self, predictor: Any) -> None:
        self.predictor = predictor  # unpickled once for each worker

    def score(self, texts: list[str]) -> list[dict[str, Any]]:
        return self.predictor.predict(texts)


model = paddle_senti.load(sys.argv[1], threads=1)  # a worker has one core
ray.init(include_dashboard=False, log_to_driver=False)
shared = ray.put(model)
pool = ray.util.ActorPool([Scorer.remote(shared) for _ in range(int(ray.cluster_resources()["CPU"]))])
with Path(sys.argv[2]).open(encoding="utf-8") as lines:
    chunks = iter(lambda: [line.rstrip("\n") for line in islice(lines, 10_000)], [])
    for records in pool.map(lambda scorer, texts: scorer.score.remote(texts), chunks):  # in order
        print("\n".join(json.dumps(record) for record in records))
