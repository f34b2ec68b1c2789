"""Dividing a set that comes whole, and tidying every split."""

import zlib
from collections import defaultdict
from collections.abc import Iterable

from corpora.leaks import wording
from corpora.source import SPLITS, Annotated, Splits

_DEV_SHARE, _MOST_DEV = 0.05, 1000


def divided(documents: Iterable[Annotated], test_share: float = 0) -> Splits:
    """Split `documents` by a hash of their wording, with a test split if `test_share` is above 0."""
    documents = list(documents)
    dev_share = min(_DEV_SHARE, _MOST_DEV / len(documents))
    splits: Splits = {split: [] for split in SPLITS}
    for document in documents:
        place = zlib.crc32(wording(document.text).encode()) / 2**32
        if place < dev_share:
            splits["dev"].append(document)
        else:
            splits["test" if place >= 1 - test_share else "train"].append(document)
    return splits


def tidied(splits: Splits) -> Splits:
    """Drop what is blank or has no known layer, then repeats, then training texts whose labels conflict.

    A test split keeps its repeats, so that scores on it compare with published ones.
    """
    train, dev, test = ([d for d in splits.get(split, []) if _is_usable(d)] for split in SPLITS)
    return {
        "train": [copies[0] for copies in _copies(train) if len({copy.label for copy in copies} - {None}) < 2],
        "dev": [copies[0] for copies in _copies(dev)],
        "test": test,
    }


def _is_usable(document: Annotated) -> bool:
    layers = (document.label, document.aspects, document.given_aspects)
    return bool(document.text.strip()) and any(layer is not None for layer in layers)


def _copies(documents: Iterable[Annotated]) -> Iterable[list[Annotated]]:
    by_spelling = defaultdict(list)  # not by wording: an emoji or a question mark can change the label
    for document in documents:
        by_spelling["".join(document.text.casefold().split())].append(document)
    return by_spelling.values()
