"""Sums of table rows, without the [texts, ids, columns] array between."""

from paddle_senti.arrays import Floats, Ints
from paddle_senti.jit import kernel


@kernel
def sum_rows(table: Floats, ids: Ints, sums: Floats) -> None:
    for text in range(len(ids)):
        for column in range(table.shape[1]):
            total = 0.0
            for row in ids[text]:
                if not 0 <= row < len(table):
                    raise ValueError("an id is outside the table")
                total += table[row, column]
            sums[text, column] = total
