"""The steps of a transformer that work on each row by itself, and their gradients."""

import numpy as np

from paddle_senti.arrays import Floats
from paddle_senti.core.jit import inlined, kernel
from paddle_senti.ops.cpu.bits import exp2
from paddle_senti.ops.cpu.simd import WIDTH, Strip, add_to, full, if_greater, load, maximum, minimum, store, total

ACTIVATIONS = ("gelu", "relu")


@kernel
def normalize(
    values: Floats, residual: Floats, norm: tuple[Floats, Floats, float], out: Floats, scales: Floats
) -> None:
    """`out = layer_norm(values + residual)`, where `norm` is (gain, bias, epsilon). `out` may be `residual`.

    For the gradient, `values` is left standardised and `scales` holds each row's inverse deviation.
    """
    (rows, size), (gain, bias, epsilon) = values.shape, norm
    for row in range(rows):
        sums = squares = full(0)
        for column in range(0, size, WIDTH):
            both = load(values, (row, column)) + load(residual, (row, column))
            store(values, (row, column), both)
            sums += both
        mean = total(sums) / np.float32(size)
        for column in range(0, size, WIDTH):
            centred = load(values, (row, column)) - mean
            squares += centred * centred
        beyond = (-size % WIDTH) * mean * mean  # what the zeros past the row's end have added
        scales[row] = scale = 1 / np.sqrt(max(total(squares) - beyond, 0) / size + epsilon)
        for column in range(0, size, WIDTH):
            standard = (load(values, (row, column)) - mean) * scale
            store(values, (row, column), standard)
            store(out, (row, column), standard * load(gain, (column,)) + load(bias, (column,)))


@kernel
def normalize_back(d: Floats, standard: Floats, scales: Floats, gain: Floats, d_gain: Floats, d_bias: Floats) -> None:
    """Turn `d` from the gradient of `normalize`'s output into that of its input, and add to the weights'."""
    rows, size = d.shape
    for row in range(rows):
        sums = along = full(0)
        for column in range(0, size, WIDTH):
            d_out, x = load(d, (row, column)), load(standard, (row, column))
            add_to(d_gain, (column,), d_out * x)
            add_to(d_bias, (column,), d_out)
            d_standard = d_out * load(gain, (column,))
            sums += d_standard
            along += d_standard * x
        mean, slope = total(sums) / size, total(along) / size
        for column in range(0, size, WIDTH):
            d_standard = load(d, (row, column)) * load(gain, (column,))
            store(d, (row, column), (d_standard - mean - load(standard, (row, column)) * slope) * scales[row])


@inlined
def _normal_below(x: Strip) -> Strip:
    """The normal distribution's share below x, by a rational approximation of erf that is within 3e-7."""
    x = maximum(minimum(x * 0.5**0.5, 3.8325069), -3.8325069)
    square = x * x
    above = square * 2.2905065861e-4 + 3.4082910107e-3
    above = above * square + 5.0955695062e-2
    above = above * square + 1.8520832240e-1
    above = above * square + 1.1283791435
    below = square * -1.1791602954e-7 + 2.3547966471e-5
    below = below * square + 1.0179625279e-3
    below = below * square + 1.4070470171e-2
    below = below * square + 1.1098505178e-1
    below = below * square + 4.9746925110e-1
    below = below * square + 1
    return x * above / below * 0.5 + 0.5


@kernel
def activate(values: Floats, relu: bool, out: Floats) -> None:
    for row in range(len(values)):
        for column in range(0, values.shape[1], WIDTH):
            x = load(values, (row, column))
            store(out, (row, column), maximum(x, 0) if relu else x * _normal_below(x))


@kernel
def activate_back(d: Floats, values: Floats, relu: bool) -> None:
    """Turn `d` into the gradient of `values`, and `values` into their activations, which were not kept."""
    for row in range(len(values)):
        for column in range(0, values.shape[1], WIDTH):
            x = load(values, (row, column))
            if relu:
                share = slope = if_greater(x, 0, 1, 0)
            else:
                share = _normal_below(x)
                slope = share + x * exp2(x * x * (-0.5 / np.log(2))) * (2 * np.pi) ** -0.5
            store(d, (row, column), load(d, (row, column)) * slope)
            store(values, (row, column), x * share)


@kernel
def add_rows(values: Floats, sums: Floats) -> None:
    for row in range(len(values)):
        for column in range(0, len(sums), WIDTH):
            add_to(sums, (column,), load(values, (row, column)))
