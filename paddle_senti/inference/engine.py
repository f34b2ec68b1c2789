"""Running an exported graph under Paddle Inference."""

import json
import queue
from pathlib import Path

import paddle
import paddle.inference

from paddle_senti import runtime, threads
from paddle_senti.arrays import Array, Ints
from paddle_senti.features.base import Features, in_order

SIGNATURE = "signature.json"


class InferenceEngine:
    """Batches run side by side, each on a single-threaded clone of the predictor."""

    def __init__(self, folder: Path) -> None:
        signature = json.loads((folder / SIGNATURE).read_bytes())
        self._inputs = [entry["name"] for entry in signature["inputs"]]
        self._batch_tokens = signature["batch_tokens"]
        config = paddle.inference.Config(str(folder / signature["graph"]), str(folder / signature["parameters"]))
        config.disable_glog_info()
        if runtime.on_gpu():
            config.enable_use_gpu(256, int(paddle.get_device().partition(":")[2]))
        else:
            config.disable_gpu()
            config.disable_mkldnn()  # oneDNN keeps memory for every shape that it has seen
        with runtime.quiet():
            first = paddle.inference.create_predictor(config)
            clones = [first.clone() for _ in range(0 if runtime.on_gpu() else threads.count() - 1)]
        self._idle: queue.LifoQueue[paddle.inference.Predictor] = queue.LifoQueue()
        for predictor in (*clones, first):
            self._idle.put(predictor)

    def run(self, features: Features) -> Array:
        batches = features.by_length(self._batch_tokens)
        outputs = threads.spread(lambda rows: self._run_batch(features, rows), batches)
        runtime.restore_threads()
        return in_order(batches, outputs)

    def _run_batch(self, features: Features, rows: Ints) -> Array:
        predictor = self._idle.get()
        try:
            for name, array in features.batch(rows, self._inputs).items():
                predictor.get_input_handle(name).copy_from_cpu(array)
            predictor.run()
            output: Array = predictor.get_output_handle(predictor.get_output_names()[0]).copy_to_cpu()
            return output
        finally:
            self._idle.put(predictor)
