"""Cutting the elements of one name out of markup that may be damaged, or not XML at all."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple, TypeAlias

from corefx.base.errors import InputError
from corefx.formats.streams import MIB

Blocks: TypeAlias = Iterator[tuple[int, bytes]]
"""Runs of whole lines, each with the number of its first."""


class Element(NamedTuple):
    """An element's source, with its tags, and the line where it begins."""

    data: bytes
    line: int


def find_elements(
    blocks: Blocks, name: str, path: str, max_bytes: int
) -> Iterator[Element | InputError]:
    """Each element with this name, which never nests, or the fault of one that lacks a tag."""
    tags = re.compile(rf"<{name}(?:>|\s(?=\s*id=))|(</{name}>)".encode())
    data = bytearray()
    first = 0  # The line of the open element, or 0.

    def extend(part: bytes) -> None:
        if len(data) + len(part) > max_bytes:
            cause = f"the <{name}> is longer than the limit of {max_bytes // MIB} MiB"
            raise InputError(cause, path, first)
        data.extend(part)

    for line, block in blocks:
        start = 0
        for tag in tags.finditer(block):
            is_closing = bool(tag[1])
            end = tag.end() if is_closing else tag.start()
            line += block.count(b"\n", start, end)
            if is_closing and first:
                extend(block[start:end])
                yield Element(bytes(data), first)
            elif is_closing:
                yield InputError(f"this </{name}> ends an article that never began", path, line)
            elif first:
                yield InputError(f"it has no </{name}>", path, first)
            data.clear()
            first = 0 if is_closing else line
            start = end
        if first:
            extend(block[start:])
    if first:
        raise InputError(f"the file is cut off inside this <{name}>", path, first)
