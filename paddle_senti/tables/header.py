"""Finding a table's header among titles, notes and data."""

import logging
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import islice, zip_longest
from pathlib import Path
from typing import Any, NamedTuple

from paddle_senti.core.errors import UserError
from paddle_senti.tables.columns import LABEL, LONGEST_NAME, TEXT, is_usual_name, listed
from paddle_senti.tables.content import Kind, Profile, is_polarity, kind_of
from paddle_senti.tables.table import Row, TableSettings, as_text, is_blank

logger = logging.getLogger(__name__)

_SAMPLE_ROWS = 50
_TITLE_ROWS = 5
_NO_HEADER = 'If it is data, add a header row above it, or give the text\'s place, as in --text-column "column 1".'


class Header(NamedTuple):
    names: list[str]
    row: int
    """The number of the row with the names, or 0 if there is none."""
    end: int
    """The number of the last row above the data."""


def filled(cells: Sequence[Any]) -> int:
    return sum(not is_blank(cell) for cell in cells)


def sample_of(rows: Iterable[Row]) -> list[Row]:
    return list(islice((row for row in rows if filled(row[1])), _SAMPLE_ROWS))


def find_header(path: Path, sample: list[Row], settings: TableSettings, grouping: Collection[int] = ()) -> Header:
    """Find the header, and log whatever is skipped or made up.

    Args:
        path: The file, for messages.
        sample: Its first rows that are not empty.
        settings: The names of columns that were requested.
        grouping: The numbers of rows that have cells merged across columns.
    """
    if not sample:
        raise UserError(f"{path} is empty.")
    at = named_header(sample, settings)
    if at is None:
        at = _first_full_row(sample)
        if not _is_header(path, sample[at:], settings):
            logger.info(f"{path} has no header, so every row is read as data.")
            return Header(_made_up_names(sample), 0, 0)
    elif not settings.text_column:
        _refuse_doubtful_name(path, sample, at)

    header = _with_lower_rows(sample[at:], settings, sample[at][0] in grouping)
    if at or header.end > sample[at][0]:
        logger.info(f"{path}: the data starts below row {header.end}; the rows above are titles or the header.")
    return header


def named_header(sample: list[Row], settings: TableSettings) -> int | None:
    """The place of the row that names a text column. A title may do so too, so a fuller header below it wins."""
    named = [at for at, (_, cells) in enumerate(sample) if TEXT.candidates(cells, settings.text_column)]
    wide = [at for at in named if filled(sample[at][1]) > 1 and _heads_a_table(sample, at, settings)]
    if wide:
        return max(wide, key=lambda at: filled(sample[at][1]))
    alone = [at for at in named if all(filled(cells) == 1 for _, cells in sample[: at + 1])]
    if not alone or _evident_width(sample):
        return None
    return next((at for at in alone if _follows_titles(sample, at)), alone[0])


def header_width(sample: list[Row], settings: TableSettings) -> int:
    """The number of columns in a header that is beyond doubt, or else 0."""
    at = named_header(sample, settings)
    return _evident_width(sample) if at is None else len(sample[at][1])


def below_header(path: Path, rows: Iterable[Row], header: Header) -> Iterator[Row]:
    """The data rows, each as wide as the header. An empty row is a blank text only where there is one column."""
    width, end = len(header.names), header.end
    for number, cells in rows:
        if number <= end or (width > 1 and all(map(is_blank, cells))):
            continue
        if len(cells) != width:
            if filled(cells[width:]):
                raise UserError(
                    f"{path}, line {number}: {len(cells)} cells, but the header has {width}. "
                    "Put double quotes around any text that contains the separator."
                )
            cells = (cells + [""] * width)[:width]
        yield number, cells


def _heads_a_table(sample: list[Row], at: int, settings: TableSettings) -> bool:
    """As against a row of data that happens to have a cell like "review"."""
    cells = sample[at][1]
    if at == 0:
        return True
    if any(filled(above) >= filled(cells) for _, above in sample[:at]):
        return bool(LABEL.candidates(cells, settings.label_column)) and not _votes(sample[at:]).for_data
    votes = _votes(sample[at:])
    is_first_wide = all(filled(above) == 1 for _, above in sample[:at])
    if not is_first_wide and (votes.for_data or (votes.for_header < 2 and not settings.text_column)):
        return False
    as_wide = [len(below) == len(cells) for _, below in sample[at + 1 :]]
    return votes.for_header > 1 or 2 * sum(as_wide) > len(as_wide)


def _first_full_row(sample: list[Row]) -> int:
    """Titles have fewer cells than the table under them."""
    usual = Counter(filled(cells) for _, cells in sample).most_common(1)[0][0]
    first = next(at for at, (_, cells) in enumerate(sample) if filled(cells) >= usual)
    for at in range(first):  # a header may leave a column unnamed
        votes = _votes(sample[at:])
        if 2 * filled(sample[at][1]) > usual and votes.for_header > votes.for_data:
            return at if _votes(sample[first:]).for_header < votes.for_header else first
    return first


def _evident_width(sample: list[Row]) -> int:
    """The width of the first full row if most rows share it and several of its cells look like names, or else 0."""
    rows = sample[_first_full_row(sample) :] if sample else []
    as_wide = [cells for _, cells in rows if len(cells) == len(rows[0][1])]
    if 4 * len(as_wide) <= 3 * len(rows):
        return 0
    votes = _votes(rows)
    return len(as_wide[0]) if votes.for_header > max(1, votes.for_data) else 0


def _follows_titles(sample: list[Row], at: int) -> bool:
    """Whether an empty line sets a row apart from a few above it, and not from those below."""
    numbers = [number for number, _ in sample]
    if not 0 < at <= _TITLE_ROWS or at + 1 == len(sample):
        return False
    return numbers[at - 1] + 1 < numbers[at] == numbers[at + 1] - 1


class _Votes(NamedTuple):
    for_header: int
    for_data: int


def _votes(rows: list[Row]) -> _Votes:
    """How many cells of the first row look like names, and how many like the cells under them."""
    first = rows[0][1]
    below = [cells for _, cells in rows[1:] if cells != first]
    for_header = for_data = 0
    for at, cell in enumerate(first):
        if (kind := kind_of(cell)) is Kind.BLANK:
            continue
        column = Profile(cells[at] for cells in below if at < len(cells))
        if kind is Kind.ID and not re.search(r"\d", as_text(cell)):  # a name such as order_id
            kind = Kind.WORDS
        if as_text(cell) in column.values or (column.has_polarities and is_polarity(cell)):
            for_data += 1
        elif is_usual_name(cell) or column.has_polarities or column.kind not in (kind, Kind.BLANK):
            for_header += 1
        elif kind is column.kind and kind is not Kind.WORDS:
            for_data += 1
    return _Votes(for_header, for_data)


def _is_header(path: Path, rows: list[Row], settings: TableSettings) -> bool:
    """Whether a first row that names no text column is a header. If nothing tells, that is an error."""
    if re.fullmatch(r"column \d+", settings.text_column or ""):
        return False
    votes = _votes(rows)
    if votes.for_header != votes.for_data or settings.text_column:
        return votes.for_header >= votes.for_data
    number, cells = rows[0]
    raise UserError(
        f"{path}: row {number} could be a header or data. Its columns are {listed(_names(cells))}. "
        f"Choose one with --text-column. {_NO_HEADER}"
    )


def _refuse_doubtful_name(path: Path, sample: list[Row], at: int) -> None:
    """A review may be the one word "Comment"."""
    number, cells = sample[at]
    if filled(cells) == 1:
        is_doubtful = at > 0 and not _follows_titles(sample, at)
    else:
        votes = _votes(sample[at:])
        is_doubtful = votes.for_header <= 1 and votes.for_data >= filled(cells) - 1
    if is_doubtful:
        name = as_text(cells[TEXT.candidates(cells, None)[0]])
        raise UserError(
            f"{path}, line {number}: {name!r} could be a column's name or a text. If it is the name, say so with "
            "--text-column. If not, add a header row at the top."
        )


def _with_lower_rows(rows: list[Row], settings: TableSettings, is_grouping: bool) -> Header:
    """The header that starts with the first row. It may go on with sub-columns, or with the names again."""
    number, upper = rows[0][0], _names(rows[0][1])
    if len(rows) > 2 and all(as_text(cell).startswith('{"ImportId"') for cell in rows[2][1]):  # Qualtrics
        return Header(upper, number, rows[2][0])
    if len(rows) < 3 or len(upper) == 1 or not all(map(_could_be_name, rows[1][1])):
        return Header(upper, number, number)

    lower_number, lower = rows[1][0], _names(rows[1][1])
    votes = _votes(rows[1:])
    pairs = list(zip_longest(upper, lower, fillvalue=""))
    has_groups = any(below and not above for above, below in pairs[1:])
    if votes.for_data:
        return Header(upper, number, number)
    if has_groups and (is_grouping or votes.for_header):
        names, group = [], ""
        for above, below in pairs:
            group = above or group
            names.append(f"{group} {below}" if below and lower.count(below) > 1 else below or above)
        if not settings.text_column or TEXT.candidates(names, settings.text_column):
            return Header(names, lower_number, lower_number)
        return Header([above or name for (above, _), name in zip(pairs, names, strict=True)], number, lower_number)
    is_repeat = votes.for_header > 1 and 2 * votes.for_header > filled(lower) and any(map(is_usual_name, lower))
    return Header(upper, number, lower_number if is_repeat else number)


def _could_be_name(cell: Any) -> bool:
    text = as_text(cell).strip()
    is_value = kind_of(cell) in (Kind.NUMBER, Kind.DATE, Kind.FLAG, Kind.NESTED)
    return not is_value and len(text) <= LONGEST_NAME and not re.search(r"[.!。！]$", text)


def _names(cells: Sequence[Any]) -> list[str]:
    return [as_text(cell).lstrip("\ufeff") for cell in cells]


def _made_up_names(sample: list[Row]) -> list[str]:
    """`text` and `label` for texts beside a few classes; otherwise `column 1`, `column 2` and so on."""
    width = Counter(len(cells) for _, cells in sample).most_common(1)[0][0]
    if width == 2:
        left, right = (Profile(cells[at] for _, cells in sample if len(cells) == 2) for at in range(2))
        for names, texts, labels in ((["text", "label"], left, right), (["label", "text"], right, left)):
            is_few = labels.has_polarities or len(labels.values) < len(texts.values)
            if is_few and texts.kind is Kind.WORDS and texts.mean_words >= labels.mean_words:
                return names
    return [f"column {number}" for number in range(1, width + 1)]
