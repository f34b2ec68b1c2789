"""Writing a table again, with new columns beside its own."""

import logging
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from paddle_senti.core import files
from paddle_senti.core.errors import UserError
from paddle_senti.tables import xlsx_copy
from paddle_senti.tables.columns import listed
from paddle_senti.tables.formats import WORKBOOKS
from paddle_senti.tables.table import Row, Table, prefixed
from paddle_senti.tables.writers import Sheet, writer_for

logger = logging.getLogger(__name__)


def is_copied(table: Table, output: Path) -> bool:
    """Whether `output` will be the table's own workbook with cells added, so that nothing in it is lost."""
    return table.place is not None and output.suffix.lower() == ".xlsx"


def check_output(table: Table, output: Path) -> None:
    """Refuse an output of no known format, or one that would take the place of the table's own file."""
    writer_for(output)
    keeps_everything = is_copied(table, output) and table.path.resolve().suffix.lower() == ".xlsx"
    if files.is_same(output, table.path) and not keeps_everything:
        raise UserError(f"{output} is the input file, which would be lost. Give the output another name.")


def write_beside(
    table: Table,
    output: Path,
    columns: Sequence[str],
    rows: Iterable[tuple[Row, list[Any]]],
    more_sheets: Sequence[Sheet] = (),
) -> None:
    """Write a table with more columns. `output` changes only once that is complete.

    Args:
        table: What the rows were read from.
        output: Its extension gives the format.
        columns: The new columns. Their names get the prefix `pred_`, or `pred_2_` if that is taken.
        rows: Each row of the table, with its new cells.
        more_sheets: Added to an xlsx file, and read only after `rows`.
    """
    check_output(table, output)
    names = prefixed(columns, table.columns)
    with files.replacing(output) as draft:
        if table.place and is_copied(table, output):
            numbered = ((number, added) for (number, _), added in rows)
            xlsx_copy.write(draft, table.path, table.place, names, numbered, more_sheets)
            header = "" if table.place.header_row else f", which have no header row to name them: {listed(names)}"
            logger.info(f"All the sheets of {table.path} are kept, with {len(names)} new columns{header}.")
        else:
            write = writer_for(output, more_sheets, table.arrow_types)
            write(draft, [*table.columns, *names], (cells + added for (_, cells), added in rows))
            if table.path.suffix.lower() in WORKBOOKS and output.suffix.lower() == ".xlsx":
                logger.warning(f"Only values are taken from {table.path}. Save it as .xlsx first to keep its formats.")
