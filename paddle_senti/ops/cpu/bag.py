"""Sums of table rows, without the [texts, ids, columns] array between."""

import numpy as np
from numba import uintp

from paddle_senti.arrays import Floats, Ints
from paddle_senti.core.jit import kernel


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
