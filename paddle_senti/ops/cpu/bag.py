"""Sums of table rows, without the [texts, ids, columns] array between."""

from collections.abc import Sequence

import numpy as np
from numba import uintp

from paddle_senti.arrays import Floats, Ints
from paddle_senti.core.jit import kernel
from paddle_senti.ops.cpu.bridge import Backward
from paddle_senti.ops.cpu.recurrence import scatter


@kernel
def sum_rows(table: Floats, ids: Ints, sums: Floats) -> None:
    totals = np.empty(table.shape[1])
    for text in range(len(ids)):
        totals[:] = 0
        for row in ids[text]:
            if not 0 <= row < len(table):
                raise ValueError("an id is outside the table")
            for column in range(len(totals) if row else 0):
                totals[column] += table[uintp(row), column]
        for column, total in enumerate(totals):
            sums[text, column] = total


def span_mean(rows: Ints, spans: Ints, inputs: Sequence[Floats], training: bool) -> tuple[Floats, Backward]:
    (table,) = inputs
    places = np.arange(rows.shape[1])
    texts, tokens = np.nonzero((places >= spans[:, :1]) & (places < spans[:, 1:]))
    words = rows[texts, tokens]
    weights = 1 / (spans[texts, 1:] - spans[texts, :1]).astype(np.float32)
    means = np.zeros((len(rows), table.shape[1]), np.float32)
    scatter(table[words] * weights, texts, means)

    def backward(d_means: Floats) -> Sequence[Floats]:
        d_table = np.zeros_like(table)
        scatter(d_means[texts] * weights, words, d_table)
        return [d_table]

    return means, backward
