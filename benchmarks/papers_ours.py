"""Our side of papers.py: CONFIG CASE SETTINGS. It leaves in CASE all that the peer needs."""

import json
import pickle
import sys
import tempfile
from pathlib import Path

import numpy as np
import paddle
from harness import best_time

from paddle_senti import runtime
from paddle_senti.arrays import Ragged
from paddle_senti.config import load_config
from paddle_senti.inference.predictor import Predictor
from paddle_senti.store.model import find_model, weights_of
from paddle_senti.store.run_folder import RunFolder
from paddle_senti.training.checkpoint import Checkpoint
from paddle_senti.training.loop import fit
from paddle_senti.training.preparation import prepare

PREDICTION_BATCHES = (64, 128)


def sorted_batches(split, rows, size):
    """Ready-made arrays for the peer, with as little padding as sorting can leave."""
    features = split.features
    if "clauses" in features.arrays:  # the longest clause is what pads
        lengths = features.tokens.lengths[features.arrays["clauses"].padded(rows)].max(axis=1)
    else:
        lengths = features.arrays.get("tree", features.arrays["words"]).lengths[rows]
    rows = rows[np.argsort(lengths)]
    return [batch_of(split, chosen) for chosen in np.split(rows, range(size, len(rows), size))]


def batch_of(split, rows):
    features, targets = split.features, split.targets
    names = ["vectors", "words", "rows", "lengths", *features.arrays]
    if "clauses" in features.arrays:
        batch = features.batch(rows, [*names, "emotions", "distances"])
        batch["targets"] = targets.is_cause[features.arrays["clauses"].padded(rows)] * (batch["clauses"] > 0)
    else:
        batch = features.batch(rows, [*names, "nodes"] if "tree" in names else names)
        batch["targets"] = targets.padded(rows) if isinstance(targets, Ragged) else targets[rows]
    batch["examples"] = rows
    batch["mask"] = np.arange(batch["rows"].shape[1]) < batch["lengths"][:, None]
    if "tree" in batch:
        batch["tree_mask"] = np.arange(batch["tree"].shape[1]) < batch["nodes"][:, None]
    elif "clauses" not in batch:
        batch["vectors"] = batch["vectors"][batch["rows"]] * batch["mask"][:, :, None]
        batch["words"] = batch["words"][batch["rows"]]
    return batch


def probabilities(model, split):
    """Each example's, without padding."""
    outputs = model.network.run(split.features)
    if "causes" in outputs:
        counts = split.features.arrays["clauses"].lengths
        return [chances[:count, 0] for chances, count in zip(outputs["causes"], counts, strict=True)]
    if "tags" in outputs:
        return [chances[:length] for chances, length in zip(outputs["tags"], split.features.lengths, strict=True)]
    return list(outputs["probabilities"])


def case_of(model, split, treebank):
    """The weights, the batches, and what the peer must compute from them."""
    training, everything = model.config.training, np.arange(len(split))
    case = {
        "network": model.config.model.name,
        "weights": weights_of(model.network),
        "training": training.model_dump(),
        "train": sorted_batches(split, everything, training.batch_size),
        "predict": [sorted_batches(split, everything, size) for size in PREDICTION_BATCHES],
        "probabilities": probabilities(model, split),
    }
    if treebank:
        drawn = np.random.default_rng(0).integers(0, len(treebank), len(split))
        case["trees"] = sorted_batches(treebank, drawn, training.batch_size)
        last, parser = case["trees"][-1], model.network.parser
        inputs = parser.tensors(treebank.features, last["examples"])
        case["hinge"] = parser.hinge(paddle.to_tensor(last["targets"]), *inputs).item()
    return case


def main(name, case_file, settings):
    # The timed epochs must learn something: how many close calls prediction runs again depends on that.
    rate = max(load_config(name, {}).training.learning_rate, 0.001)
    config = load_config(name, {"training.epochs": 1, "training.learning_rate": rate, "threads": settings["threads"]})
    runtime.configure(config)
    prepared = prepare(config, None, find_model)
    model = prepared.new_model(config)
    layer = model.heads.first.layer
    documents = [document for document in prepared.corpus.train if document.has(layer)][: settings["limit"]]
    trees = [document for document in prepared.corpus.train if not document.has(layer)]
    splits = model.heads.training_splits([*documents, *trees])
    split, texts, terms = splits[layer], [document.text for document in documents], {}
    if layer == "polarity":
        terms["aspects"] = [[(span.start, span.end) for span in document.labelled(layer)] for document in documents]
    Checkpoint.write = lambda *_: None  # the peer writes none either

    def train():
        with tempfile.TemporaryDirectory() as folder:
            fit(model, splits, {}, {}, RunFolder(Path(folder)))

    def timed(job):
        return best_time(job, settings["seconds"], settings["cpu_time"])

    results = {"train": timed(train), "predict": timed(lambda: model.network.run(split.features))}
    stored = type(model).from_files(model.files(), name)  # with no cache of parses
    predictor = Predictor(stored, "dynamic", config)
    results["raw"] = timed(lambda: predictor.predict(texts, **terms))
    with runtime.in_float32():
        case = case_of(model, split, splits.get("dependencies"))
    pairs = zip(probabilities(model, split), case["probabilities"], strict=True)
    results["gap"] = max(float(np.abs(ours - exact).max(initial=0)) for ours, exact in pairs)
    Path(case_file).write_bytes(pickle.dumps(case))
    return results


if __name__ == "__main__":
    print(json.dumps(main(sys.argv[1], sys.argv[2], json.loads(sys.argv[3]))))
