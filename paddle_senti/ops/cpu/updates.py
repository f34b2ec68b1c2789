"""Optimisers' steps, in one pass over each weight."""

import numpy as np

from paddle_senti.arrays import Floats
from paddle_senti.core.jit import inlined, kernel
from paddle_senti.ops.cpu.simd import WIDTH, full, if_greater, load, maximum, sqrt, store, total

BETA1, BETA2, EPSILON = 0.9, 0.999, 1e-8
RMS_DECAY, RMS_EPSILON = 0.9, 1e-6
_TINY = 1e-30  # a moment that decays further would be a denormal number, which is slow


@kernel
def sum_of_squares(values: Floats) -> float:
    """Of a matrix."""
    result = 0.0
    for row in range(len(values)):
        sums = full(0)
        for column in range(0, values.shape[1], WIDTH):
            strip = load(values, (row, column))
            sums += strip * strip
        result += total(sums)
    return result


@inlined
def _is_zero(values: Floats, row: int) -> bool:
    sizes = full(0)
    for column in range(0, values.shape[1], WIDTH):
        strip = load(values, (row, column))
        sizes += maximum(strip, 0 - strip)
    return bool(total(sizes) == 0)


@kernel
def adamw(
    matrices: tuple[Floats, ...], powers: tuple[float, float], rate: float, decay: float, scale: float, sparse: bool
) -> None:
    """One step, as Paddle's AdamW takes it.

    `matrices` are the weight, its gradient and the two moments, and `powers` the two betas to the power of the step.
    The gradient is multiplied by `scale`. With `sparse`, rows that have no gradient are left alone.
    """
    weight, gradient, first, second = matrices
    correction = np.sqrt(1 - powers[1])
    step, kept, epsilon = rate * correction / (1 - powers[0]), 1 - rate * decay, EPSILON * correction
    for row in range(len(weight)):
        if sparse and _is_zero(gradient, row):
            continue
        for column in range(0, weight.shape[1], WIDTH):
            place = (row, column)
            slope = load(gradient, place) * scale
            mean = load(first, place) * BETA1 + slope * (1 - BETA1)
            square = maximum(load(second, place) * BETA2 + slope * slope * (1 - BETA2), _TINY)
            mean = if_greater(_TINY, maximum(mean, 0 - mean), 0, mean)
            store(first, place, mean)
            store(second, place, square)
            store(weight, place, load(weight, place) * kept - mean * step / (sqrt(square) + epsilon))


@kernel
def rmsprop(matrices: tuple[Floats, ...], rate: float, scale: float) -> None:
    """One step, as Paddle's RMSProp takes it without momentum.

    `matrices` are the weight, its gradient and the mean of the squares. The gradient is multiplied by `scale`.
    """
    weight, gradient, squares = matrices
    for row in range(len(weight)):
        is_idle = _is_zero(gradient, row)  # as most rows of an embedding are
        for column in range(0, weight.shape[1], WIDTH):
            place = (row, column)
            slope = load(gradient, place) * scale
            square = maximum(load(squares, place) * RMS_DECAY + slope * slope * (1 - RMS_DECAY), _TINY)
            store(squares, place, square)
            if not is_idle:
                store(weight, place, load(weight, place) - slope * rate / sqrt(square + RMS_EPSILON))
