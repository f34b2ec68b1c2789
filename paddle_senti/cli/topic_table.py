"""A file's topics, for people on a terminal."""

from collections.abc import Sequence

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from paddle_senti.analysis.topics import Topic
from paddle_senti.cli.render import _printable

_TERMS = 5


def show_topics(topics: Sequence[Topic]) -> None:
    table = Table("topic", box=box.SIMPLE_HEAD, caption="The counts are of reviews.", caption_justify="left")
    for title, colour in (("positive", "green"), ("neutral", "yellow"), ("negative", "red")):
        table.add_column(title, justify="right", style=colour)
    table.add_column("terms", style="dim")
    for topic in topics:
        counts = (f"{count:,}" for count in (topic.positive, topic.neutral, topic.negative))
        table.add_row(Text(_printable(topic.name)), *counts, Text(_printable(", ".join(topic.terms[:_TERMS]))))
    if topics:
        Console(highlight=False).print(table)
