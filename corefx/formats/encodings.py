"""Turning bytes into text."""

from __future__ import annotations

import codecs

from corefx.base.errors import InputError, UsageError

# Not Turkish: English with a few accents would be taken for it.
_LEGACY = (
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1255", "cp1256", "koi8-r"),
    *("cp932", "euc_jis_2004", "gb18030", "big5hkscs", "cp949"),
)
_UNICODE = ("utf-8", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be")
_HINT = "save the file as UTF-8, or name its --encoding"


def checked_encoding(name: str) -> str:
    """The standard name of an encoding."""
    try:
        b"a".decode(name, "ignore")
    except (LookupError, TypeError, ValueError):
        raise UsageError(f"unknown encoding {name!r}") from None
    return codecs.lookup(name).name.removesuffix("-sig")


def encoding_of(data: bytes, path: str) -> str:
    """The encoding of a file, from all of its bytes or from the first."""
    import chardet

    known = ("ascii", "utf-8-sig", *_UNICODE, *_LEGACY)
    found = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=known)["encoding"]
    if found is None:
        raise InputError("this is not a text file; if it is, name its --encoding", path)
    name = checked_encoding(found)
    return "utf-8" if name == "ascii" or (name in _LEGACY and _is_damaged_utf8(data)) else name


def _is_damaged_utf8(data: bytes) -> bool:
    """One bad byte must be refused, and not turn every accent in a file into two letters."""
    text = data.decode(errors="replace")
    return len(text) - len(text.encode("ascii", "ignore")) >= 2 * text.count("\ufffd")


def decode(data: bytes, first_line: int, encoding: str = "utf-8", path: str | None = None) -> str:
    """Bytes as text, or an error with the line of the first that does not fit."""
    try:
        return data.decode(encoding)
    except UnicodeError as error:
        raise undecodable(error, encoding, path, first_line) from None


def undecodable(error: UnicodeError, encoding: str, path: str | None, line: int) -> InputError:
    """`line` is that of the first byte that the codec was given."""
    if not isinstance(error, UnicodeDecodeError):
        return InputError(f"the text is not {encoding.upper()}: {_HINT}", path, line)
    line += error.object[: error.start].decode(encoding, "replace").count("\n")
    byte = error.object[error.start]
    return InputError(f"the byte 0x{byte:02X} is not {encoding.upper()}: {_HINT}", path, line)
