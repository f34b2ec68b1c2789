"""From the triplets of aspect sets to documents that keep the product's conventions."""

import re
from collections.abc import Iterable, Sequence
from itertools import accumulate
from typing import NamedTuple

from corpora.detokenise import detokenise
from corpora.source import Annotated
from paddle_senti.document import NEGATIVE, NEUTRAL, POSITIVE, Aspect, Opinion

Span = tuple[int, int]

_POLARITIES = {"pos": POSITIVE, "neg": NEGATIVE, "neu": NEUTRAL}
_DETERMINERS = re.compile(r"(?:(?:all|the|an?|this|that|these|those|my|our|your|his|her|its|their) +)+", re.IGNORECASE)
_PRONOUN = re.compile(r"it|its|this|that|these|those|they|them|he|she|we|i|you|here|there|everything|all", re.I)
_WORD = re.compile(r"[A-Za-z]+(?:['’]t\b)?")


class Judgement(NamedTuple):
    aspect: Span | None
    """None where nothing is named."""
    opinion: Span | None
    """None where the set marks no words."""
    label: str | None


def polarity(name: str) -> str | None:
    """The label for a set's `name` of it, such as POS or Negative; None for the others, such as conflict."""
    return _POLARITIES.get(name.strip().lower()[:3])


def agreed(labels: Iterable[str | None]) -> str | None:
    """The one label that all of `labels` are, if there is one."""
    distinct = set(labels)
    return distinct.pop() if len(distinct) == 1 else None


def token_span(tokens: Sequence[str], first: int, last: int) -> Span | None:
    """Where tokens `first` to `last` lie once all are joined by spaces; None for a negative `first`."""
    if first < 0:
        return None
    starts = [0, *accumulate(len(token) + 1 for token in tokens)]
    return starts[first], starts[last + 1] - 1


def respelt(text: str, judgements: Iterable[Judgement], split_hyphens: bool = False) -> tuple[str, list[Judgement]]:
    """Detokenise `text` and move its `judgements`. A span that would cut a word, as "n't good" does, takes it whole."""
    text, move = detokenise(text, split_hyphens)
    words = [match.span() for match in _WORD.finditer(text)]

    def moved(span: Span | None) -> Span | None:
        if span is None:
            return None
        start, end = map(move, span)
        start = next((left for left, right in words if left < start < right), start)
        return start, next((right for left, right in words if left < end < right), end)

    return text, [Judgement(moved(aspect), moved(opinion), label) for aspect, opinion, label in judgements]


def bare(text: str, judgements: Iterable[Judgement]) -> list[Judgement]:
    """The `judgements` of `text` without determiners on their aspects. A pronoun names nothing."""

    def trimmed(span: Span | None) -> Span | None:
        if span is None:
            return None
        start, end = span
        if determiners := _DETERMINERS.match(text, start, end - 1):
            start = determiners.end()
        return None if _PRONOUN.fullmatch(text, start, end) else (start, end)

    return [judgement._replace(aspect=trimmed(judgement.aspect)) for judgement in judgements]


def judged(text: str, judgements: Sequence[Judgement], complete: bool = True) -> Annotated:
    """A document with each layer that the judgements make known.

    Args:
        text: What the spans point into.
        judgements: With none, nothing is known: sets leave plainly polar sentences unmarked.
        complete: Whether their aspects are all that the text judges, and only those.
    """
    document = Annotated(text, agreed(judgement.label for judgement in judgements))
    spans = sorted({judgement.aspect for judgement in judgements if judgement.aspect})
    aspects = [Aspect(*span, agreed(j.label for j in judgements if j.aspect == span)) for span in spans]
    may_only_mention = any(j.label == NEUTRAL and j.opinion is None for j in judgements)
    if may_only_mention or not complete or not judgements:
        document.given_aspects = [aspect for aspect in aspects if aspect.label] or None
        return document
    document.aspects = aspects
    # "Stopped working" is an opinion here, so a set that leaves such words unmarked has not listed them all.
    if all(judgement.opinion for judgement in judgements):
        links = dict.fromkeys((j.opinion, j.aspect) for j in judgements if j.opinion)
        document.opinions = [
            Opinion(
                *opinion,
                agreed(j.label for j in judgements if (j.opinion, j.aspect) == (opinion, aspect)),
                spans.index(aspect) if aspect else None,
            )
            for opinion, aspect in sorted(links, key=lambda link: link[0])
        ]
    return document
