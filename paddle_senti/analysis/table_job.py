"""Analysing a whole table. The model reads it once; its topics can then be counted, changed and written at will."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

from paddle_senti.analysis.analyzer import Analyzer
from paddle_senti.analysis.found_topics import FoundTopics
from paddle_senti.analysis.named_topics import NamedTopics
from paddle_senti.analysis.sheets import aspects_sheet, topics_sheet
from paddle_senti.analysis.spool import Spool
from paddle_senti.analysis.topic_names import Wanted, file_or_names, read_topics
from paddle_senti.analysis.topics import OVERALL, Topic, count_topics, sum_up
from paddle_senti.core import progress
from paddle_senti.core.errors import UserError
from paddle_senti.document import NEGATIVE, POSITIVE, Record
from paddle_senti.inference import bulk
from paddle_senti.tables.scored import is_copied
from paddle_senti.tables.table import Row, Table, TableSettings, as_text

_ROWS_AT_ONCE = 500  # so that progress is seen
_Change = Callable[[list[Record]], None]
"""Writes or changes the topics of a batch of records."""


class Review(NamedTuple):
    row: int
    """Its number in the file, counted from 1."""
    cells: list[Any]
    record: Record


class Analysis:
    """Analysed reviews and their topics. The records wait in a temporary file, so memory does not grow with them."""

    def __init__(self, records: Iterable[Record], table: Table | None = None, topics: Wanted | None = None) -> None:
        """Group the opinions of `records`, which `analyze` gave.

        Args:
            records: They may be written to. If they have topics, and no others are asked for, those are kept.
            table: Has a row for each record. It is read again whenever the cells are needed.
            topics: The user's own. Without them, topics are found in the records.
        """
        self.table = table or Table(Path("the input"), ["text"], lambda: iter(()), plain=True)
        self.corrections: dict[int, str] = {}
        """The labels that `relabel` gave, by the review's index."""
        self._wanted, self._overall = {} if topics is None else read_topics(topics), set(OVERALL.values())
        self._topics: list[Topic] | None = None
        waiting = iter(records)
        batches = iter(lambda: list(islice(waiting, _ROWS_AT_ONCE)), [])
        self._spool = Spool(_changed(batches, NamedTopics(self._wanted).fill) if self._wanted else batches)
        if not all("topics" in record for record in self._stored()):
            self.regroup(None)

    def __len__(self) -> int:
        return len(self._spool)

    def __enter__(self) -> "Analysis":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Delete the temporary file."""
        self._spool.close()

    @property
    def topics(self) -> list[Topic]:
        """The user's in their order, or else the largest first and the product as a whole last."""
        if self._topics is None:
            counted = {topic.name: topic for topic in count_topics(self.records())}
            listed = [counted.pop(name, Topic(name)) for name in self._wanted]
            topics = [topic._replace(is_overall=topic.name in self._overall) for topic in (*listed, *counted.values())]
            self._topics = sorted(topics, key=lambda topic: topic.is_overall and topic.name not in self._wanted)
        return self._topics

    def summary(self) -> dict[str, Any]:
        """The topics with their counts of reviews, the name of the one for the product as a whole, and the rows."""
        keys = ("name", "terms", "positive", "neutral", "negative")
        return {
            "topics": [{key: getattr(topic, key) for key in keys} for topic in self.topics],
            "overall": next((topic.name for topic in self.topics if topic.is_overall), None),
            "reviews": len(self),
        }

    def batches(self) -> Iterator[list[Record]]:
        """The records in order, with their topics and corrected labels."""
        first = 0
        for records in self._spool.batches():
            for index, record in enumerate(records, first):
                if label := self.corrections.get(index):
                    _correct(record, label)
            first += len(records)
            yield records

    def records(self) -> Iterator[Record]:
        return chain.from_iterable(self.batches())

    def reviews(self) -> Iterator[Review]:
        """Each record beside its row."""
        for rows, records in self._scored():
            for (number, cells), record in zip(rows, records, strict=True):
                yield Review(number, cells, record)

    def write(self, output: Path) -> None:
        """Write the table with the records' columns. A workbook gains the sheets `topics` and `aspects`."""

        def numbered() -> Iterable[tuple[int, Record]]:
            if is_copied(self.table, output):
                return ((review.row, review.record) for review in self.reviews())
            return enumerate(self.records(), 2)

        sheets = [topics_sheet(self.topics), aspects_sheet(numbered)] if output.suffix.lower() == ".xlsx" else []
        is_explained = "explanation" in next(self._stored(), {})
        columns = partial(Analyzer.columns, with_topics=True)
        bulk.write_scored(columns, self.table, self._scored(), output, is_explained, sheets, stage="Writing")

    def regroup(self, topics: Wanted | None) -> None:
        """Use the user's `topics`, or find them again if None. Renames, merges and additions are forgotten."""
        wanted = {} if topics is None else read_topics(topics)
        self._change(NamedTopics(wanted).fill if wanted else FoundTopics(self._stored()).fill)
        self._wanted, self._overall = wanted, set(OVERALL.values())

    def rename(self, name: str, new_name: str) -> None:
        """If there is a topic called `new_name`, the two are merged."""
        self.merge([name], new_name)

    def merge(self, names: Sequence[str], name: str | None = None) -> None:
        """Join topics under `name`, or under the first one's."""
        known = self._spellings()
        if not names or not set(names) <= set(known.values()):
            raise UserError(f"Choose among the topics that there are: {', '.join(known.values())}.")
        (joined,) = read_topics([names[0] if name is None else name])
        if known.get(joined.casefold()) not in (None, *names):
            joined = known[joined.casefold()]
        renamed = dict.fromkeys(names, joined)

        def rename(records: list[Record]) -> None:
            for record in records:
                for span in chain.from_iterable(record.get(key) or () for key in ("aspects", "opinions", "mentions")):
                    span["topic"] = renamed.get(span.get("topic", ""), span.get("topic"))
                sum_up(record)

        wanted: dict[str, list[str]] = {}
        for each, examples in self._wanted.items():
            wanted.setdefault(renamed.get(each, each), []).extend([each, *examples])
        self._wanted = wanted
        self._overall = {renamed.get(each, each) for each in self._overall}
        self._change(rename)

    def add(self, name: str, examples: Iterable[str] = ()) -> None:
        """Add a topic, which takes the opinions that fit it from the others. One that exists gains the `examples`."""
        ((name, examples),) = read_topics({name: examples}).items()
        name = self._spellings().get(name.casefold(), name)
        self._wanted = read_topics({**self._wanted, name: [*self._wanted.get(name, ()), *examples]})
        self._change(partial(NamedTopics(self._wanted).take, name=name))

    def relabel(self, index: int, label: str | None) -> None:
        """Correct the label of the review at `index`, counted from 0. None takes the correction back."""
        if not 0 <= index < len(self):
            raise UserError(f"There is no review at index {index}: there are {len(self):,}.")
        if label:
            self.corrections[index] = label
        else:
            self.corrections.pop(index, None)

    def _change(self, change: _Change) -> None:
        """Whoever is still reading the old file finishes with that."""
        self._spool, self._topics = Spool(_changed(self._spool.batches(), change)), None

    def _spellings(self) -> dict[str, str]:
        return {topic.name.casefold(): topic.name for topic in self.topics}

    def _stored(self) -> Iterator[Record]:
        return chain.from_iterable(self._spool.batches())

    def _scored(self) -> bulk.ScoredBatches:
        rows, done = self.table.rows(), 0
        for records in self.batches():
            own: list[Row] = [row for _, row in zip(records, rows, strict=False)]
            if self.table.plain:  # standard input cannot be read again
                own = [(number, [record["text"]]) for number, record in enumerate(records, done + 1)]
            moved = (each["text"] not in map(as_text, row[1]) for each, row in zip(records, own, strict=True))
            if len(own) < len(records) or (self.table.path.exists() and any(moved)):
                raise UserError(f"{self.table.path} was changed while it was being analysed. Analyse it again.")
            done += len(records)
            yield own, records


def analyze_table(
    analyzer: Analyzer, table: Table, settings: TableSettings, topics: Wanted | None = None, explain: bool = False
) -> Analysis:
    """Read every row with the `analyzer`, and group the opinions.

    Args:
        analyzer: The models to use.
        table: The reviews. Its file must stay as it is while the analysis is in use.
        settings: Which column has the text.
        topics: The user's own. Without them, topics are found in the table.
        explain: Whether to add the words that decided each label.
    """

    def records(report: Callable[[int, str], None]) -> Iterator[Record]:
        done = 0
        for texts, _ in bulk.text_batches(table, settings, small=True):
            for first in range(0, len(texts), _ROWS_AT_ONCE):
                found = analyzer.analyze(texts[first : first + _ROWS_AT_ONCE], explain)
                yield from found
                done += len(found)
                report(done, f"{done:,} rows")

    with progress.stage("Analysing") as report:
        return Analysis(records(report), table, topics)


def summarize(records: Iterable[Record], topics: Wanted | None = None) -> dict[str, Any]:
    """Count the reviews that praise and criticise each topic: `{"topics": [{name, terms, positive, ...}], ...}`.

    Args:
        records: What `analyze` gave, perhaps read back from JSON. If they have topics, those are counted.
        topics: Names, names with example words, or a file of them. Without any, topics are found in the records.
    """
    with Analysis(_checked(records), topics=None if topics is None else file_or_names(topics)) as analysis:
        return analysis.summary()


def _changed(batches: Iterable[list[Record]], change: _Change) -> Iterator[list[Record]]:
    for records in batches:
        change(records)
        yield records


def _checked(records: Iterable[Any]) -> Iterator[Record]:
    for record in [records] if isinstance(records, Mapping) else records:
        if not isinstance(record, Mapping) or not {"text", "aspects"} <= record.keys():
            raise UserError(
                "Give the records that `analyze` returns or prints, not texts or a table. "
                "For a file, use `paddle-senti analyze --input FILE --summary FILE.json`."
            )
        spans = {key: [dict(span) for span in record[key]] for key in ("aspects", "opinions") if record.get(key)}
        yield {**record, **spans}  # copies, as topics will be written into them


def _correct(record: Record, label: str) -> None:
    chances = {**dict.fromkeys(record.get("probabilities") or (), 0.0), label: 1.0}
    score = chances.get(POSITIVE, 0.0) - chances.get(NEGATIVE, 0.0)
    record.update(label=label, probabilities=chances, score=score, corrected=True)
