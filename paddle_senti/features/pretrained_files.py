"""Finding and reading a pretrained BERT or ERNIE. PaddleNLP is imported only when one is used."""

import importlib
import json
import logging
import pickle
import re
import warnings
from pathlib import Path
from typing import Any, NamedTuple

import safetensors.numpy

from paddle_senti.arrays import Array
from paddle_senti.core.errors import UserError
from paddle_senti.core.resources import Resource

logger = logging.getLogger(__name__)

FAMILIES = {"bert": "Bert", "ernie": "Ernie"}
_WEIGHT_FILES = ("model.safetensors", "model_state.pdparams")
_SHAPE_KEYS = (
    "vocab_size hidden_size num_hidden_layers num_attention_heads intermediate_size hidden_act "
    "max_position_embeddings type_vocab_size task_type_vocab_size use_task_id layer_norm_eps"
)
_PADDLE_NAMES = (
    (r"\.gamma$", ".weight"),
    (r"\.beta$", ".bias"),
    (r"embeddings\.LayerNorm", "embeddings.layer_norm"),
    (r"\.layer\.", ".layers."),
    (r"attention\.self\.([qkv])[a-z]+", r"self_attn.\1_proj"),
    (r"attention\.output\.dense", "self_attn.out_proj"),
    (r"attention\.output\.LayerNorm", "norm1"),
    (r"intermediate\.dense", "linear1"),
    (r"output\.dense", "linear2"),
    (r"output\.LayerNorm", "norm2"),
)


class Blueprint(NamedTuple):
    """All of an encoder but its weights."""

    family: str
    shape: dict[str, Any]
    pieces: list[str]
    lower_case: bool


def paddlenlp(module: str = "transformers") -> Any:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return importlib.import_module(f"paddlenlp.{module}")
    except ImportError as error:
        raise UserError(
            f"Pretrained encoders need PaddleNLP ({error}). Run `pip install 'paddle-senti[paddlenlp]'`, "
            "on Linux with Python 3.10 to 3.12."
        ) from None


def locate(name: str) -> tuple[Blueprint, Path]:
    """`name` is a folder, `owner/model` on the Hugging Face hub, or one of PaddleNLP's own names."""
    if Path(name).expanduser().is_dir():
        return _in_folder(Path(name).expanduser())
    return _in_folder(_from_hub(name)) if "/" in name else _from_paddlenlp(name)


def read_weights(file: Path) -> dict[str, Array]:
    """The weights under PaddleNLP's names, whichever library saved them."""
    try:
        if file.suffix == ".safetensors":
            stored = safetensors.numpy.load_file(file)
        else:
            with file.open("rb") as stream:
                stored = dict(_ArraysOnly(stream, encoding="latin1").load())
    except (safetensors.SafetensorError, pickle.UnpicklingError, EOFError, TypeError, ValueError) as error:
        raise UserError(f"{file} cannot be read as weights ({error}). Download it again.") from None
    weights = {}
    for name, array in stored.items():
        is_torch_matrix = ".layer." in name and array.ndim == 2
        for pattern, replacement in ((r"^(bert|ernie)\.", ""), *_PADDLE_NAMES):
            name = re.sub(pattern, replacement, name)
        weights[name] = array.T if is_torch_matrix else array
    return weights


class _ArraysOnly(pickle.Unpickler):
    """A `.pdparams` file is a pickle, and `paddle.load` would run any code in it."""

    def find_class(self, module: str, name: str) -> Any:
        if (module.partition(".")[0], name) not in (
            *(("numpy", part) for part in ("_reconstruct", "_frombuffer", "ndarray", "dtype")),
            ("collections", "OrderedDict"),
            ("_codecs", "encode"),
        ):
            raise pickle.UnpicklingError(f"it holds {module}.{name}, which is not an array")
        return super().find_class(module, name)


def _in_folder(folder: Path) -> tuple[Blueprint, Path]:
    weights = next((folder / name for name in _WEIGHT_FILES if (folder / name).exists()), None)
    if not (weights and (folder / "config.json").exists() and (folder / "vocab.txt").exists()):
        raise UserError(f"{folder} should hold config.json, vocab.txt and {' or '.join(_WEIGHT_FILES)}.")
    try:
        config, tokenizer = (
            dict(json.loads(file.read_bytes())) if file.exists() else {}
            for file in (folder / "config.json", folder / "tokenizer_config.json")
        )
    except (ValueError, TypeError) as error:
        raise UserError(f"{folder} has a damaged config file ({error}).") from None
    if (family := config.get("model_type", "bert")) not in FAMILIES:
        raise UserError(f"{folder} holds a {family} model. The encoder must be a BERT or an ERNIE.")
    return _blueprint(family, config, folder / "vocab.txt", tokenizer), weights


def _from_hub(name: str) -> Path:
    paddlenlp()
    import huggingface_hub

    logging.getLogger("httpx").setLevel(logging.WARNING)  # Paddle has turned on every library's log
    wanted = ["config.json", "tokenizer_config.json", "vocab.txt", *_WEIGHT_FILES]
    try:
        try:
            folder = Path(huggingface_hub.snapshot_download(name, allow_patterns=wanted, local_files_only=True))
            _in_folder(folder)
        except (OSError, UserError):
            logger.info(f"Downloading {name}")
            folder = Path(huggingface_hub.snapshot_download(name, allow_patterns=wanted))
    except (OSError, ValueError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise UserError(f"{name} is not a folder, and the Hugging Face hub did not give it: {cause}") from None
    return folder


def _from_paddlenlp(name: str) -> tuple[Blueprint, Path]:
    for family, prefix in FAMILIES.items():
        model, tokenizer = (getattr(paddlenlp(), prefix + part) for part in ("Model", "Tokenizer"))
        if name in model.pretrained_init_configuration:
            vocabulary, weights = (
                Resource(f"encoders/{name}/{file}", (owner.pretrained_resource_files_map[key][name],)).path()
                for owner, key, file in (
                    (tokenizer, "vocab_file", "vocab.txt"),
                    (model, "model_state", _WEIGHT_FILES[1]),
                )
            )
            config, casing = (owner.pretrained_init_configuration[name] for owner in (model, tokenizer))
            return _blueprint(family, config, vocabulary, casing), weights
    raise UserError(
        f"There is no encoder '{name}'. Give a folder, a hub name such as google-bert/bert-base-uncased, "
        "or a PaddleNLP name such as ernie-3.0-medium-zh."
    )


def _blueprint(family: str, config: dict[str, Any], vocabulary: Path, tokenizer: dict[str, Any]) -> Blueprint:
    shape = {key: config[key] for key in _SHAPE_KEYS.split() if key in config}
    pieces = vocabulary.read_text("utf-8").removesuffix("\n").split("\n")
    return Blueprint(family, shape, pieces, bool(tokenizer.get("do_lower_case", True)))
