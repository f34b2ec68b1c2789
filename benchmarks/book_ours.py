"""paddle_senti on all of IMDB: NETWORK OUTPUT REVIEWS WEIGHTS. Unlike the peers' times, prediction includes tokenising.

It leaves in WEIGHTS what it has learnt, and the probabilities that the peers must compute from that.
"""

import json
import sys

import numpy as np
from book_batches import CHECKED, read
from harness import timed

import paddle_senti
from paddle_senti.arrays import Ragged
from paddle_senti.dataset import imdb
from paddle_senti.features.base import Features
from paddle_senti.store.model import weights_of
from paddle_senti.training import experiment

name, output, reviews, weights_file = sys.argv[1:]
results, loop = {}, experiment.fit


def timed_loop(*arguments):
    with timed(results, "train"):
        loop(*arguments)


def probabilities(network):
    checked = [ids for ids, _ in read(reviews, "test")[1][:CHECKED]]
    features = Features({"words": Ragged.of(checked)}, np.zeros(CHECKED, np.int64))
    return network.run(features)["probabilities"]


def write_weights(network):
    arrays = {**weights_of(network), "probabilities": probabilities(network)}
    for lstm in getattr(network, "lstm", []):
        bias = lstm.bias.numpy()
        bias[:, 4 * lstm.units :] = 0
        lstm.bias.set_value(bias)
    np.savez(weights_file, **arrays, without_peepholes=probabilities(network))


experiment.fit = timed_loop
paddle_senti.train(f"imdb_{name}", overrides={"output_dir": f"{output}-warm-up", "data.limit": 128})
run = paddle_senti.train(f"imdb_{name}", overrides={"output_dir": output})
texts = [document.text for document in imdb.book_corpus().test]
for job, engine in (("predict", "dynamic"), ("export", "inference")):
    predictor = paddle_senti.load(run, engine)
    with timed(results, job):
        predictor.predict(texts)
write_weights(predictor.model.network)
print(json.dumps(results))
