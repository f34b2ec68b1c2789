"""The one disk cache, for results that take long to make and can be made again."""

import hashlib
import json
import logging
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import platformdirs
from safetensors import SafetensorError

from paddle_senti.core import files

Value = TypeVar("Value")

logger = logging.getLogger(__name__)


def folder() -> Path:
    return Path(os.environ.get("PADDLE_SENTI_CACHE") or platformdirs.user_cache_dir("paddle_senti")).expanduser()


def key(*parts: Any) -> str:
    """A file name that stands for `parts`, which are anything that JSON holds."""
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:24]


def remembered(kind: str, name: str, make: Callable[[], bytes], read: Callable[[bytes], Value]) -> Value:
    """`read` of the entry `name` among those of a `kind`. A missing or damaged entry comes from `make`, and is kept."""
    entry = folder() / kind / name
    try:
        return read(entry.read_bytes())
    except (OSError, ValueError, KeyError, SafetensorError):
        content = make()
    try:
        files.write(entry, content)
    except OSError as error:
        logger.warning(f"{entry.parent} cannot be written to ({error.strerror}), so this work will be done again.")
    return read(content)
