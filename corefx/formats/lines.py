"""Reading a file of any size as lines of UTF-8."""

from __future__ import annotations

import codecs
from collections.abc import Iterator

from corefx._core.formats.lines import count_byte
from corefx.base.errors import InputError
from corefx.formats.encodings import undecodable
from corefx.formats.streams import HEAD_SIZE, MIB, Input

# Room for the longest document on one line, with every character escaped.
MAX_LINE = 128 * MIB


def line_blocks(source: Input, max_line: int) -> Iterator[tuple[int, bytes]]:
    """Runs of whole lines, each with the number of its first.

    Other encodings become UTF-8. UTF-8 itself is not checked here, so that a bad byte spoils one
    document and not the file: the caller gives each part to `decode`.
    """
    number = 1
    unfinished = bytearray()
    try:
        for block in utf8_blocks(source):
            end = block.rfind(b"\n") + 1
            if len(unfinished) + (block.find(b"\n") if end else len(block)) > max_line:
                cause = f"the line is longer than the limit of {max_line // MIB} MiB"
                raise InputError(cause, source.name, number)
            if end:
                yield number, b"".join([unfinished, memoryview(block)[:end]])
                number += count_byte(block, b"\n")
                unfinished.clear()
            unfinished += block[end:]
    except UnicodeError as error:
        raise undecodable(error, source.encoding, source.name, number) from None
    if unfinished:
        yield number, bytes(unfinished)


def utf8_blocks(source: Input) -> Iterator[bytes]:
    """Blocks that end anywhere. Bytes that do not fit another encoding raise UnicodeError."""
    head = source.peek(HEAD_SIZE)
    blocks = source.blocks()
    if source.encoding != "utf-8":
        texts = codecs.iterdecode(blocks, source.encoding)
        blocks = (text.encode() for text in texts)
    if b"\r" in head[:-3] and b"\n" not in head:
        blocks = (block.replace(b"\r", b"\n") for block in blocks)
    return blocks
