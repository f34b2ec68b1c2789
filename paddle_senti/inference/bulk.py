"""Scoring a table of any size, in bounded memory."""

import itertools
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from paddle_senti import console, files
from paddle_senti.dataset.tables.columns import ASPECT, TEXT
from paddle_senti.dataset.tables.table import Table, TableSettings, as_text
from paddle_senti.inference.predictor import Predictor, chunks
from paddle_senti.inference.writers import write_records, writer_for
from paddle_senti.tasks.base import Record, Task
from paddle_senti.text.tokenizer import MAX_CHARACTERS, check_length

Scored = Iterator[tuple[list[list[Any]], list[Record]]]


def score_rows(
    predictor: Predictor, table: Table, settings: TableSettings, terms: Sequence[str] = (), attention: bool = False
) -> Scored:
    """The table's rows in order, a chunk at a time, each chunk beside its records.

    A polarity model judges `terms` or, without them or an extractor, the table's aspect column.
    """
    text_at, aspect_at = TEXT.find(table, settings.text_column), None
    if settings.aspect_column or (predictor.model.task.kind == "aspects" and not (terms or predictor.extractor)):
        aspect_at = ASPECT.find_optional(table, settings.aspect_column)

    def texts_and_rows() -> Iterator[tuple[str, list[Any]]]:
        for number, cells in table.rows():
            text = as_text(cells[text_at])
            if len(text) > MAX_CHARACTERS:
                check_length(text, f"{table.path}, row {number}: the text")
            yield text, cells

    def aspects_of(rows: list[list[Any]]) -> Sequence[Any] | None:
        if aspect_at is None:
            return terms or None
        return [row[aspect_at] if isinstance(row[aspect_at], list) else [as_text(row[aspect_at])] for row in rows]

    return ((rows, predictor.predict(texts, aspects_of(rows), attention)) for texts, rows in chunks(texts_and_rows()))


def write_scored(task: Task, table: Table, scored: Scored, output: Path) -> None:
    """Write every row with its own cells and the prediction's. `output` changes only once that is complete."""
    write = writer_for(output)
    as_records = table.plain and output.suffix.lower() == ".jsonl"
    added = list(task.columns([]))
    prefixes = itertools.chain(["pred_"], (f"pred_{n}_" for n in itertools.count(2)))  # a file may be scored twice
    prefix = next(prefix for prefix in prefixes if not any(prefix + name in table.columns for name in added))

    with console.progress("Scoring") as report, files.replacing(output) as draft:

        def rows() -> Iterator[Any]:
            done = 0
            for cells, records in scored:
                if as_records:
                    yield from records
                else:
                    yield from ([*own, *new] for own, *new in zip(cells, *task.columns(records).values(), strict=True))
                done += len(cells)
                report(done, f"{done:,} rows")

        if as_records:
            write_records(draft, rows())
        else:
            write(draft, [*table.columns, *(prefix + name for name in added)], rows())
    console.say(f"Wrote {output}")
