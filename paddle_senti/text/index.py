"""A table from 64-bit hashes to ids, for words and n-grams alike."""

import numpy as np
from numba import uint64

from paddle_senti.arrays import Array, Ints
from paddle_senti.core.jit import kernel

_EMPTY = np.uint64(0)
_ID_BITS = np.uint64(24)
MAX_KEYS = (1 << 24) - 2


class HashIndex:
    """Open addressing, with a hash's top 40 bits and its id in one word: a look-up reads one cache line.

    The hash's low bits choose the slot, so two keys are confused about once in 10**12 look-ups.
    """

    def __init__(self, keys: Array) -> None:
        self._slots = _build(keys, 1 << (3 * len(keys)).bit_length())

    def find(self, keys: Array, missing: int) -> Ints:
        """Each key's position in the original keys, or `missing`."""
        return _find(self._slots, keys, missing)


@kernel
def _build(keys: Array, size: int) -> Array:
    slots, mask = np.zeros(size, np.uint64), uint64(size - 1)
    for position, key in enumerate(keys):
        slot = key & mask
        while slots[slot] != _EMPTY:
            slot = (slot + uint64(1)) & mask
        slots[slot] = key >> _ID_BITS << _ID_BITS | uint64(position + 1)
    return slots


@kernel
def _find(slots: Array, keys: Array, missing: int) -> Ints:
    found, mask = np.empty(len(keys), np.int32), uint64(len(slots) - 1)
    entries = np.empty(256, np.uint64)
    for start in range(0, len(keys), len(entries)):
        block = keys[start : start + len(entries)]
        for i, key in enumerate(block):  # with no branch between them, these cache misses overlap
            entries[i] = slots[key & mask]
        for i, key in enumerate(block):
            slot, entry = key & mask, entries[i]
            while entry != _EMPTY and (entry ^ key) >> _ID_BITS:
                slot = (slot + uint64(1)) & mask
                entry = slots[slot]
            found[start + i] = missing if entry == _EMPTY else np.int64(entry ^ (key >> _ID_BITS << _ID_BITS)) - 1
    return found
