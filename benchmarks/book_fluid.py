"""The chapter's own calls on Fluid 1.8.5 (Python 3.7): NETWORK REVIEWS OURS EVERY [ARCHIVE]."""

import json
import random
import sys
import time

import numpy as np
import paddle
from book_batches import CHECKED, check, read, seconds_for_all, seconds_to_predict
from paddle import fluid

network, reviews = sys.argv[1:3]
ours, every = np.load(sys.argv[3]), int(sys.argv[4])
(size, train), (_, test) = read(reviews, "train"), read(reviews, "test")
train, test = ([(ids.tolist(), label) for ids, label in rows] for rows in (train, test))
random.Random(0).shuffle(train)

words, label = fluid.data("words", [None], "int64", lod_level=1), fluid.data("label", [None, 1], "int64")
top = fluid.embedding(words, [size, 128], is_sparse=True)
if network == "cnn":
    pooled = [fluid.nets.sequence_conv_pool(top, 512, width, act="tanh", pool_type="sqrt") for width in (3, 4)]
else:
    for backwards in (False, True, False):
        linear = fluid.layers.fc(top, 512)
        top = [linear, fluid.layers.dynamic_lstm(linear, 512, is_reverse=backwards)[0]]
    pooled = [fluid.layers.sequence_pool(part, "max") for part in top]
prediction = fluid.layers.fc(pooled, 2, act="softmax")
cost = fluid.layers.mean(fluid.layers.cross_entropy(prediction, label))
training = fluid.default_main_program()
testing = training.clone(for_test=True)
fluid.optimizer.Adagrad(0.002).minimize(cost)
executor, feeder = fluid.Executor(fluid.CPUPlace()), fluid.DataFeeder([words, label], fluid.CPUPlace())
executor.run(fluid.default_startup_program())


def our_name(fluid_name):
    """From names such as `fc_1.w_0`."""
    layer, role = fluid_name.split(".")
    kind, number = layer.rsplit("_", 1)
    if kind == "embedding":
        return "embedding.weight"
    if role.startswith("b"):
        return f"{kind}.{number}.bias"
    return f"fc.{number}.weights.{role[2:]}" if kind == "fc" else f"{kind}.{number}.weight"


def learn(batch):
    executor.run(training, feeder.feed(batch), [cost])


def predict(batch):
    return executor.run(testing, feeder.feed(batch), [prediction], use_program_cache=True)[0]


for parameter in testing.all_parameters():
    fluid.global_scope().find_var(parameter.name).get_tensor().set(ours[our_name(parameter.name)], fluid.CPUPlace())
check(predict(test[:CHECKED]), ours["probabilities"])
results = {"predict": seconds_to_predict(predict, test, every), "train": seconds_for_all(learn, train, every)}
if len(sys.argv) > 5:
    paddle.dataset.common.download = lambda *_: sys.argv[5]
    start = time.perf_counter()
    dictionary = paddle.dataset.imdb.word_dict()
    paddle.dataset.imdb.train(dictionary)
    paddle.dataset.imdb.test(dictionary)
    results["read"] = time.perf_counter() - start
print(json.dumps(results))
