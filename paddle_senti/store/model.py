"""A model, and the files that hold it: JSON and safetensors, never a pickle."""

import hashlib
import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import safetensors.numpy
from paddle import nn
from pydantic import TypeAdapter

from paddle_senti.arrays import Array
from paddle_senti.config import Config, parse_config
from paddle_senti.core.errors import UserError
from paddle_senti.features.base import Featurizer, Parser
from paddle_senti.heads import TASKS
from paddle_senti.ready import READY
from paddle_senti.store import packed

FORMAT_VERSION = 1
MANIFEST = "config.json"
WEIGHTS = "weights.safetensors"
_PARSER = "parser/"


class Model:
    def __init__(
        self,
        config: Config,
        labels: Sequence[str],
        featurizer: Featurizer,
        data_digest: str | None,
        parser: "Model | None" = None,
    ) -> None:
        """A model with new weights. `data_digest` identifies the data that it learns from."""
        self.config, self.labels, self.featurizer, self.data_digest = config, list(labels), featurizer, data_digest
        self.network = config.model.build(featurizer, len(labels))
        self.network.eval()
        self.task = TASKS[config.model.head](labels, featurizer, self.network)
        self.parser: Model | None = parser
        if parser:
            if parser.task.kind != config.features.parses:
                kind = "constituency" if config.features.parses == "brackets" else "dependency"
                raise UserError(f"features.parser must be a {kind} parser, and this is a {parser.config.model.name}.")
            featurizer.parser = parser.as_parser()  # type: ignore[attr-defined]

    def as_parser(self) -> Parser:
        task = self.task.parsing()
        return Parser(partial(task.structures, run=task.network.run), task.node_labels)

    def files(self) -> dict[str, bytes]:
        manifest = {
            "format_version": FORMAT_VERSION,
            "labels": self.labels,
            "config": self.config.model_dump(mode="json"),
            "data_digest": self.data_digest,
        }
        return {
            MANIFEST: json_bytes(manifest),
            WEIGHTS: safetensors.numpy.save(weights_of(self.network)),
            **self.featurizer.files(),
            **{_PARSER + name: content for name, content in (self.parser.files() if self.parser else {}).items()},
        }

    def digest(self) -> str:
        """Identifies all that an export depends on."""
        state = hashlib.sha256(repr((self.config.model, self.labels)).encode())
        state.update(safetensors.numpy.save(weights_of(self.network)))
        return state.hexdigest()

    @classmethod
    def from_files(cls, files: Mapping[str, bytes], origin: str) -> "Model":
        with _reading(origin):
            manifest = json.loads(files[MANIFEST])
            if (version := manifest["format_version"]) != FORMAT_VERSION:
                raise UserError(f"it has format version {version}; this release reads {FORMAT_VERSION}. Upgrade it.")
            config, labels = (
                parse_config(manifest["config"]),
                TypeAdapter(list[str]).validate_python(manifest["labels"]),
            )
            nested = {name.removeprefix(_PARSER): files[name] for name in files if name.startswith(_PARSER)}
            parser = cls.from_files(nested, _PARSER) if getattr(config.features, "parser", None) else None
            model = cls(config, labels, config.features.restore(files), manifest["data_digest"], parser)
            weights = safetensors.numpy.load(files[WEIGHTS])
        set_weights(model.network, weights, origin)
        return model

    @classmethod
    def read(cls, home: Path) -> "Model":
        """From a model folder, or from a packed model."""
        if home.is_file():
            return cls.from_files(packed.unpack(home), str(home))
        stored = (
            file for file in (*home.iterdir(), *home.glob(_PARSER + "*")) if file.suffix in (".json", ".safetensors")
        )
        return cls.from_files({file.relative_to(home).as_posix(): file.read_bytes() for file in stored}, str(home))


@contextmanager
def _reading(origin: str) -> Iterator[None]:
    again = "Copy the whole model folder again."
    try:
        yield
    except UserError as error:
        raise UserError(f"{origin}: {error}") from None
    except KeyError as error:
        raise UserError(f"{origin} is incomplete: {error} is missing. {again}") from None
    except (ValueError, TypeError, AttributeError, IndexError, RecursionError, safetensors.SafetensorError) as error:
        raise UserError(f"{origin} has a damaged file ({' '.join(str(error).split())[:200]}). {again}") from None


def find_model(source: str | Path) -> Path:
    """The model folder, given it or its run folder; or the file of a packed or a ready model."""
    path = Path(source).expanduser()
    for folder in (path / "model", path):
        if (folder / MANIFEST).is_file():
            return folder
    if path.suffix == ".zip" and path.is_file():
        return path
    if str(source) in READY:
        return READY[str(source)].file
    if (path / "checkpoint").is_dir():
        raise UserError(f"The run in {path} has not finished. Repeat its train command with --resume.")
    raise UserError(
        f"There is no model at {path}. Give a run folder, such as output/imdb_cnn, its model/ folder, "
        f"or a ready model: {', '.join(READY)}."
    )


def weights_of(network: nn.Layer) -> dict[str, Array]:
    return {name: tensor.numpy() for name, tensor in network.state_dict().items()}


def set_weights(network: nn.Layer, weights: Mapping[str, Array], origin: str) -> None:
    """Paddle's `set_state_dict` only warns about a mismatch, and leaves random weights in its place."""
    state = network.state_dict()
    problems = [f"{name} is missing" for name in state if name not in weights]
    for name, array in weights.items():
        if name not in state:
            problems.append(f"{name} is not part of it")
        elif list(array.shape) != list(state[name].shape) or array.dtype != "float32":
            problems.append(f"{name} is {array.dtype} {list(array.shape)}, not float32 {list(state[name].shape)}")
    if problems:
        raise UserError(
            f"The weights in {origin} do not fit the config's network and vocabulary: {'; '.join(problems)}."
        )
    for name, tensor in state.items():
        tensor.set_value(weights[name])


def json_bytes(content: object) -> bytes:
    return json.dumps(content, ensure_ascii=False, indent=2).encode(errors="backslashreplace") + b"\n"
