"""A table of texts, read a row a document."""

from __future__ import annotations

import json
from collections.abc import Iterator
from typing import Any

from corefx.base.errors import InputError
from corefx.base.escape import printable
from corefx.document.raw import RawText
from corefx.formats.headers import PUNCTUATION, column_key
from corefx.formats.names import format_of_name
from corefx.formats.records import NAME_FIELDS
from corefx.formats.rows import Row, Table
from corefx.formats.streams import Input
from corefx.formats.tables import read_table
from corefx.formats.text import TEXT_FIELD, given_clusters

_SPAN_COLUMNS = ("mentions", "clusters")


def table_of_texts(source: Input, text_field: str | None) -> Table:
    wanted = column_key(text_field or TEXT_FIELD)
    return read_table(source, lambda keys: wanted in keys, separators=PUNCTUATION)


def table_documents(
    table: Table, text_field: str | None, id_field: str | None, annotation: str | None
) -> Iterator[tuple[RawText | InputError, Row]]:
    """Each row with its text, or with its fault. A fault of the whole table raises."""
    if not table.names:
        return
    text_at = _place(table, text_field or TEXT_FIELD, "--text-field")
    ids = (table.columns.index(name) for name in NAME_FIELDS if name in table.columns)
    id_at = _place(table, id_field, "--id-field") if id_field else next(ids, None)
    spans_at = {name: at for at, name in enumerate(table.columns) if name in _SPAN_COLUMNS}
    field = table.fields[text_at]
    # A row that stops before its text is most likely the rest of a text with a bare line break.
    table.min_width = text_at + 1
    for place, cells, fault in table.records():
        row = Row(table, cells, field)
        text = cells[text_at]
        name = None if id_at is None else cells[id_at]
        clusters = None
        try:
            if not (text is None or isinstance(text, str)):
                raise InputError(f"its `{field}` must be a string, not {text!r:.40}")
            if annotation:
                spans = {name: _parsed(cells[at], name) for name, at in spans_at.items()}
                clusters = given_clusters(spans, annotation)
        except InputError as error:
            fault = fault or table.error(error.cause, place)
        name = "" if name is None else printable(str(name))
        yield fault or RawText(text or "", name, table.meta(place), clusters), row


def _place(table: Table, name: str, option: str) -> int:
    places = [at for at, key in enumerate(table.columns) if key == column_key(name)]
    exact = [at for at in places if table.names[at] == name]
    if len(places) == 1 or len(exact) == 1:
        return (exact or places)[0]
    count = f"{len(places)} columns are" if places else "no column is"
    cause = f"{count} called {name}: name one with {option}. The columns: {table.listing}"
    if not places and format_of_name(table.name) is None:
        cause += ". If this is prose and no table, give --from text"
    raise InputError(cause, table.name)


def _parsed(cell: Any, name: str) -> Any:
    """Spans are JSON in a cell of text, and lists in Parquet."""
    if not isinstance(cell, str):
        return cell
    try:
        # A data frame saves pairs as Python's tuples.
        return json.loads(cell.replace("(", "[").replace(")", "]").strip() or "[]")
    except (ValueError, RecursionError):
        raise InputError(f"`{name}` must hold spans as JSON, not {cell!r:.60}") from None
