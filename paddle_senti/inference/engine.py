"""Running an exported graph under Paddle Inference."""

import json
import os
import tempfile
import threading
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import paddle
import paddle.inference

from paddle_senti import runtime
from paddle_senti.arrays import Array
from paddle_senti.core import threads
from paddle_senti.features.base import Features, Outputs, in_order
from paddle_senti.models.base import for_device

Graph = Mapping[str, bytes]
"""The files of an export, by name."""

SIGNATURE = "signature.json"
_BATCH_TEXTS = 256  # with more, a recurrent step no longer fits in the cache


class InferenceEngine:
    """One predictor, which callers take in turn: Paddle 3.3 holds the GIL while it runs, so clones gain nothing."""

    def __init__(self, graph: Graph) -> None:
        signature = json.loads(graph[SIGNATURE])
        self._inputs = [entry["name"] for entry in signature["inputs"]]
        self._outputs = [entry["name"] for entry in signature["outputs"]]
        self._batch_tokens = signature["batch_tokens"]
        with ascii_folder() as folder, runtime.quiet():
            for name, content in graph.items():
                (folder / name).write_bytes(content)
            config = paddle.inference.Config(str(folder / signature["graph"]), str(folder / signature["parameters"]))
            config.disable_glog_info()
            if runtime.on_gpu():
                config.enable_use_gpu(256, int(paddle.get_device().partition(":")[2]))
            else:
                config.disable_gpu()
                config.disable_mkldnn()  # oneDNN keeps memory for every shape that it has seen
                config.set_cpu_math_library_num_threads(threads.count())
            self._predictor = paddle.inference.create_predictor(config)
        self._in_use = threading.Lock()

    def run(self, features: Features, names: Collection[str]) -> Outputs:
        """The outputs with these `names`."""
        batches = features.by_length(for_device(self._batch_tokens), for_device(_BATCH_TEXTS))
        results = [self._run_batch(features.batch(rows, self._inputs), names) for rows in batches]
        runtime.restore_threads()
        return in_order(batches, results)

    def _run_batch(self, batch: dict[str, Array], names: Collection[str]) -> dict[str, Array]:
        threads.stop_if_abandoned()
        with self._in_use:
            for name, array in batch.items():
                self._predictor.get_input_handle(name).copy_from_cpu(array)
            self._predictor.run()
            handles = map(self._predictor.get_output_handle, self._predictor.get_output_names())
            return {
                name: handle.copy_to_cpu() for name, handle in zip(self._outputs, handles, strict=True) if name in names
            }


@contextmanager
def ascii_folder() -> Iterator[Path]:
    """A private, temporary folder for Paddle's own reading and writing, which on Windows fails under a Chinese path.

    The usual one lies under the user's name there, so a shared place is taken if that name is not ASCII.
    """
    places = [tempfile.gettempdir(), *filter(None, map(os.environ.get, ("ProgramData", "PUBLIC")))]
    with tempfile.TemporaryDirectory(prefix="paddle_senti-", dir=next(filter(str.isascii, places), None)) as folder:
        yield Path(folder)
