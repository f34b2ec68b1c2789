"""The four papers' networks beside the same networks in float32 PyTorch, in seconds for one epoch.

    python benchmarks/papers.py [CONFIG ...]

PyTorch gets length-sorted batches, ready-made tensors, and our Eisner decoder. Ours trains on shuffled
batches, and makes its own. Prediction is of the training set, from token arrays to probabilities; the
last column is ours from raw text to records, parsing included. Each figure is the best of three,
or of ten for the memnet.
"""

import json
import sys
import tempfile
from pathlib import Path

from harness import measure, show, timed

from paddle_senti import runtime
from paddle_senti.config import load_config
from paddle_senti.inference.predictor import Predictor
from paddle_senti.models.parsers import arc_parser
from paddle_senti.store.model import find_model
from paddle_senti.store.run_folder import RunFolder
from paddle_senti.training.loop import fit
from paddle_senti.training.preparation import prepare

CONFIGS = ("laptop14_decnn", "rest14_dep_mtl", "sst5_tree_bigru", "ece_conv_memnet")


def contend(name, side):
    config = load_config(name, {"training.epochs": 1})
    runtime.configure(config)
    prepared = prepare(config, None, find_model)
    model, corpus = prepared.new_model(config), prepared.corpus
    split, none, decoding = model.task.training_split(corpus.train), model.task.split([]), []
    model.task.attach(corpus)
    if side == "torch":
        import papers_torch

        jobs = dict(zip(("train", "predict"), papers_torch.jobs(model, split), strict=True))
    else:
        stored = type(model).from_files(model.files(), name)  # with no cache of parses
        predictor, decode, terms = Predictor(stored, "dynamic", config), arc_parser.best_trees, {}
        if model.task.kind == "aspects":
            terms["aspects"] = [[span[:2] for span in example.aspects if span.label] for example in corpus.train]

        def timed_decode(*arguments):
            decoding.append({})
            with timed(decoding[-1], "seconds"):
                return decode(*arguments)

        def train():
            decoding.clear()
            with tempfile.TemporaryDirectory() as folder:
                fit(model.task, split, none, none, config.training, 0, RunFolder(Path(folder)))

        arc_parser.best_trees = timed_decode
        jobs = {
            "train": train,
            "predict": lambda: model.network.run(split.features),
            "raw": lambda: predictor.predict([example.text for example in corpus.train], **terms),
        }
    rounds = [{} for _ in range(10 if "ece" in name else 3)]
    for seconds in rounds:
        for job, run in jobs.items():
            with timed(seconds, job):
                run()
    best = {job: min(seconds[job] for seconds in rounds) for job in jobs}
    return {**best, "eisner": sum(call["seconds"] for call in decoding)}


if __name__ == "__main__":
    if sys.argv[-1] in ("ours", "torch"):
        print(json.dumps(contend(*sys.argv[1:])))
    else:
        rows = []
        for name in sys.argv[1:] or CONFIGS:
            ours, peer = (measure("papers.py", name, side) for side in ("ours", "torch"))
            for job, note in (("train", f"Eisner {ours['eisner'] / ours['train']:.1%}"), ("predict", ours["raw"])):
                rows.append((name, job, f"{ours[job]:.3f}", f"{peer[job]:.3f}", f"{peer[job] / ours[job]:.1f}x", note))
        show("The papers' networks", ("", "", "paddle_senti", "PyTorch", "ratio", "from raw text"), rows)
