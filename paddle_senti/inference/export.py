"""A model's static graph for Paddle Inference, checked against the dynamic one."""

import hashlib
import json
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path

import numpy as np
import paddle
import safetensors.numpy
from paddle import Tensor, nn

from paddle_senti import runtime
from paddle_senti.core import cache, files
from paddle_senti.core.errors import UserError
from paddle_senti.heads.passes import Heads
from paddle_senti.inference.engine import SIGNATURE, Graph, InferenceEngine, ascii_folder
from paddle_senti.inference.reading import reading_rules
from paddle_senti.store.model import Model, json_bytes
from paddle_senti.store.saving import GRAPH_FOLDER

_TOLERANCE = 1e-4
_GPU_TOLERANCE = 1e-2  # its TF32 products keep ten bits


def export_graph(model: Model, model_folder: Path) -> None:
    """Write the graph into a folder that holds the model. An earlier graph stays until the new one is whole."""
    graph = checked_graph(model)
    with files.replacing(model_folder / GRAPH_FOLDER) as draft:
        draft.mkdir()
        for name, content in graph.items():
            (draft / name).write_bytes(content)


def current_graph(model: Model, model_folder: Path | None) -> Graph:
    """The folder's own export if it is of these weights and this Paddle, or else one from the cache."""
    digest = model.digest()

    def verified(graph: Graph) -> Graph:
        """Paddle crashes the process on a graph that it cannot read."""
        signature = json.loads(graph[SIGNATURE])
        found = (signature["model_digest"], signature["paddle"], signature["graph_digest"])
        if found != (digest, paddle.__version__, _digest(graph)):
            raise ValueError("the graph is stale or damaged")
        return graph

    def to_bytes(graph: Graph) -> bytes:
        return safetensors.numpy.save({name: np.frombuffer(content, np.uint8) for name, content in graph.items()})

    def from_bytes(content: bytes) -> Graph:
        return verified({name: array.tobytes() for name, array in safetensors.numpy.load(content).items()})

    if model_folder:
        with suppress(OSError, ValueError, KeyError):
            return verified({file.name: file.read_bytes() for file in (model_folder / GRAPH_FOLDER).iterdir()})
    name = cache.key(digest, paddle.__version__)
    return cache.remembered("exports", name, lambda: to_bytes(checked_graph(model)), from_bytes)


def checked_graph(model: Model) -> Graph:
    """Trace the model, and raise UserError if the graph does not compute what the model does."""
    inputs = {name: model.featurizer.inputs[name] for name in model.network.inputs}
    heads = [head for each in model.heads.predicting for head in each.heads]
    outputs = {f"{head.layer}.{name}": meaning for head in heads for name, meaning in head.outputs.items()}
    specs = [
        paddle.static.InputSpec([size if isinstance(size, int) else None for size in shape], dtype, name)
        for name, (dtype, shape, _) in inputs.items()
    ]
    with ascii_folder() as folder, runtime.quiet():
        traced = _Exported(model.network, lambda tensors: _traced(model.heads, list(outputs), tensors))
        exported = paddle.jit.to_static(traced, input_spec=[specs], full_graph=True)
        exported.eval()
        paddle.jit.save(exported, str(folder / "model"))
        for file in folder.glob("model.json"):
            with file.open("ab") as stream:  # Paddle says nothing when a full disk cuts it short, but this does
                stream.write(b"\n")
        # The .info file is a pickle, which Paddle Inference never reads.
        graph = {file.name: file.read_bytes() for file in folder.iterdir() if file.suffix != ".info"}
    if "model.pdmodel" in graph:
        graph["model.pdmodel"] = _without_call_stacks(graph["model.pdmodel"])
    signature = {
        "graph": "model.json" if "model.json" in graph else "model.pdmodel",
        "parameters": "model.pdiparams",
        "inputs": [{"name": name, **entry._asdict()} for name, entry in inputs.items()],
        "outputs": [{"name": name, "meaning": meaning} for name, meaning in outputs.items()],
        "output": next(iter(outputs.values())),
        "labels": model.heads.first.labels,
        "labels_by_layer": model.labels,
        "reading": reading_rules(model),
        "batch_tokens": model.network.graph_batch_tokens,
        "paddle": paddle.__version__,
        "model_digest": model.digest(),
        "graph_digest": _digest(graph),
    }
    graph[SIGNATURE] = json_bytes(signature)
    with runtime.in_float32():
        _check(model, InferenceEngine(graph))
    return graph


class _Exported(nn.Layer):
    def __init__(self, network: nn.Layer, outputs: Callable[[list[Tensor]], list[Tensor]]) -> None:
        super().__init__()
        self.network, self._outputs = network, outputs

    def forward(self, inputs: list[Tensor]) -> list[Tensor]:
        return self._outputs(inputs)


@paddle.jit.not_to_static
def _traced(heads: Heads, names: list[str], inputs: list[Tensor]) -> list[Tensor]:
    """Keeps Paddle from rewriting the network's source, which fails on such things as annotated variables."""
    tensors = {name: tensor for each in heads.predicting for name, tensor in each.outputs(*inputs).items()}
    return [tensors[name] for name in names]


def _without_call_stacks(stored: bytes) -> bytes:
    """Paddle 2.6 notes in each operation the files that made it, with their local paths."""
    program = paddle.base.core.ProgramDesc(stored)
    for block in map(program.block, range(program.num_blocks())):
        for operation in map(block.op, range(block.op_size())):
            operation.remove_attr("op_callstack")
    return bytes(program.serialize_to_string())


def _digest(graph: Mapping[str, bytes]) -> str:
    return hashlib.sha256(b"".join(graph[name] for name in sorted(graph) if name.startswith("model."))).hexdigest()


def _check(model: Model, engine: InferenceEngine) -> None:
    gaps = [0.0]
    for each in model.heads.predicting:
        head = each.heads[0]
        features = head.encode(head.examples(head.sample()))
        exported = engine.run(features, each.output_names)
        for name, rows in each.run(features).items():
            scale = 10 if name.endswith(".attention") else 1  # sharp attention magnifies rounding at each hop
            for static, dynamic in zip(exported[name], rows, strict=True):
                if dynamic.dtype.kind == "f":  # an id may fall either way at a tie
                    gaps.append(np.abs(static - dynamic).max() / max(scale, np.abs(dynamic).max()))
    if not (gap := np.max(gaps)) <= (_GPU_TOLERANCE if runtime.on_gpu() else _TOLERANCE):
        raise UserError(f"The exported graph differs from the dynamic one by {gap:.2g}, so it was not kept.")
