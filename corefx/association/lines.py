"""The numbered lines of a file that may be compressed."""

from __future__ import annotations

import bz2
import codecs
import gzip
import io
import lzma
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypeAlias

from corefx.atomic import StrPath
from corefx.errors import InputError

MOST_LINE_CHARACTERS = 1 << 26
_OPENERS: dict[bytes, Any] = {b"\x1f\x8b": gzip.open, b"BZh": bz2.open, b"\xfd7zXZ": lzma.open}

Lines: TypeAlias = Iterator[tuple[int, str]]


def read_lines(path: StrPath) -> Lines:
    """Bytes that are not UTF-8 become lone surrogates, so that they spoil one article only."""
    number = 0
    with Path(path).open("rb") as stream:
        try:
            text = _decoded(stream)
            while line := text.readline(MOST_LINE_CHARACTERS):
                number += 1
                if len(line) == MOST_LINE_CHARACTERS:
                    raise InputError(f"the line is over {len(line):,} characters", path, number)
                yield number, line
        except (EOFError, OSError, UnicodeError, lzma.LZMAError, zlib.error) as error:
            raise InputError(f"the file is cut off or damaged: {error}", path, number + 1) from None


def _decoded(stream: Any) -> io.TextIOWrapper:
    for magic, opener in _OPENERS.items():
        if stream.peek(8).startswith(magic):
            stream = opener(stream)
            break
    is_utf16 = stream.peek(2).startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return io.TextIOWrapper(stream, "utf-16" if is_utf16 else "utf-8-sig", "surrogateescape")
