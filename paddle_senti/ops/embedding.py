"""Looking a few words up in a large table that is being learnt."""

import numpy as np
import paddle
from paddle import Tensor, nn

from paddle_senti import runtime
from paddle_senti.ops.cpu import bridge
from paddle_senti.ops.cpu.recurrence import scatter


def embed(embedding: nn.Embedding, words: Tensor) -> Tensor:
    """[U, D]: `embedding(words)` for `words` [U].

    Paddle makes a gradient as large as the table for each look-up, and then adds those up. On the CPU kernels the
    rows' gradients go straight into the table's own.
    """
    table = embedding.weight
    if not (runtime.uses_kernels() and bridge.needs_gradient(table)):
        return embedding(words)

    def add_gradient(d_rows: Tensor) -> None:
        if table.grad is None:
            table._copy_gradient_from(bridge.wrap(np.zeros(table.shape, np.float32)))  # it shares the memory
        scatter(bridge.view(d_rows), bridge.view(words), bridge.view(table.grad))

    rows = paddle.gather(table.detach(), words)
    rows.stop_gradient = False
    rows.register_hook(add_gradient)
    return rows
