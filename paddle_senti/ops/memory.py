"""Reading a clause as a memory, several times over."""

from functools import partial

import paddle
import paddle.nn.functional as F
from paddle import Tensor

from paddle_senti import runtime
from paddle_senti.ops.cpu import bridge, memory
from paddle_senti.ops.packed import Packing, take
from paddle_senti.ops.sequence import LOWEST


def memory_hops(tokens: Tensor, query: Tensor, packing: Packing, width: int, hops: int) -> tuple[Tensor, Tensor]:
    """`query += sum_i softmax(x . query)_i x_i`, `hops` times, where x_i joins the `width` tokens around token i.

    `tokens` is [N, D] and `query` [B, width * D]. Returns the last query, and the last hop's weights [B, longest],
    which carry no gradient.
    """
    size = query.shape[1]
    if runtime.uses_kernels():
        both = bridge.apply(partial(memory.hops, bridge.view(packing.lengths), width, hops), tokens, query)
        answer, weights = both.split([size, -1], axis=1)
        return answer, weights.detach()
    slots = packing.unpack(take(tokens, packing.windows(width)).reshape([-1, size]))  # [B, T, width * D]
    hidden = (1 - packing.mask.squeeze(2)) * LOWEST
    for _ in range(hops):
        weights = F.softmax(paddle.matmul(slots, query.unsqueeze(2)).squeeze(2) + hidden)
        query = query + paddle.matmul(weights.unsqueeze(1), slots).squeeze(1)
    return query, weights.detach()
