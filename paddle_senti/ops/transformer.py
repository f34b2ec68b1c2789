"""Running PaddleNLP's BERT or ERNIE. On a CPU its layers are applied to the packed pieces, with no padding."""

from typing import Any

import paddle
from paddle import Tensor

from paddle_senti import runtime
from paddle_senti.ops.packed import Packing, dropout, window_linear
from paddle_senti.ops.sequence import LOWEST


def transformer_states(model: Any, pieces: Tensor, segments: Tensor, packing: Packing) -> Tensor:
    """[B, P, D]: the last layer's states, and zeros for padding."""
    # ERNIE's own defaults for these need a fixed shape, which an export does not have.
    ids = {"input_ids": pieces, "token_type_ids": segments, "position_ids": paddle.ones_like(pieces).cumsum(1) - 1}
    if getattr(model.config, "use_task_id", False):
        ids["task_type_ids"] = paddle.zeros_like(pieces)
    if not runtime.uses_kernels():
        return model(**ids, attention_mask=packing.mask.squeeze(2))[0] * packing.mask
    rate, hidden = model.config.hidden_dropout_prob, (1 - packing.mask.transpose([0, 2, 1]).unsqueeze(1)) * LOWEST
    states = packing.pack(model.embeddings(**ids))  # [N, D]
    for layer in model.encoder.layers:
        attended = _attend(layer.self_attn, states, hidden, packing)
        states = layer.norm1(states + dropout(attended, rate, model.training))
        fed = _linear(layer.linear2, layer.activation(_linear(layer.linear1, states)))
        states = layer.norm2(states + dropout(fed, rate, model.training))
    return packing.unpack(states)


def _attend(attention: Any, states: Tensor, hidden: Tensor, packing: Packing) -> Tensor:
    by_head = [0, 0, attention.num_heads, attention.head_dim]
    query, key, value = (
        packing.unpack(_linear(projection, states)).reshape(by_head).transpose([0, 2, 1, 3])
        for projection in (attention.q_proj, attention.k_proj, attention.v_proj)
    )  # [B, heads, P, D / heads]
    scores = paddle.matmul(query, key, transpose_y=True) * attention.head_dim**-0.5 + hidden
    weights = dropout(paddle.nn.functional.softmax(scores), attention.dropout, attention.training)
    return _linear(attention.out_proj, packing.pack(paddle.matmul(weights, value).transpose([0, 2, 1, 3]).flatten(2)))


def _linear(layer: Any, states: Tensor) -> Tensor:
    return window_linear(states, None, layer.weight, layer.bias)
