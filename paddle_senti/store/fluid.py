"""Reading the weights that `fluid.io.save_inference_model` wrote for the book's networks."""

import io
import math
import re
import struct
from collections.abc import Iterator, Mapping
from pathlib import Path

import numpy as np

from paddle_senti.arrays import Array
from paddle_senti.core.errors import UserError

_PARAMETER = re.compile(r"(embedding|sequence_conv|fc|lstm)_(\d+)\.([wb])_(\d+)")
_FLOAT32 = 5


def read_weights(folder: Path) -> dict[str, Array]:
    files = [file for file in sorted(folder.glob("*")) if _PARAMETER.fullmatch(file.name)]
    if not files:
        raise UserError(f"{folder} is not a model saved by the book's chapter: it has no file like embedding_0.w_0.")
    return rename({file.name: read_tensor(file) for file in files})


def rename(parameters: Mapping[str, Array]) -> dict[str, Array]:
    """From Fluid's names to ours. Only the order of the layers counts: a notebook cell run twice numbers them on."""
    parsed = {match.groups(): array for name, array in parameters.items() if (match := _PARAMETER.fullmatch(name))}
    renamed = {}
    for (kind, number, role, index), array in parsed.items():
        place = len({other[1] for other in parsed if other[0] == kind and int(other[1]) < int(number)})
        layer = kind if kind == "embedding" and place == 0 else f"{kind}.{place}"
        renamed[f"{layer}.{'bias' if role == 'b' else f'weights.{index}' if kind == 'fc' else 'weight'}"] = array
    return renamed


def read_tensor(path: Path) -> Array:
    """Version, LoD levels, version, a protobuf TensorDesc with its size before it, then the numbers."""
    stream = io.BytesIO(path.read_bytes())
    try:
        *zeros, size = struct.unpack("<IQII", stream.read(20))
        fields = list(_varints(stream.read(min(size, 100))))  # tag, value, tag, value...
        shape, data = fields[3::2], stream.read()
        if any(zeros) or fields[:2] != [8, _FLOAT32] or set(fields[2::2]) != {16}:
            raise ValueError("its header is not that of a float32 parameter")
        if len(data) != 4 * math.prod(shape):
            raise ValueError(f"it has {len(data):,} bytes for the shape {shape}")
        return np.frombuffer(data, "<f4").reshape(shape).copy()
    except (struct.error, ValueError) as error:
        raise UserError(f"{path} is not a whole Fluid tensor: {error}.") from None


def _varints(content: bytes) -> Iterator[int]:
    value = shift = 0
    for byte in content:
        value, shift = value | (byte & 0x7F) << shift, shift + 7
        if byte < 0x80:
            yield value
            value = shift = 0
