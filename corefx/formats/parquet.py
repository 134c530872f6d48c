"""Reading Parquet in batches, whose columns stay in Arrow until a cell is asked for."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from itertools import chain
from typing import Any

from corefx.base.errors import InputError, UsageError
from corefx.formats.rows import Cells, Table
from corefx.formats.streams import MIB, Input

MAGIC = b"PAR1"
_BATCH_ROWS = 1024


def arrow() -> Any:
    try:
        import_module("pyarrow.parquet")
    except ImportError:
        raise UsageError("Parquet needs PyArrow: pip install 'corefx[parquet]'") from None
    return import_module("pyarrow")


class Parquet(Table):
    def __init__(self, source: Input) -> None:
        # The index is at the end of the file, so a pipe must be read whole.
        stream = source.seekable_file or arrow().BufferReader(source.read())
        with _plain_errors(source.name):
            self._file = arrow().parquet.ParquetFile(stream, buffer_size=MIB, pre_buffer=False)
            super().__init__(source.name, self._file.schema_arrow.names)

    def records(self) -> Iterator[tuple[int, Cells, InputError | None]]:
        number = 0
        with _plain_errors(self.name):
            for batch in self._file.iter_batches(_BATCH_ROWS, use_threads=False):
                columns = _Columns(batch, self.name)
                for index in range(len(batch)):
                    number += 1
                    yield number, ArrowCells(columns, index), None

    def rows(self, columns: Sequence[str]) -> Iterator[tuple[int, Sequence[Any]]]:
        names = [self.names[place] for place in self.places(columns)]
        with _plain_errors(self.name):
            batches = self._file.iter_batches(_BATCH_ROWS, columns=list(dict.fromkeys(names)))
            cells = (
                zip(*(each[name].to_pylist() for name in names), strict=True) for each in batches
            )
            for number, row in enumerate(chain.from_iterable(cells), 1):
                if row.count(None) < len(row):
                    yield number, row

    def without_rows(self) -> Any:
        return self._file.schema_arrow.empty_table()

    def error(self, cause: str, place: int) -> InputError:
        return InputError(f"row {place}: {cause}", self.name)

    def meta(self, place: int) -> dict[str, Any]:
        return {"path": f"{self.name}, row {place}"}


class _Columns(dict[int, list[Any]]):
    """A batch, and those of its columns that have been needed as Python values."""

    def __init__(self, batch: Any, path: str) -> None:
        self.batch = batch
        self._path = path

    def __missing__(self, place: int) -> list[Any]:
        column = self.batch.column(place)
        types = arrow().types
        with _plain_errors(self._path):
            if types.is_temporal(column.type) or types.is_decimal(column.type):
                # Python's own types hold no nanoseconds, and JSON has none of them.
                column = column.cast("string")
            values = column.to_pylist()
        if types.is_floating(column.type) or types.is_nested(column.type):
            values = _finite(values)
        return self.setdefault(place, values)


def _finite(value: Any) -> Any:
    """With None for NaN and a word for infinity, since JSON has neither."""
    if isinstance(value, float) and not math.isfinite(value):
        return None if math.isnan(value) else str(value)
    if isinstance(value, list | tuple):
        return list(map(_finite, value))
    return {key: _finite(each) for key, each in value.items()} if type(value) is dict else value


class ArrowCells:
    __slots__ = ("columns", "index")

    def __init__(self, columns: _Columns, index: int) -> None:
        self.columns = columns
        self.index = index

    def __getitem__(self, place: int) -> Any:
        return self.columns[place][self.index]

    def __iter__(self) -> Iterator[Any]:
        return map(self.__getitem__, range(self.columns.batch.num_columns))


@contextmanager
def _plain_errors(path: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except (arrow().ArrowException, OSError, ValueError, OverflowError) as error:
        raise InputError(f"the Parquet file is damaged: {error}", path) from None
