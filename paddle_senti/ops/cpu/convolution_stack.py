"""Layers of dropout, convolution and ReLU over packed tokens. Each thread takes whole texts through all of them.

A token is multiplied by the weights of every place in the window at once, which gives its *responses*. A window's
result is then a sum of its tokens' responses, and no window is ever copied out.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from paddle_senti.arrays import Array, Floats, Ints, offsets_of
from paddle_senti.core import threads
from paddle_senti.core.jit import kernel
from paddle_senti.ops.cpu import products
from paddle_senti.ops.cpu.bridge import Backward, summed
from paddle_senti.ops.cpu.dropout import drop, dropped, new_seed
from paddle_senti.ops.cpu.groups import Group, groups_of
from paddle_senti.ops.cpu.matmul import aligned, large
from paddle_senti.ops.cpu.products import NO_BIAS, Kind, multiply, product_into
from paddle_senti.ops.cpu.simd import WIDTH, add_to, full, if_greater, load, load_whole, maximum, store

_GROUP_TOKENS = 1024  # when predicting, so that a layer's input is still in the cache
_BLOCK = 96  # tokens whose responses are in the cache at once
_SLIGHT = 64  # tokens that are done before another thread would wake


class Plan(NamedTuple):
    """What the stack needs beside its tensors."""

    lengths: Ints
    words: Ints | None
    """Each token's row in the first input. None if that input holds the tokens themselves."""
    counts: Sequence[int]
    """How many convolutions lie side by side in each layer."""
    rate: float
    tokens_learn: bool


class _Convolution:
    def __init__(self, weight: Floats, bias: Floats, size: int) -> None:
        self.taps = weight.reshape(-1, size, len(bias))  # [width, D, F]
        self.bias = bias

    def pack(self, kind: Kind) -> None:
        width, size, filters = self.taps.shape
        per_tap = -(-filters // WIDTH)
        self.panels = products.empty_panels(products.words_for(size, kind), width * per_tap * WIDTH, kind)
        for weight, panels in zip(self.taps, np.split(self.panels, width), strict=True):
            if kind == products.INT8:
                products.quantize_into(weight, panels)
            else:
                products.pack_into(weight, panels, 0)

    def pack_for_gradient(self, kind: Kind) -> None:
        self.transposed = [products.pack_transposed(weight, kind) for weight in self.taps]

    def responses(self, vectors: Floats) -> Floats:
        out: Floats = large(len(vectors), len(self.panels) * WIDTH)
        word_ranges = threads.ranges(len(vectors), worthwhile=len(vectors) > _SLIGHT)
        parts = [slice(start, stop) for start, stop in word_ranges]
        threads.spread(lambda words: multiply(vectors[words], self.panels, NO_BIAS, out[words], False), parts)
        return out


def stack(plan: Plan, inputs: Sequence[Floats], training: bool) -> tuple[Floats, Backward]:
    """`inputs` are the tokens or the words' vectors, then each convolution's weight and bias."""
    run = _Run(plan, inputs, training)
    parts = threads.count() if len(run.out) > _SLIGHT else 1
    groups = groups_of(plan.lengths, parts if training else max(parts, len(run.out) // _GROUP_TOKENS))
    saved = threads.spread(run.forward, groups)

    def backward(d_out: Floats) -> Sequence[Floats]:
        d_tokens = large(*inputs[0].shape) if plan.tokens_learn else inputs[0]  # the bridge ignores a frozen one's
        jobs = list(zip(groups, saved, strict=True))
        return [d_tokens, *summed(threads.spread(lambda job: run.backward(*job, d_out, d_tokens), jobs))]

    return run.out, backward


class _Run:
    def __init__(self, plan: Plan, inputs: Sequence[Floats], training: bool) -> None:
        self.plan, self.training, self.first_input = plan, training, inputs[0]
        self.kind = products.for_training() if training else products.for_prediction()
        self.layers: list[list[_Convolution]] = []
        size, arrays = inputs[0].shape[1], iter(inputs[1:])
        for count in plan.counts:
            self.layers.append([_Convolution(next(arrays), next(arrays), size) for _ in range(count)])
            size = count * len(self.layers[-1][0].bias)
        threads.spread(self._pack, [(depth, conv) for depth, layer in enumerate(self.layers) for conv in layer])
        self.tables = [conv.responses(inputs[0]) for conv in self.layers[0] if plan.words is not None]
        self.seeds = [new_seed() if plan.rate else 0 for _ in self.layers]
        self.reach = _reach(plan.lengths)
        self.out: Floats = large(len(self.reach), size)

    def _pack(self, job: tuple[int, _Convolution]) -> None:
        depth, conv = job
        conv.pack(self.kind)
        if self.training and (depth > 0 or self.plan.tokens_learn):
            conv.pack_for_gradient(self.kind)

    def forward(self, group: Group) -> list[Floats]:
        """Returns each layer's input and the last one's output, if a gradient will need them."""
        reach, rate = self.reach[group.tokens], self.plan.rate
        tokens = self.first_input[group.tokens]
        if rate:
            tokens = large(*tokens.shape)
            drop(self.first_input[group.tokens], rate, self.seeds[0], group.tokens.start, tokens)
        saved = [tokens]
        for depth, layer in enumerate(self.layers):
            is_last = layer is self.layers[-1]
            out = self.out[group.tokens] if is_last else large(len(reach), len(layer) * len(layer[0].bias))
            seed = 0 if is_last else self.seeds[depth + 1] + group.tokens.start * out.shape[1]
            for part, conv in enumerate(layer):
                target = (out.reshape(len(out), len(layer), -1), part, 0.0 if is_last else rate, int(seed))
                if depth == 0 and self.plan.words is not None:
                    words = self.plan.words[group.tokens]
                    _sum_responses(self.tables[part], words, 0, len(words), conv.bias, reach, target)
                else:
                    _convolve(tokens, conv.panels, conv.bias, reach, target)
            tokens = out
            saved.append(out)
        return saved if self.training else []

    def backward(self, group: Group, saved: list[Floats], d_all: Floats, d_tokens: Floats) -> list[Floats]:
        """The group's share of the weights' and the biases' gradients. It writes its own rows of `d_tokens`."""
        reach, kept = self.reach[group.tokens], 1 - self.plan.rate
        d_out, gradients = d_all[group.tokens], list[Floats]()
        for depth, layer in reversed(list(enumerate(self.layers))):
            tokens, by_part = saved[depth], (len(reach), len(layer), -1)
            read = products.pack(tokens, self.kind)
            d_in = large(*tokens.shape) if depth > 0 or self.plan.tokens_learn else None
            scale = 1.0 if layer is self.layers[-1] else 1 / kept
            own = []
            for part, conv in enumerate(layer):
                d_weight, d_bias = np.empty_like(conv.taps), np.zeros_like(conv.bias)
                d_sums, d_responses = large(len(reach), len(d_bias)), large(len(reach), len(d_bias))
                _through_relu(d_out.reshape(by_part), saved[depth + 1].reshape(by_part), part, scale, d_sums, d_bias)
                for tap in range(len(d_weight)):
                    _shift(d_sums, reach, len(d_weight) // 2 - tap, d_responses)
                    products.outer(read, products.pack(d_responses, self.kind), d_weight[tap], False)
                    if d_in is not None:
                        multiply(d_responses, conv.transposed[tap], NO_BIAS, d_in, part + tap > 0)
                own += [d_weight.reshape(-1, len(d_bias)), d_bias]
            gradients[:0] = own
            if d_in is not None:
                d_out = d_in
        if self.plan.tokens_learn:
            drop(d_out, self.plan.rate, self.seeds[0], group.tokens.start, d_tokens[group.tokens])
        return gradients


def _reach(lengths: Ints) -> Ints:
    """[N, 2]: the offsets from each token to the first and the last of its text."""
    offsets = offsets_of(lengths)
    ends = np.column_stack([offsets[:-1], offsets[1:] - 1])
    reach: Ints = ends.repeat(lengths, axis=0) - np.arange(offsets[-1])[:, None]
    return reach


_Target = tuple[Floats, int, float, int]
"""The output [N, parts, F], the part to write, and the rate and the seed of the next layer's dropout."""


@kernel
def _convolve(tokens: Floats, panels: Array, bias: Floats, reach: Ints, target: _Target) -> None:
    margin = len(panels) // -(-len(bias) // WIDTH) // 2
    carried = 2 * margin  # the responses that the next block's first windows need
    responses = aligned(carried + min(len(tokens), _BLOCK), len(panels) * WIDTH)
    rows = np.empty(len(tokens), np.int64)
    for first in range(0, len(tokens), _BLOCK):
        stop = min(len(tokens), first + _BLOCK)
        for row in range(carried if first else 0):
            for column in range(0, responses.shape[1], WIDTH):
                store(responses, (row, column), load_whole(responses, (_BLOCK + row, column)))
        product_into(tokens[first:stop], panels, responses[carried : carried + stop - first])
        for token in range(max(0, first - carried), stop):
            rows[token] = carried + token - first
        complete = stop if stop == len(tokens) else stop - margin
        _sum_responses(responses, rows, max(0, first - margin), complete, bias, reach, target)


@kernel
def _sum_responses(
    responses: Floats, rows: Ints, first: int, stop: int, bias: Floats, reach: Ints, target: _Target
) -> None:
    """The results of the tokens from `first` to `stop`. `rows` has each token's row of `responses`."""
    out, part, rate, seed = target
    stride = -(-len(bias) // WIDTH) * WIDTH
    width = responses.shape[1] // stride
    for token in range(first, stop):
        lowest, highest = max(reach[token, 0], -(width // 2)), min(reach[token, 1], (width - 1) // 2)
        for column in range(0, len(bias), WIDTH):
            total = load(bias, (column,))
            for offset in range(lowest, highest + 1):
                total += load_whole(responses, (rows[token + offset], (offset + width // 2) * stride + column))
            total = maximum(total, 0)
            if rate:
                total = dropped(total, rate, seed + (token * out.shape[1] + part) * len(bias) + column)
            store(out, (token, part, column), total)


@kernel
def _through_relu(d_out: Floats, out: Floats, part: int, scale: float, d_sums: Floats, d_bias: Floats) -> None:
    """An output is above zero only where both the ReLU and the dropout after it let the sum through."""
    for token in range(len(out)):
        for column in range(0, len(d_bias), WIDTH):
            place = (token, part, column)
            d_sum = if_greater(load(out, place), 0, load(d_out, place) * scale, 0)
            store(d_sums, (token, column), d_sum)
            add_to(d_bias, (column,), d_sum)


@kernel
def _shift(values: Floats, reach: Ints, offset: int, out: Floats) -> None:
    """`out[token] = values[token + offset]`, or zeros where that lies outside the token's text."""
    for token in range(len(values)):
        is_inside = reach[token, 0] <= offset <= reach[token, 1]
        for column in range(0, values.shape[1], WIDTH):
            store(out, (token, column), load(values, (token + offset, column)) if is_inside else full(0))
