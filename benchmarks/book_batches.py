"""The peers' batches and clock. Runs on Python 3.7 too."""

import sys
import time

import numpy as np

CHECKED = 16
"""The first test reviews, whose probabilities each peer must compute from our weights."""


def read(path, half):
    """The dictionary's size, and (ids, label) for each review."""
    stored = np.load(path)
    ids = np.split(stored[half + "_ids"], np.cumsum(stored[half + "_lengths"])[:-1])
    labels = stored[half + "_labels"].tolist()
    return int(stored["words"]), list(zip(ids, labels))  # noqa: B905


def check(found, expected, tolerance=1e-4):
    """Stop unless a peer's probabilities are ours."""
    gap = np.abs(found - expected).max()
    if not gap <= tolerance:
        sys.exit(f"The peer's probabilities differ from ours by {gap:.2g}.")


def seconds_for_all(step, rows, every, size=128):
    """Time every Nth group of 128 reviews, in batches of `size` and after one to warm up, and scale by tokens."""
    groups = [rows[start : start + 128] for start in range(0, len(rows), 128)][every // 2 :: every]
    batches = [group[start : start + size] for group in groups for start in range(0, len(group), size)]
    step(batches[0])
    start = time.perf_counter()
    for batch in batches:
        step(batch)
    seconds = time.perf_counter() - start
    timed_tokens = sum(len(ids) for batch in batches for ids, _ in batch)
    return seconds * sum(len(ids) for ids, _ in rows) / timed_tokens


def seconds_to_predict(step, rows, every):
    """With the chapter's batches, or with small ones that stay in the cache, whichever is faster."""
    return min(seconds_for_all(step, rows, every, size) for size in (128, 16, 4))
