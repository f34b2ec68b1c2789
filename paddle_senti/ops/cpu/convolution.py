"""Convolution and pooling in one pass, computed over a batch's distinct words instead of its text.

A window's response is a sum of one look-up a position in `vectors @ weight[position]`. That table
is ten times smaller than the text, and is made for WIDTH filters at a time so that it stays in cache.
"""

from collections.abc import Sequence

import numpy as np

from paddle_senti.arrays import Floats, Ints
from paddle_senti.core import threads
from paddle_senti.core.jit import inlined, kernel
from paddle_senti.ops.cpu.bridge import Backward
from paddle_senti.ops.cpu.matmul import aligned, matmul
from paddle_senti.ops.cpu.simd import WIDTH, Strip, add_to, full, if_greater, load, load_whole, store, tanh

_SLIGHT = 200  # tokens that are done before another thread would wake
_RUN = 1024  # sums are taken in runs, or float32 would lose the end of a very long text


def sum_tanh(rows: Ints, lengths: Ints, inputs: Sequence[Floats], training: bool) -> tuple[Floats, Backward]:
    vectors, weight, bias = inputs
    width = len(weight) // vectors.shape[1]
    tile_ranges = _tile_ranges(rows, weight)
    sums = np.empty((len(rows), len(bias)), np.float32)

    def forward(tiles: tuple[int, int]) -> Floats:
        tables = _tables(tiles[1] - tiles[0] if training else 1, len(vectors), width)
        _sum_forward(vectors, weight, bias, rows, lengths, *tiles, tables, sums)
        return tables

    tables_of = dict(zip(tile_ranges, threads.spread(forward, tile_ranges), strict=True))

    def backward(d_sums: Floats) -> Sequence[Floats]:
        d_weight, d_bias = np.empty_like(weight), np.empty_like(bias)

        def of_tiles(tiles: tuple[int, int]) -> Floats:
            return _sum_backward(
                vectors, weight, bias, rows, lengths, tiles[0], tables_of[tiles], d_sums, d_weight, d_bias
            )

        return np.add.reduce(threads.spread(of_tiles, tile_ranges)), d_weight, d_bias

    return sums, backward


def maximum(rows: Ints, lengths: Ints, inputs: Sequence[Floats], training: bool) -> tuple[Floats, Backward]:
    vectors, weight = inputs
    width, filters = len(weight) // vectors.shape[1], weight.shape[1]
    peaks, places = np.empty((2, len(rows), filters), np.float32)

    def forward(tiles: tuple[int, int]) -> None:
        _max_forward(vectors, weight, rows, lengths, *tiles, _tables(1, len(vectors), width)[0], peaks, places)

    threads.spread(forward, _tile_ranges(rows, weight))

    def backward(d_peaks: Floats) -> Sequence[Floats]:
        by_filter = np.ascontiguousarray(weight.T).reshape(filters, width, -1)
        d_by_filter = np.zeros_like(by_filter)

        def of_filters(span: tuple[int, int]) -> Floats:
            return _max_backward(vectors, by_filter, rows, lengths, *span, places, d_peaks, d_by_filter)

        d_vectors = np.add.reduce(threads.spread(of_filters, threads.ranges(filters)))
        return d_vectors, d_by_filter.reshape(filters, -1).T

    return peaks, backward


def _tile_ranges(rows: Ints, weight: Floats) -> list[tuple[int, int]]:
    return threads.ranges(-(-weight.shape[1] // WIDTH), worthwhile=rows.size > _SLIGHT)


def _tables(count: int, words: int, width: int) -> Floats:
    return aligned(count * words, width * WIDTH).reshape(count, words, width * WIDTH)


@inlined
def _fill(table: Floats, vectors: Floats, weight: Floats, column: int) -> None:
    size = vectors.shape[1]
    for tap in range(len(weight) // size):
        filters = weight[tap * size : (tap + 1) * size, column : column + WIDTH]
        matmul(vectors, filters, table[:, tap * WIDTH : tap * WIDTH + filters.shape[1]], False)
        if filters.shape[1] < WIDTH:
            table[:, tap * WIDTH + filters.shape[1] : (tap + 1) * WIDTH] = 0


@inlined
def _response(table: Floats, rows: Ints, text: int, length: int, position: int, total: Strip) -> Strip:
    width = table.shape[1] // WIDTH
    for tap in range(width):
        word = position - width // 2 + tap
        if 0 <= word < length:
            total += load_whole(table, (rows[text, word], tap * WIDTH))
    return total


@kernel
def _sum_forward(
    vectors: Floats,
    weight: Floats,
    bias: Floats,
    rows: Ints,
    lengths: Ints,
    first: int,
    stop: int,
    tables: Floats,
    sums: Floats,
) -> None:
    for tile in range(first, stop):
        table, column = tables[(tile - first) % len(tables)], tile * WIDTH
        _fill(table, vectors, weight, column)
        offset = load(bias, (column,))
        for text, length in enumerate(lengths):
            total = full(0)
            for start in range(0, length, _RUN):
                run = full(0)
                for position in range(start, min(length, start + _RUN)):
                    run += tanh(_response(table, rows, text, length, position, offset))
                total += run
            store(sums, (text, column), total)


@kernel
def _sum_backward(
    vectors: Floats,
    weight: Floats,
    bias: Floats,
    rows: Ints,
    lengths: Ints,
    first: int,
    tables: Floats,
    d_sums: Floats,
    d_weight: Floats,
    d_bias: Floats,
) -> Floats:
    size, width = vectors.shape[1], tables.shape[2] // WIDTH
    d_vectors, d_table = aligned(len(vectors), size), aligned(len(vectors), width * WIDTH)
    d_vectors[:] = 0
    for tile in range(len(tables)):
        table, column = tables[tile], (first + tile) * WIDTH
        offset, d_offset = load(bias, (column,)), full(0)
        d_table.fill(0)
        for text, length in enumerate(lengths):
            d_sum = load(d_sums, (text, column))
            for position in range(length):
                value = tanh(_response(table, rows, text, length, position, offset))  # cheaper than storing it
                d_response = d_sum * (1 - value * value)
                d_offset += d_response
                for tap in range(width):
                    word = position - width // 2 + tap
                    if 0 <= word < length:
                        add_to(d_table, (rows[text, word], tap * WIDTH), d_response)
        store(d_bias, (column,), d_offset)
        for tap in range(width):
            block = slice(tap * size, (tap + 1) * size)
            filters = weight[block, column : column + WIDTH]
            d_tap = d_table[:, tap * WIDTH : tap * WIDTH + filters.shape[1]]
            matmul(vectors.T, d_tap, d_weight[block, column : column + WIDTH], False)
            matmul(d_tap, filters.T.copy(), d_vectors, True)
    return d_vectors


@kernel
def _max_forward(
    vectors: Floats,
    weight: Floats,
    rows: Ints,
    lengths: Ints,
    first: int,
    stop: int,
    table: Floats,
    peaks: Floats,
    places: Floats,
) -> None:
    for column in range(first * WIDTH, stop * WIDTH, WIDTH):
        _fill(table, vectors, weight, column)
        for text, length in enumerate(lengths):
            peak, place = full(-np.inf if length else 0), full(0)
            for position in range(length):
                response = _response(table, rows, text, length, position, full(0))
                place = if_greater(response, peak, position, place)
                peak = if_greater(peak, response, peak, response)
            store(peaks, (text, column), peak)
            store(places, (text, column), place)


@kernel
def _max_backward(
    vectors: Floats,
    by_filter: Floats,
    rows: Ints,
    lengths: Ints,
    first: int,
    stop: int,
    places: Floats,
    d_peaks: Floats,
    d_by_filter: Floats,
) -> Floats:
    """Only the winning window of each text and filter has a gradient, so no table is needed."""
    width, size = by_filter.shape[1:]
    d_vectors = np.zeros_like(vectors)
    for text, length in enumerate(lengths):
        for unit in range(first, stop):
            d_peak = d_peaks[text, unit]
            for tap in range(width if d_peak else 0):
                word = int(places[text, unit]) - width // 2 + tap
                if 0 <= word < length:
                    row = rows[text, word]
                    for column in range(0, size, WIDTH):
                        add_to(d_by_filter, (unit, tap, column), load(vectors, (row, column)) * d_peak)
                        add_to(d_vectors, (row, column), load(by_filter, (unit, tap, column)) * d_peak)
    return d_vectors
