"""Raw text: files in the encodings that people save, and JSON lines with a `text` field."""

from __future__ import annotations

import codecs
import json
import re
import warnings
from collections.abc import Mapping
from typing import Any

from corefx.base.errors import CorefxWarning, InputError, UsageError
from corefx.base.escape import printable
from corefx.document.raw import MOST_CHARACTERS, RawText
from corefx.formats.jsonl import name_of
from corefx.formats.streams import Input, wide_encoding

_MOST_BYTES = 4 * MOST_CHARACTERS + 4
_NOT_ASCII = re.compile(r"[^\x00-\x7f]")
_CONTROLS = bytes([*range(9), *range(14, 32)])
_NOT_TEXT = {
    b"%PDF-": "a PDF file",
    b"{\\rtf": "an RTF file",
    b"\xd0\xcf\x11\xe0": "an Office file",
}
# Windows reads the five bytes that its code page leaves out as control characters.
_WINDOWS_1252 = "".join(
    bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in range(256)
)


def checked_encoding(name: str) -> str:
    try:
        b"a".decode(name, "ignore")
    except (LookupError, ValueError):
        raise UsageError(f"unknown encoding {name!r}") from None
    return name


def read_text(source: Input, name: str, encoding: str | None = None) -> RawText:
    """A whole file as one text. Line ends are kept as they are; a byte-order mark is dropped."""
    data = source.peek(_MOST_BYTES + 1)
    if len(data) > _MOST_BYTES:
        cause = f"the limit for one document is {MOST_CHARACTERS:,} characters: split it into parts"
        raise InputError(cause, source.name)
    for magic, kind in _NOT_TEXT.items():
        if data.startswith(magic):
            raise InputError(f"this is {kind}: save it as plain text first", source.name)
    encoding = encoding or wide_encoding(data)
    text = _decode(data, encoding, source.name) if encoding else _guess(data, source.name)
    return RawText(text.removeprefix("\ufeff"), printable(name), {"path": source.name})


def _decode(data: bytes, encoding: str, path: str) -> str:
    try:
        return data.decode(encoding)
    except UnicodeError as error:
        where = f" at byte {error.start}" if isinstance(error, UnicodeDecodeError) else ""
        raise InputError(f"the text is not valid {encoding}{where}", path) from None


def _guess(data: bytes, path: str) -> str:
    # A stray zero byte is left by some exports; among other control codes it marks binary data.
    if b"\0" in data and len(data.translate(None, _CONTROLS)) < 0.95 * len(data):
        cause = "this is not a text file, as it holds zero bytes; if it is, give its --encoding"
        raise InputError(cause, path, data.count(b"\n", 0, data.index(b"\0")) + 1)
    try:
        return data.decode()
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        is_cut = error.reason == "unexpected end of data" and error.end - error.start > 1
    text = data.decode(errors="replace")
    damaged = text.count("\ufffd")
    # Another encoding hardly ever makes valid UTF-8 by chance.
    if is_cut or len(_NOT_ASCII.findall(text)) >= 2 * damaged:
        remedy = "bytes that are not UTF-8 became U+FFFD"
    else:
        text = codecs.charmap_decode(data, "strict", _WINDOWS_1252)[0]
        remedy = "not UTF-8, so read as Windows-1252; --encoding names another"
    warnings.warn(f"{path}, line {line}: {remedy}", CorefxWarning, stacklevel=2)
    return text


def text_of_record(record: Mapping[str, Any], path: str, line: int, given: bool) -> RawText:
    """With `given`, the mentions are the spans in the record's `mentions` or `clusters`."""
    if "text" not in record:
        fields = ", ".join(list(record)[:10]) or "none"
        raise InputError(
            "it needs a `text` field that holds a string, or `sentences` with lists of tokens; "
            f"its fields: {fields:.200}"
        )
    if not isinstance(record["text"], str):
        raise InputError(f"its `text` must be a string, not {json.dumps(record['text']):.40}")
    spans = _given_spans(record) if given else None
    return RawText(record["text"], printable(name_of(record)), {"path": path, "line": line}, spans)


def _given_spans(record: Mapping[str, Any]) -> list[Any]:
    clusters = [record["mentions"]] if "mentions" in record else record.get("clusters")
    if not isinstance(clusters, list) or not all(isinstance(spans, list) for spans in clusters):
        raise InputError(
            "--mentions given needs [start_char, end_char] spans in `mentions` or `clusters`"
        )
    return [span for spans in clusters for span in spans]
