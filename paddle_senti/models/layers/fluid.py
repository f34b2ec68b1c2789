"""The parameters of Fluid's layers, with its shapes and its defaults: Xavier uniform weights, zero biases."""

import paddle
from paddle import Tensor, nn

from paddle_senti.ops.convolution import conv_tanh_sqrt_pool
from paddle_senti.ops.lstm import StackLayer


class Fc(nn.Layer):
    """`fluid.layers.fc`: one weight for each input, initialised by its own size, and one bias."""

    def __init__(self, input_dims: list[int], size: int) -> None:
        super().__init__()
        self.weights = nn.ParameterList([self.create_parameter([dim, size]) for dim in input_dims])
        self.bias = self.create_parameter([size], is_bias=True)

    def forward(self, *inputs: Tensor) -> Tensor:
        total = self.bias
        for index, value in enumerate(inputs):
            total = paddle.matmul(value, self.weights[index]) + total
        return total


class SequenceConvPool(nn.Layer):
    """`fluid.nets.sequence_conv_pool` with `act="tanh"` and `pool_type="sqrt"`."""

    def __init__(self, emb_dim: int, filters: int, width: int) -> None:
        super().__init__()
        self.weight = self.create_parameter([width * emb_dim, filters])
        self.bias = self.create_parameter([filters], is_bias=True)

    def forward(self, vectors: Tensor, rows: Tensor, lengths: Tensor) -> Tensor:
        return conv_tanh_sqrt_pool(vectors, rows, lengths, self.weight, self.bias)


class DynamicLstm(nn.Layer):
    """`fluid.layers.dynamic_lstm`. `size` counts all four gates, so there are `size / 4` units."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.units = size // 4
        self.weight = self.create_parameter([self.units, size])
        self.bias = self.create_parameter([1, 7 * self.units], is_bias=True)  # four gates, then three peepholes

    def forward(self, table: Tensor, from_below: list[Tensor], input_bias: Tensor | float = 0.0) -> StackLayer:
        """This LSTM as a layer of `lstm_stack`, given what its input takes from the word and from each layer below."""
        bias, peepholes = self.bias.flatten().split([4 * self.units, 3 * self.units])
        weight = paddle.concat([*from_below, self.weight])
        return StackLayer(table, weight, bias + input_bias, peepholes.reshape([3, self.units]))
