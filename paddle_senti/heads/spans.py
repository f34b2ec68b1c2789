"""What the heads that find and judge stretches of tokens share."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import paddle
from paddle import Tensor

from paddle_senti.arrays import Floats, Ints, Ragged, offsets_of
from paddle_senti.features.base import Rows, SpanFeatures
from paddle_senti.features.pieces import STARTS_PIECE
from paddle_senti.models.base import TAGS, Reading, Tagger
from paddle_senti.models.layers.branches import TagBranch
from paddle_senti.ops.cpu.tags import likeliest_tags
from paddle_senti.ops.sequence import mask_of
from paddle_senti.text.sentences import Span

_LOSS_TOKENS = 50_000
_RUN = re.compile(bytes([ord("["), TAGS.index("B"), TAGS.index("I"), ord("]"), TAGS.index("I"), ord("*")]))


def token_ranges(features: SpanFeatures, spans: Sequence[Sequence[Span]]) -> Ragged:
    """For each text's `spans` of characters, the first token that they touch and the one after the last."""
    offsets = offsets_of([len(own) for own in spans])
    characters = Ragged(np.array([span for own in spans for span in own], np.int64).reshape(-1, 2), offsets)
    # With the text's number in the high bits, one search serves all the texts.
    tokens, wanted = (
        (rows.owners[:, None].astype(np.int64) << 32) + rows.values for rows in (features.spans, characters)
    )
    ranges = np.column_stack(
        [tokens[:, 1].searchsorted(wanted[:, 0], "right"), tokens[:, 0].searchsorted(wanted[:, 1])]
    )
    return Ragged(ranges - features.spans.offsets[characters.owners, None], offsets)


def gold_tags(features: SpanFeatures, ranges: Ragged) -> Ragged:
    """Each token's place in `TAGS`, given the `token_ranges` of the spans."""
    tags = Ragged(np.zeros(len(features.spans.values), np.int64), features.spans.offsets)
    for first, stop in (ranges.values + features.spans.offsets[ranges.owners, None]).tolist():
        if first < stop:
            tags.values[first:stop] = TAGS.index("I")
            tags.values[first] = TAGS.index("B")
    return tags


def tagged_spans(network: Tagger, features: SpanFeatures, chances: Rows) -> Iterator[list[Span]]:
    """Each text's spans of characters. Where a network's `best_tags` have an I after an O, that opens one too."""
    for row, length in enumerate(features.spans.lengths.tolist()):
        own = chances[row][:length]
        if isinstance(network, TagBranch):
            edges = features.arrays["edges"][row] if "edges" in features.arrays else np.full(length, STARTS_PIECE)
            tags = likeliest_tags(np.ascontiguousarray(own), edges & STARTS_PIECE == 0).tobytes()
        else:
            tags = bytes(network.best_tags(own))
        runs = [run.span() for run in _RUN.finditer(tags)]
        tokens = features.spans[row].tolist() if runs else []
        yield [(tokens[first][0], tokens[stop - 1][1]) for first, stop in runs]


def tag_loss(network: Tagger, logits: Tensor, tags: Ragged, rows: Ints) -> Tensor:
    padded = paddle.to_tensor(tags.padded(rows))
    return network.tag_loss(logits, padded, mask_of(padded, paddle.to_tensor(tags.lengths[rows].clip(1))))


def mean_tag_loss(network: Tagger, features: SpanFeatures, chances: Rows, tags: Ragged) -> float:
    """`tag_loss` over a whole split, from what prediction gave."""
    lengths, total = tags.lengths, 0.0
    for rows in features.by_length(_LOSS_TOKENS):
        padded = np.ones((len(rows), lengths[rows].max(initial=1), len(TAGS)), np.float32)
        for place, row in enumerate(rows):
            padded[place, : lengths[row]] = chances[row][: lengths[row]]
        total += (
            tag_loss(network, paddle.to_tensor(np.log(padded.clip(1e-30))), tags, rows).item() * lengths[rows].sum()
        )
    return float(total / max(1, lengths.sum()))


def chosen(items: Ragged, rows: Ints) -> Ints:
    """The places in `items.values` of those that belong to `rows`, in that order."""
    counts = items.lengths[rows]
    return np.repeat(items.offsets[rows] - offsets_of(counts)[:-1], counts) + np.arange(counts.sum())


def pooling(reading: Reading, ranges: Ragged, rows: Ints) -> Tensor:
    """[spans, N]: the matrix that averages values for the `reading`'s tokens over each of the `rows`' token ranges."""
    firsts = reading.places[:, 0].numpy() - 1
    bounds = ranges.values[chosen(ranges, rows)] + firsts.repeat(ranges.lengths[rows])[:, None]
    tokens = np.arange(reading.tokens.shape[0])
    inside = ((bounds[:, :1] <= tokens) & (tokens < bounds[:, 1:])).astype(np.float32)
    return paddle.to_tensor(inside / inside.sum(axis=1, keepdims=True).clip(1))


def span_means(values: Rows, ranges: Ragged) -> Floats:
    """[spans, K]: `pooling` for a network's outputs. A span that holds no token gets zeros."""
    means = np.zeros((len(ranges.values), values[0].shape[-1]), np.float32)
    for place, (row, (first, stop)) in enumerate(zip(ranges.owners.tolist(), ranges.values.tolist(), strict=True)):
        if first < stop:
            means[place] = values[row][first] if stop == first + 1 else values[row][first:stop].sum(0) / (stop - first)
    return means


def softmax(logits: Floats) -> Floats:
    """SciPy's would add a fifth of a second to every command's start."""
    powers = np.exp(logits - logits.max(axis=1, keepdims=True))
    return powers / powers.sum(axis=1, keepdims=True)  # type: ignore[no-any-return]


def spans_of(items: Sequence[Any] | None) -> list[Span]:
    """Of a document's aspects or opinions."""
    return [(item.start, item.end) for item in items or ()]
