"""gzip, bzip2 and xz, with every fault reported and a limit on expansion."""

from __future__ import annotations

import bz2
import gzip
import lzma
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from corefx.base.errors import InputError

# Past the first 128 MiB, compressed input may expand 500 times. Corpora expand 4 to 30 times.
FREE_EXPANSION = 128 << 20
MAX_EXPANSION = 500
_BLOCK_SIZE = 1 << 18

COMPRESSORS: dict[str, Callable[[Any], Any]] = {
    # No name and no time in the header, so that the same content gives the same bytes.
    ".gz": lambda stream: gzip.GzipFile("", "wb", 6, stream, mtime=0),
    ".bz2": lambda stream: bz2.BZ2File(stream, "wb"),
    ".xz": lambda stream: lzma.LZMAFile(stream, "wb", preset=3),  # noqa: SIM115
}
_DECOMPRESSORS: dict[tuple[bytes, ...], Callable[[], Any]] = {
    (b"\x1f\x8b",): partial(zlib.decompressobj, wbits=16 + zlib.MAX_WBITS),
    (b"\xfd7zXZ\x00",): partial(lzma.LZMADecompressor, lzma.FORMAT_XZ),
    # Prose can start with "BZh", so the first block's marker counts too.
    tuple(
        b"BZh%d%s" % (level, marker) for level in range(1, 10) for marker in (b"1AY&SY", b"\x17rE8")
    ): bz2.BZ2Decompressor,
}


def decompressor_for(head: bytes) -> Callable[[], Any] | None:
    """What decompresses a file that starts with these ten bytes; None if it is plain."""
    return next((kind for magic, kind in _DECOMPRESSORS.items() if head.startswith(magic)), None)


def decompress(blocks: Iterator[bytes], kind: Callable[[], Any], path: str) -> Iterator[bytes]:
    """The content of every stream in a file, in blocks that are never empty.

    LZMAFile and BZ2File would take padding, or a damaged later stream, for the end of the file.
    """
    stream = None
    allowance = FREE_EXPANSION
    for data in blocks:
        allowance += MAX_EXPANSION * len(data)
        while stream or (data := data.lstrip(b"\0")):
            stream = stream or kind()
            try:
                block = stream.decompress(data, _BLOCK_SIZE)
            except (OSError, zlib.error, lzma.LZMAError) as error:
                raise InputError(f"the compressed file is damaged ({error})", path) from None
            allowance -= len(block)
            if allowance < 0:
                cause = f"it expands more than {MAX_EXPANSION} times"
                raise InputError(f"{cause}: if it is genuine, unpack it first", path)
            if block:
                yield block
            if stream.eof:
                data = stream.unused_data
                stream = None
                continue
            # zlib hands back the input that it has not used; the others keep it.
            data = getattr(stream, "unconsumed_tail", b"")
            if not (block or data):
                break
    if stream:
        raise InputError("the compressed file is cut off", path)
