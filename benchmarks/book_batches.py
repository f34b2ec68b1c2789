"""The peers' batches and clock. Runs on Python 3.7 too."""

import time

import numpy as np


def read(path, half):
    """The dictionary's size, and (ids, label) for each review."""
    stored = np.load(path)
    ids = np.split(stored[half + "_ids"], np.cumsum(stored[half + "_lengths"])[:-1])
    return int(stored["words"]), [(row, int(label)) for row, label in zip(ids, stored[half + "_labels"])]  # noqa: B905


def seconds_for_all(step, rows, every):
    """Time every Nth batch of 128, after one to warm up, and scale by tokens."""
    batches = [rows[start : start + 128] for start in range(0, len(rows), 128)][every // 2 :: every]
    step(batches[0])
    start = time.perf_counter()
    for batch in batches:
        step(batch)
    share = sum(len(ids) for batch in batches for ids, _ in batch) / sum(len(ids) for ids, _ in rows)
    return (time.perf_counter() - start) / share
