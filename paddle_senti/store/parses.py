"""Keeping a corpus's parses between runs: parsing takes longer than an epoch."""

from collections.abc import Sequence

import safetensors.numpy

from paddle_senti.arrays import Ragged
from paddle_senti.core import cache, progress
from paddle_senti.features.base import Parser

_FEWEST_TEXTS = 50


def cached(parser: Parser, identity: str) -> Parser:
    """The same `parser`, with its results kept on disk. `identity` stands for its weights."""

    def parsed(texts: Sequence[str]) -> bytes:
        with progress.stage(f"Parsing {len(texts):,} texts"):
            found = parser.structures(texts)
        return safetensors.numpy.save({"values": found.values.astype("int32"), "offsets": found.offsets})

    def structures(texts: Sequence[str]) -> Ragged:
        if len(texts) < _FEWEST_TEXTS:
            return parser.structures(texts)
        name = cache.key(identity, list(texts))
        return Ragged(**cache.remembered("parses", name, lambda: parsed(texts), safetensors.numpy.load))

    return parser._replace(structures=structures)
