"""Running an exported graph under Paddle Inference."""

import json
import threading
from pathlib import Path

import paddle
import paddle.inference

from paddle_senti import runtime
from paddle_senti.arrays import Array
from paddle_senti.core import threads
from paddle_senti.features.base import Features, Outputs, in_order

SIGNATURE = "signature.json"
_BATCH_TEXTS = 256  # with more, a recurrent step no longer fits in the cache


class InferenceEngine:
    """One predictor, which callers take in turn: Paddle 3.3 holds the GIL while it runs, so clones gain nothing."""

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
            config.set_cpu_math_library_num_threads(threads.count())
        with runtime.quiet():
            self._predictor = paddle.inference.create_predictor(config)
        self._in_use = threading.Lock()

    def run(self, features: Features) -> Outputs:
        batches = features.by_length(self._batch_tokens, _BATCH_TEXTS)
        outputs = [self._run_batch(features.batch(rows, self._inputs)) for rows in batches]
        runtime.restore_threads()
        return in_order(batches, outputs)

    def _run_batch(self, batch: dict[str, Array]) -> Array:
        threads.stop_if_abandoned()
        with self._in_use:
            for name, array in batch.items():
                self._predictor.get_input_handle(name).copy_from_cpu(array)
            self._predictor.run()
            output: Array = self._predictor.get_output_handle(self._predictor.get_output_names()[0]).copy_to_cpu()
            return output
