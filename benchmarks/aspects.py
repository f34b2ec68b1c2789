"""DE-CNN and the multitask model beside the same networks in float32 PyTorch, in seconds for one epoch.

    python benchmarks/aspects.py

PyTorch gets length-sorted batches, ready-made tensors, and our Eisner decoder. Ours trains on shuffled
batches, and predicts from raw text to records. Prediction is of the training set.
"""

import json
import sys
import tempfile
from pathlib import Path

from harness import measure, show, timed

from paddle_senti import runtime
from paddle_senti.config import load_config
from paddle_senti.dataset import catalog
from paddle_senti.inference.predictor import Predictor
from paddle_senti.models import arc_parser
from paddle_senti.store.model import Model
from paddle_senti.store.run_folder import RunFolder
from paddle_senti.tasks import TASKS
from paddle_senti.training.loop import fit

CONFIGS = ("laptop14_decnn", "rest14_dep_mtl")


def contend(name, side):
    config = load_config(name, {"training.epochs": 1})
    runtime.configure(config)
    kind = TASKS[config.model.task].kind
    corpus = catalog.with_extras(catalog.load_corpus(config.data, kind), config.data, kind)
    texts = [example.text for example in corpus.train]
    model = Model(config, corpus.labels, config.features.fit(texts, corpus), None)
    split, none, results, decoding = model.task.training_split(corpus.train), model.task.split([]), {}, []
    model.task.attach(corpus)
    if side == "torch":
        import aspects_torch

        train, predict = aspects_torch.jobs(model, split)
    else:
        predictor, decode = Predictor(model, "dynamic", config), arc_parser.best_trees
        aspects = [[span[:2] for span in example.aspects if span.label] for example in corpus.train]

        def timed_decode(*arguments):
            with timed(results, "eisner"):
                trees = decode(*arguments)
            decoding.append(results["eisner"])
            return trees

        def train():
            with tempfile.TemporaryDirectory() as folder:
                fit(model.task, split, none, none, config.training, 0, RunFolder(Path(folder)))

        def predict():
            predictor.predict(texts, aspects if kind == "aspects" else None)

        arc_parser.best_trees = timed_decode
    for _ in ("warm up", "measure"):
        decoding.clear()
        with timed(results, "train"):
            train()
        with timed(results, "predict"):
            predict()
    return {**results, "eisner": sum(decoding)}


if __name__ == "__main__":
    if len(sys.argv) > 1:
        print(json.dumps(contend(*sys.argv[1:])))
    else:
        rows = []
        for name in CONFIGS:
            ours, peer = (measure("aspects.py", name, side) for side in ("ours", "torch"))
            rows += [(name, job, ours[job], peer[job], f"{peer[job] / ours[job]:.1f}x") for job in ("train", "predict")]
        rows.append((name, "Eisner's share of training", f"{ours['eisner'] / ours['train']:.1%}", "", ""))
        show("Aspect networks", ("", "", "paddle_senti", "PyTorch", "ratio"), rows)
