"""A model, and the files that hold it: JSON and safetensors, never a pickle."""

import hashlib
import json
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path, PureWindowsPath
from typing import Any

import numpy as np
import safetensors.numpy
from paddle import nn
from pydantic import TypeAdapter

from paddle_senti.arrays import Array
from paddle_senti.config import Config, parse_config
from paddle_senti.core.errors import UserError
from paddle_senti.dataset.corpus import Labels
from paddle_senti.document import Layer
from paddle_senti.features.base import Featurizer, Parser
from paddle_senti.heads.passes import Heads
from paddle_senti.heads.syntax import SyntaxHead
from paddle_senti.ready import READY, terms_of
from paddle_senti.store import packed, parses
from paddle_senti.tables.labels import LabelledSettings

FORMAT_VERSION = 2
MANIFEST = "config.json"
WEIGHTS = "weights.safetensors"
_PARSER = "parser/"
_AGAIN = "Copy the whole model folder again."


class Model:
    format_version = FORMAT_VERSION
    """Of the files that it was read from."""

    def __init__(
        self,
        config: Config,
        labels: Labels,
        featurizer: Featurizer,
        data_digest: str | None,
        parser: "Model | None" = None,
        *,
        keep_parses: bool = False,
    ) -> None:
        """A model with new weights.

        `data_digest` identifies the data that it learns from. `parser` is for a featurizer that reads syntax, and
        `keep_parses` puts what it parses in the disk cache, as training wants.
        """
        if parser:
            featurizer = config.features.with_parser(featurizer, parser._as_parser(config.features.parses, keep_parses))
        if not config.layers:
            raise UserError(f"The network {config.model.name} has no head of its own. Name some, as in heads=[label].")
        self.config, self.featurizer, self.data_digest, self.parser = config, featurizer, data_digest, parser
        own_labels = labels.get(config.layers[0], ()) if config.model.head else ()
        self.network = config.model.build(featurizer, len(own_labels))
        if config.heads and not self.network.state_size:
            raise UserError(
                f"The network {config.model.name} cannot carry `heads`. Set model.name to encoder or bigru."
            )
        self.heads = Heads(self.network, config.model.head, config.heads, labels, featurizer)
        self.network.eval()

    @property
    def labels(self) -> Labels:
        return {layer: head.labels for layer, head in self.heads.items() if head.labels}

    def files(self) -> dict[str, bytes]:
        """What the model folder holds, apart from the export."""
        manifest = {
            "format_version": FORMAT_VERSION,
            "labels": self.heads.first.labels,
            "labels_by_layer": self.labels,
            "config": _without_local_paths(self.config),
            "data_digest": self.data_digest,
        }
        weights = weights_of(self.network)
        return {
            MANIFEST: json_bytes(manifest),
            WEIGHTS: safetensors.numpy.save(weights, {"checksum": _checksum(weights)}),
            **self.featurizer.files(),
            **{_PARSER + name: content for name, content in (self.parser.files() if self.parser else {}).items()},
        }

    def digest(self) -> str:
        """Identifies all that an export depends on."""
        state = hashlib.sha256(repr((self.config.model, self.config.heads, self.labels)).encode())
        state.update(safetensors.numpy.save(weights_of(self.network)))
        return state.hexdigest()

    @classmethod
    def from_files(cls, files: Mapping[str, bytes], origin: str) -> "Model":
        """The inverse of `files`. `origin` names them in messages."""
        with _reading(origin):
            manifest = _migrated(json.loads(files[MANIFEST]))
            config = parse_config(manifest["config"])
            labels = TypeAdapter(dict[Layer, list[str]]).validate_python(manifest["labels_by_layer"])
            nested = {name.removeprefix(_PARSER): files[name] for name in files if name.startswith(_PARSER)}
            parser = cls.from_files(nested, _PARSER) if config.features.parser_source() else None
            model = cls(config, labels, config.features.restore(files), manifest["data_digest"], parser)
            model.format_version, weights = manifest["format_version"], _checked(files, WEIGHTS)
            for name in files.keys() - {WEIGHTS}:
                if name.endswith(".safetensors") and not name.startswith(_PARSER):
                    _checked(files, name)
            problems = _assign(model.network, packed.restored(weights))
        _raise_if(problems, origin)
        return model

    @classmethod
    def read(cls, home: Path) -> "Model":
        """From a model folder, or from a packed model."""
        if home.is_file():
            model = cls.from_files(packed.unpack(home, WEIGHTS), str(home))
            model.config = model.config.with_terms(terms_of(home))
            return model
        stored = [*home.iterdir(), *home.glob(_PARSER + "*")]
        names = [file.relative_to(home).as_posix() for file in stored if file.suffix in (".json", ".safetensors")]
        return cls.from_files({name: (home / name).read_bytes() for name in names}, str(home))

    def _as_parser(self, layer: Layer | None, keep_parses: bool) -> Parser:
        head = self.heads.get(layer) if layer else None
        if not isinstance(head, SyntaxHead):
            raise UserError(f"features.parser must be a parser of {layer}, and this is a {self.config.model.name}.")
        parser = Parser(head.structures, head.node_labels)
        return parses.cached(parser, self.digest()) if keep_parses else parser


def _migrated(manifest: dict[str, Any]) -> dict[str, Any]:
    version = manifest["format_version"]
    if version not in range(1, FORMAT_VERSION + 1):
        raise UserError(f"it has format version {version}; this release reads up to {FORMAT_VERSION}. Upgrade it.")
    if version == 1:  # one head, with one list of labels
        manifest["labels_by_layer"] = {parse_config(manifest["config"]).layers[0]: manifest["labels"]}
    return manifest


def _without_local_paths(config: Config) -> dict[str, Any]:
    """The config with only the last part of each path, as the rest may name a person or a client."""

    def shortened(value: Any) -> Any:
        if isinstance(value, dict):
            return {
                key: item if key in LabelledSettings.model_fields else shortened(item) for key, item in value.items()
            }
        if isinstance(value, list):
            return list(map(shortened, value))
        is_path = isinstance(value, Path) or (isinstance(value, str) and _names_a_local_file(value))
        return PureWindowsPath(value).name if is_path else value  # this kind of path takes either slash

    return {**shortened(config.model_dump()), "output_dir": "."}


def _names_a_local_file(text: str) -> bool:
    """As against a built-in corpus, a file on the data path or a model on the hub."""
    return bool(PureWindowsPath(text).anchor) or text.startswith(("~", ".")) or Path(text).exists()


def _checksum(weights: Mapping[str, Array]) -> str:
    value = 0
    for name in sorted(weights):
        value = zlib.crc32(np.ascontiguousarray(weights[name]).data, value)
    return str(value)


def _checked(files: Mapping[str, bytes], name: str) -> dict[str, Array]:
    """The arrays of a safetensors file, which must be finite and match the checksum in its header, if it has one."""
    content = files[name]
    weights = safetensors.numpy.load(content)
    if not all(np.isfinite(array).all() for array in weights.values() if array.dtype.kind == "f"):
        raise ValueError(f"{name} has NaN or infinite numbers")
    header = json.loads(content[8 : 8 + int.from_bytes(content[:8], "little")])
    if (checksum := header.get("__metadata__", {}).get("checksum")) and checksum != _checksum(weights):
        raise ValueError(f"{name} does not match its checksum")
    return weights


@contextmanager
def _reading(origin: str) -> Iterator[None]:
    try:
        yield
    except UserError as error:
        raise UserError(f"{origin}: {error}") from None
    except KeyError as error:
        raise UserError(f"{origin} is incomplete: {error} is missing. {_AGAIN}") from None
    except (ValueError, TypeError, AttributeError, IndexError, RecursionError, safetensors.SafetensorError) as error:
        raise UserError(f"{origin} has a damaged file ({' '.join(str(error).split())[:200]}). {_AGAIN}") from None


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


def layer_named(source: str | Path) -> Layer | None:
    """The one layer that `source` stands for, if it is the name of a ready model's head."""
    ready = READY.get(str(source))
    return ready.layer if ready and ready.layer and find_model(source) == ready.file else None


def weights_of(network: nn.Layer) -> dict[str, Array]:
    return {name: tensor.numpy() for name, tensor in network.state_dict().items()}


def set_weights(network: nn.Layer, weights: Mapping[str, Array], origin: str) -> None:
    """Paddle's `set_state_dict` only warns about a mismatch, and leaves random weights in its place."""
    _raise_if(_assign(network, weights.items()), origin)


def _assign(network: nn.Layer, weights: Iterable[tuple[str, Array]]) -> list[str]:
    """Set the weights that fit, and describe those that do not."""
    unset, problems = dict(network.state_dict()), []
    for name, array in weights:
        if (tensor := unset.pop(name, None)) is None:
            problems.append(f"{name} is not part of it")
        elif list(array.shape) != list(tensor.shape) or array.dtype != "float32":
            problems.append(f"{name} is {array.dtype} {list(array.shape)}, not float32 {list(tensor.shape)}")
        else:
            tensor.set_value(array)
    return [*(f"{name} is missing" for name in unset), *problems]


def _raise_if(problems: Sequence[str], origin: str) -> None:
    if problems:
        raise UserError(
            f"The weights in {origin} do not fit the config's network and vocabulary: {'; '.join(problems)}."
        )


def json_bytes(content: object) -> bytes:
    return json.dumps(content, ensure_ascii=False, indent=2).encode(errors="backslashreplace") + b"\n"
