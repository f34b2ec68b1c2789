"""Topics in records: what is to be grouped, what each review says of each topic, and the sums of that."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple, TypeVar

from paddle_senti.document import NEGATIVE, NEUTRAL, POSITIVE, Record

OVERALL = {"en": "overall", "zh": "整体"}
"""The name of the topic for the product as a whole."""
MOST_TERMS = 2000
_LONGEST_PHRASE = 80
_SIDES = (NEGATIVE, POSITIVE, NEUTRAL)  # in the order that settles a tie

Key = TypeVar("Key")


class Topic(NamedTuple):
    """The three counts are of reviews."""

    name: str
    terms: Sequence[str] = ()
    """What reviewers call it, the commonest first."""
    is_overall: bool = False
    """Whether it is the product as a whole."""
    positive: int = 0
    neutral: int = 0
    negative: int = 0

    @property
    def reviews(self) -> int:
        return self.positive + self.neutral + self.negative


class Subject(NamedTuple):
    """What decides the topic of an aspect or an opinion. Either part may be empty."""

    term: str
    opinion: str


def phrase(text: str) -> str:
    return " ".join(text[:_LONGEST_PHRASE].lower().split())


def subjects(record: Record) -> Iterator[tuple[Record, Subject]]:
    """Each aspect and each opinion, with its subject."""
    aspects = record.get("aspects") or ()
    for aspect in aspects:
        yield aspect, Subject(phrase(aspect["text"]), "")
    for opinion in record.get("opinions") or ():
        term = "" if opinion["aspect"] is None else phrase(aspects[opinion["aspect"]]["text"])
        yield opinion, Subject(term, phrase(opinion["text"]))


def give_topics(records: Iterable[Record], topic_of: Callable[[Subject], str | None]) -> None:
    """Write `topic` into each aspect and opinion, and `topics` into each record."""
    for record in records:
        record.pop("mentions", None)
        for span, subject in subjects(record):
            span["topic"] = topic_of(subject)
        sum_up(record)


def sum_up(record: Record) -> None:
    """Write `topics`: each one once, with the label that most of its mentions have."""
    said, labels = defaultdict(set), defaultdict(list)
    for opinion in record.get("opinions") or ():
        said[opinion["aspect"]].add(opinion.get("topic"))
    for place, aspect in enumerate(record.get("aspects") or ()):
        if said[place] and aspect.get("topic") not in said[place]:  # "overpriced pizza" is no complaint about the food
            aspect["topic"] = None
    for span, label in verdicts(record):
        labels[span["topic"]].append(label)
    record["topics"] = [{"name": name, "label": max(_SIDES, key=own.count)} for name, own in labels.items()]


def verdicts(record: Record) -> Iterator[tuple[Record, str]]:
    """The aspects, opinions and mentions that count, each with its label. An aspect speaks for its opinions."""
    aspects, opinions = record.get("aspects") or (), record.get("opinions") or ()
    judged = {opinion["aspect"]: opinion["label"] for opinion in opinions}
    for place, aspect in enumerate(aspects):
        if aspect.get("topic"):
            yield aspect, side_of(aspect.get("label") or judged.get(place))
    for opinion in opinions:
        spoken_for = None if opinion["aspect"] is None else aspects[opinion["aspect"]].get("topic")
        if opinion.get("topic") not in (None, spoken_for):
            yield opinion, side_of(opinion["label"])
    for mention in record.get("mentions", ()):
        yield mention, side_of(mention["label"])


def count_topics(records: Iterable[Record]) -> list[Topic]:
    """The topics that the records have, the largest first."""
    labels, terms = defaultdict[str, Counter[str]](Counter), defaultdict[str, Counter[str]](Counter)
    for record in records:
        for topic in record["topics"]:
            labels[topic["name"]][side_of(topic["label"])] += 1
        for name, term in {(span["topic"], phrase(span["text"])) for span, _ in verdicts(record)}:
            terms[name][term] += 1
            forget_the_rarest(terms[name], MOST_TERMS)
    topics = [
        Topic(name, commonest(terms[name], MOST_TERMS), False, own[POSITIVE], own[NEUTRAL], own[NEGATIVE])
        for name, own in labels.items()
    ]
    return sorted(topics, key=lambda topic: (-topic.reviews, topic.name))


def commonest(counts: Counter[Key], most: int) -> list[Key]:
    """Ties are in alphabetical order, so that the order of the rows does not matter."""
    return sorted(counts, key=lambda key: (-counts[key], key))[:most]


def forget_the_rarest(counts: Counter[Key], needed: int) -> None:
    """Keeps memory flat, with room enough that the `needed` commonest are hardly ever lost."""
    if len(counts) > 5 * needed:
        for key in commonest(counts, len(counts))[2 * needed :]:
            del counts[key]


def side_of(label: str | None) -> str:
    """A user's own model may spell its labels otherwise."""
    side = (label or "").lower().removeprefix("very ")
    return side if side in _SIDES else NEUTRAL
