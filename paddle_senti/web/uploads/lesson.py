"""What a model learns from a person's checked reviews, and how it is scored on them."""

import heapq
import zlib
from collections import defaultdict
from collections.abc import Iterable, Mapping

from paddle_senti.document import Record
from paddle_senti.training.scores import interval
from paddle_senti.web.uploads.schema import Scores

Labelled = Mapping[str, str]
"""Each text's label."""

_SURE = 0.8


def checked_rows(records: Iterable[Record]) -> list[tuple[str, str]]:
    return [(each["text"], each["label"]) for each in records if each.get("corrected") and each["text"].strip()]


def sure_rows(records: Iterable[Record], checked: Labelled) -> dict[str, str]:
    """For each label, about half as many reviews as were checked, which the model was sure of, with the model's label.

    People check the least sure reviews. A model that learnt from those alone might never see plain praise, and
    would stop finding it.
    """
    samples = defaultdict[str, list[tuple[int, str]]](list)
    for record in records:
        text, label = record["text"], record["label"]
        if label and text not in checked and record["probabilities"][label] >= _SURE:
            sample, entry = samples[label], (zlib.crc32(text.encode(errors="replace")), text)  # any order that repeats
            has_room = len(sample) <= len(checked) // 2
            if (has_room or entry > sample[0]) and entry not in sample:
                (heapq.heappush if has_room else heapq.heapreplace)(sample, entry)
    return {text: label for label, sample in samples.items() for _, text in sample}


def scores(checked: Labelled, before: Labelled, after: Labelled) -> Scores | None:
    """Of the checked reviews that were held out, which `after` has. The sure ones would flatter both models."""
    texts = [text for text in checked if text in after]
    if not texts:
        return None
    shares = [sum(labels[text] == checked[text] for text in texts) / len(texts) for labels in (before, after)]
    low, high = interval(shares[1], len(texts))
    return Scores(reviews=len(texts), before=shares[0], after=shares[1], margin=(high - low) / 2)
