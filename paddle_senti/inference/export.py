"""Writing model folders, with a static graph that is checked against the dynamic one."""

import hashlib
import json
from contextlib import suppress
from pathlib import Path

import numpy as np
import paddle
from paddle import Tensor, nn

from paddle_senti import runtime
from paddle_senti.core import files, resources
from paddle_senti.core.errors import UserError
from paddle_senti.inference.engine import SIGNATURE, InferenceEngine
from paddle_senti.models.base import Network
from paddle_senti.store.model import MANIFEST, Model, json_bytes

GRAPH_FOLDER = "inference"
_TOLERANCE = 1e-4


def save(model: Model, folder: Path, *, graph: bool = True) -> None:
    """Write the whole model folder. It may replace a model folder, but no file of the user's."""
    stored = model.files()
    ours = {*(name.partition("/")[0] for name in stored), GRAPH_FOLDER}
    present = {entry.name for entry in folder.iterdir()} if folder.exists() else set()
    if present and (MANIFEST not in present or not present <= ours):
        raise UserError(f"{folder} holds other files, which would be lost. Choose a new or empty folder.")
    with files.replacing(folder) as draft:
        draft.mkdir()
        for name, content in stored.items():
            (draft / name).parent.mkdir(exist_ok=True)
            (draft / name).write_bytes(content)
        if graph:
            export_graph(model, draft / GRAPH_FOLDER)


def export_graph(model: Model, folder: Path) -> None:
    inputs = {name: model.featurizer.inputs[name] for name in model.network.inputs}
    specs = [
        paddle.static.InputSpec([size if isinstance(size, int) else None for size in shape], dtype, name)
        for name, (dtype, shape, _) in inputs.items()
    ]
    with files.replacing(folder) as draft:
        with runtime.quiet():
            exported = paddle.jit.to_static(_Exported(model.network), input_spec=[specs], full_graph=True)
            exported.eval()
            paddle.jit.save(exported, str(draft / "model"))
        (draft / "model.pdiparams.info").unlink(missing_ok=True)  # a pickle, which Paddle Inference never reads
        signature = {
            "graph": "model.json" if (draft / "model.json").exists() else "model.pdmodel",
            "parameters": "model.pdiparams",
            "inputs": [{"name": name, **entry._asdict()} for name, entry in inputs.items()],
            "output": model.task.output,
            "labels": model.labels,
            "batch_tokens": model.network.graph_batch_tokens,
            "paddle": paddle.__version__,
            "model_digest": model.digest(),
            "graph_digest": _digest(draft),
        }
        (draft / SIGNATURE).write_bytes(json_bytes(signature))
        _check(model, draft)


def current_graph(model: Model, folder: Path | None) -> Path:
    """The folder's own export if it is of these weights and this Paddle, or else one built in the cache."""
    digest = model.digest()
    cached = resources.cache_folder() / "exports" / f"{digest[:24]}-{paddle.__version__}"
    for candidate in [folder / GRAPH_FOLDER, cached] if folder else [cached]:
        with suppress(OSError, ValueError, KeyError):
            signature = json.loads((candidate / SIGNATURE).read_bytes())
            # Checked before loading: Paddle crashes the process on a graph that it cannot read.
            found = (signature["model_digest"], signature["paddle"], signature["graph_digest"])
            if found == (digest, paddle.__version__, _digest(candidate)):
                return candidate
    export_graph(model, cached)
    return cached


class _Exported(nn.Layer):
    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network

    def forward(self, inputs: list[Tensor]) -> Tensor:
        return _traced(self.network, inputs)


@paddle.jit.not_to_static
def _traced(network: Network, inputs: list[Tensor]) -> Tensor:
    """Keeps Paddle from rewriting the network's source, which fails on such things as annotated variables."""
    return network.infer(*inputs)


def _digest(folder: Path) -> str:
    return hashlib.sha256(b"".join(file.read_bytes() for file in sorted(folder.glob("model.*")))).hexdigest()


def _check(model: Model, folder: Path) -> None:
    features = model.task.sample()
    with runtime.in_float32():
        pairs = zip(InferenceEngine(folder).run(features), model.network.run(features), strict=True)
    gap = np.max([np.abs(static - dynamic).max() / max(1, np.abs(dynamic).max()) for static, dynamic in pairs])
    if not gap <= _TOLERANCE:
        raise UserError(f"The exported graph differs from the dynamic one by {gap:.2g}, so it was not kept.")
