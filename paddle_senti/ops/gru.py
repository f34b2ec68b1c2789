"""A one-layer bidirectional GRU whose inputs are looked up, so that their products are made once a word."""

from functools import partial

from paddle import Tensor, nn

from paddle_senti import runtime
from paddle_senti.ops.cpu import bridge, gru
from paddle_senti.ops.packed import Packing
from paddle_senti.ops.sequence import look_up


def bigru_states(layer: nn.GRU, vectors: Tensor, rows: Tensor, packing: Packing) -> Tensor:
    """[N, 2H]: `layer` over `vectors[rows]`, for the distinct words' `vectors` [U, D]."""
    if runtime.uses_kernels():
        batch = bridge.batch(packing.index, packing.lengths)
        return bridge.apply(partial(gru.directions, bridge.view(rows), *batch), vectors, *layer.parameters())
    return packing.pack(layer(look_up(vectors, rows), sequence_length=packing.lengths)[0])
