"""The user's topics, for records that are already analysed."""

from collections.abc import Sequence

from paddle_senti.analysis.named_topics import NamedTopics
from paddle_senti.analysis.topic_names import Wanted, read_topics
from paddle_senti.document import Record


def assign_topics(records: Sequence[Record], topics: Wanted) -> None:
    """Write the user's `topics` into the records."""
    NamedTopics(read_topics(topics)).fill(records)
