"""BERT's transformer, with the weights' names that PaddleNLP gives it.

A text's row of `pieces` holds one window or several, end to end. Each starts with the `opener` piece and is read alone.
"""

from typing import Any, NamedTuple

import paddle
import paddle.nn.functional as F
from paddle import Tensor, nn

from paddle_senti import runtime
from paddle_senti.ops.cpu.transformer.layout import Shape
from paddle_senti.ops.cpu.transformer.operation import Kernels
from paddle_senti.ops.cpu.transformer.rows import ACTIVATIONS
from paddle_senti.ops.packed import Packing
from paddle_senti.ops.sequence import LOWEST

_MOST_DRAWN = 2**16
_GROUP_PIECES = 8192  # whose attention is held at once


class Architecture(NamedTuple):
    size: int
    inner: int
    heads: int
    layers: int
    tables: dict[str, int]
    """The rows of each embedding table: words, positions, and perhaps segments and then tasks."""
    activation: str
    epsilon: float
    opener: int
    first_position: int


def _start(numbers: int) -> Any:
    """Drawing a whole encoder's weights takes seconds, and a checkpoint's are about to replace them."""
    return nn.initializer.Normal(std=0.02) if numbers <= _MOST_DRAWN else nn.initializer.Constant(0)


def _linear(inputs: int, outputs: int) -> nn.Linear:
    return nn.Linear(inputs, outputs, weight_attr=_start(inputs * outputs))


class _Layer(nn.Layer):
    def __init__(self, plan: Architecture, rate: float) -> None:
        super().__init__()
        self.heads, self.rate, self.activation = plan.heads, rate, getattr(F, plan.activation)
        self.self_attn = nn.LayerDict(
            {f"{name}_proj": _linear(plan.size, plan.size) for name in ("q", "k", "v", "out")}
        )
        self.linear1, self.linear2 = _linear(plan.size, plan.inner), _linear(plan.inner, plan.size)
        self.norm1, self.norm2 = nn.LayerNorm(plan.size, plan.epsilon), nn.LayerNorm(plan.size, plan.epsilon)

    def forward(self, states: Tensor, hidden: Tensor) -> Tensor:
        """`states` are [W, L, D]. `hidden` [W, heads, L, 1] is `LOWEST` for padding."""
        size = states.shape[2] // self.heads
        queries, keys, values = (
            self.self_attn[f"{name}_proj"](states).reshape([0, 0, self.heads, size]).transpose([0, 2, 1, 3])
            for name in "qkv"
        )  # [W, heads, L, size]
        # One more column in the product adds `hidden`, which Paddle would broadcast many times more slowly.
        queries = paddle.concat([queries * size**-0.5, paddle.ones_like(hidden)], 3)
        weights = self._dropout(F.softmax(paddle.matmul(queries, paddle.concat([keys, hidden], 3), transpose_y=True)))
        mixed = paddle.matmul(weights, values).transpose([0, 2, 1, 3]).reshape([0, 0, self.heads * size])
        states = self.norm1(states + self._dropout(self.self_attn["out_proj"](mixed)))
        return self.norm2(states + self._dropout(self.linear2(self.activation(self.linear1(states)))))

    def _dropout(self, values: Tensor) -> Tensor:
        return F.dropout(values, self.rate) if self.training and self.rate else values


class Transformer(nn.Layer):
    def __init__(self, plan: Architecture, rate: float, always_float32: bool = False) -> None:
        """`rate` is dropout's. With `always_float32`, the CPU kernels never predict in int8."""
        super().__init__()
        self.plan, self.rate = plan, rate
        tables = {
            name: nn.Embedding(rows, plan.size, weight_attr=_start(rows * plan.size))
            for name, rows in plan.tables.items()
        }
        self.embeddings = nn.LayerDict({**tables, "layer_norm": nn.LayerNorm(plan.size, plan.epsilon)})
        self.encoder = nn.LayerDict({"layers": nn.LayerList([_Layer(plan, rate) for _ in range(plan.layers)])})
        shape = Shape(plan.heads, plan.epsilon, plan.activation == "relu")
        self._kernels = Kernels(self.parameters(), len(tables), shape, plan.opener, plan.first_position, always_float32)

    def forward(self, pieces: Tensor, segments: Tensor, lengths: Tensor, places: Tensor) -> tuple[Tensor, Tensor]:
        """The mean of each text's last states [B, D], and its states at `places` [B, T] as [B, T, D].

        `pieces` and `segments` are [B, P], and `lengths` [B] counts each text's pieces, of which it has at least one.
        """
        if runtime.uses_kernels() and self.plan.activation in ACTIVATIONS:
            return self._kernels.run(pieces, segments, lengths, places, self.rate if self.training else 0.0)
        packing = Packing(pieces, lengths)
        states = self._states(packing.pack(pieces), packing.pack(segments))  # [N, D]
        sums = paddle.geometric.segment_sum(states, packing.pack(paddle.ones_like(pieces).cumsum(0) - 1))
        rows = (lengths.cumsum(0) - lengths).unsqueeze(1) + paddle.minimum(places, lengths.unsqueeze(1) - 1)
        chosen = paddle.gather(states, rows.flatten()).reshape([-1, paddle.shape(places)[1], self.plan.size])
        return sums / lengths.astype("float32").unsqueeze(1), chosen

    def _states(self, pieces: Tensor, segments: Tensor) -> Tensor:
        starts = paddle.nonzero(pieces == self.plan.opener).flatten()
        lengths = paddle.concat([starts[1:], paddle.shape(pieces).astype("int64")]) - starts
        group = (paddle.full([], _GROUP_PIECES, "int64") // lengths.max()).clip(min=1)
        return runtime.with_loops(_in_groups)(self, pieces, segments, starts, lengths, group)

    @paddle.jit.not_to_static
    def read_windows(self, pieces: Tensor, segments: Tensor, starts: Tensor, lengths: Tensor) -> Tensor:
        """The states of the windows that lie at `starts` in the packed `pieces`, packed likewise."""
        positions = paddle.minimum(paddle.arange(lengths.max(), dtype="int64").unsqueeze(0), lengths.unsqueeze(1) - 1)
        rows = (starts.unsqueeze(1) + positions).unsqueeze(2)  # [W, L, 1]
        ids = (
            paddle.gather_nd(pieces, rows),
            positions + self.plan.first_position,
            paddle.gather_nd(segments, rows),
            positions * 0,
        )
        found = [self.embeddings[name](own) for name, own in zip(self.plan.tables, ids, strict=False)]
        states, packing = self.embeddings["layer_norm"](paddle.add_n(found)), Packing(positions, lengths)
        if self.training and self.rate:
            states = F.dropout(states, self.rate)
        hidden = paddle.tile((1 - packing.mask.unsqueeze(1)) * LOWEST, [1, self.plan.heads, 1, 1])
        for layer in self.encoder["layers"]:
            states = layer(states, hidden)
        return packing.pack(states)


def _in_groups(
    transformer: Transformer, pieces: Tensor, segments: Tensor, starts: Tensor, lengths: Tensor, group: Tensor
) -> Tensor:
    """`read_windows`, for so many windows at a time."""
    parts, first, count = [], paddle.zeros_like(group), paddle.shape(starts)[0].astype("int64")
    while first < count:
        parts.append(
            transformer.read_windows(pieces, segments, _part(starts, first, group), _part(lengths, first, group))
        )
        first = first + group
    return paddle.concat(parts).reshape([-1, transformer.plan.size])


@paddle.jit.not_to_static
def _part(values: Tensor, first: Tensor, count: Tensor) -> Tensor:
    stop = paddle.minimum(first + count, paddle.shape(values)[0].astype("int64"))
    return paddle.gather(values, paddle.arange(first, stop, dtype="int64"))
