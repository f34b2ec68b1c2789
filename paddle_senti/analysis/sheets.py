"""What an analysed table gains: a column of topics and, in a workbook, two sheets."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from paddle_senti.analysis.topics import Topic
from paddle_senti.document import Record
from paddle_senti.tables.writers import Sheet
from paddle_senti.text.plurals import term_key
from paddle_senti.text.sentences import sentence_around

_TERMS = 20


def brief_topics(record: Record) -> str:
    return "; ".join(f"{topic['name']}: {topic['label']}" for topic in record["topics"])


def topics_sheet(topics: Sequence[Topic]) -> Sheet:
    rows = (
        [topic.name, topic.reviews, topic.positive, topic.neutral, topic.negative, ", ".join(topic.terms[:_TERMS])]
        for topic in topics
    )
    return Sheet("topics", ("topic", "reviews", "positive", "neutral", "negative", "terms"), rows)


def aspects_sheet(numbered: Callable[[], Iterable[tuple[int, Record]]]) -> Sheet:
    """A line for each mention, under its commonest spelling. `numbered` gives the records with their rows."""

    def rows() -> Iterator[list[Any]]:
        spellings = Counter(aspect["text"].lower() for _, record in numbered() for aspect in record["aspects"] or ())
        names = {term_key(term): term for term, _ in reversed(spellings.most_common())}
        for row, record in numbered():
            for aspect in record["aspects"] or ():
                term, label = aspect["text"], aspect.get("label")
                first, last = sentence_around(record["text"], aspect["start"], aspect["end"])
                probability = aspect["probabilities"][label] if label else None
                yield [
                    row,
                    names[term_key(term)],
                    term,
                    label,
                    probability,
                    record["text"][first:last],
                    aspect["topic"],
                ]

    return Sheet("aspects", ("row", "aspect", "as written", "label", "probability", "sentence", "topic"), rows())
