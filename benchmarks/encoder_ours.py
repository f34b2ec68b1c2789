"""Our side of encoder.py."""

import tempfile
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import numpy as np
from encoder_timing import distance, read_job, time_prediction, time_training

from paddle_senti import runtime  # before Paddle

# isort: split
import paddle

from paddle_senti.arrays import Ragged
from paddle_senti.config import TrainingSettings
from paddle_senti.features.pieces import PieceFeatures, PieceSettings
from paddle_senti.inference.engine import InferenceEngine
from paddle_senti.inference.export import export_graph
from paddle_senti.models.encoder.pretrained import PretrainedSettings
from paddle_senti.training.optimizers import make_optimizer


def classifier_on(featurizer):
    network = PretrainedSettings(name="pretrained_classifier").build(featurizer, 2)
    network.encoder.initialize()
    network.eval()
    return network


def body_of(encoder):
    """A classifier that stops at the mean state."""
    featurizer = PieceSettings(encoder=encoder).featurizer()
    network = classifier_on(featurizer)
    network.infer, network.featurizer = network.embed, featurizer
    return network


def features_of(rows):
    pieces = Ragged.of(rows)
    arrays = {"pieces": pieces, "segments": Ragged(pieces.values * 0, pieces.offsets), "words": pieces}
    return PieceFeatures(arrays, pieces.lengths, pieces, 1)


def preparing(run):
    return lambda rows: partial(run, features_of(rows))


def exported(job, body):
    task = SimpleNamespace(output="means", sample=lambda: features_of(job["check"][0]))
    model = SimpleNamespace(network=body, featurizer=body.featurizer, task=task, labels=[], digest=str)
    with tempfile.TemporaryDirectory() as folder:
        export_graph(model, Path(folder, "graph"))
        return InferenceEngine(Path(folder, "graph"))


def train(job, network):
    error = distance(job, preparing(lambda features: network.embed(*inputs_of(network, features)).numpy()))
    words = network.encoder.embeddings["word_embeddings"].weight
    words.trainable = job["words_learn"]
    optimizer = make_optimizer(TrainingSettings(optimizer="adamw", clip_norm=1), *network.body_and_head_weights())

    def step(rows, labels, rate):
        network.train()
        optimizer.set_lr(rate)
        logits = network(*inputs_of(network, features_of(rows)))
        paddle.nn.functional.cross_entropy(logits, paddle.to_tensor(labels)).backward()
        optimizer.step()
        optimizer.clear_grad()
        network.eval()

    time_training(job, step, lambda rows: network.run(features_of(rows), network.forward), error)


def inputs_of(network, features):
    return network.tensors(features, np.arange(len(features)))


def main():
    job, task, contender = read_job()
    runtime.configure(runtime.RuntimeSettings(device="cpu", threads=job["threads"]))
    paddle.seed(0)
    body = body_of(job["encoder"])
    if task == "train":
        train(job, body)
    elif contender == "ours export":
        time_prediction(job, [preparing(exported(job, body).run)], [body.graph_batch_tokens])
    else:
        time_prediction(job, [preparing(body.run)], [body.batch_tokens // 4])


if __name__ == "__main__":
    main()
