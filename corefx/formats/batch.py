"""Reading a batch of whatever users have: text files, pages, JSON, tables and corpora."""

from __future__ import annotations

import warnings
from collections.abc import Generator, Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import islice, repeat
from typing import Literal, NamedTuple

from corefx.base.errors import CorefxWarning, InputError, UsageError
from corefx.document.document import Document
from corefx.document.raw import RawText
from corefx.formats import jsonl
from corefx.formats.detect import detect_format
from corefx.formats.html import visible_text
from corefx.formats.json_array import is_json_array
from corefx.formats.names import CORPUS_FORMATS, HTML, KINDS, TABLE_FORMATS, TEXT, format_of_name
from corefx.formats.parquet import MAGIC
from corefx.formats.reading import read_corpus
from corefx.formats.record_edits import without_error
from corefx.formats.records import Record, read_records, record_line
from corefx.formats.rows import Row, Table
from corefx.formats.streams import Input, open_input
from corefx.formats.table_documents import table_documents, table_of_texts
from corefx.formats.text import TEXT_FIELD, given_clusters, name_of_record, read_text, text_field

INPUT_FORMATS = (TEXT, HTML, *TABLE_FORMATS, "json", *CORPUS_FORMATS)
_MAX_WITHOUT_MENTIONS = 1000


class Entry(NamedTuple):
    """One document of a batch or, in its place, the reason why it cannot be read."""

    format: str
    content: RawText | Document | InputError
    record: bytes | Row | None = None
    """The JSON object or row that it came in. Unparsed, it takes little memory while it waits."""


class Empty(NamedTuple):
    """A table or a JSON array without rows, which still has a shape to write."""

    format: str
    table: Table | None


@dataclass(frozen=True)
class BatchReader:
    format: str | None = None
    """One of INPUT_FORMATS; None to tell each file's own."""
    encoding: str | None = None
    annotation: Literal["spans", "entities"] | None = None
    """What raw text brings with it: mention spans, which it must then have, or any entities."""
    text_field: str | None = None
    id_field: str | None = None
    empty: dict[str, Empty] = field(default_factory=dict)
    """By path. It is filled as the files are read."""

    def read(self, files: Iterable[str]) -> Iterator[Entry]:
        return (entry for _, entry in self.read_with_paths(files))

    def read_with_paths(self, files: Iterable[str]) -> Iterator[tuple[str, Entry]]:
        entries = self._read_files(files)
        return _with_mentions(entries) if self.annotation == "spans" else entries

    def _read_files(self, files: Iterable[str]) -> Iterator[tuple[str, Entry]]:
        for path in files:
            format = self.format or TEXT
            try:
                with open_input(path, self.encoding) as source:
                    format = self._format_of(source)
                    entries = self._entries(source, format, path)
                    # A treebank among corpora is a mistake; a CoNLL-2012 document without
                    # mentions is not.
                    is_checked = self.annotation == "spans" and format == "conllu"
                    pairs = zip(repeat(path), entries)
                    yield from _with_mentions(pairs) if is_checked else pairs
            except InputError as error:
                yield path, Entry(format, error)
            except UsageError as error:
                # An extra is missing, which other files may not need.
                yield path, Entry(format, InputError(str(error), path))
            except OSError as error:
                yield path, Entry(format, InputError(error.strerror or str(error), path))

    def _format_of(self, source: Input) -> str:
        format = self.format or detect_format(source, INPUT_FORMATS, self.text_field or TEXT_FIELD)
        if format == TEXT and self.text_field and not (self.format or format_of_name(source.name)):
            return "csv"
        if format == "parquet" and source.peek(len(MAGIC)) != MAGIC:
            raise InputError("this is not a Parquet file", source.name)
        return "json" if format == "jsonl" and is_json_array(source) else format

    def _entries(self, source: Input, format: str, path: str) -> Iterator[Entry]:
        if format in (TEXT, HTML):
            if self.annotation == "spans":
                cause = f"{KINDS[format][0]} has no mentions for --mentions given"
                raise InputError(cause, source.name)
            raw = read_text(source, "" if path == "-" else path)
            yield Entry(format, raw if format == TEXT else _visible(raw, source.name))
        elif format in TABLE_FORMATS:
            table = table_of_texts(source, self.text_field)
            rows = table_documents(table, self.text_field, self.id_field, self.annotation)
            entries = (Entry(format, content, row) for content, row in rows)
            if not (yield from _any(entries)) and table.names:
                self.empty[path] = Empty(format, table)
        elif format == "json":
            entries = (self._entry_of_record(record, format) for record in read_records(source))
            if not (yield from _any(entries)):
                self.empty[path] = Empty(format, None)
        elif format == "jsonl":
            yield from (self._entry_of_record(record, format) for record in read_records(source))
        else:
            yield from (Entry(format, content) for content in read_corpus(source, format))

    def _entry_of_record(self, record: Record | InputError, format: str) -> Entry:
        """Each is judged alone, so that a bad first one costs no other."""
        if isinstance(record, InputError):
            return Entry(format, record)
        if record.fields.get("error"):
            fields = without_error(record.fields)
            record = record._replace(fields=fields, data=record_line(fields))
        try:
            return Entry(format, self._content(record), record.data)
        except InputError as error:
            return Entry(format, InputError(error.cause, record.path, record.line), record.data)

    def _content(self, record: Record) -> RawText | Document:
        if self.text_field or jsonl.sentences_of(record.fields) is None:
            return RawText(
                text_field(record, self.text_field or TEXT_FIELD),
                name_of_record(record, self.id_field),
                {"path": record.path, "line": record.line},
                given_clusters(record.fields, self.annotation) if self.annotation else None,
            )
        document = jsonl.document_of(
            record, self.id_field and name_of_record(record, self.id_field)
        )
        lists = (record.fields.get(name) for name in ("clusters", "predicted_clusters"))
        if self.annotation == "spans" and all(each is None for each in lists):
            raise InputError("--mentions given needs token spans in `clusters`")
        return document


def _visible(page: RawText, path: str) -> RawText:
    try:
        text = visible_text(page.text)
    except InputError as error:
        raise InputError(error.cause, path, error.line) from None
    if not text and page.text.strip():
        message = f"{path}: the page has no visible text, and its scripts are not run"
        warnings.warn(message, CorefxWarning, stacklevel=1)
    return replace(page, text=text)


def _any(entries: Iterator[Entry]) -> Generator[Entry, None, bool]:
    """Yields them, and returns whether there were any."""
    found = False
    try:
        for entry in entries:
            found = True
            yield entry
    except InputError as error:
        if not found:
            raise
        # Skipping it costs more than the one row that it names.
        cause = f"{error.cause}; the rest of the file is not read"
        raise InputError(cause, error.path, error.line) from None
    return found


def _with_mentions(entries: Iterator[tuple[str, Entry]]) -> Iterator[tuple[str, Entry]]:
    """The same entries, held back until one shows that the input marks its mentions."""
    held: list[tuple[str, Entry]] = []
    bare = None
    for path, entry in islice(entries, _MAX_WITHOUT_MENTIONS):
        held.append((path, entry))
        content = entry.content
        if isinstance(content, InputError):
            continue
        if isinstance(content, Document):
            has_words, has_mentions = len(content) > 0, len(content.mentions) > 0
        else:
            has_words, has_mentions = bool(content.text), any(content.clusters or ())
        if has_mentions:
            break
        bare = content if has_words and bare is None else bare
    else:
        if bare is not None:
            yield from (each for each in held if isinstance(each[1].content, InputError))
            cause = "the input marks no mentions: leave out --mentions given to have them found"
            raise InputError(cause, bare.meta.get("path"))
    yield from held
    held.clear()
    yield from entries
