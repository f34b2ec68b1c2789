"""Scoring a table of any size, in bounded memory."""

import logging
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from paddle_senti.core import files, progress
from paddle_senti.document import Record
from paddle_senti.heads.explanation import strongest
from paddle_senti.inference.predictor import Predictor, chunks
from paddle_senti.tables.columns import ASPECT, TEXT
from paddle_senti.tables.scored import check_output, write_beside
from paddle_senti.tables.table import Row, Table, TableSettings, as_text, text_to_score
from paddle_senti.tables.writers import Sheet, write_records
from paddle_senti.text.tokenizer import MAX_CHARACTERS, check_length

logger = logging.getLogger(__name__)

ScoredBatches = Iterator[tuple[list[Row], list[Record]]]
"""A table's rows in order, a batch at a time, each batch beside its records."""
Columns = Callable[[Sequence[Record]], dict[str, list[Any]]]
"""Lays records out as named columns."""


def text_batches(table: Table, settings: TableSettings, small: bool = False) -> Iterator[tuple[list[str], list[Row]]]:
    """The table's texts in order, each batch beside its rows. `small` is for work that needs much memory."""
    text_at = TEXT.find(table, settings.text_column)

    def texts_and_rows() -> Iterator[tuple[str, Row]]:
        for row in table.rows():
            text = row[1][text_at]
            if type(text) is not str or len(text) > MAX_CHARACTERS:
                place = f"{table.path}, row {row[0]}: the text"
                text = text_to_score(text, place)
                check_length(text, place)
            yield text, row

    return chunks(texts_and_rows(), small)


def score_with(
    run: Callable[[list[str]], list[Record]], table: Table, settings: TableSettings, small: bool = True
) -> ScoredBatches:
    """Send the table's texts through `run`, which gives a record for each."""
    return ((rows, run(texts)) for texts, rows in text_batches(table, settings, small))


def score_rows(predictor: Predictor, table: Table, settings: TableSettings, **options: Any) -> ScoredBatches:
    """`options` are `predict`'s. A polarity model with no `aspects` and no extractor judges the aspect column."""
    aspect_at, needs_aspects = None, predictor.layers == ["polarity"] and not predictor.extractor
    if settings.aspect_column or (needs_aspects and not options.get("aspects")):
        aspect_at = ASPECT.find_optional(table, settings.aspect_column)

    def with_aspects(rows: list[Row]) -> dict[str, Any]:
        if aspect_at is None:
            return options
        terms = (cells[aspect_at] for _, cells in rows)
        return {**options, "aspects": [cell if isinstance(cell, list) else [as_text(cell)] for cell in terms]}

    batches = text_batches(table, settings, bool(options.get("explain")))
    return ((rows, predictor.predict(texts, **with_aspects(rows))) for texts, rows in batches)


def with_progress(scored: ScoredBatches, report: Callable[[int, str], None]) -> ScoredBatches:
    """Pass the batches on, and tell `report` how many rows are done."""
    done = 0
    for rows, records in scored:
        yield rows, records
        done += len(rows)
        report(done, f"{done:,} rows")


def write_scored(
    columns_of: Columns,
    table: Table,
    scored: ScoredBatches,
    output: Path,
    explained: bool = False,
    more_sheets: Sequence[Sheet] = (),
    stage: str = "Scoring",
) -> None:
    """Write every row with its own cells and its record's. `output` changes only once that is complete.

    Args:
        columns_of: The columns that the records fill.
        table: What was scored.
        scored: Its rows and their records.
        output: Its extension gives the format. Plain lines written as JSON Lines give the records themselves.
        explained: Whether to add a column of the words that decided.
        more_sheets: Added to an xlsx file.
        stage: What its progress is called.
    """

    def columns(records: Sequence[Record]) -> dict[str, list[Any]]:
        words = (" ".join(token["text"] for token in strongest(record["explanation"] or [])) for record in records)
        return {**columns_of(records), "explanation": list(words)} if explained else columns_of(records)

    def rows_and_new_cells(batches: ScoredBatches) -> Iterator[tuple[Row, list[Any]]]:
        for rows, records in batches:
            for row, *added in zip(rows, *columns(records).values(), strict=True):
                yield row, added

    check_output(table, output)
    with progress.stage(stage) as report:
        batches = with_progress(scored, report)
        if table.plain and output.suffix.lower() == ".jsonl":
            with files.replacing(output) as draft:
                write_records(draft, (record for _, records in batches for record in records))
        else:
            write_beside(table, output, list(columns([])), rows_and_new_cells(batches), more_sheets)
    logger.info(f"Wrote {output}")
