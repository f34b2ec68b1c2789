"""Matrix products in bfloat16 or int8, where the processor has the instructions, and otherwise in float32.

Matrices go in and come out as float32 with contiguous rows. Only the packed right-hand matrix, its *panels*,
is kept in low precision, and their dtype selects the arithmetic. A layer `y = x @ w + b` is:

    kind = for_training()                                    # or for_prediction()
    multiply(x, pack(w, kind), b, y, False)
    multiply(d_y, pack_transposed(w, kind), NO_BIAS, d_x, False)
    outer(pack(x, kind), pack(d_y, kind), d_w, False)        # d_w = x.T @ d_y

int8 rounds each row of `x` and each column of `w` to a scale of its own. In every kind, a row's result does not
depend on the other rows. All functions are serial and release the GIL, and kernels may call those that are kernels.
"""

from typing import Any

import numpy as np
from numba import uintp

from paddle_senti import runtime
from paddle_senti.arrays import Array, Floats
from paddle_senti.core.jit import inlined, kernel
from paddle_senti.ops.cpu import bits
from paddle_senti.ops.cpu.bits import ROUNDER, bfloat16, dot, holds_integers, per_word
from paddle_senti.ops.cpu.matmul import aligned, large
from paddle_senti.ops.cpu.simd import (
    SQUARE,
    WIDTH,
    Strip,
    full,
    keep_rolled,
    largest,
    load,
    load_whole,
    maximum,
    minimum,
    prefetch,
    prefetch_line,
    store,
    transpose,
)

Kind = np.dtype[Any]
FLOAT32, BFLOAT16, INT8 = np.dtype(np.float32), np.dtype(np.uint32), np.dtype(np.int32)
NO_BIAS = np.zeros(0, np.float32)

_PER_WORD = {np.dtype(name): count for name, count in bits.PER_WORD.items()}  # a dtype's `name` is slow
_LOWEST = bits.INTEGER_DOT.lowest if bits.INTEGER_DOT else 0
_BLOCK_WORDS = 80_000  # of the left matrix, which stay in the second-level cache
_OUTER_DEPTH = 512


def for_training() -> Kind:
    """bfloat16, unless the processor lacks it or the user has asked for float32."""
    return BFLOAT16 if bits.HAS_BFLOAT16 and not runtime.keeps_float32() else FLOAT32


def for_prediction() -> Kind:
    """int8, unless the processor lacks it or the user has asked for float32."""
    return INT8 if bits.INTEGER_DOT and not runtime.keeps_float32() else FLOAT32


def words_for(rows: int, kind: Kind) -> int:
    """How deep panels must be for so many rows. int8 adds each column's scale and its sum."""
    return -(-rows // _PER_WORD[kind]) + 2 * (kind == INT8)


def empty_panels(depth: int, columns: int, kind: Kind) -> Array:
    """Room for `pack_into`, `depth` words deep."""
    count = -(-columns // WIDTH)
    return large(count * depth, WIDTH).view(kind).reshape(count, depth, WIDTH)  # type: ignore[no-any-return]


def pack(matrix: Floats, kind: Kind) -> Array:
    """The panels of `matrix` [K, N]: [ceil(N / WIDTH), words_for(K), WIDTH]."""
    panels = empty_panels(words_for(len(matrix), kind), matrix.shape[1], kind)
    if kind == INT8:
        quantize_into(matrix, panels)
    else:
        pack_into(matrix, panels, 0)
    return panels


def pack_transposed(matrix: Floats, kind: Kind) -> Array:
    """The panels of `matrix.T`, in float32 or bfloat16."""
    panels = empty_panels(words_for(matrix.shape[1], kind), len(matrix), kind)
    pack_transposed_into(matrix, panels)
    return panels


@kernel
def pack_into(matrix: Floats, panels: Array, first: int) -> None:
    """`pack` in float32 or bfloat16, from word `first` on, so that threads can each pack rows of their own."""
    rows, group = len(matrix), per_word(panels)
    for row in range(0, rows, group):
        for panel in range(len(panels)):
            word = load(matrix, (row, panel * WIDTH))
            if group == 2:
                below = load(matrix, (row + 1, panel * WIDTH)) if row + 1 < rows else full(0)
                word = bits.plus(bfloat16(word), bits.shifted_up(bfloat16(below), 16))
            store(panels, (panel, first + row // group, 0), word)


@kernel
def quantize_into(matrix: Floats, panels: Array) -> None:
    """`pack` in int8."""
    rows, group, depth = len(matrix), per_word(panels), panels.shape[1] - 2
    size = 32 // group
    for panel in range(len(panels)):
        peak, sums = full(1e-30), full(0)
        for row in range(rows):
            values = load(matrix, (row, panel * WIDTH))
            peak = maximum(peak, maximum(values, 0 - values))
            sums += values * 0  # a NaN must reach the results
        inverse = 127 / peak
        for k in range(depth):
            word = full(0)
            for row in range(k * group, min(rows, (k + 1) * group)):
                code = load(matrix, (row, panel * WIDTH)) * inverse + ROUNDER
                sums += code - ROUNDER
                word = bits.plus(word, bits.shifted_up(bits.both(code, (1 << size) - 1), row % group * size))
            store(panels, (panel, k, 0), word)
        store(panels, (panel, depth, 0), peak / 127)
        store(panels, (panel, depth + 1, 0), sums * peak / 127)


@kernel
def pack_transposed_into(matrix: Floats, panels: Array) -> None:
    depth = panels.shape[1]
    words, ranges = _room_for(SQUARE, matrix.shape[1], panels)
    for top in range(0, len(panels) * WIDTH, SQUARE):
        if top + SQUARE > len(matrix):
            words[:] = 0
        _narrow(matrix, top, min(SQUARE, len(matrix) - top), words, ranges)
        panel, column = top // WIDTH, top % WIDTH
        for k in range(0, depth - SQUARE + 1, SQUARE):
            transpose(words, (0, k), panels, (panel, k, column))
        for k in range(depth - depth % SQUARE, depth):
            for row in range(SQUARE):
                panels[panel, k, column + row] = words[row, k]


@inlined
def _room_for(rows: int, columns: int, panels: Array) -> tuple[Array, Floats]:
    """Where `_narrow` writes. The spare cache line keeps rows from falling into the same set of the cache."""
    width = -(-columns // WIDTH) * WIDTH // per_word(panels) + 16
    return aligned(rows, width).view(panels.dtype), np.empty((rows, 2), np.float32)


@inlined
def _narrow(matrix: Floats, top: int, rows: int, words: Array, ranges: Floats) -> None:
    """Round some rows into `words`. An integer stands for itself times `ranges[row, 0]`, plus `ranges[row, 1]`."""
    for row in range(rows):
        inverse = shift = np.float32(0)
        if holds_integers(words):
            high = low = full(0)
            for column in range(0, matrix.shape[1], WIDTH):
                values = load(matrix, (top + row, column))
                high, low = maximum(high, values), minimum(low, values)
            reach = largest(0 - low)
            scale = max((largest(high) + reach) / np.float32(255), np.float32(1e-30))
            inverse = np.float32(1) / scale
            zero = np.rint(reach * inverse) + np.float32(_LOWEST)
            ranges[row, 0], ranges[row, 1], shift = scale, -zero * scale, zero + np.float32(ROUNDER)
        for column in range(0, matrix.shape[1], WIDTH):
            values = load(matrix, (top + row, column))
            if holds_integers(words):
                values = minimum(values * inverse + shift, ROUNDER + _LOWEST + 255)
                values = maximum(values, ROUNDER + _LOWEST)
            elif per_word(words) == 2:
                values = bfloat16(values)
            bits.store_parts(words, (row, column // per_word(words)), values)


@inlined
def _sums(left: Array, top: int, rows: int, panels: Array, panel: int, inner: Any, pace: int) -> tuple[Strip, ...]:
    """`rows` (a constant: 1, 2, 4 or 6) rows of words by one panel, fetching `pace` words of the next a step."""
    s0 = s1 = s2 = s3 = s4 = s5 = full(0)
    ahead = top // 6 * pace * panels.shape[1]
    for k in range(uintp(inner[0]), uintp(inner[1])):  # unsigned indices skip Numba's check for negative ones
        keep_rolled()
        right = load_whole(panels, (panel, k, 0))
        prefetch_line(panels, (panel + 1, 0, ahead + pace * np.intp(k)))
        s0 = dot(s0, left[uintp(top), k], right)
        if rows > 1:
            s1 = dot(s1, left[uintp(top + 1), k], right)
        if rows > 2:
            s2 = dot(s2, left[uintp(top + 2), k], right)
            s3 = dot(s3, left[uintp(top + 3), k], right)
        if rows > 4:
            s4 = dot(s4, left[uintp(top + 4), k], right)
            s5 = dot(s5, left[uintp(top + 5), k], right)
    return s0, s1, s2, s3, s4, s5


@inlined
def _tile(operands: Any, panel: int, top: int, rows: int, pace: int) -> None:
    left, ranges, panels, inner, bias, out, block, add = operands
    column = panel * WIDTH
    for row in range(rows):
        prefetch(out, (block + top + row, column))  # it arrives while the sums are taken
    sums = _sums(left, top, rows, panels, panel, inner, pace)
    shift = load(bias, (column,))
    for row in range(rows):
        if holds_integers(panels):
            scales, totals = load_whole(panels, (panel, inner[1], 0)), load_whole(panels, (panel, inner[1] + 1, 0))
            result = bits.as_floats(sums[row]) * (scales * ranges[uintp(top + row), 0])
            result += totals * ranges[uintp(top + row), 1] + shift
        else:
            result = sums[row] + shift
        if add:
            result += load(out, (block + top + row, column))
        store(out, (block + top + row, column), result)


@inlined
def _tiles(operands: Any, panel: int, rows: int) -> None:
    top, pace = 0, min(16, -(-WIDTH // -(-rows // 6)))  # the tiles share the fetching of the next panel
    while rows - top >= 6:
        _tile(operands, panel, top, 6, pace)
        top += 6
    if rows - top >= 4:
        _tile(operands, panel, top, 4, pace)
        top += 4
    if rows - top >= 2:
        _tile(operands, panel, top, 2, pace)
        top += 2
    if top < rows:
        _tile(operands, panel, top, 1, pace)


@kernel
def multiply(left: Floats, panels: Array, bias: Floats, out: Floats, add: bool) -> None:
    """`out = left @ matrix + bias`, or `+=` with `add`, where `panels = pack(matrix, kind)`."""
    height, depth = len(left), panels.shape[1] - 2 * holds_integers(panels)
    blocks = -(-height // max(96, _BLOCK_WORDS // max(1, depth)))
    step = max(6, -(-height // max(1, 6 * blocks)) * 6)
    words, ranges = _room_for(step, left.shape[1], panels)
    for block in range(0, height, step):
        rows = min(step, height - block)
        _narrow(left, block, rows, words, ranges)
        for panel in range(len(panels)):
            _tiles((words, ranges, panels, (0, depth), bias, out, block, add), panel, rows)


@inlined
def product_into(left: Floats, panels: Array, out: Floats) -> None:
    """`out = left @ matrix` in a kernel. Given a literal False there, Numba would compile `multiply` once more."""
    multiply(left, panels, np.empty(0, np.float32), out, bool(0))


@kernel
def outer(left: Array, right: Array, out: Floats, add: bool) -> None:
    """`out = a.T @ b`, or `+=` with `add`, from the float32 or bfloat16 panels of two matrices of the same height.

    A thread may take `left[i:j]` with `out[i * WIDTH : j * WIDTH]`.
    """
    depth, bias, ranges = left.shape[1], np.empty(0, np.float32), np.empty((0, 2), np.float32)
    for first in range(0, max(1, depth), _OUTER_DEPTH):
        inner = (first, min(depth, first + _OUTER_DEPTH))
        for own in range(len(left)):
            operands = (left[own].T, ranges, right, inner, bias, out, own * WIDTH, add or first > 0)
            for panel in range(len(right)):
                _tiles(operands, panel, min(WIDTH, len(out) - own * WIDTH))
