"""Our side of encoder.py."""

import json
import warnings
from functools import partial

import numpy as np
from encoder_timing import distance, read_job, time_prediction, time_training

from paddle_senti import runtime  # before Paddle

# isort: split
import paddle

from paddle_senti.arrays import Ragged
from paddle_senti.config import TrainingSettings, load_config
from paddle_senti.features.pieces import PieceFeatures
from paddle_senti.features.pretrained_files import locate
from paddle_senti.features.pretrained_weights import read_weights
from paddle_senti.inference.engine import InferenceEngine
from paddle_senti.inference.export import checked_graph
from paddle_senti.store.model import Model
from paddle_senti.training.optimizers import make_optimizer


def model_on(encoder):
    """A classifier whose prediction stops at the mean state."""
    config = load_config("minilm_sentences", {"features.encoder": encoder})
    model = Model(config, {"label": ("first", "second")}, config.features.featurizer(), None)
    model.network.encoder.initialize()
    model.network.infer = model.network.embed
    return model


def features_of(rows):
    pieces = Ragged.of(rows)
    arrays = {"pieces": pieces, "segments": Ragged(pieces.values * 0, pieces.offsets), "words": pieces}
    return PieceFeatures(arrays, pieces.lengths, pieces, 1)


def inputs_of(network, features):
    return network.tensors(features, np.arange(len(features)))


def on_export(engine, rows):
    features = features_of(rows)
    return lambda: engine.run(features, ["label.probabilities"])["label.probabilities"]


def on_kernels(network, rows):
    inputs = inputs_of(network, features_of(rows))

    @paddle.no_grad()
    def run():
        return network.embed(*inputs).numpy()

    return run


def paddlenlps_states(job, rows):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        from paddlenlp.transformers import BertConfig, BertModel

        checkpoint = locate(job["encoder"])
        oracle = BertModel(BertConfig(**checkpoint.blueprint.shape.model_dump(exclude_unset=True)))
        oracle.set_state_dict({name: array.copy() for name, array in read_weights(checkpoint.weights)})
    oracle.eval()
    return [oracle(paddle.to_tensor([row]), attention_mask=paddle.ones([1, len(row)]))[0].numpy()[0] for row in rows]


def check(job, network):
    """Print how far our states are from PaddleNLP's, and the kernels' gradients from the portable form's."""
    rows, gaps, gradients = [*job["check"][0], job["workloads"]["long reviews"][0]], {}, []
    inputs = inputs_of(network, features_of(rows))
    with paddle.no_grad():
        expected, places = paddlenlps_states(job, rows), paddle.ones_like(inputs[0]).cumsum(1) - 1
        for kernels in ("portable", "float32"):
            with runtime.applied(runtime.RuntimeSettings(kernels=kernels)):
                states = network.encoder(*inputs, places)[1].numpy()
            gaps[kernels] = max(
                float(np.abs(own[: len(row)] - row).max()) for own, row in zip(states, expected, strict=True)
            )
    network.encoder.embeddings["word_embeddings"].weight.trainable = False
    for kernels in ("portable", "auto"):
        with runtime.applied(runtime.RuntimeSettings(kernels=kernels)):
            logits = network(*inputs_of(network, features_of(rows[:-1])))
            paddle.nn.functional.cross_entropy(logits, paddle.arange(len(logits)) % 2).backward()
        gradients.append(
            np.concatenate([weight.grad.numpy().ravel() for weight in network.parameters() if weight.trainable])
        )
        network.clear_gradients()
    gaps["gradient"] = float(np.linalg.norm(gradients[1] - gradients[0]) / np.linalg.norm(gradients[0]))
    print(json.dumps(gaps))


def train(job, network):
    error = distance(job, lambda rows: lambda: network.embed(*inputs_of(network, features_of(rows))).numpy())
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

    def predict(rows):
        return network.rows_of(features_of(rows), network.forward)

    results = time_training(job, step, predict)
    rows, labels = zip(*job["dev"], strict=True)
    rounded = predict(rows).argmax(axis=1)
    with runtime.in_float32():
        exact = predict(rows).argmax(axis=1)
    agreement = {"agreement": np.mean(rounded == exact), "float32 accuracy": np.mean(exact == labels)}
    print(json.dumps({"error": error, **results, **agreement}))


def main():
    job, task, contender = read_job()
    runtime.configure(runtime.RuntimeSettings(device="cpu", threads=job["threads"]))
    paddle.seed(0)
    model = model_on(job["encoder"])
    network = model.network
    if task != "predict":
        {"train": train, "check": check}[task](job, network)
    elif contender == "ours export":
        engine = InferenceEngine(checked_graph(model))
        time_prediction(job, [partial(on_export, engine)], [network.graph_batch_tokens])
    else:
        time_prediction(job, [partial(on_kernels, network)], [network.batch_tokens // 4])


if __name__ == "__main__":
    main()
