"""Tables as people save them: CSV with any usual separator, TSV and Parquet."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from importlib import import_module
from itertools import chain, islice
from typing import Any, Protocol

from corefx.base.atomic import StrPath
from corefx.base.errors import InputError, UsageError
from corefx.base.escape import printable
from corefx.formats.encodings import decode
from corefx.formats.lines import MAX_LINE, line_blocks
from corefx.formats.names import KINDS, format_of_name, suffix_of
from corefx.formats.streams import Input, open_input, open_output

SEPARATORS = ",;\t| "
# The header is looked for in this many lines.
MAX_TITLE_LINES = 50
PARQUET_MAGIC = b"PAR1"
_PARQUET_BATCH = 4096
_NUMBER = re.compile(r"[+-]?([0-9]+[.,]?[0-9]*|[.,][0-9]+)([eE][+-]?[0-9]+)?")


class Table(Protocol):
    """A table that is read once. `columns` are its names, as `column_key` gives them."""

    name: str
    columns: list[str]

    def rows(self, columns: Sequence[str]) -> Iterator[tuple[int, Sequence[Any]]]:
        """The place and these cells of each row that is not empty. An empty cell is None."""

    def error(self, cause: str, place: int) -> InputError:
        """An error that names the file, and the line or row."""


def column_key(name: str) -> str:
    """A column's name whatever its letter case, and whether it has spaces or underscores."""
    return "_".join(name.casefold().split())


def as_number(cell: Any) -> float | None:
    """A cell's number, also with a decimal comma; None if it holds none."""
    try:
        return float(cell.replace(",", ".") if isinstance(cell, str) else cell)
    except (TypeError, ValueError):
        return None


@contextmanager
def open_table(
    path: StrPath | Input,
    is_header: Callable[[list[str]], bool],
    encoding: str | None = None,
    is_row: Callable[[list[str]], bool] | None = None,
) -> Iterator[Table]:
    """Open a table whose header is the first line that `is_header` accepts, with any separator.

    Lines before it are titles. Without one, `is_row` may accept the first line that is no comment,
    and the columns are then "1", "2" and so on. Failing both, `columns` shows what there is.
    """
    with open_input(path, encoding) as source:
        kind = format_of_name(source.name)
        if source.peek(len(PARQUET_MAGIC)).startswith(PARQUET_MAGIC):
            yield _Parquet(source)
        elif kind in (None, "csv", "text"):
            yield _Delimited(source, is_header, is_row)
        else:
            found = "not a Parquet file" if kind == "parquet" else KINDS[kind][0]
            raise InputError(f"this is {found}: save the table as CSV or Parquet", source.name)


def _places(table: Table, columns: Sequence[str]) -> list[int]:
    for column in columns:
        if (count := table.columns.count(column)) != 1:
            cause = f"{count or 'no'} columns are called {column}, among {', '.join(table.columns)}"
            raise InputError(cause, table.name)
    return [table.columns.index(column) for column in columns]


class _Delimited:
    def __init__(
        self,
        source: Input,
        is_header: Callable[[list[str]], bool],
        is_row: Callable[[list[str]], bool] | None,
    ) -> None:
        self.name = source.name
        lines = _lines(source)
        head = list(islice(lines, MAX_TITLE_LINES))
        splits = [
            (at, each, _split(line, each)) for at, line in enumerate(head) for each in SEPARATORS
        ]
        headers = (split for split in splits if is_header(split[2]))
        first = next((at for at, line in enumerate(head) if line.strip()[:1] not in "#%"), None)
        first_rows = (
            split for split in splits if split[0] == first and is_row and is_row(split[2])
        )
        header = next(headers, None)
        first_row = None if header else next(first_rows, None)
        at, self._separator, cells = header or first_row or _widest(splits)
        if not (header or first_row) and any(cell.isdigit() for cell in cells):
            raise InputError("the table needs a first line that names its columns", self.name)
        self.columns = [str(place + 1) for place in range(len(cells))] if first_row else cells
        self._skipped = at if first_row else at + 1
        self._lines = chain(head[self._skipped :], lines)

    def rows(self, columns: Sequence[str]) -> Iterator[tuple[int, Sequence[Any]]]:
        places, width = _places(self, columns), len(self.columns)
        csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE))
        reader = csv.reader(
            self._lines, delimiter=self._separator, skipinitialspace=True, strict=True
        )
        end = self._skipped
        try:
            for cells in reader:
                line, end = end + 1, self._skipped + reader.line_num
                if not any(map(str.strip, cells)):
                    continue
                if len(cells) != width:
                    if any(map(str.strip, cells[width:])):
                        raise self.error(f"the row has {len(cells)} cells, not {width}", line)
                    cells += [""] * (width - len(cells))
                yield line, [cells[place].strip() or None for place in places]
        except csv.Error as error:
            raise self.error(f"the row's quotes or line ends are wrong: {error}", end + 1) from None

    def error(self, cause: str, place: int) -> InputError:
        return InputError(cause, self.name, place)


def _lines(source: Input) -> Iterator[str]:
    for number, block in line_blocks(source, MAX_LINE):
        text = decode(block, number, path=source.name)
        yield from io.StringIO(text.removeprefix("\ufeff") if number == 1 else text, newline="")


def _split(line: str, separator: str) -> list[str]:
    """A line's cells as column names, without empty ones at its end."""
    try:
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    except csv.Error:
        return []
    names = [column_key(cell) for cell in cells]
    while names and not names[-1]:
        names.pop()
    return names


def _widest(splits: list[tuple[int, str, list[str]]]) -> tuple[int, str, list[str]]:
    """The likeliest header, for a message."""
    punctuated = (split for split in splits if split[1] != " ")
    return max(punctuated, key=lambda split: len(split[2]), default=(0, ",", []))


class _Parquet:
    def __init__(self, source: Input) -> None:
        self.name = source.name
        arrow = _arrow()
        with self._plain_errors():
            self._file = arrow.parquet.ParquetFile(arrow.BufferReader(b"".join(source.blocks())))
            self._names = self._file.schema_arrow.names
        self.columns = [column_key(name) for name in self._names]

    def rows(self, columns: Sequence[str]) -> Iterator[tuple[int, Sequence[Any]]]:
        names = [self._names[place] for place in _places(self, columns)]
        with self._plain_errors():
            batches = self._file.iter_batches(_PARQUET_BATCH, columns=list(dict.fromkeys(names)))
            cells = (
                zip(*(each[name].to_pylist() for name in names), strict=True) for each in batches
            )
            for number, row in enumerate(chain.from_iterable(cells), 1):
                if row.count(None) < len(row):
                    yield number, row

    def error(self, cause: str, place: int) -> InputError:
        return InputError(f"row {place}: {cause}", self.name)

    @contextmanager
    def _plain_errors(self) -> Iterator[None]:
        try:
            yield
        except InputError:
            raise
        except (_arrow().ArrowException, OSError, ValueError, OverflowError) as error:
            raise InputError(f"the Parquet file is damaged: {error}", self.name) from None


def _arrow() -> Any:
    try:
        import_module("pyarrow.parquet")
    except ImportError:
        raise UsageError("Parquet needs PyArrow: pip install 'corefx[parquet]'") from None
    return import_module("pyarrow")


def inert(cell: Any) -> Any:
    """A cell that no spreadsheet runs as a formula: such text gets an apostrophe before it."""
    is_formula = isinstance(cell, str) and (
        cell.startswith(("\t", "\r")) or cell.lstrip().startswith(("=", "+", "-", "@"))
    )
    return f"'{cell}" if is_formula and not _NUMBER.fullmatch(cell) else cell


def check_table_output(path: StrPath) -> None:
    """Refuse, before any work, a name that `write_table` cannot serve."""
    kind = format_of_name(path)
    if suffix_of(path) == "parquet":
        _arrow()
    elif kind not in (None, "csv", "text"):
        raise UsageError(f"{path}: a table is written as .csv, .tsv or .parquet")


def write_table(path: StrPath, columns: Mapping[str, Sequence[Any]]) -> None:
    """Write Parquet or TSV if the suffix says so, and else CSV. None is an empty cell."""
    with open_output(path) as stream:
        if suffix_of(path) == "parquet":
            arrow = _arrow()
            sink = arrow.BufferOutputStream()
            arrow.parquet.write_table(arrow.table(columns), sink)
            stream.write(sink.getvalue())
            return
        text = io.StringIO()
        writer = csv.writer(text, "excel-tab" if suffix_of(path) == "tsv" else "excel")
        writer.writerow(map(inert, columns))
        writer.writerows(map(inert, row) for row in zip(*columns.values(), strict=True))
        content = text.getvalue()
        if stream.isatty():
            content = printable(content.replace("\r\n", "\n"))
        stream.write(content.encode(errors="backslashreplace"))
