"""What a user's file has to teach."""

import logging
from itertools import islice
from pathlib import Path
from typing import Any

from paddle_senti.dataset.aspects import marked
from paddle_senti.dataset.loading import DataSettings
from paddle_senti.dataset.records import record_keys
from paddle_senti.document import Layer
from paddle_senti.tables.columns import ASPECT, LABEL
from paddle_senti.tables.decoding import encoding_of, read_lines
from paddle_senti.tables.formats import TABLE_EXTENSIONS, extension_of, open_table
from paddle_senti.tables.table import as_text

logger = logging.getLogger(__name__)

_ROWS = 1000


def layers_in(data: DataSettings) -> list[Layer]:
    """The layers that `data.file` may have: labels alone, aspects with their polarities, or all that a record holds."""
    source = data.file
    assert source is not None
    if isinstance(source, Path) and source.is_file() and extension_of(source) not in TABLE_EXTENSIONS:
        first = next(filter(str.strip, read_lines(source, data.encoding or encoding_of(source))), "").strip()
        is_xml = extension_of(source) in (".xml", ".gold")
        if is_xml or marked.PLACEHOLDER in first or marked.TAGGED_TOKEN.fullmatch(first):
            return ["aspects", "polarity"]
    table = open_table(source, data, labelled=True)
    if record_keys(table) & {"aspects", "given_aspects", "opinions"}:
        return ["label", "aspects", "polarity", "opinions"]
    rows = [cells for _, cells in islice(table.rows(), _ROWS)]
    has_terms = data.aspect_column or any(_are_terms(rows, at) for at in ASPECT.candidates(table.columns, None))
    return ["aspects", "polarity"] if has_terms else ["label"]


def with_corrected_labels(data: DataSettings) -> DataSettings:
    """In a scored table that has no labels of its own, they are the model's, as the user corrected them."""
    assert data.file is not None
    table = open_table(data.file, data, labelled=True)
    if data.label_column or "pred_label" not in table.columns:
        return data
    if LABEL.choose(table):
        logger.info("To learn from corrections in the column 'pred_label', add --label-column pred_label.")
        return data
    return data.model_copy(update={"label_column": "pred_label"})


def _are_terms(rows: list[Any], at: int) -> bool:
    """Terms are words of their texts. A column called `aspect` or `target` may as well hold categories or labels."""
    found = []
    for cells in rows:
        others = " ".join(cell for place, cell in enumerate(cells) if place != at and isinstance(cell, str)).casefold()
        for entry in cells[at] if isinstance(cells[at], list) else [cells[at]]:
            if term := as_text(entry.get("text") if isinstance(entry, dict) else entry).strip().casefold():
                found.append(term in others and any(map(str.isalpha, term)))
    return 3 * sum(found) > 2 * len(found)
