"""Reading CoNLL-U, with or without CorefUD's entities."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from unicodedata import normalize

import numpy as np

from corefx._core.document.lexicon import Lexicon
from corefx._core.formats.lines import comment_lines
from corefx._core.formats.scan_conllu import ConlluScanner
from corefx.base.arrays import Ints
from corefx.base.errors import InputError
from corefx.document.document import EMPTY_NODE, Document
from corefx.formats.chunks import COMMENT, Chunk, header_of, rows, split_before, without_strays
from corefx.formats.scanned import scan
from corefx.formats.source import Source, located, place, source_of
from corefx.formats.streams import Input

DEFAULT_LAYOUT = "eid-etype-head-other"
# Stands for the sentence that CoNLL-U demands even of a document without words, as in udapi.
PLACEHOLDER_ROW = "1\t_\t_\tX\t_\t_\t0\troot\t_\tEmpty=Yes"
_ANY_PLACEHOLDER = re.compile(rb"(?m)^1\t_\t.*\tEmpty=Yes\r?$")

_MULTIWORD_ROW = re.compile(rb"\n(\d{1,6})-(\d{1,6})[ \t]++(\S++)")

_NEWDOC = rb"(?i:new[ _-]?doc(?:[ _-]?id)?|doc(?:ument)?[ _-]?id(?=[ \t]*+[=:]))"
_NEWDOC += rb"(?:[ \t]*+[=:]|[ \t\r]*+$|(?<=[dD])[ \t]|[ \t]++(?=\S++[ \t\r]*+$))"
_LAYOUT = rb"(?i:global\.entity)[ \t]*+[=:]"
NEWDOC_LINE = re.compile(rb"(?m)^" + COMMENT + _NEWDOC + rb"(.*)")
LAYOUT_LINE = re.compile(rb"(?m)^" + COMMENT + _LAYOUT + rb"(.*)")
_GENRE_LINE = re.compile(rb"(?m)^" + COMMENT + rb"(?:meta::)?genre[ \t]*+=(.*)")
_HEADER = re.compile(rb"(?m)" + COMMENT + rb"(?:" + _NEWDOC + rb"|" + _LAYOUT + rb")")
_HEADER_STARTS = b"newd", b"new ", b"new_", b"new-", b"doc", b"global"
# A file's global.Entity, then a document's newdoc and its own. Without a bound, joining a long run
# of them would take quadratic time.
_MAX_HEADERS = 3
_STANDARD_NEWDOC = re.compile(rb"(\xef\xbb\xbf)?# newdoc( id = .*)?\r?")


@dataclass(frozen=True, eq=False)
class ConlluSource(Source):
    lines: Ints
    """The line of each token, counted from 0."""
    layout: str | None
    """The attributes of a bracket, as this document's header or an earlier one declared them."""
    entity_names: Lexicon
    is_standard: bool
    """False if reading it took tolerance that other tools may lack."""


def read(source: Input) -> Iterator[Document | InputError]:
    layout = None
    for chunk in _documents(source):
        header = _declarations(chunk.data)
        layout = _value(LAYOUT_LINE, header) or layout
        name = _value(NEWDOC_LINE, header)
        try:
            yield _parse(chunk, header, name, layout)
        except InputError as error:
            yield located(error, name, chunk.path, chunk.line)


def empty_node_dependencies(document: Document, tokens: list[int]) -> list[str] | None:
    """The DEPS column of some tokens, if the document came from CoNLL-U."""
    source = source_of(document, ConlluSource)
    if source is None:
        return None
    lines = source.data.split(b"\n")
    return [fields_of(lines[source.lines[token]].decode())[8] for token in tokens]


def multiword_tokens(document: Document) -> Iterator[tuple[str, list[int]]]:
    """The spelling of each, such as "del", and its words, if the document came from CoNLL-U."""
    source = source_of(document, ConlluSource)
    if source is None:
        return
    words = np.flatnonzero(document.flags & EMPTY_NODE == 0)
    lines = source.lines[words]
    # A pattern that opens with a newline is found several times as fast as one with ^.
    data, line, position = b"\n" + source.data, 0, 0
    for found in _MULTIWORD_ROW.finditer(data):
        line += data.count(b"\n", position, found.start())
        position = found.start()
        first = lines.searchsorted(line)
        tokens = words[first : first + max(int(found[2]) - int(found[1]) + 1, 0)].tolist()
        if len(tokens) > 1:
            yield normalize("NFC", found[3].decode(errors="replace")), tokens


def fields_of(line: str) -> list[str]:
    """The ten columns of a line that the scanner has accepted."""
    line = line.lstrip("\ufeff \t\r")
    fields = line.split("\t")
    if len(fields) < 10 or "".join(fields[10:]).strip(" \r"):
        return re.split(r"[ \t\r]+", line.rstrip(" \t\r"), maxsplit=9)
    return [field.strip(" \r") or "_" for field in fields[:10]]


def _documents(source: Input) -> Iterator[Chunk]:
    """A document starts with the run of comments that holds its newdoc or global.Entity line."""
    held: Chunk | None = None
    for chunk in split_before(source, _HEADER, _HEADER_STARTS):
        if held is None:
            held = chunk
            continue
        boundary = _start_of_last_comments(held.data)
        if not any(rows(held.data)):
            held = without_strays(held)
            is_empty_document = NEWDOC_LINE.search(held.data) and NEWDOC_LINE.match(chunk.data)
            is_full = len(_HEADER.findall(held.data)) >= _MAX_HEADERS
            boundary = len(held.data) if is_empty_document or is_full else 0
        if boundary:
            yield without_strays(held.cut(0, boundary))
        lead = held.data[boundary:]
        held = Chunk(lead + chunk.data, chunk.path, chunk.line - lead.count(b"\n"))
    if held is not None:
        has_rows = any(rows(held.data))
        last = without_strays(held) if has_rows or NEWDOC_LINE.search(held.data) else held
        if NEWDOC_LINE.search(last.data) or header_of(last.data) != last.data:
            yield last


def _start_of_last_comments(data: bytes) -> int:
    end = len(data)
    while end:
        start = data.rfind(b"\n", 0, end - 1) + 1
        if not data[start:end].lstrip().startswith(b"#"):
            break
        end = start
    return end


def _declarations(data: bytes) -> bytes:
    """The header without the comments, often long, that declare nothing."""
    header = header_of(data)
    starts = comment_lines(header, (*_HEADER_STARTS, b"genre", b"meta::genre"))
    return b"".join(header[start : header.find(b"\n", start) + 1 or None] for start in starts)


def _value(line: re.Pattern[bytes], header: bytes) -> str:
    match = line.search(header)
    return normalize("NFC", match[1].decode(errors="replace").strip()) if match else ""


def _parse(chunk: Chunk, header: bytes, name: str, layout: str | None) -> Document:
    meta = place(name, chunk.path, chunk.line, _value(_GENRE_LINE, header))
    scanner = ConlluScanner(*positions(layout or DEFAULT_LAYOUT), layout is not None)
    data = chunk.scannable()
    document, lines = scan(scanner, data, chunk.line, name, meta)
    if len(document) == 1 and _ANY_PLACEHOLDER.search(chunk.data):
        document, lines = Document.from_sentences([], name=name).replace(meta=meta), lines[:0]
    newdoc = NEWDOC_LINE.search(header)
    is_standard = (
        not scanner.is_irregular
        and chunk.data.endswith(data)
        and (newdoc is None or _STANDARD_NEWDOC.fullmatch(newdoc[0]) is not None)
        and (layout is not None or not document.mentions)
    )
    if layout is None and document.mentions and (document.mentions.head >= 0).all():
        layout = DEFAULT_LAYOUT
    source = ConlluSource(chunk.data, document, lines, layout, scanner.entity_names, is_standard)
    return source.attached()


def positions(layout: str) -> tuple[int, int, int]:
    """Where a bracket has its entity, its type and its head; -1 for what it lacks."""
    fields = layout.split("-")
    entity, kind, head = (
        next((fields.index(name) for name in names if name in fields), -1)
        for names in (("eid", "GRP"), ("etype", "entity"), ("head",))
    )
    if entity < 0:
        raise InputError(f"global.Entity must name the field eid or GRP, but is {layout!r:.80}")
    return entity, kind, head
