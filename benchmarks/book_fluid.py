"""The chapter's own calls on Fluid 1.8.5 (Python 3.7): NETWORK REVIEWS EVERY [ARCHIVE]."""

import json
import random
import sys
import time

import paddle
from book_batches import read, seconds_for_all
from paddle import fluid

network, reviews, every = sys.argv[1], sys.argv[2], int(sys.argv[3])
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

results = {
    "train": seconds_for_all(lambda batch: executor.run(training, feeder.feed(batch), [cost]), train, every),
    "predict": seconds_for_all(lambda batch: executor.run(testing, feeder.feed(batch), [prediction]), test, every),
}
if len(sys.argv) > 4:
    paddle.dataset.common.download = lambda *_: sys.argv[4]
    start = time.perf_counter()
    dictionary = paddle.dataset.imdb.word_dict()
    paddle.dataset.imdb.train(dictionary)
    paddle.dataset.imdb.test(dictionary)
    results["read"] = time.perf_counter() - start
print(json.dumps(results))
