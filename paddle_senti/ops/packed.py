"""A batch's N real tokens without their padding, and the layers that work on them."""

from functools import partial

import numpy as np
import paddle
import paddle.nn.functional as F
from paddle import Tensor

from paddle_senti import runtime
from paddle_senti.ops.cpu import bridge, linear
from paddle_senti.ops.sequence import mask_of


class Packing:
    """Moves between padded [B, T, ...] and packed [N, ...]. Packed, no padding is computed or can leak."""

    def __init__(self, rows: Tensor, lengths: Tensor) -> None:
        self.lengths, self.mask = lengths, mask_of(rows, lengths)  # [B], [B, T, 1]
        real = self.mask.astype("int64").flatten()
        self._places = paddle.nonzero(real).flatten()
        self.index = (real.cumsum(0) * real).reshape(paddle.shape(rows))
        """[B, T]: each token's packed row counted from 1, and 0 for padding."""

    def pack(self, padded: Tensor) -> Tensor:
        return paddle.gather(padded.flatten(0, 1), self._places)

    def unpack(self, packed: Tensor) -> Tensor:
        """[N, D] to [B, T, D], with zeros for padding."""
        return take(packed, self.index)

    def windows(self, width: int) -> Tensor:
        """[N, width]: the `index` of the tokens around each one."""
        steps, edge = paddle.shape(self.index)[1], paddle.zeros([paddle.shape(self.index)[0], width], "int64")
        padded, first = paddle.concat([edge, self.index, edge], axis=1), width - width // 2
        return paddle.stack(
            [self.pack(paddle.slice(padded, [1], [first + k], [first + k + steps])) for k in range(width)], 1
        )


def take(packed: Tensor, index: Tensor) -> Tensor:
    """The rows of `packed` [N, D] that a matrix of `Packing.index` values names; 0 gives zeros."""
    table = paddle.concat([paddle.zeros([1, packed.shape[1]]), packed])
    return paddle.gather(table, index.flatten()).reshape([-1, paddle.shape(index)[1], packed.shape[1]])


def window_linear(tokens: Tensor, windows: Tensor | None, weight: Tensor, bias: Tensor) -> Tensor:
    """[N, F]: a convolution of `tokens` [N, D] by `weight` [width * D, F] or, with no `windows`, a linear layer."""
    if runtime.uses_kernels():
        index = None if windows is None else bridge.view(windows)
        return bridge.apply(partial(linear.affine, index, not tokens.stop_gradient), tokens, weight, bias)
    inputs = tokens if windows is None else take(tokens, windows).reshape([-1, weight.shape[0]])
    return paddle.matmul(inputs, weight) + bias


def dropout(values: Tensor, rate: float, training: bool) -> Tensor:
    if not training or rate == 0:
        return values
    if not runtime.uses_kernels():
        return F.dropout(values, rate)
    random = np.random.default_rng(paddle.randint(0, 2**31 - 1).item())  # many times faster than Paddle's on a CPU
    draws = random.bit_generator.random_raw(-(-values.size // 4)).view(np.uint16)[: values.size]
    return values * bridge.wrap(((draws >= round(rate * 65536)) * np.float32(1 / (1 - rate))).reshape(values.shape))
