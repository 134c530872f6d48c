"""Raw text: a whole file, or a JSON line with a `text` field."""

from __future__ import annotations

import json
from typing import Any

from corefx.base.errors import InputError
from corefx.base.escape import printable
from corefx.document.raw import MAX_CHARACTERS, RawText
from corefx.formats.encodings import decode, encoding_of
from corefx.formats.headers import column_key
from corefx.formats.records import Record, checked_span
from corefx.formats.streams import Input

TEXT_FIELD = "text"
_MAX_BYTES = 4 * MAX_CHARACTERS + 4


def read_text(source: Input, name: str) -> RawText:
    """A whole file as one text. Line ends are kept as they are; a byte-order mark is dropped."""
    data = source.peek(_MAX_BYTES + 1)
    if len(data) > _MAX_BYTES:
        cause = f"the limit for one document is {MAX_CHARACTERS:,} characters: split it into parts"
        raise InputError(cause, source.name)
    text = decode(data, 1, source.given_encoding or encoding_of(data, source.name), source.name)
    return RawText(text.removeprefix("\ufeff"), printable(name), {"path": source.name})


def field_called(fields: dict[str, Any], name: str) -> str | None:
    """The field with this name, or else the only one that differs from it in letter case."""
    if name in fields:
        return name
    alike = [field for field in fields if column_key(field) == column_key(name)]
    return alike[0] if len(alike) == 1 else None


def text_field(record: Record, name: str = TEXT_FIELD) -> str:
    """A record's text, or an error that says what it has in its place."""
    text = _value(record, name, "a string")
    if not isinstance(text, str):
        cause = f"its `{name}` must be a string, not {json.dumps(text):.40}"
        raise InputError(cause, record.path, record.line)
    return text


def name_of_record(record: Record, id_field: str | None) -> str:
    return printable(str(_value(record, id_field, "its id")) if id_field else record.name)


def _value(record: Record, name: str, wanted: str) -> Any:
    if (field := field_called(record.fields, name)) is None:
        names = ", ".join(list(record.fields)[:30]) or "none"
        cause = f"it needs a `{name}` field that holds {wanted}; its fields: {names:.500}"
        raise InputError(cause, record.path, record.line)
    return record.fields[field]


def given_clusters(fields: dict[str, Any], annotation: str) -> list[Any] | None:
    """`annotation` is what to take: "spans" or "entities".

    A span that is listed only in `mentions` is an entity of its own.
    """
    clusters, spans = fields.get("clusters"), fields.get("mentions")
    if annotation == "spans" and spans is not None:
        clusters = None
    if clusters is None and spans is None:
        if annotation == "spans":
            raise InputError(
                "--mentions given needs [start_char, end_char] spans in `mentions` or `clusters`"
            )
        return None
    clusters, spans = ([] if each is None else each for each in (clusters, spans))
    if not isinstance(spans, list):
        raise InputError("`mentions` must be a list of [start_char, end_char] spans")
    if not isinstance(clusters, list) or not all(isinstance(each, list) for each in clusters):
        raise InputError("`clusters` must be a list of lists of [start_char, end_char] spans")
    shape = "[start_char, end_char]"
    linked = [[checked_span(span, "clusters", shape) for span in each] for each in clusters]
    return linked + [[checked_span(span, "mentions", shape)] for span in spans]
