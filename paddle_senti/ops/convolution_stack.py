"""A stack of convolutions over packed tokens."""

from collections.abc import Sequence
from functools import partial

import paddle
import paddle.nn.functional as F
from paddle import Tensor

from paddle_senti import runtime
from paddle_senti.ops.cpu import bridge, convolution_stack
from paddle_senti.ops.packed import Packing, dropout, window_linear, window_linear_over_words

Layer = Sequence[tuple[Tensor, Tensor]]
"""The weight [width * D, F] and the bias [F] of each convolution. Their results lie side by side, and F is the same."""


def relu_convolutions(vectors: Tensor, rows: Tensor, packing: Packing, layers: Sequence[Layer], rate: float) -> Tensor:
    """[N, the last layer's filters]: dropout at `rate`, convolution and ReLU for each layer, over `vectors[rows]`.

    The CPU kernel learns in bfloat16 and predicts in int8, unless `runtime.keeps_float32`.
    """
    tensors = [tensor for layer in layers for convolution in layer for tensor in convolution]
    # Without dropout a word's mentions are alike, so the first products are made once for each word.
    by_word = not rate and not bridge.needs_gradient(vectors, *tensors)
    words = packing.pack(rows)
    tokens = vectors if by_word else paddle.gather(vectors, words)
    if runtime.uses_kernels():
        _, lengths = bridge.batch(rows, packing.lengths)
        counts = [len(layer) for layer in layers]
        own_words = bridge.view(words) if by_word else None
        plan = convolution_stack.Plan(lengths, own_words, counts, float(rate), not tokens.stop_gradient)
        return bridge.apply(partial(convolution_stack.stack, plan), tokens, *tensors)
    for depth, layer in enumerate(layers):
        tokens = dropout(tokens, rate, training=True)
        parts = []
        for weight, bias in layer:
            windows = packing.windows(weight.shape[0] // tokens.shape[1])
            if by_word and depth == 0:
                parts.append(window_linear_over_words(vectors, words, windows, weight, bias))
            else:
                parts.append(window_linear(tokens, windows, weight, bias))
        tokens = F.relu(paddle.concat(parts, axis=1) if len(parts) > 1 else parts[0])
    return tokens
