"""What a Python caller gets back: a list of records, or a data frame."""

from collections.abc import Mapping, Sequence
from typing import Any

from paddle_senti.document import Record
from paddle_senti.inference.notebook import as_html
from paddle_senti.tables.memory import Frame, with_results


class Records(list[Record]):
    """A list of plain dicts, which a notebook shows as highlighted text. So does a slice of it."""

    __slots__ = ()

    def __getitem__(self, place: Any) -> Any:
        found = super().__getitem__(place)
        return Records(found) if isinstance(place, slice) else found

    def __reduce__(self) -> tuple[Any, ...]:
        """It pickles as a plain list, which opens without this package."""
        return list, (), None, iter(self)

    def _repr_html_(self) -> str | None:
        return as_html(self)


def scored_frame(given: Any, records: Sequence[Record], columns: Mapping[str, list[Any]], explained: bool) -> Frame:
    """The texts or the frame that was `given`, with the `columns` of its `records`, and their explanations if any."""
    if explained:
        columns = {**columns, "explanation": [record["explanation"] for record in records]}
    return with_results(given, [record["text"] for record in records], columns)
