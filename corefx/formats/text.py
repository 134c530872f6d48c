"""Raw text: a whole file, or a JSON line with a `text` field."""

from __future__ import annotations

import json
from typing import Any

from corefx.base.errors import InputError
from corefx.base.escape import printable
from corefx.document.raw import MAX_CHARACTERS, RawText
from corefx.formats.encodings import decode, encoding_of
from corefx.formats.records import Record, checked_span
from corefx.formats.streams import Input

_MAX_BYTES = 4 * MAX_CHARACTERS + 4


def read_text(source: Input, name: str) -> RawText:
    """A whole file as one text. Line ends are kept as they are; a byte-order mark is dropped."""
    data = source.peek(_MAX_BYTES + 1)
    if len(data) > _MAX_BYTES:
        cause = f"the limit for one document is {MAX_CHARACTERS:,} characters: split it into parts"
        raise InputError(cause, source.name)
    text = decode(data, 1, source.given_encoding or encoding_of(data, source.name), source.name)
    return RawText(text.removeprefix("\ufeff"), printable(name), {"path": source.name})


def text_field(record: Record) -> str:
    """A record's `text`, or an error that says what it has in its place."""
    fields = record.fields
    if "text" not in fields:
        names = ", ".join(list(fields)[:10]) or "none"
        cause = f"it needs a `text` field that holds a string; its fields: {names:.200}"
        raise InputError(cause, record.path, record.line)
    if not isinstance(fields["text"], str):
        cause = f"its `text` must be a string, not {json.dumps(fields['text']):.40}"
        raise InputError(cause, record.path, record.line)
    return fields["text"]


def text_of_record(record: Record, annotation: str | None) -> RawText:
    """`annotation` is what to take beside the text: "spans", "entities" or None."""
    meta = {"path": record.path, "line": record.line}
    text = text_field(record)
    clusters = _clusters(record.fields, annotation) if annotation else None
    return RawText(text, printable(record.name), meta, clusters)


def _clusters(fields: dict[str, Any], annotation: str) -> list[Any] | None:
    """A span that is listed only in `mentions` is an entity of its own."""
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
