"""Cutting a file of columns into the lines of its documents."""

from __future__ import annotations

import re
import unicodedata
import warnings
from codecs import BOM_UTF8
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice

from corefx._core.formats.lines import comment_lines, count_byte, non_ascii_runs
from corefx.base.errors import CorefxWarning, InputError
from corefx.formats.encodings import decode
from corefx.formats.lines import MAX_LINE, line_blocks
from corefx.formats.streams import MIB, Input

MAX_ROW = MIB
MAX_DOCUMENT = 512 * MIB
# More lines than a title has are prose, or rows that were not understood.
MAX_STRAY_LINES = 10

# Starts a pattern for a comment line. Files joined with `cat` have byte-order marks inside.
COMMENT = rb"(?:\xef\xbb\xbf)?[ \t]*+#++[ \t]*+"
_FILLED_LINE = re.compile(rb"(?m)^(?:\xef\xbb\xbf)?+[ \t\r]*+[^#\s].*\n?")
_COMMENT_LINES = re.compile(rb"(?:(?:" + COMMENT + rb".*+|[ \t\r]*+)(?:\n|\Z))*+")
# A sentence's text may be as long as a whole document.
_LONG_ROW = re.compile(rb"(?m)^(?!# text = ).{%d}" % (MAX_ROW + 1))
_NUMBER = re.compile(rb"\d+([-.]\d+)?")
_LAST_CELL = re.compile(rb"[-_]|(\|?(\(\d+\)?|\d+\)))++")


@dataclass(frozen=True)
class Chunk:
    """The bytes of one document, and where they were read."""

    data: bytes
    path: str
    line: int

    def cut(self, start: int, end: int | None = None) -> Chunk:
        return Chunk(self.data[start:end], self.path, self.line + self.data.count(b"\n", 0, start))

    def scannable(self) -> bytes:
        """The same lines as valid UTF-8 with composed accents."""
        data = self.data.removeprefix(BOM_UTF8)
        with suppress(UnicodeDecodeError):
            if unicodedata.is_normalized("NFC", non_ascii_runs(data).decode()):
                return data
        return unicodedata.normalize("NFC", decode(data, self.line)).encode()


def split_before(
    source: Input, header: re.Pattern[bytes], prefixes: tuple[bytes, ...]
) -> Iterator[Chunk]:
    """Cut before each comment that `header` matches; it starts with one of `prefixes`."""
    pieces: list[memoryview] = []
    line, size = 1, 0
    for number, block in line_blocks(source, MAX_LINE):
        check_rows(block, source.name, number)
        start, view = 0, memoryview(block)
        for cut in comment_lines(block, prefixes):
            if header.match(block, cut) and (data := b"".join([*pieces, view[start:cut]])):
                pieces.clear()
                yield Chunk(data, source.name, line)
                line, size, start = line + count_byte(data, b"\n"), 0, cut
        pieces.append(view[start:])
        size += len(pieces[-1])
        if size > MAX_DOCUMENT:
            cause = f"the document is larger than the limit of {MAX_DOCUMENT // MIB} MiB"
            raise InputError(cause, source.name, line)
    if data := b"".join(pieces):
        pieces.clear()
        yield Chunk(data, source.name, line)


def check_rows(data: bytes, path: str | None = None, first_line: int = 1) -> None:
    if len(data) > MAX_ROW and (row := _LONG_ROW.search(data)):
        cause = f"the line is longer than the limit of {MAX_ROW // MIB} MiB"
        raise InputError(cause, path, first_line + data.count(b"\n", 0, row.start()))


def is_row(line: bytes) -> bool:
    """Whether a line looks like a token's, however damaged, and not like a stray remark."""
    fields = line.removeprefix(BOM_UTF8).split()
    if not fields or fields[0].startswith(b"#"):
        return False
    is_numbered = any(_NUMBER.fullmatch(field) for field in fields[:3])
    if len(fields) > 1 and _LAST_CELL.fullmatch(fields[-1]):
        return True
    return is_numbered and (b"\t" in line or b"_" in fields or b"=" in fields[-1] or not fields[1:])


def rows(data: bytes) -> Iterator[re.Match[bytes]]:
    """The lines that look like tokens."""
    lines = _FILLED_LINE.finditer(data, len(header_of(data)))
    return (line for line in lines if is_row(line[0]))


def header_of(data: bytes) -> bytes:
    """The comments before a document's first token."""
    match = _COMMENT_LINES.match(data)
    return match[0] if match else b""


def without_strays(chunk: Chunk) -> Chunk:
    """Leave out, with a warning, a short remark that follows a document's last token."""
    data = chunk.data
    end = len(data.rstrip())
    while end > 0 and not is_row(data[(start := data.rfind(b"\n", 0, end) + 1) : end]):
        end = start - 1
    end = (data.find(b"\n", end) + 1 or len(data)) if end > 0 else 0
    stray = _FILLED_LINE.search(data, end)
    # A line that touches the last token is more likely a damaged token: the scanner judges it.
    if not stray or (end and stray.start() == end):
        return chunk
    line = chunk.line + data.count(b"\n", 0, stray.start())
    shown = stray[0].decode(errors="replace").strip()
    if next(islice(_FILLED_LINE.finditer(data, end), MAX_STRAY_LINES, None), None):
        raise InputError(f"expected a row for each token, not {shown!r:.60}", chunk.path, line)
    cause = f"ignored text outside any sentence, starting with {shown!r:.60}"
    warnings.warn(str(InputError(cause, chunk.path, line)), CorefxWarning, stacklevel=1)
    return replace(chunk, data=data[: stray.start()])
