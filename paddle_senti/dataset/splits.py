"""Splits for data that comes without them."""

import random
from collections import defaultdict
from collections.abc import Sequence
from typing import TypeVar

from paddle_senti.dataset.examples import AnyExample, Example, labels_in
from paddle_senti.text.tokenizer import fingerprints

Item = TypeVar("Item", bound=AnyExample)

_BLOCK = 50


def hold_out(examples: Sequence[Item], *fractions: float, draw: int | None = None) -> list[list[Item]]:
    """Return what remains, then one part for each fraction.

    Each class is divided by a hash of the wording, so duplicates stay on one side, and neither the seed
    nor the order of the rows matters. A class too small to divide stays whole in what remains. Each
    `draw` is another random division of the same kind.
    """
    prints = fingerprints([example.text for example in examples]).tolist()
    label_of: dict[int, str] = {}
    for fingerprint, example in zip(prints, examples, strict=True):
        label = min(labels_in(example), default="")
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

    parts: list[list[Item]] = [[] for _ in range(len(fractions) + 1)]
    for fingerprint, example in zip(prints, examples, strict=True):
        parts[part_of.get(fingerprint, 0)].append(example)
    return parts


def hold_out_blocks(examples: Sequence[Example], every: int) -> tuple[list[Example], list[Example]]:
    """Hold out one block of neighbours in `every`: in IMDB, neighbours review the same film."""
    prints = fingerprints([example.text for example in examples]).tolist()
    is_held: dict[int, bool] = {}
    kept: list[Example] = []
    held: list[Example] = []
    for place, (fingerprint, example) in enumerate(zip(prints, examples, strict=True)):
        side = is_held.setdefault(fingerprint, place // _BLOCK % every == every - 1)  # a duplicate follows the first
        (held if side else kept).append(example)
    return kept, held
