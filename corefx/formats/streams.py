"""Opening files and pipes, plain or compressed, within limits that no real file reaches."""

from __future__ import annotations

import bz2
import codecs
import gzip
import io
import lzma
import os
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import IO, Any, TypeAlias

from corefx._core.formats.lines import count_byte
from corefx.base.atomic import StrPath, write_atomically
from corefx.base.errors import InputError, UsageError

Binary: TypeAlias = IO[bytes] | io.BufferedIOBase

MIB = 1 << 20
BLOCK_SIZE = MIB // 4
# Past the first 128 MiB, compressed input may expand 500 times. Corpora expand 4 to 30 times.
FREE_EXPANSION, MOST_EXPANSION = 128 * MIB, 500

_DECOMPRESSORS: dict[tuple[bytes, ...], Callable[[Any], Binary]] = {
    (b"\x1f\x8b",): lambda stream: gzip.GzipFile(fileobj=stream, mode="rb"),
    (b"\xfd7zXZ\x00",): lzma.LZMAFile,
    # Prose can start with "BZh", so the first block's marker counts too.
    tuple(
        b"BZh%d%s" % (level, marker) for level in range(1, 10) for marker in (b"1AY&SY", b"\x17rE8")
    ): bz2.BZ2File,
}
_COMPRESSORS: dict[str, Callable[[Any], Binary]] = {
    # No name and no time in the header, so that the same content gives the same bytes.
    ".gz": lambda stream: gzip.GzipFile("", "wb", 6, stream, mtime=0),
    ".bz2": lambda stream: bz2.BZ2File(stream, "wb"),
    ".xz": lambda stream: lzma.LZMAFile(stream, "wb", preset=3),  # noqa: SIM115
}
COMPRESSED_SUFFIXES = tuple(_COMPRESSORS)
_UNREADABLE = {b"PK\x03\x04": "a zip archive", b"\x28\xb5\x2f\xfd": "compressed with Zstandard"}


class Input(io.RawIOBase):
    """A binary stream with a name for messages, whose start can be seen before it is read."""

    def __init__(self, name: str, read: Callable[[int], bytes]) -> None:
        self.name = name
        self.delivered = 0
        self._read = read
        self._ahead = io.BytesIO()

    def readable(self) -> bool:
        return True

    def peek(self, size: int) -> bytes:
        """The next `size` bytes, or all that are left, which a read will still return."""
        ahead = bytearray(self._ahead.read())
        while len(ahead) < size and (block := self._read(min(size - len(ahead), BLOCK_SIZE))):
            ahead += block
        self._ahead = io.BytesIO(ahead)
        return bytes(ahead[:size])

    def read(self, size: int = -1) -> bytes:
        """Up to `size` bytes; none only at the end."""
        if size < 0:
            return b"".join(iter(lambda: self.read(BLOCK_SIZE), b""))
        block = self._ahead.read(size) or self._read(size)
        self.delivered += len(block)
        return block

    def readinto(self, buffer: Any) -> int:
        block = self.read(len(buffer))
        buffer[: len(block)] = block
        return len(block)


@contextmanager
def open_input(source: StrPath | Binary | Input) -> Iterator[Input]:
    """Open a path, `-` for standard input, or a binary stream, and decompress it by content."""
    if isinstance(source, Input):
        yield source
        return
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
        raw = Input(name, getattr(stream, "read1", stream.read))
        magic = raw.peek(10)
        for prefix, kind in _UNREADABLE.items():
            if magic.startswith(prefix):
                raise InputError(f"this file is {kind}: unpack it, or use gzip, bzip2 or xz", name)
        for prefixes, decompressor in _DECOMPRESSORS.items():
            if magic.startswith(prefixes):
                yield _decompressed(raw, stack.enter_context(decompressor(io.BufferedReader(raw))))
                return
        yield raw


def _decompressed(raw: Input, stream: Any) -> Input:
    produced = 0

    def read(size: int) -> bytes:
        nonlocal produced
        try:
            # Unlike read, read1 delivers all that precedes a fault before it fails.
            block: bytes = stream.read1(size)
        except EOFError:
            raise InputError("the compressed file is cut off", raw.name) from None
        except (OSError, zlib.error, lzma.LZMAError) as error:
            if getattr(error, "errno", None):
                raise
            raise InputError(f"the compressed file is damaged ({error})", raw.name) from None
        produced += len(block)
        if produced > FREE_EXPANSION + MOST_EXPANSION * raw.delivered:
            cause = (
                f"it expands more than {MOST_EXPANSION} times: if it is genuine, unpack it first"
            )
            raise InputError(cause, raw.name)
        return block

    return Input(raw.name, read)


def wide_encoding(head: bytes) -> str | None:
    """The codec of a file that starts with these bytes, if it is UTF-16 or UTF-32."""
    if head.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    zeros = "".join("x" if byte else "0" for byte in head[:4])
    return {"x0x0": "utf-16-le", "0x0x": "utf-16-be"}.get(zeros)


def line_blocks(source: Input, longest_line: int) -> Iterator[tuple[int, bytes]]:
    """Runs of whole lines, each with the number of its first. Wide encodings become UTF-8."""
    number, unfinished = 1, bytearray()
    for block in _utf8_blocks(source):
        first_end, end = block.find(b"\n"), block.rfind(b"\n") + 1
        if len(unfinished) + (first_end if end else len(block)) > longest_line:
            cause = f"the line is longer than the limit of {longest_line // MIB} MiB"
            raise InputError(cause, source.name, number)
        if end:
            yield number, b"".join([unfinished, memoryview(block)[:end]])
            number += count_byte(block, b"\n")
            unfinished.clear()
        unfinished += block[end:]
    if unfinished:
        yield number, bytes(unfinished)


def _utf8_blocks(source: Input) -> Iterator[bytes]:
    head = source.peek(1 << 16)
    blocks: Iterator[bytes] = iter(lambda: source.read(BLOCK_SIZE), b"")
    if encoding := wide_encoding(head):
        blocks = (text.encode() for text in codecs.iterdecode(blocks, encoding))
    if b"\r" in head and b"\n" not in head and not head.lstrip().startswith(b"{"):
        blocks = (block.replace(b"\r", b"\n") for block in blocks)
    try:
        yield from blocks
    except UnicodeError:
        raise InputError(f"the file starts as {encoding} but is damaged", source.name) from None


def decode(data: bytes, first_line: int) -> str:
    """UTF-8 as text, or an error with the line of the first byte that is not UTF-8."""
    try:
        return data.decode()
    except UnicodeDecodeError as error:
        cause = f"the byte 0x{data[error.start]:02X} is not UTF-8: save the file as UTF-8"
        raise InputError(cause, line=first_line + data.count(b"\n", 0, error.start)) from None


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
            for suffix, compressor in _COMPRESSORS.items():
                if os.fspath(target).lower().endswith(suffix):
                    stream = stack.enter_context(compressor(stream))
            yield stream
