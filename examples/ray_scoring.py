"""Analysing a folder of Parquet files with Ray Data. Workers need paddle_senti, but not the model's folder.

RAY_USAGE_STATS_ENABLED=0 python examples/ray_scoring.py reviews/ scored/ --text-column review
"""

import argparse
from pathlib import Path

import pyarrow as pa
import ray

import paddle_senti

SPAN = [("text", pa.string()), ("start", pa.int64()), ("end", pa.int64()), ("label", pa.string())]
# Named types give every output file one schema, even where a batch has no aspect to tell it by.
RESULTS = {
    "label": pa.string(),
    "score": pa.float64(),
    "aspects": pa.list_(pa.struct(SPAN)),
    "opinions": pa.list_(pa.struct([*SPAN, ("aspect", pa.int64())])),
}


class Scorer:
    def __init__(self, analyzer: "paddle_senti.Analyzer", text_column: str) -> None:
        self.analyzer, self.text_column = analyzer, text_column  # unpickled once for each worker

    def __call__(self, batch: pa.Table) -> pa.Table:
        records = self.analyzer.analyze(batch[self.text_column].to_pylist())
        for key, kind in RESULTS.items():
            batch = batch.append_column(f"pred_{key}", pa.array([record[key] for record in records], kind))
        return batch


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("input", type=Path, help="A folder of Parquet files.")
parser.add_argument("output", type=Path, help="A new folder.")
parser.add_argument("--text-column", default="text")
parser.add_argument("--model", help="Your own classifier, to give the label in place of the ready model.")
options = parser.parse_args()
if options.output.exists():
    parser.error(f"{options.output} exists, and its rows would be mixed with the new ones. Name a new folder.")

analyzer = paddle_senti.Analyzer(sentiment=options.model, causes="none", threads=1)  # a worker has one core
ray.init(include_dashboard=False)
reviews = ray.data.read_parquet(str(options.input.resolve()))
if options.text_column not in reviews.columns():
    parser.error(f"There is no column {options.text_column}. Choose from {reviews.columns()} with --text-column.")
reviews.map_batches(
    Scorer,
    fn_constructor_args=(analyzer, options.text_column),
    batch_format="pyarrow",
    batch_size=1024,
    compute=ray.data.ActorPoolStrategy(),  # it grows with the cluster
    num_cpus=1,
).write_parquet(str(options.output.resolve()))
