"""Analysing a whole table in one pass, into any of: standard output, a scored file and a report."""

import json
import logging
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from paddle_senti.analysis.analyzer import Analyzer
from paddle_senti.analysis.tally import Tally, aspect_key
from paddle_senti.cli.render import show_records
from paddle_senti.core import progress
from paddle_senti.core.errors import UserError
from paddle_senti.inference import bulk
from paddle_senti.tables.columns import Role
from paddle_senti.tables.table import Table, TableSettings
from paddle_senti.tables.writers import Sheet
from paddle_senti.text.sentences import sentence_around

logger = logging.getLogger(__name__)

_ASPECT_COLUMNS = ("row", "aspect", "as written", "label", "probability", "sentence")


@dataclass(frozen=True)
class Wishes:
    output: Path | None
    report: Path | None
    by: str | None
    explain: bool


def analyze_table(analyzer: Analyzer, table: Table, settings: TableSettings, wishes: Wishes) -> None:
    if wishes.report and (wishes.report.suffix.lower() not in (".html", ".htm") or wishes.report.is_dir()):
        raise UserError(f"{wishes.report}: the report must be a file that ends in .html.")
    if wishes.by and not wishes.report:
        raise UserError("--by is for the report. Add --report FILE.html.")
    by_at = Role("group", (), "--by").find(table, wishes.by) if wishes.by else None
    is_workbook = bool(wishes.output and wishes.output.suffix.lower() == ".xlsx")
    tally, lots = Tally(), bulk.lots(table, settings, wishes.explain)

    with tempfile.TemporaryFile("w+") as mentions:  # the second sheet waits on disk, not in memory

        def scored() -> bulk.Scored:
            for texts, rows in lots:
                records = analyzer.analyze(texts, wishes.explain)
                for cells, record in zip(rows, records, strict=True) if wishes.report or is_workbook else ():
                    tally.add(record, None if by_at is None else cells[by_at])
                    if is_workbook:
                        mentions.writelines(json.dumps([tally.rows + 1, *row]) + "\n" for row in _mentions(record))
                yield rows, records

        def aspect_rows() -> Iterator[Sequence[Any]]:
            names = {key: topic.name for key, topic in tally.aspects.items()}
            mentions.seek(0)
            for number, term, *rest in map(json.loads, mentions):
                yield [number, names[aspect_key(term)], term, *rest]

        if wishes.output:
            extra = [Sheet("aspects", _ASPECT_COLUMNS, aspect_rows())]
            bulk.write_scored(analyzer.columns, table, scored(), wishes.output, wishes.explain, extra)
        elif wishes.report:
            with progress.stage("Analysing") as report:
                for _ in scored():
                    report(tally.rows, f"{tally.rows:,} rows")
        else:
            show_records(records for _, records in scored())
    if wishes.report:
        from paddle_senti.web.report import write_report  # slow to import

        write_report(wishes.report, tally, analyzer, table.path.name, None if by_at is None else table.columns[by_at])
        logger.info(f"Wrote {wishes.report}")


def _mentions(record: dict[str, Any]) -> Iterator[list[Any]]:
    for aspect in record["aspects"] or ():
        first, last = sentence_around(record["text"], aspect["start"], aspect["end"])
        label = aspect.get("label")
        yield [aspect["text"], label, label and aspect["probabilities"][label], record["text"][first:last]]
