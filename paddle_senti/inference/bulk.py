"""Scoring a table of any size, in bounded memory."""

import itertools
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from paddle_senti import console, files
from paddle_senti.dataset.tables.columns import TEXT
from paddle_senti.dataset.tables.table import Table, as_text
from paddle_senti.inference.predictor import Predictor, chunks
from paddle_senti.inference.writers import writer_for
from paddle_senti.tasks.base import Record
from paddle_senti.text.tokenizer import MAX_CHARACTERS, check_length


def score_rows(
    predictor: Predictor, table: Table, text_column: str | None
) -> Iterator[tuple[list[list[Any]], list[Record]]]:
    """The table's rows in order, a chunk at a time, each chunk beside its records."""
    text_at = TEXT.find(table, text_column)

    def texts_and_rows() -> Iterator[tuple[str, list[Any]]]:
        for number, cells in table.rows():
            text = as_text(cells[text_at])
            if len(text) > MAX_CHARACTERS:
                check_length(text, f"{table.path}, row {number}: the text")
            yield text, cells

    return ((rows, predictor.predict(texts)) for texts, rows in chunks(texts_and_rows()))


def score_to_file(predictor: Predictor, table: Table, text_column: str | None, output: Path) -> None:
    """Write every row with its own cells and the prediction's. `output` changes only once that is complete."""
    write, task, scored = writer_for(output), predictor.model.task, score_rows(predictor, table, text_column)
    as_records = table.plain and output.suffix.lower() == ".jsonl"
    added = list(task.columns([]))
    prefixes = itertools.chain(["pred_"], (f"pred_{n}_" for n in itertools.count(2)))  # a file may be scored twice
    prefix = next(prefix for prefix in prefixes if not any(prefix + name in table.columns for name in added))
    columns = list(predictor.predict("")[0]) if as_records else [*table.columns, *(prefix + name for name in added)]

    with console.progress("Scoring") as report, files.replacing(output) as draft:

        def rows() -> Iterator[list[Any]]:
            done = 0
            for cells, records in scored:
                if as_records:
                    yield from (list(record.values()) for record in records)
                else:
                    yield from ([*own, *new] for own, *new in zip(cells, *task.columns(records).values(), strict=True))
                done += len(cells)
                report(done, f"{done:,} rows")

        write(draft, columns, rows())
    console.say(f"Wrote {output}")
