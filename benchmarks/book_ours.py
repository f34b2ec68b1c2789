"""paddle_senti on all of IMDB: NETWORK OUTPUT. Unlike the peers' times, prediction includes tokenising."""

import json
import sys

from harness import timed

import paddle_senti
from paddle_senti.dataset import imdb
from paddle_senti.training import experiment

config, output, results, loop = f"imdb_{sys.argv[1]}", sys.argv[2], {}, experiment.fit


def timed_loop(*arguments):
    with timed(results, "train"):
        loop(*arguments)


experiment.fit = timed_loop
paddle_senti.train(config, overrides={"output_dir": f"{output}-warm-up", "data.limit": 128})
run, texts = paddle_senti.train(config, overrides={"output_dir": output}), [text for text, _ in imdb.book_corpus().test]
for job, engine in (("predict", "dynamic"), ("export", "inference")):
    predictor = paddle_senti.load(run, engine)
    with timed(results, job):
        predictor.predict(texts)
print(json.dumps(results))
