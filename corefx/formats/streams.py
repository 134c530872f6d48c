"""Opening files and pipes, plain or compressed."""

from __future__ import annotations

import io
import os
import sys
from collections import deque
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property
from typing import IO, Any, TypeAlias

from corefx.base.atomic import StrPath, write_atomically
from corefx.base.errors import InputError, UsageError
from corefx.formats.compression import COMPRESSORS, decompress, decompressor_for
from corefx.formats.encodings import checked_encoding, encoding_of

Binary: TypeAlias = IO[bytes] | io.BufferedIOBase

MIB = 1 << 20
BLOCK_SIZE = MIB // 4
# The encoding of a file that is read in blocks is told from this many bytes.
HEAD_SIZE = MIB // 4


class Input(io.RawIOBase):
    """Blocks of bytes with a name for messages, whose start can be seen before it is read."""

    def __init__(self, name: str, blocks: Iterator[bytes], encoding: str | None = None) -> None:
        self.name = name
        self.given_encoding = encoding
        self.seekable_file: Binary | None = None
        """The plain file on disk that the blocks come from, for a reader that jumps about."""
        self._blocks = blocks
        self._ahead: deque[bytes] = deque()

    @cached_property
    def encoding(self) -> str:
        """The one that was given, or else the one that the first bytes show."""
        return self.given_encoding or encoding_of(self.peek(HEAD_SIZE), self.name)

    def peek(self, size: int) -> bytes:
        """The next `size` bytes, or all that are left, which a read will still return."""
        missing = size - sum(map(len, self._ahead))
        while missing > 0 and (block := next(self._blocks, b"")):
            self._ahead.append(block)
            missing -= len(block)
        return b"".join(self._ahead)[:size]

    def read(self, size: int = -1) -> bytes:
        """Up to `size` bytes; none only at the end."""
        if size < 0:
            return b"".join(self.blocks())
        block = self._ahead.popleft() if self._ahead else next(self._blocks, b"")
        if len(block) > size:
            self._ahead.appendleft(block[size:])
        return block[:size]

    def blocks(self) -> Iterator[bytes]:
        """All that is still unread."""
        while self._ahead:
            yield self._ahead.popleft()
        yield from self._blocks


@contextmanager
def open_input(source: StrPath | Binary | Input, encoding: str | None = None) -> Iterator[Input]:
    """Open a path, `-` for standard input, or a binary stream, and decompress it by content."""
    if isinstance(source, Input):
        yield source
        return
    encoding = encoding and checked_encoding(encoding)
    with ExitStack() as stack:
        if not isinstance(source, str | os.PathLike):
            if not hasattr(source, "read"):
                raise UsageError(f"expected one path or stream, not a {type(source).__name__}")
            name, stream = str(getattr(source, "name", "input")), source
        elif os.fspath(source) == "-":
            name, stream = "standard input", sys.stdin.buffer
        else:
            name, stream = os.fspath(source), stack.enter_context(open(source, "rb"))  # noqa: PTH123
        if isinstance(stream, io.TextIOBase):
            raise InputError("the stream must be opened in binary mode", name)
        read = getattr(stream, "read1", stream.read)
        raw = Input(name, iter(lambda: read(BLOCK_SIZE), b""), encoding)
        if isinstance(source, str | os.PathLike) and source != "-" and stream.seekable():
            raw.seekable_file = stream
        kind = decompressor_for(raw.peek(10))
        yield Input(name, decompress(raw.blocks(), kind, name), encoding) if kind else raw


@contextmanager
def open_output(target: StrPath | Binary) -> Iterator[Binary]:
    """Open a path atomically, compressed by its suffix; or `-` for standard output; or a stream."""
    if not isinstance(target, str | os.PathLike):
        if isinstance(target, io.TextIOBase) or not hasattr(target, "write"):
            raise UsageError(f"expected a path or a binary stream, not a {type(target).__name__}")
        yield target
    elif os.fspath(target) == "-":
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
    else:
        with ExitStack() as stack:
            stream: Any = stack.enter_context(write_atomically(target))
            for suffix, compressor in COMPRESSORS.items():
                if os.fspath(target).lower().endswith(suffix):
                    stream = stack.enter_context(compressor(stream))
            yield stream


def is_terminal(stream: Binary) -> bool:
    return hasattr(stream, "isatty") and stream.isatty()
