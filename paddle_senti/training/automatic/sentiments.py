"""Which sentiment each of a user's labels stands for, if they are sentiments, and scores beside the ready model's."""

import re
from collections.abc import Sequence

import numpy as np

from paddle_senti.arrays import Floats, Ints
from paddle_senti.document import NEGATIVE, NEUTRAL, POSITIVE
from paddle_senti.heads.base import Metrics
from paddle_senti.heads.metrics import label_metrics
from paddle_senti.tables.stars import stars_in

_DEGREE = r"(?:(?:very|somewhat|slightly|strongly)[ _-]?|非常|很|比?[较較])?"
_NAMES = {
    NEGATIVE: r"neg(?:ative)?|bad|(?:dis|un)satisfied|差[评評]?|[负負][面向]|消[极極]|不[满滿]意",
    NEUTRAL: r"neu(?:tral)?|中[评評性立]?|一般",
    POSITIVE: r"pos(?:itive)?|good|satisfied|好[评評]?|正[面向]|[积積][极極]|[满滿]意",
}
_CLEAR_AGREEMENT = 0.4  # of the way from chance to perfect


def of_name(label: str) -> str | None:
    return next((side for side, name in _NAMES.items() if re.fullmatch(f"{_DEGREE}(?:{name})", label.casefold())), None)


def by_name(labels: Sequence[str]) -> list[str] | None:
    found = [side for side in map(of_name, labels) if side]
    return found if len(found) == len(labels) and len(set(found)) > 1 else None


def by_rank(labels: Sequence[str]) -> list[str] | None:
    """For numbers and stars: those below the middle of their range are negative, and those above it positive."""
    ranks = [float(label) if re.fullmatch(r"-?[0-9]+", label) else stars_in(label) for label in labels]
    known = np.array([rank for rank in ranks if rank is not None])
    if len(known) < len(labels) or known.min() == known.max():
        return None
    sides = np.sign(known - (known.min() + known.max()) / 2).astype(int)
    return [(NEUTRAL, POSITIVE, NEGATIVE)[side] for side in sides]


def meanings(labels: Sequence[str], classes: Ints, ready_labels: Sequence[str], ready: Floats) -> Ints | None:
    """Each label's place among the `ready_labels`, given the rows' `classes` and the ready model's chances for them.

    0 and 1 may as well mean spam, so numbers count only if the ready model clearly agrees.
    """
    named = by_name(labels)
    sides = named or by_rank(labels)
    if not sides or not set(sides) <= set(ready_labels):
        return None
    places = np.array([ready_labels.index(side) for side in sides])
    present, truth = np.unique(places), places[classes]
    is_right = present[ready[:, present].argmax(axis=1)] == truth
    recall, chance = np.mean([is_right[truth == side].mean() for side in np.unique(truth)]), 1 / len(present)
    return places if named or recall >= chance + _CLEAR_AGREEMENT * (1 - chance) else None


def comparison(
    labels: Sequence[str],
    texts: Sequence[str],
    classes: Ints,
    chances: Floats,
    ready_labels: Sequence[str],
    ready: Floats,
) -> Metrics:
    """The scores `after` training, from its `chances`, and `before` it, from the `ready` model's for the same rows.

    The ready model chooses only among the sentiments that the labels have. If several labels have the same one, as
    stars do, `after_as_sentiments` is the score to set beside it.
    """
    scores: Metrics = {"after": label_metrics(labels, texts, classes, chances), "before": None}
    if (places := meanings(labels, classes, ready_labels, ready)) is None:
        return scores
    present, groups = np.unique(places, return_inverse=True)
    if len(present) == len(labels):
        return {**scores, "before": label_metrics(labels, texts, classes, _normalised(ready[:, places]))}
    names, summed = [ready_labels[place] for place in present], chances @ np.eye(len(present))[groups]
    return {
        **scores,
        "before": label_metrics(names, texts, groups[classes], _normalised(ready[:, present])),
        "after_as_sentiments": label_metrics(names, texts, groups[classes], summed),
    }


def _normalised(chances: Floats) -> Floats:
    chances = chances.clip(1e-12)
    return np.asarray(chances / chances.sum(axis=1, keepdims=True))
