"""A user's table or JSON Lines: a row for each aspect, with its text, its term and its label."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

from paddle_senti.core.errors import UserError
from paddle_senti.dataset.aspects.mentions import find_term
from paddle_senti.document import Aspect
from paddle_senti.tables.columns import ASPECT, LABEL, START, TEXT
from paddle_senti.tables.labels import LabelledSettings, LabelReader
from paddle_senti.tables.table import Table, as_text
from paddle_senti.text.tokenizer import check_length


def read(
    table: Table, settings: LabelledSettings, read_label: LabelReader, notes: Counter[str]
) -> Iterator[tuple[str, Aspect | None]]:
    """A term that occurs several times takes its rows' labels in order, or one row's label for all.

    A `start` column picks one mention. A cell may also hold a list of aspects, as `predict` writes them.
    """
    text_at, aspect_at = TEXT.find(table, settings.text_column), ASPECT.find(table, settings.aspect_column)
    label_at, start_at = LABEL.find_optional(table, settings.label_column), START.find_optional(table, None)
    label_at = None if label_at == aspect_at else label_at  # `target` is a name for either
    unplaced = defaultdict(list)
    for number, cells in table.rows():
        text, place = as_text(cells[text_at]), f"{table.path}, row {number}"
        check_length(text, f"{place}: the text")
        if not text.strip():
            notes["with no text"] += 1
            continue
        yield text, None
        row = {key: None if at is None else cells[at] for key, at in (("label", label_at), ("start", start_at))}
        for entry in cells[aspect_at] if isinstance(cells[aspect_at], list) else [cells[aspect_at]]:
            fields: dict[str, Any] = entry if isinstance(entry, dict) else {**row, "text": entry}
            term, start = as_text(fields.get("text")).strip(), as_text(fields.get("start")).strip().removesuffix(".0")
            label = read_label(fields.get("label"), place)
            if term and not start:
                unplaced[text, term.lower()].append((place, label))
            elif term:
                if not start.isdecimal() or text[int(start) : int(start) + len(term)].lower() != term.lower():
                    raise UserError(f"{place}: '{term}' is not at character {start} of the text, counting from 0.")
                yield text, Aspect(int(start), int(start) + len(term), label)

    for (text, term), rows in unplaced.items():
        spans, labels = find_term(text, term), [label for _, label in rows]
        notes["whose term is not in the text"] += 0 if spans else len(rows)
        if len(spans) == len(labels):
            yield from ((text, Aspect(*span, label)) for span, label in zip(spans, labels, strict=True))
        elif len(spans) > 1 and len(set(labels)) > 1:
            raise UserError(
                f"{rows[0][0]}: '{term}' occurs {len(spans)} times and has {len(rows)} rows. Add a start column."
            )
        else:
            yield from ((text, Aspect(*span, label)) for span in spans for label in labels)
