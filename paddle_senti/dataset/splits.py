"""Splits for data that comes without them."""

import random
from collections import defaultdict
from collections.abc import Sequence

from paddle_senti.dataset.corpus import texts_of
from paddle_senti.document import Document
from paddle_senti.text.tokenizer import fingerprints

_BLOCK = 50


def hold_out(documents: Sequence[Document], *fractions: float, draw: int | None = None) -> list[list[Document]]:
    """Return what remains, then one part for each fraction.

    Each class is divided by a hash of the wording, so duplicates stay on one side, and neither the seed
    nor the order of the rows matters. A class too small to divide stays whole in what remains. Each
    `draw` is another random division of the same kind.
    """
    prints = fingerprints(texts_of(documents)).tolist()
    label_of: dict[int, str] = {}
    for fingerprint, document in zip(prints, documents, strict=True):
        label = min([*document.labels("label"), *document.labels("polarity")], default="")
        label_of[fingerprint] = min(label, label_of.get(fingerprint, label))
    by_label = defaultdict(list)
    for fingerprint in sorted(label_of):
        by_label[label_of[fingerprint]].append(fingerprint)

    part_of: dict[int, int] = {}
    for remaining in by_label.values():
        if draw is not None:
            random.Random(draw).shuffle(remaining)
        sizes = [int(len(remaining) * fraction + 0.5) for fraction in fractions]
        for part, size in reversed(list(enumerate(sizes, 1))):
            part_of.update((remaining.pop(), part) for _ in range(min(size, len(remaining) - 1)))

    parts: list[list[Document]] = [[] for _ in range(len(fractions) + 1)]
    for fingerprint, document in zip(prints, documents, strict=True):
        parts[part_of.get(fingerprint, 0)].append(document)
    return parts


def hold_out_blocks(documents: Sequence[Document], every: int) -> tuple[list[Document], list[Document]]:
    """Hold out one block of neighbours in `every`: in IMDB, neighbours review the same film."""
    prints = fingerprints(texts_of(documents)).tolist()
    is_held: dict[int, bool] = {}
    kept: list[Document] = []
    held: list[Document] = []
    for place, (fingerprint, document) in enumerate(zip(prints, documents, strict=True)):
        side = is_held.setdefault(fingerprint, place // _BLOCK % every == every - 1)  # a duplicate follows the first
        (held if side else kept).append(document)
    return kept, held
