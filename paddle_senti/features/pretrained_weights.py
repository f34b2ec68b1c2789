"""Reading a checkpoint's weights, whichever library saved them."""

import pickle
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import safetensors

from paddle_senti.arrays import Array
from paddle_senti.core.errors import UserError

_PADDLE_NAMES = (
    (r"^(bert|ernie|roberta)\.", ""),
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


def read_weights(file: Path) -> Iterator[tuple[str, Array]]:
    """The weights under PaddleNLP's names, one at a time."""
    try:
        for name, array in _stored(file):
            is_torch_matrix = ".layer." in name and array.ndim == 2
            for pattern, replacement in _PADDLE_NAMES:
                name = re.sub(pattern, replacement, name)
            yield name, array.T if is_torch_matrix else array
    except (safetensors.SafetensorError, pickle.UnpicklingError, EOFError, TypeError, ValueError) as error:
        raise UserError(f"{file} cannot be read as weights ({error}). Download it again.") from None


def _stored(file: Path) -> Iterator[tuple[str, Array]]:
    if file.suffix == ".safetensors":
        with safetensors.safe_open(file, "numpy") as stored:
            yield from ((name, stored.get_tensor(name)) for name in stored.keys())  # noqa: SIM118 (not a dict)
    else:
        with file.open("rb") as stream:
            yield from dict(_ArraysOnly(stream, encoding="latin1").load()).items()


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
