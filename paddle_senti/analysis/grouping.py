"""Which topic each subject belongs to."""

from collections.abc import Iterable, Mapping, Sequence

from paddle_senti.analysis.topic_names import Wanted, read_topics
from paddle_senti.analysis.topics import OVERALL, Subject, give_topics
from paddle_senti.document import Record


class FoundTopics:
    overall = OVERALL["en"]

    def __init__(self, records: Iterable[Record]) -> None:
        pass

    def __call__(self, subjects: Sequence[Subject]) -> list[str | None]:
        return [subject.term or self.overall for subject in subjects]


class NamedTopics:
    def __init__(self, wanted: Mapping[str, Sequence[str]]) -> None:
        self._names = {word.lower(): name for name, examples in wanted.items() for word in (name, *examples)}

    def __call__(self, subjects: Sequence[Subject]) -> list[str | None]:
        return [self._names.get(subject.term or subject.opinion) for subject in subjects]


def assign_topics(records: Sequence[Record], topics: Wanted) -> None:
    """Write the user's `topics` into the records."""
    give_topics(records, NamedTopics(read_topics(topics)))
