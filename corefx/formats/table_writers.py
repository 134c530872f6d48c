"""Writing the rows that documents came in as a table, with new columns after their own."""

from __future__ import annotations

import csv
import io
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from itertools import groupby
from typing import Any, NamedTuple, TypeAlias

from corefx.base.errors import CorefxWarning, InputError
from corefx.base.escape import printable_lines
from corefx.formats.headers import column_key
from corefx.formats.parquet import ArrowCells, Parquet, arrow
from corefx.formats.record_edits import COPY_PREFIX
from corefx.formats.records import as_json, plain_value
from corefx.formats.rows import Row, Table
from corefx.formats.streams import Binary, is_terminal
from corefx.formats.tables import inert, is_formula

# The most rows and characters that are held at once. The first group fixes the columns.
_DELIMITED_GROUP = 1024, 1 << 21
_PARQUET_GROUP = 8192, 1 << 23
_REMEDY = "write JSON lines, or a file for each input with -o FOLDER/"

_Tables: TypeAlias = Callable[[], list[Table]]


class OutputRow(NamedTuple):
    source: Row | dict[str, Any]
    text_field: str | None
    text: str | None
    """What takes the place of the source's text, if anything."""
    added: dict[str, Any]
    size: int
    """Of the source's text, in characters."""
    path: str


def write_rows(
    rows: Iterable[OutputRow],
    added: Mapping[str, Any],
    stream: Binary,
    format: str,
    empty: _Tables = list,
) -> None:
    """`added` has an example of each new column's values, which gives Parquet its type.

    If there are no rows, `empty` gives the input tables whose columns are written.
    """
    if format == "parquet":
        _write_parquet(_groups(rows, *_PARQUET_GROUP), added, stream, empty)
    else:
        _write_delimited(_groups(rows, *_DELIMITED_GROUP), list(added), stream, format, empty)


def _is_copied(source: Row | dict[str, Any]) -> bool:
    """Whether CSV and TSV get its other cells as they are, but for formulas."""
    return isinstance(source, Row) and source.table.is_spreadsheet


def _groups(rows: Iterable[OutputRow], max_rows: int, max_size: int) -> Iterator[list[OutputRow]]:
    group: list[OutputRow] = []
    size = 0
    for row in rows:
        if len(group) >= max_rows or size >= max_size:
            yield group
            group = []
            size = 0
        group.append(row)
        size += row.size
    yield group


class _Header:
    """The inputs' columns in the output, where another letter case makes no other column."""

    def __init__(self, group: list[OutputRow], added: Iterable[str], empty: _Tables) -> None:
        self.names: list[str] = []
        self.labels: list[str] = []
        """As `names`, but a name that the input repeats is repeated."""
        self._added = set(added)
        self._place_of: dict[str, int] = {}
        self._guarded: set[str] = set()
        self._is_fixed = False
        for origin, run in groupby(group, _origin):
            row = next(run)
            if isinstance(origin, Table):
                self.places(origin.fields, row.path, origin.names)
            else:
                self.places(origin, row.path)
        for table in () if group else empty():
            self.places(table.fields, table.name, table.names)
        self._is_fixed = True

    def guard_formulas(self, values: list[Any], fields: Iterable[str], path: str) -> None:
        """Among copied cells, where a phone number or a handle must stay as it is."""
        for place, field in enumerate(fields):
            if is_formula(values[place]):
                values[place] = inert(values[place])
                if field not in self._guarded:
                    self._guarded.add(field)
                    message = f"{path}: formulas in the column {field!r:.60} get an apostrophe"
                    warnings.warn(f"{message}, so that they do not run", CorefxWarning, 1)

    def places(self, fields: Iterable[str], path: str, labels: Iterable[str] = ()) -> list[int]:
        fields = list(fields)
        keys = list(map(column_key, fields))
        if len(set(keys)) < len(keys):
            keys = [
                key if keys.count(key) == 1 else f" {field}"
                for key, field in zip(keys, fields, strict=True)
            ]
        for key, field, label in zip(keys, fields, labels or fields, strict=True):
            if key in self._place_of:
                continue
            if self._is_fixed:
                raise InputError(f"earlier rows have no column {field!r:.60}: {_REMEDY}", path)
            self._place_of[key] = len(self.names)
            name = field
            while (
                column_key(name) in self._added
                or name in self.names
                or (name != field and name in fields)
            ):
                name = COPY_PREFIX + name
            self.names.append(name)
            self.labels.append(label if name == field else name)
        return [self._place_of[key] for key in keys]


def _origin(row: OutputRow) -> Table | tuple[str, ...]:
    """Equal for rows with the same columns."""
    return row.source.table if isinstance(row.source, Row) else tuple(row.source)


def _values(group: Iterable[OutputRow], header: _Header, guards: bool) -> Iterator[list[Any]]:
    """The inputs' own cells, in the header's order. `guards` makes them CSV's inert text."""
    for origin, run in groupby(group, _origin):
        fields = origin.fields if isinstance(origin, Table) else origin
        places = None
        for source, text_field, text, _, _, path in run:
            if places is None:
                places = header.places(fields, path)
                is_in_order = places == list(range(len(header.names)))
                converts = guards and not _is_copied(source)
            cells = source.cells if isinstance(source, Row) else source.values()
            values = list(map(_cell, cells) if converts else cells)
            if text_field is not None and (guards or text is not None):
                place = fields.index(text_field)
                own = values[place] if text is None else text
                values[place] = inert(own) if guards else own
            if guards and not converts:
                header.guard_formulas(values, fields, path)
            if not is_in_order:
                placed = dict(zip(places, values, strict=True))
                values = list(map(placed.get, range(len(header.names))))
            yield values


def _cell(value: Any) -> Any:
    if value is None or type(value) is int:
        return value
    is_json = isinstance(value, list | dict | bool)
    return as_json(value) if is_json else inert(plain_value(value))


def _write_delimited(
    groups: Iterator[list[OutputRow]], added: list[str], stream: Binary, format: str, empty: _Tables
) -> None:
    header = None
    for group in groups:
        text = io.StringIO()
        writer = csv.writer(text, "excel-tab" if format == "tsv" else "excel")
        if header is None:
            header = _Header(group, added, empty)
            copies = all(_is_copied(row.source) for row in group)
            labels = (
                inert(label) if is_formula(label) or not copies else label
                for label in header.labels
            )
            writer.writerow([*labels, *added])
        for values, row in zip(_values(group, header, guards=True), group, strict=True):
            values += map(_cell, map(row.added.get, added))
            writer.writerow(values)
        content = printable_lines(text.getvalue()) if is_terminal(stream) else text.getvalue()
        stream.write(content.encode(errors="backslashreplace"))


def _write_parquet(
    groups: Iterator[list[OutputRow]], added: Mapping[str, Any], stream: Binary, empty: _Tables
) -> None:
    pa = arrow()
    types = {name: pa.array([example]).type for name, example in added.items()}
    header = writer = None
    with ExitStack() as stack:
        for group in groups:
            header = header or _Header(group, added, empty)
            with _one_type_a_column(group[0].path if group else None):
                parts = [_arrow_part(list(run), header) for _, run in groupby(group, _batch)]
                parts = parts or [_without_rows(each, header) for each in empty()]
                table = _joined(parts or [pa.table({})])
                for name, type in types.items():
                    column = pa.array([row.added.get(name) for row in group], type)
                    table = table.append_column(name, column)
                if writer is None:
                    writer = stack.enter_context(pa.parquet.ParquetWriter(stream, table.schema))
                elif not table.schema.equals(writer.schema):
                    table = _joined([writer.schema.empty_table(), table])
                    for field in table.schema:
                        if field != (before := writer.schema.field(field.name)):
                            raise TypeError(f"{field.name} was {before.type}, and is {field.type}")
                writer.write_table(table)


def _joined(tables: list[Any]) -> Any:
    return arrow().concat_tables(tables, promote_options="permissive")


def _batch(row: OutputRow) -> int | None:
    """Equal for the rows of one batch of a Parquet file; None for any other row."""
    cells = row.source.cells if isinstance(row.source, Row) else None
    return id(cells.columns) if isinstance(cells, ArrowCells) else None


def _arrow_part(rows: list[OutputRow], header: _Header) -> Any:
    """Parquet's own columns are never turned into Python values, so they keep their types."""
    pa = arrow()
    first: Any = rows[0]
    if _batch(first) is None:
        columns = zip(*_values(rows, header, guards=False), strict=True)
        arrays = [_array(name, each) for name, each in zip(header.names, columns, strict=True)]
        return pa.table(arrays, header.names)
    batch = first.source.cells.columns.batch
    table = _taken(pa.table(batch), [row.source.cells.index for row in rows])  # type: ignore[union-attr]
    fields = first.source.table.fields
    if any(row.text is not None for row in rows):
        place = fields.index(first.text_field)
        field = batch.schema.field(place)
        field = field if pa.types.is_large_string(field.type) else field.with_type(pa.string())
        table = table.set_column(place, field, pa.array([row.text for row in rows], field.type))
    return _renamed(table, first.source.table, header)


def _without_rows(source: Table, header: _Header) -> Any:
    if isinstance(source, Parquet):
        return _renamed(source.without_rows(), source, header)
    columns = [arrow().array([], "string")] * len(source.fields)
    return _renamed(arrow().table(columns, source.fields), source, header)


def _renamed(table: Any, source: Table, header: _Header) -> Any:
    names = [header.names[place] for place in header.places(source.fields, source.name)]
    # The metadata of pandas and others describes columns by name, so renaming drops it.
    return table if names == table.column_names else table.rename_columns(names)


def _array(name: str, values: tuple[Any, ...]) -> Any:
    try:
        return arrow().array(values)
    except (arrow().ArrowException, OverflowError, UnicodeError) as error:
        raise TypeError(f"{name}: {error}") from None


def _taken(table: Any, indices: list[int]) -> Any:
    if indices == list(range(indices[0], indices[-1] + 1)):
        return table.slice(indices[0], len(indices))
    try:
        return table.take(indices)
    except NotImplementedError:
        # Arrow has no `take` for some types, such as the string views of Polars.
        return arrow().concat_tables(table.slice(index, 1) for index in indices)


@contextmanager
def _one_type_a_column(path: str | None) -> Iterator[None]:
    try:
        yield
    except (arrow().ArrowException, TypeError, UnicodeError) as error:
        cause = f"Parquet needs one type in each column ({error!s:.200}): {_REMEDY}"
        raise InputError(cause, path) from None
