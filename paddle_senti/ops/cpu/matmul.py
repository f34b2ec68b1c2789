"""Matrix products inside kernels.

A recurrence multiplies a few rows by one matrix thousands of times, and a convolution writes into
strided tiles. BLAS would repack the matrix for every call; here it is packed once.
"""

import numpy as np
from numba import uintp

from paddle_senti.arrays import Floats
from paddle_senti.core.jit import inlined, kernel
from paddle_senti.ops.cpu.simd import WIDTH, add_to, full, load, load_whole, prefetch, store

DEPTH = 128  # rows of a panel that stay in the first-level cache
HEIGHT = 96  # rows of the left matrix that stay in the second


@kernel
def aligned(rows: int, columns: int) -> Floats:
    """An uninitialised matrix that starts on a cache line, so that no strip straddles two."""
    spare = np.empty(rows * columns + 16, np.float32)
    skip = -np.int64(spare.ctypes.data) % 64 // 4
    return spare[skip : skip + rows * columns].reshape(rows, columns)


large = aligned.py_func  # type: ignore[attr-defined]
"""`aligned` through NumPy's allocator, whose huge pages make fresh memory several times cheaper to touch."""


@kernel
def pack(matrix: Floats) -> Floats:
    """Rearrange [K, N], with contiguous rows, into panels [ceil(N / WIDTH), K, WIDTH]."""
    depth, count = matrix.shape[0], -(-matrix.shape[1] // WIDTH)
    panels = aligned(count * depth, WIDTH).reshape(count, depth, WIDTH)
    for k in range(depth):
        for panel in range(count):
            store(panels, (panel, k, 0), load(matrix, (k, panel * WIDTH)))
    return panels


@inlined
def _tile(
    left: Floats, panels: Floats, out: Floats, inner: tuple[int, int], panel: int, top: int, rows: int, add: bool
) -> None:
    """`rows` (1, 2, 4 or 6) rows by one panel. It is a constant, so each call keeps only its own sums."""
    column = panel * WIDTH
    for row in range(rows):
        prefetch(out, (top + row, column))  # it arrives while the sums are taken
    s0 = s1 = s2 = s3 = s4 = s5 = full(0)
    for k in range(uintp(inner[0]), uintp(inner[1])):  # unsigned indices skip Numba's check for negative ones
        right = load_whole(panels, (panel, k, 0))
        s0 += right * left[uintp(top), k]
        if rows > 1:
            s1 += right * left[uintp(top + 1), k]
        if rows > 2:
            s2 += right * left[uintp(top + 2), k]
            s3 += right * left[uintp(top + 3), k]
        if rows > 4:
            s4 += right * left[uintp(top + 4), k]
            s5 += right * left[uintp(top + 5), k]
    sums = (s0, s1, s2, s3, s4, s5)
    for row in range(rows):
        if add:
            add_to(out, (top + row, column), sums[row])
        else:
            store(out, (top + row, column), sums[row])


@kernel
def multiply(left: Floats, panels: Floats, out: Floats, add: bool) -> None:
    """`out = left @ matrix`, or `+=` with `add`, where `panels = pack(matrix)`."""
    height, depth = left.shape
    for block in range(0, height, HEIGHT):
        stop = min(height, block + HEIGHT)
        for first in range(0, depth, DEPTH):
            inner, adding = (first, min(depth, first + DEPTH)), add or first > 0
            for panel in range(panels.shape[0]):
                top = block
                while stop - top >= 6:
                    _tile(left, panels, out, inner, panel, top, 6, adding)
                    top += 6
                if stop - top >= 4:
                    _tile(left, panels, out, inner, panel, top, 4, adding)
                    top += 4
                if stop - top >= 2:
                    _tile(left, panels, out, inner, panel, top, 2, adding)
                    top += 2
                if top < stop:
                    _tile(left, panels, out, inner, panel, top, 1, adding)


@kernel
def matmul(left: Floats, right: Floats, out: Floats, add: bool) -> None:
    """`out = left @ right`, or `+=` with `add`. Only `left` may have strided rows."""
    packed = DEPTH if right.shape[0] > 8 * DEPTH else 8 * DEPTH  # a weight is packed whole, a long batch in pieces
    for start in range(0, right.shape[0], packed):
        multiply(left[:, start : start + packed], pack(right[start : start + packed]), out, add or start > 0)


@kernel
def transposed(matrix: Floats) -> Floats:
    """A contiguous copy of `matrix.T`, made in tiles that stay in cache."""
    rows, columns = matrix.shape
    out = aligned(columns, rows)
    for top in range(0, rows, 16):
        for column in range(uintp(columns)):
            for row in range(uintp(top), uintp(min(rows, top + 16))):
                out[column, row] = matrix[row, column]
    return out
