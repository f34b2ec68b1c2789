"""Which words moved a classifier's verdict."""

from collections.abc import Iterator, Sequence

import numpy as np

from paddle_senti.arrays import Floats, Ints, Ragged
from paddle_senti.features.base import Featurizer
from paddle_senti.heads.base import Record, Runner, span_record
from paddle_senti.models.base import Classifier
from paddle_senti.text.sentences import passages

_PASSAGES_AT_ONCE = 200


def explanations(
    texts: Sequence[str], chances: Floats, featurizer: Featurizer, network: Classifier, run: Runner
) -> list[list[Record]]:
    """For each token, its weight for the likeliest label against the next, in log-odds.

    A network that is a sum gives the tokens' exact shares of it. For any other, a weight is what the token's
    sentence loses without it.
    """
    rivals, shares = np.argsort(-chances, axis=1, kind="stable")[:, :2], network.shares(featurizer, texts)
    tokens = featurizer.tokenizer.scan(texts)
    spans = Ragged(tokens.spans, tokens.hashes.offsets)
    if shares is None:
        weights = _by_deletion(texts, spans, rivals, featurizer, run)
    else:
        weights = -np.diff(np.take_along_axis(shares, rivals[spans.owners], axis=1)).ravel()
    rounded = Ragged(weights.astype(np.float64).round(6), spans.offsets)
    return [
        [
            {**span_record(text, *span), "weight": weight}
            for span, weight in zip(spans[row].tolist(), rounded[row].tolist(), strict=True)
        ]
        for row, text in enumerate(texts)
    ]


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
    while lot := [passage for _, passage in zip(range(_PASSAGES_AT_ONCE), pending, strict=False)]:
        logits = np.log(np.asarray(run(featurizer.encode([copy for *_, copies in lot for copy in copies]))).clip(1e-37))
        for row, inside, copies in lot:
            odds, logits = -np.diff(logits[: len(copies), rivals[row]]).ravel(), logits[len(copies) :]
            weights[inside] = odds[0] - odds[1:]
    return weights
