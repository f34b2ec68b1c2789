"""Parquet files, read and written a batch of rows at a time."""

import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from paddle_senti.core.errors import UserError
from paddle_senti.tables.table import Row, Table, unique_names
from paddle_senti.tables.writers import to_json

_BATCH_ROWS = 8192


def read(path: Path) -> Table:
    with _opened(path) as file:
        schema = file.schema_arrow

    def rows() -> Iterator[Row]:
        with _opened(path) as file:
            batches = file.iter_batches(_BATCH_ROWS, use_threads=False)
            cells = (
                row for batch in batches for row in zip(*(column.to_pylist() for column in batch.columns), strict=True)
            )
            yield from enumerate(map(list, cells), 1)

    return Table(path, schema.names, rows, arrow_types=tuple(schema.types))


@contextmanager
def _opened(path: Path) -> Iterator[Any]:
    with path.open("rb") as stream:
        try:
            yield pq.ParquetFile(stream, buffer_size=1 << 20, pre_buffer=False)
        except (pa.ArrowException, OSError, ValueError, OverflowError) as error:
            raise UserError(f"{path} cannot be read as Parquet ({error}). Export it again.") from None


def write(path: Path, columns: Sequence[str], rows: Iterable[Sequence[Any]], known_types: Sequence[Any] = ()) -> None:
    """Write rows whose first columns have `known_types`. Each other column gets a type that holds all its cells.

    That type is known only after the last row, so the batches wait on disk.
    """
    names, pending = unique_names(list(columns)), iter(rows)
    given = [*known_types, *[None] * (len(names) - len(known_types))]
    seen: list[set[Any]] = [set() if kind is None else {kind} for kind in given]
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        parts: list[Path] = []
        while batch := list(islice(pending, _BATCH_ROWS)):
            by_column = zip(zip(*batch, strict=True), given, strict=True)
            arrays = [_array(cells) if kind is None else pa.array(cells, kind) for cells, kind in by_column]
            for kinds, array in zip(seen, arrays, strict=True):
                kinds.add(array.type)
            parts.append(Path(folder, str(len(parts))))
            parts[-1].write_bytes(_packed(pa.table(arrays, names)))

        schema = pa.schema(zip(names, map(_common_type, seen), strict=True))
        with path.open("wb") as stream, pq.ParquetWriter(stream, schema) as writer:
            for part in parts:
                stored = pa.ipc.open_stream(part.read_bytes()).read_all()
                writer.write_table(pa.table(list(map(_converted, stored.columns, schema.types)), schema=schema))


def _packed(table: Any) -> Any:
    sink = pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, table.schema) as writer:
        writer.write_table(table)
    return sink.getvalue()


def _array(cells: Sequence[Any]) -> Any:
    """Cells of one type keep it. Mixed ones, and objects, become text."""
    values = [None if cell == "" else cell for cell in cells]  # a sheet's empty cell, perhaps among numbers
    kinds = set(map(type, values)) - {type(None)}
    is_uniform = len(kinds) <= 1 or kinds == {int, float}
    if is_uniform and str not in kinds:
        with suppress(pa.ArrowException, OverflowError, UnicodeError):
            array = pa.array(values)
            if "struct" not in str(array.type):
                return array
    return _strings(cells)


def _strings(cells: Iterable[Any]) -> Any:
    texts = (to_json(cell) if isinstance(cell, list | dict) else cell for cell in cells)
    return pa.array(
        [None if text is None else str(text).encode(errors="backslashreplace") for text in texts], pa.string()
    )


def _common_type(kinds: set[Any]) -> Any:
    kinds = kinds - {pa.null()}
    if len(kinds) == 1:
        return kinds.pop()
    return pa.float64() if kinds == {pa.int64(), pa.float64()} else pa.string()


def _converted(column: Any, kind: Any) -> Any:
    if column.type == kind:
        return column
    return _strings(column.to_pylist()) if kind == pa.string() else column.cast(kind, safe=False)
