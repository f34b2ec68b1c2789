"""A model in one small zip file, as the ready models are kept. Large arrays are rounded, then deflated."""

import io
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from pathlib import Path

import numpy as np
import safetensors.numpy

from paddle_senti.arrays import Array
from paddle_senti.core.errors import UserError

MAX_UNPACKED_BYTES = 2 << 30
_SMALLEST_ROUNDED = 20_000
_LEVELS_PER_DEVIATION = 6  # the error is 5% of a column's root mean square, and a number deflates to under 5 bits
_FINER_LEVELS = {
    "encoder.embeddings.": 12,
    "encoder.encoder.": 24,
    "added.": 40,
}  # errors add up over a transformer's layers
_STEPS = ".steps"


def pack(files: Mapping[str, bytes]) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, stored in files.items():
            if name.endswith(".safetensors"):
                arrays = safetensors.numpy.load(stored).items()
                stored = safetensors.numpy.save({k: v for entry in arrays for k, v in _rounded(*entry).items()})
            archive.writestr(zipfile.ZipInfo(name), stored, zipfile.ZIP_DEFLATED)  # undated, so that it repeats
    return content.getvalue()


def unpack(path: Path, left_rounded: str) -> dict[str, bytes]:
    """The files. The one named `left_rounded` is left for `restored`, which spares a large model's copies."""
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise UserError(f"{path} unpacks to more than {MAX_UNPACKED_BYTES >> 30} GB, which is the limit.")
            files = {name: archive.read(name) for name in archive.namelist()}
        for name in files:
            if name.endswith(".safetensors") and name != left_rounded:
                files[name] = safetensors.numpy.save(dict(restored(safetensors.numpy.load(files[name]))))
        return files
    except (zipfile.BadZipFile, zlib.error, safetensors.SafetensorError, RuntimeError, ValueError, EOFError) as error:
        raise UserError(f"{path} is damaged ({error}). Copy it again.") from None


def _rounded(name: str, array: Array) -> dict[str, Array]:
    if array.dtype.kind != "f" or array.size < _SMALLEST_ROUNDED:
        return {name: array}
    columns = array.reshape(-1, array.shape[-1]).astype(np.float32)
    levels = next((count for start, count in _FINER_LEVELS.items() if name.startswith(start)), _LEVELS_PER_DEVIATION)
    steps = np.maximum(np.sqrt((columns**2).mean(axis=0)) / levels, np.abs(columns).max(axis=0) / 127)
    steps = steps.clip(1e-4 if array.dtype == np.float16 else 1e-12).astype(array.dtype)
    return {name: np.round(array / steps).clip(-127, 127).astype(np.int8), name + _STEPS: steps}


def restored(arrays: Mapping[str, Array]) -> Iterator[tuple[str, Array]]:
    """The `arrays` by name, one at a time, with those that `pack` rounded as floats again."""
    for name, array in arrays.items():
        if (steps := arrays.get(name + _STEPS)) is not None:
            yield name, (array * steps.astype(np.float32)).astype(steps.dtype, copy=False)
        elif not name.endswith(_STEPS):
            yield name, array
