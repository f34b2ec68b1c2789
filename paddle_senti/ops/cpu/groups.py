"""Dividing a packed batch among threads."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from paddle_senti.arrays import Ints, offsets_of


class Group(NamedTuple):
    """Some neighbouring texts, and their rows among the packed tokens."""

    texts: slice
    tokens: slice


def groups_of(lengths: Ints, parts: int) -> list[Group]:
    """At most so many groups of whole texts, with about as many tokens in each. None is without tokens."""
    starts = offsets_of(lengths)
    borders = starts.searchsorted(starts[-1] * np.arange(parts + 1) // parts).tolist()
    groups = [Group(slice(first, stop), slice(starts[first], starts[stop])) for first, stop in pairwise(borders)]
    return [group for group in groups if group.tokens.stop > group.tokens.start]
