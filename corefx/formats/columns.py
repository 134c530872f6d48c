"""Reading CoNLL-2012 and SemEval-2010, which differ only in their columns and headers."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import TypeAlias
from unicodedata import normalize

from corefx._core.formats.scan_columns import ColumnScanner
from corefx.base.arrays import Ints
from corefx.base.errors import InputError
from corefx.document.document import Document
from corefx.formats.chunks import COMMENT, Chunk, rows, split_before, without_strays
from corefx.formats.scanned import TOKEN_ROWS, scan
from corefx.formats.source import Source, located, place
from corefx.formats.streams import Input

_BEGIN = COMMENT + rb"(?i:begin[ \t_-]*+doc(?:ument)?)(?![a-zA-Z])"
BEGIN_LINE = re.compile(_BEGIN + rb"(.*)")
END_LINE = re.compile(rb"\n" + COMMENT + rb"(?i:end[ \t_-]*+doc).*\n?(?:[ \t\r]*+\n)*+")
_PART = re.compile(r"(?i)(?<![^\s;,)])part\s*+[=:]?\s*+(\d{1,9})$")
# A first column of digits is SemEval's word number, not a name.
_IDENTIFIED_ROW = re.compile(r"(?![0-9]+\s)(\S+)\s+([0-9]{1,9})\s+[0-9]+\s+\S+\s")
_COREFERENCE = re.compile(r"-?|[0-9|]*+[()][0-9()|]*+")
_FILLED_LINE = re.compile(rb"(?m)^(?:\xef\xbb\xbf)?+[ \t\r]*+([^#\s].*)")

_ChooseColumns: TypeAlias = Callable[[list[str], Chunk], dict[str, int]]


@dataclass(frozen=True, eq=False)
class ColumnSource(Source):
    lines: Ints
    """The line of each token, counted from 0."""
    columns: dict[str, int]
    """The column that each of the document's fields was read from."""
    has_header: bool


class Conll2012Source(ColumnSource):
    pass


class SemevalSource(ColumnSource):
    pass


def read_conll2012(source: Input) -> Iterator[Document | InputError]:
    return _read(source, Conll2012Source, _conll2012_columns)


def read_semeval(source: Input) -> Iterator[Document | InputError]:
    return _read(source, SemevalSource, _semeval_columns)


def fields_of(line: str, columns: dict[str, int] | None = None) -> list[str]:
    """A line's columns, cut at tabs or else at any blanks; given `columns`, as the scanner does."""
    line = line.lstrip("\ufeff \t\r").rstrip("\r\n")
    fields = [field.strip(" \r") for field in line.split("\t")]
    fewest, form = (max(columns.values()) + 2, columns["form"]) if columns else (2, 1)
    # A stray tab after the coreference column is not one more column.
    while len(fields) > fewest and not fields[-1] and _COREFERENCE.fullmatch(fields[-2]):
        fields.pop()
    needed = fields[form : form + 1] if columns else fields[:-1]
    if len(fields) >= fewest and all(needed) and not (form and " " in fields[0]):
        return fields
    return re.split(r"[ \t\r]+", line.rstrip(" \t\r"))


def _conll2012_columns(fields: list[str], _: Chunk) -> dict[str, int]:
    if len(fields) < 2:
        raise InputError("a token's line needs at least a word and a coreference column")
    columns = {"form": min(len(fields) - 2, 3)}
    if len(fields) >= 6:
        columns["xpos"] = 4
    if len(fields) >= 11:
        columns["speaker"] = 9
    return columns


def _semeval_columns(fields: list[str], chunk: Chunk) -> dict[str, int]:
    if len(fields) < 13:
        raise InputError(f"SemEval-2010 has at least 13 columns, but this line has {len(fields)}")
    columns = {"form": 1, "lemma": 2, "xpos": 4, "feats": 6, "parent": 8, "deprel": 10}
    for name, gold in columns.items():
        # Each gold column is followed by a predicted one, which serves if the gold is withheld.
        if name != "form" and _is_withheld(chunk, gold) and not _is_withheld(chunk, gold + 1):
            columns[name] = gold + 1
    return columns


def _is_withheld(chunk: Chunk, column: int) -> bool:
    lines = (line[1].decode(errors="replace") for line in _FILLED_LINE.finditer(chunk.data))
    return all(fields_of(line)[column : column + 1] in ([], ["_"], ["-"]) for line in lines)


def _read(
    source: Input, kind: type[ColumnSource], choose: _ChooseColumns
) -> Iterator[Document | InputError]:
    for chunk, identifier, part in _documents(source):
        name = f"{identifier}_{part}" if part else identifier
        meta = place(name, chunk.path, chunk.line)
        if part is not None:
            meta |= {"identifier": identifier, "part": part}
        has_header = bool(BEGIN_LINE.match(chunk.data))
        try:
            if has_header and not END_LINE.search(chunk.data):
                raise InputError("it has no `#end document` line: the file may be cut off")
            columns = _columns_of(chunk, choose)
            scanner = ColumnScanner([columns.get(row, -1) for row in TOKEN_ROWS])
            document, lines = scan(scanner, chunk.scannable(), chunk.line, name, meta)
        except InputError as error:
            yield located(error, name, chunk.path, chunk.line)
        else:
            yield kind(chunk.data, document, lines, columns, has_header).attached()


def _columns_of(chunk: Chunk, choose: _ChooseColumns) -> dict[str, int]:
    first = _FILLED_LINE.search(chunk.data)
    if first is None:
        return {"form": 3}
    try:
        return choose(fields_of(first[1].decode(errors="replace")), chunk)
    except InputError as error:
        raise InputError(error.cause, line=chunk.cut(first.start(), 0).line) from None


def _documents(source: Input) -> Iterator[tuple[Chunk, str, int | None]]:
    """Each document's lines, identifier and part."""
    for chunk in split_before(source, BEGIN_LINE, (b"begin",)):
        start, line = 0, chunk.line
        for end in [*(match.end() for match in END_LINE.finditer(chunk.data)), len(chunk.data)]:
            piece = Chunk(chunk.data[start:end], chunk.path, line)
            start, line = end, line + piece.data.count(b"\n")
            if header := BEGIN_LINE.match(piece.data):
                yield piece, *_identify(header[1])
            else:
                yield from _without_headers(without_strays(piece))


def _identify(header: bytes) -> tuple[str, int | None]:
    title = normalize("NFC", header.decode(errors="replace")).strip().rstrip("; ")
    part = _PART.search(title)
    title = title[: part.start() if part else None].strip(" \t;,:=")
    if title.startswith("(") and title.endswith(")"):
        title = title[1:-1].strip()
    return title, int(part[1]) if part else None


def _without_headers(chunk: Chunk) -> Iterator[tuple[Chunk, str, int | None]]:
    """CoNLL-2012's first two columns still tell the documents apart."""
    firsts = [(key, next(lines).start()) for key, lines in groupby(rows(chunk.data), _row_key)]
    if not firsts:
        return
    keys, starts = zip(*firsts, strict=True)
    without_strays(chunk.cut(0, starts[0]))
    line = chunk.line + chunk.data.count(b"\n", 0, starts[0])
    for (identifier, part), start, end in zip(keys, starts, [*starts[1:], None], strict=True):
        yield Chunk(chunk.data[start:end], chunk.path, line), identifier, part
        line += chunk.data.count(b"\n", start, end)


def _row_key(row: re.Match[bytes]) -> tuple[str, int | None]:
    match = _IDENTIFIED_ROW.match(row[0].decode(errors="replace").lstrip("\ufeff \t"))
    return (normalize("NFC", match[1]), int(match[2])) if match else ("", None)
