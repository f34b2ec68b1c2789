"""Which words moved a classifier's verdict."""

from collections.abc import Iterator, Sequence
from itertools import islice, pairwise

import numpy as np

from paddle_senti.arrays import Floats, Ints, Ragged
from paddle_senti.document import Record, Weight
from paddle_senti.features.base import Featurizer
from paddle_senti.heads.base import Runner
from paddle_senti.models.base import Classifier
from paddle_senti.text.sentences import passages

_PASSAGES_AT_ONCE = 200


def explanations(
    texts: Sequence[str], chances: Floats, featurizer: Featurizer, network: Classifier, run: Runner
) -> list[list[Weight]]:
    """For each token, its weight for the likeliest label against the next, in log-odds.

    A network that is a sum gives the tokens' exact parts of it. For any other, a weight is what the token's
    sentence loses without it.
    """
    rivals = rivals_of(chances)
    token_logits = network.token_logits(featurizer, texts)
    tokens = featurizer.tokenizer.scan(texts)
    spans = Ragged(tokens.spans, tokens.hashes.offsets)
    if token_logits is None:
        weights = _by_deletion(texts, spans, rivals, featurizer, run)
    else:
        weights = -np.diff(np.take_along_axis(token_logits, rivals[spans.owners], axis=1)).ravel()
    return as_weights(spans, weights)


def rivals_of(chances: Floats) -> Ints:
    """[texts, 2]: each text's likeliest label and the next."""
    return np.argsort(-chances, axis=1, kind="stable")[:, :2]


def as_weights(spans: Ragged, weights: Floats) -> list[list[Weight]]:
    """Each text's tokens with their `weights`, which are in the order of `spans.values`."""
    rounded = weights.astype(np.float64).round(6).tolist()
    every = [Weight(start, end, weight) for (start, end), weight in zip(spans.values.tolist(), rounded, strict=True)]
    return [every[first:stop] for first, stop in pairwise(spans.offsets.tolist())]


def strongest(explanation: Sequence[Record], count: int = 5) -> list[Record]:
    return sorted((token for token in explanation if token["weight"] > 0), key=lambda token: -token["weight"])[:count]


def _by_deletion(texts: Sequence[str], spans: Ragged, rivals: Ints, featurizer: Featurizer, run: Runner) -> Floats:
    cut_at, weights = featurizer.encode(texts).cut_at, np.zeros(len(spans.values))

    def each_passage() -> Iterator[tuple[int, Ints, list[str]]]:
        """Its text's row, its tokens, and the passage followed by its copies that each lack one."""
        for row, text in enumerate(texts):
            for first, stop in passages(text if cut_at is None or cut_at[row] < 0 else text[: cut_at[row]]):
                inside = spans.offsets[row] + np.arange(*spans[row][:, 0].searchsorted([first, stop]))
                without = (f"{text[first:start]} {text[end:stop]}" for start, end in spans.values[inside].tolist())
                yield row, inside, [text[first:stop], *without]

    pending = each_passage()
    while batch := list(islice(pending, _PASSAGES_AT_ONCE)):
        outputs = run(featurizer.encode([copy for *_, copies in batch for copy in copies]))
        logits = np.log(np.asarray(outputs["probabilities"]).clip(1e-37))
        for row, inside, copies in batch:
            odds, logits = -np.diff(logits[: len(copies), rivals[row]]).ravel(), logits[len(copies) :]
            weights[inside] = odds[0] - odds[1:]
    return weights
