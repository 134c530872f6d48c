"""Cutting a JSON array, or indented JSON, into its objects without holding it all."""

from __future__ import annotations

import re
from codecs import BOM_UTF8
from collections.abc import Iterator

from corefx.base.errors import InputError
from corefx.formats.encodings import undecodable
from corefx.formats.lines import MAX_LINE, utf8_blocks
from corefx.formats.streams import MIB, Input

_START = re.compile(r'[\s\ufeff]*+(?:\[\s*+(?:[{"]|\]\s*+\Z)|\{[ \t]*+[\r\n]\s*+")')
_SPACE = re.compile(rb"\s*+")
_TO_BRACKET = re.compile(rb'(?s)(?:[^"{}\[\]]++|"(?:[^"\\]++|\\.)*+")*+')


def is_json_array(source: Input) -> bool:
    """Also true of indented objects. The source stays unread."""
    return bool(_START.match(source.peek(4096).decode(source.encoding, "replace")))


def json_objects(source: Input) -> Iterator[tuple[int, bytes]]:
    """The first line and the bytes of each object, in arrays or outside them."""
    scanner = _Scanner(source)
    allowed = b"[{"
    in_array = False
    while mark := scanner.next_mark():
        if mark not in allowed:
            wanted = "a comma or ]" if b"," in allowed else "a JSON object"
            raise scanner.error(f"expected {wanted}, not {scanner.excerpt()}")
        if mark == b"{":
            yield scanner.line, scanner.take(scanner.object_size())
            allowed = b",]" if in_array else b"[{"
        else:
            scanner.take(1)
            in_array = mark != b"]"
            allowed = b"{]" if in_array else b"[{"
    if in_array:
        raise scanner.error("the array does not end: the file may be cut off")


class _Scanner:
    def __init__(self, source: Input) -> None:
        self.line = 1
        self._source = source
        self._blocks = utf8_blocks(source)
        self._data = b""
        self._at = 0
        self._read_more()
        self._data = self._data.removeprefix(BOM_UTF8)

    def next_mark(self) -> bytes:
        """Pass over white space, and show the byte after it; none at the end."""
        while True:
            self.take(self._end_of(_SPACE, 0))
            if self._at < len(self._data) or not self._read_more():
                return self._data[self._at : self._at + 1]

    def object_size(self) -> int:
        size = depth = 1
        while depth:
            size = self._end_of(_TO_BRACKET, size)
            mark = self._data[self._at + size : self._at + size + 1]
            if mark not in (b"", b'"'):
                depth += 1 if mark in b"{[" else -1
                size += 1
            elif len(self._data) - self._at > MAX_LINE:
                raise self.error(f"the object is longer than the limit of {MAX_LINE // MIB} MiB")
            elif not self._read_more():
                raise self.error("the object does not end: the file may be cut off")
        return size

    def take(self, size: int) -> bytes:
        data = self._data[self._at : self._at + size]
        self._at += size
        self.line += data.count(b"\n")
        return data

    def excerpt(self) -> str:
        return self._data[self._at : self._at + 40].splitlines()[0].decode(errors="replace")

    def error(self, cause: str) -> InputError:
        return InputError(cause, self._source.name, self.line)

    def _end_of(self, pattern: re.Pattern[bytes], offset: int) -> int:
        match = pattern.match(self._data, self._at + offset)
        assert match is not None
        return match.end() - self._at

    def _read_more(self) -> bool:
        """Double what is held, so that a long string is scanned only a few times."""
        parts = [self._data[self._at :]]
        added = 0
        try:
            for block in self._blocks:
                parts.append(block)
                added += len(block)
                if added > len(parts[0]) + len(BOM_UTF8):
                    break
        except UnicodeError as error:
            raise undecodable(error, self._source.encoding, self._source.name, self.line) from None
        self._data = b"".join(parts)
        self._at = 0
        return added > 0
