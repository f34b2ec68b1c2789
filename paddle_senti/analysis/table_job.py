"""Analysing a whole table in one pass: into records, a scored file or a tally."""

import json
import tempfile
from collections import Counter, defaultdict, deque
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import IO, Any

from paddle_senti.analysis.analyzer import Analyzer
from paddle_senti.analysis.tally import Tally, aspect_key
from paddle_senti.core import progress
from paddle_senti.document import Record
from paddle_senti.inference import bulk
from paddle_senti.tables.scored import is_copied
from paddle_senti.tables.table import Table, TableSettings
from paddle_senti.tables.writers import Sheet
from paddle_senti.text.sentences import sentence_around

_ASPECT_COLUMNS = ("row", "aspect", "as written", "label", "probability", "sentence")


def analyze_rows(
    analyzer: Analyzer, table: Table, settings: TableSettings, explain: bool = False
) -> bulk.ScoredBatches:
    """The table's rows beside their records. The work is done as the batches are taken."""
    return bulk.score_with(partial(analyzer.analyze, explain=explain), table, settings, small=explain)


def tally_table(
    analyzer: Analyzer,
    table: Table,
    settings: TableSettings,
    *,
    group_at: int | None = None,
    output: Path | None = None,
    explain: bool = False,
) -> Tally:
    """Analyse a table, and count what a report needs.

    Args:
        analyzer: The models to use.
        table: The reviews.
        settings: Which column has the text.
        group_at: The place of a column to break the counts down by.
        output: A file to write the analysed rows to, in the same pass.
        explain: Whether that file gets the words that decided each label.
    """
    tally = Tally()

    def counted(batches: bulk.ScoredBatches) -> bulk.ScoredBatches:
        for rows, records in batches:
            for (_, cells), record in zip(rows, records, strict=True):
                tally.add(record, None if group_at is None else cells[group_at])
            yield rows, records

    batches = counted(analyze_rows(analyzer, table, settings, explain))
    if output:
        write_analyzed(analyzer, table, batches, output, explain)
    else:
        with progress.stage("Analysing") as report:
            deque(bulk.with_progress(batches, report), maxlen=0)
    return tally


def write_analyzed(
    analyzer: Analyzer, table: Table, batches: bulk.ScoredBatches, output: Path, explain: bool = False
) -> None:
    """Write what `analyze_rows` gives. A workbook gains the sheet `aspects`, with a row for each mention."""
    if output.suffix.lower() != ".xlsx":
        bulk.write_scored(analyzer.columns, table, batches, output, explain)
        return
    with tempfile.TemporaryFile("w+") as waiting:
        mentions = _Mentions(waiting, keeps_row_numbers=is_copied(table, output))
        sheet = Sheet("aspects", _ASPECT_COLUMNS, mentions.rows())
        bulk.write_scored(analyzer.columns, table, mentions.gather(batches), output, explain, [sheet])


class _Mentions:
    """They wait on disk, since an aspect is named by its commonest spelling, which is known only at the end."""

    def __init__(self, waiting: IO[str], keeps_row_numbers: bool) -> None:
        self._waiting, self._keeps_row_numbers = waiting, keeps_row_numbers
        self._spellings = defaultdict[str, Counter[str]](Counter)

    def gather(self, batches: bulk.ScoredBatches) -> bulk.ScoredBatches:
        written = 1  # the header
        for rows, records in batches:
            for (number, _), record in zip(rows, records, strict=True):
                written += 1
                self._add(number if self._keeps_row_numbers else written, record)
            yield rows, records

    def _add(self, row: int, record: Record) -> None:
        for aspect in record["aspects"] or ():
            term, label, key = aspect["text"], aspect.get("label"), aspect_key(aspect["text"])
            first, last = sentence_around(record["text"], aspect["start"], aspect["end"])
            probability = aspect["probabilities"][label] if label else None
            self._spellings[key][term.lower()] += 1
            self._waiting.write(json.dumps([row, key, term, label, probability, record["text"][first:last]]) + "\n")

    def rows(self) -> Iterator[list[Any]]:
        names = {key: spellings.most_common(1)[0][0] for key, spellings in self._spellings.items()}
        self._waiting.seek(0)
        for row, key, *rest in map(json.loads, self._waiting):
            yield [row, names[key], *rest]
