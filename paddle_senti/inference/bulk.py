"""Scoring a table of any size, in bounded memory."""

import itertools
import logging
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from paddle_senti.core import files, progress
from paddle_senti.heads.base import Record
from paddle_senti.heads.explanation import strongest
from paddle_senti.inference.predictor import Predictor, chunks
from paddle_senti.tables.columns import ASPECT, TEXT
from paddle_senti.tables.table import Table, TableSettings, as_text
from paddle_senti.tables.writers import Sheet, write_records, writer_for
from paddle_senti.text.tokenizer import MAX_CHARACTERS, check_length

logger = logging.getLogger(__name__)

Scored = Iterator[tuple[list[list[Any]], list[Record]]]
Columns = Callable[[Sequence[Record]], dict[str, list[Any]]]


def lots(table: Table, settings: TableSettings, small: bool = False) -> Iterator[tuple[list[str], list[list[Any]]]]:
    """The table's texts in order, a chunk at a time, each chunk beside its rows."""
    text_at = TEXT.find(table, settings.text_column)

    def texts_and_rows() -> Iterator[tuple[str, list[Any]]]:
        for number, cells in table.rows():
            text = as_text(cells[text_at])
            if len(text) > MAX_CHARACTERS:
                check_length(text, f"{table.path}, row {number}: the text")
            yield text, cells

    return chunks(texts_and_rows(), small)


def score_rows(predictor: Predictor, table: Table, settings: TableSettings, **options: Any) -> Scored:
    """`options` are `predict`'s. A polarity model with no `aspects` and no extractor judges the aspect column."""
    aspect_at, needs_aspects = None, predictor.model.task.kind == "aspects" and not predictor.extractor
    if settings.aspect_column or (needs_aspects and not options.get("aspects")):
        aspect_at = ASPECT.find_optional(table, settings.aspect_column)

    def with_aspects(rows: list[list[Any]]) -> dict[str, Any]:
        if aspect_at is None:
            return options
        cells = (row[aspect_at] for row in rows)
        return {**options, "aspects": [cell if isinstance(cell, list) else [as_text(cell)] for cell in cells]}

    pending = lots(table, settings, bool(options.get("explain")))
    return ((rows, predictor.predict(texts, **with_aspects(rows))) for texts, rows in pending)


def write_scored(
    columns_of: Columns,
    table: Table,
    scored: Scored,
    output: Path,
    explained: bool = False,
    more_sheets: Sequence[Sheet] = (),
) -> None:
    """Write every row with its own cells and the prediction's. `output` changes only once that is complete."""

    def columns(records: Sequence[Record]) -> dict[str, list[Any]]:
        words = (" ".join(token["text"] for token in strongest(record["explanation"] or [])) for record in records)
        return {**columns_of(records), "explanation": list(words)} if explained else columns_of(records)

    write = writer_for(output, more_sheets)
    as_records = table.plain and output.suffix.lower() == ".jsonl"
    added = list(columns([]))
    prefixes = itertools.chain(["pred_"], (f"pred_{n}_" for n in itertools.count(2)))  # a file may be scored twice
    prefix = next(prefix for prefix in prefixes if not any(prefix + name in table.columns for name in added))

    with progress.stage("Scoring") as report, files.replacing(output) as draft:

        def rows() -> Iterator[Any]:
            done = 0
            for cells, records in scored:
                if as_records:
                    yield from records
                else:
                    yield from ([*own, *new] for own, *new in zip(cells, *columns(records).values(), strict=True))
                done += len(cells)
                report(done, f"{done:,} rows")

        if as_records:
            write_records(draft, rows())
        else:
            write(draft, [*table.columns, *(prefix + name for name in added)], rows())
    logger.info(f"Wrote {output}")
