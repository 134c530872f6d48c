"""JSON objects of any content, one a line or in an array, within limits."""

from __future__ import annotations

import json
import re
from base64 import b64encode
from codecs import BOM_UTF8
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple
from unicodedata import normalize

from corefx.base.errors import InputError
from corefx.formats.encodings import decode
from corefx.formats.json_array import is_json_array, json_objects
from corefx.formats.lines import MAX_LINE, line_blocks
from corefx.formats.streams import MIB, Input

# Parsed, a value of three bytes takes about eighty.
MAX_VALUES = 5_000_000
NAME_FIELDS = ("doc_key", "doc_id", "id")

_FILLED_LINE = re.compile(rb"(?m)^(?:\xef\xbb\xbf)?+[ \t\r]*+\S.*\n?")
# JSON allows these in a string, but they end a line in many programs, or steer a terminal.
_CONTROLS = re.compile("[\x7f-\x9f\u2028\u2029]")
_TOO_DEEP = "the JSON is nested too deeply, or has too long a number"


class Record(NamedTuple):
    """One line's object and bytes, and where it was read."""

    fields: dict[str, Any]
    data: bytes
    path: str
    line: int

    @property
    def name(self) -> str:
        names = (self.fields.get(field) for field in NAME_FIELDS)
        return normalize("NFC", str(next((n for n in names if isinstance(n, str | int)), "")))


def read_records(source: Input) -> Iterator[Record | InputError]:
    """Each line or element: its record, or its fault. A fault of the whole file raises."""
    if is_json_array(source):
        yield from (_element(data, source.name, line) for line, data in json_objects(source))
        return
    for number, block in line_blocks(source, MAX_LINE):
        end = 0
        for match in _FILLED_LINE.finditer(block):
            number += block.count(b"\n", end, match.start())
            end = match.start()
            data = match[0]
            try:
                yield Record(parse_record(data), data, source.name, number)
            except InputError as error:
                yield InputError(error.cause, source.name, number)


def _element(data: bytes, path: str, line: int) -> Record | InputError:
    """An object that may span lines. Its record's bytes are one line, as writers expect."""
    try:
        check_size(data)
        fields = json.loads(decode(data, line), strict=False)
        return Record(fields, record_line(fields) if b"\n" in data else data + b"\n", path, line)
    except InputError as error:
        return InputError(error.cause, path, error.line or line)
    except json.JSONDecodeError as error:
        return InputError(f"the JSON is wrong: {error.msg}", path, line + error.lineno - 1)
    except (RecursionError, ValueError):
        return InputError(_TOO_DEEP, path, line)


def parse_record(line: bytes) -> dict[str, Any]:
    check_size(line)
    line = line.removeprefix(BOM_UTF8)
    text = decode(line, 1)
    try:
        record = json.loads(text, strict=False)
    except json.JSONDecodeError as error:
        cause = f"expected one JSON object a line: {error.msg} at column {error.pos + 1}"
        raise InputError(cause + _hint(line)) from None
    except (RecursionError, ValueError):
        raise InputError(_TOO_DEEP) from None
    if not isinstance(record, dict):
        raise InputError(f"expected one JSON object a line, not {text.strip():.40}{_hint(line)}")
    return record


def check_size(line: bytes) -> None:
    """Refuse, without parsing it, a line that would take too much memory."""
    if len(line) > MAX_LINE:
        raise InputError(f"the line is longer than the limit of {MAX_LINE // MIB} MiB")
    if len(line) > MAX_VALUES and sum(map(line.count, b",:[{")) > MAX_VALUES:
        raise InputError(
            f"the line has more than the limit of {MAX_VALUES:,} JSON values: split the document"
        )


def _hint(line: bytes) -> str:
    start = line.lstrip()[:3].rstrip()
    if line.strip() == b"{":
        return "; this looks like indented JSON"
    return "; the file may be cut off" if start[:1] == b"{" and line[-1:] != b"\n" else ""


def checked_span(span: Any, field: str, shape: str) -> tuple[int, int]:
    """A pair of whole numbers, which data frames save as 2.0."""
    if isinstance(span, list) and len(span) == 2 and all(map(_is_whole, span)):
        return int(span[0]), int(span[1])
    raise InputError(f"a span in `{field}` must be {shape}, not {span!r:.60}")


def _is_whole(number: Any) -> bool:
    return type(number) is int or (type(number) is float and number.is_integer())


def plain_value(value: object) -> str:
    """The text of a value, also of one that Parquet has and JSON lacks."""
    return b64encode(value).decode() if isinstance(value, bytes) else str(value)


as_json = json.JSONEncoder(ensure_ascii=False, default=plain_value).encode


def record_line(fields: Mapping[str, Any]) -> bytes:
    line = as_json(fields)
    line = _CONTROLS.sub(lambda found: f"\\u{ord(found[0]):04x}", line)
    # Half a surrogate pair goes back to the escape that it came from.
    return line.encode(errors="backslashreplace") + b"\n"
