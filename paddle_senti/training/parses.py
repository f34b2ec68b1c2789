"""Keeping a corpus's parses between runs: parsing takes longer than an epoch."""

import hashlib
import json
from collections.abc import Sequence

import safetensors.numpy

from paddle_senti.arrays import Ragged
from paddle_senti.core import files, progress, resources
from paddle_senti.features.base import Parser

_FEWEST_TEXTS = 50


def cached(parser: Parser, identity: str) -> Parser:
    def structures(texts: Sequence[str]) -> Ragged:
        if len(texts) < _FEWEST_TEXTS:
            return parser.structures(texts)
        key = hashlib.sha256(json.dumps([identity, list(texts)]).encode()).hexdigest()[:24]
        file = resources.cache_folder() / "parses" / f"{key}.safetensors"
        if not file.exists():
            with progress.stage(f"Parsing {len(texts):,} texts"):
                parsed = parser.structures(texts)
            files.write(
                file, safetensors.numpy.save({"values": parsed.values.astype("int32"), "offsets": parsed.offsets})
            )
        return Ragged(**safetensors.numpy.load(file.read_bytes()))

    return parser._replace(structures=structures)
