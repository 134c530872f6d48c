"""Telling a file's format from its content, or from its name."""

from __future__ import annotations

import os
import re
from codecs import BOM_UTF8
from pathlib import PurePath

from corefx.base.atomic import StrPath
from corefx.base.errors import InputError, UsageError
from corefx.formats import columns, conllu, jsonl
from corefx.formats.chunks import is_row
from corefx.formats.streams import COMPRESSED_SUFFIXES, Input, wide_encoding

FORMATS = ("conllu", "conll2012", "semeval", "jsonl")
_ALIASES = {
    "corefud": "conllu",
    "conll": "conll2012",
    "semeval2010": "semeval",
    "jsonlines": "jsonl",
    "ndjson": "jsonl",
    "json": "jsonl",
    "e2e": "jsonl",
}
_HEAD_SIZE = 1 << 16
# Without a header, a row must come this early, so that a table inside prose stays prose.
_MOST_STRAY_LINES = 10
_ID = re.compile(r"1|1-\d+|0\.1")
_COREFERENCE = re.compile(r"[-_]?|(\|?(\([\w-]+\)?|[\w-]+\)))++")


def checked_format(name: str) -> str:
    """A format's standard name, from any of its spellings."""
    format = _known(str(name))
    if format is None:
        raise UsageError(f"unknown format {name!r}: choose from {', '.join(FORMATS)}")
    return format


def format_of_name(path: StrPath) -> str | None:
    """The format that a file's suffix stands for, as in dev.conllu.gz or a.v4_gold_conll."""
    return _known(re.split(r"[._]", bare_suffix(path))[-1])


def bare_suffix(path: StrPath) -> str:
    """A file's suffix in lower case, not counting that of its compression."""
    name = PurePath(os.fspath(path).lower())
    return (name.with_suffix("") if name.suffix in COMPRESSED_SUFFIXES else name).suffix


def _known(name: str) -> str | None:
    name = name.lower().replace("-", "")
    return name if name in FORMATS else _ALIASES.get(name)


def sniff(source: Input) -> str | None:
    """The format of an opened file that is still unread, or None if it is not a corpus."""
    head = _head(source, _HEAD_SIZE)
    if head.lstrip().startswith(b"{"):
        return _sniff_json(source)
    header, strays = None, 0
    for line in head.splitlines():
        if columns.BEGIN_LINE.match(line):
            header = "conll2012"
        elif conllu.LAYOUT_LINE.match(line) or line.startswith((b"# newdoc", b"# sent_id")):
            header = header or "conllu"
        elif line.strip() and not line.lstrip().startswith(b"#"):
            if format := _format_of_row(line, header):
                return format
            strays += 1
            if header or strays > _MOST_STRAY_LINES:
                break
    return header


def _head(source: Input, size: int) -> bytes:
    head = source.peek(size)
    if encoding := wide_encoding(head):
        return head.decode(encoding, "ignore").encode()
    return head.removeprefix(BOM_UTF8)


def _format_of_row(line: bytes, header: str | None) -> str | None:
    fields = columns.fields_of(line.decode(errors="replace"))
    if not is_row(line):
        return None
    is_numbered = bool(_ID.fullmatch(fields[0]))
    ends_in_brackets = bool(_COREFERENCE.fullmatch(fields[-1]))
    if is_numbered and len(fields) >= 13 and ends_in_brackets and _is_semeval_row(fields):
        return "semeval"
    if header:
        return header
    if is_numbered and len(fields) >= 10 and re.fullmatch(r"\d+|_", fields[6]):
        return "conllu"
    is_conll2012 = len(fields) >= 5 and fields[1].isdigit() and fields[2] in ("0", "1")
    return "conll2012" if is_conll2012 and ends_in_brackets else None


def _is_semeval_row(fields: list[str]) -> bool:
    has_heads = all(field.isdigit() or field in ("_", "-") for field in fields[8:10])
    # A CoNLL-2012 document may be named 1, and then a part and the word number 0 follow.
    return has_heads and not (fields[1].isdigit() and fields[2] == "0")


def _sniff_json(source: Input) -> str | None:
    size = _HEAD_SIZE
    while b"\n" not in (head := _head(source, size).lstrip()) and size <= jsonl.LONGEST_LINE:
        if len(source.peek(size)) < size:
            break
        size *= 4
    first = head.partition(b"\n")[0]
    try:
        return "jsonl" if jsonl.sentences_of(jsonl.parse_record(first)) is not None else None
    except InputError:
        # A damaged first line should be reported as such, not resolved as prose.
        return "jsonl" if re.search(rb'"(sentences|tokens)"\s*:\s*\[', head) else None
