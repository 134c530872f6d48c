"""Reading a batch of whatever users have: text files, JSON lines and corpora."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Literal, NamedTuple

from corefx.base.errors import InputError
from corefx.document.document import Document
from corefx.document.raw import RawText
from corefx.formats import jsonl
from corefx.formats.detect import detect_format
from corefx.formats.names import CORPUS_FORMATS, TEXT
from corefx.formats.reading import read_corpus
from corefx.formats.record_edits import without_error
from corefx.formats.records import Record, read_records, record_line
from corefx.formats.streams import Input, open_input
from corefx.formats.text import read_text, text_of_record

INPUT_FORMATS = (TEXT, *CORPUS_FORMATS)
_MAX_WITHOUT_MENTIONS = 1000


class Entry(NamedTuple):
    """One document of a batch or, in its place, the reason why it cannot be read."""

    format: str
    content: RawText | Document | InputError
    line: bytes | None = None
    """The JSON object that it came in. Unparsed, it takes little memory while it waits."""


@dataclass(frozen=True)
class BatchReader:
    format: str | None = None
    """One of INPUT_FORMATS; None to tell each file's own."""
    encoding: str | None = None
    annotation: Literal["spans", "entities"] | None = None
    """What raw text brings with it: mention spans, which it must then have, or any entities."""

    def read(self, files: Iterable[str]) -> Iterator[Entry]:
        entries = self._read_files(files)
        return _with_mentions(entries) if self.annotation == "spans" else entries

    def _read_files(self, files: Iterable[str]) -> Iterator[Entry]:
        for path in files:
            format = self.format or TEXT
            try:
                with open_input(path, self.encoding) as source:
                    format = self.format or detect_format(source, INPUT_FORMATS)
                    yield from self._entries(source, format, "" if path == "-" else path)
            except InputError as error:
                yield Entry(format, error)
            except OSError as error:
                yield Entry(format, InputError(error.strerror or str(error), path))

    def _entries(self, source: Input, format: str, name: str) -> Iterator[Entry]:
        if format == TEXT and self.annotation == "spans":
            raise InputError("plain text has no mentions for --mentions given", source.name)
        if format == TEXT:
            yield Entry(format, read_text(source, name))
        elif format == "jsonl":
            yield from map(self._entry_of_line, read_records(source))
        else:
            entries = (Entry(format, content) for content in read_corpus(source, format))
            # A treebank among corpora is a mistake; a CoNLL-2012 document without mentions is not.
            is_checked = self.annotation == "spans" and format == "conllu"
            yield from _with_mentions(entries) if is_checked else entries

    def _entry_of_line(self, record: Record | InputError) -> Entry:
        """Each line is judged alone, so that a bad first one costs no other."""
        if isinstance(record, InputError):
            return Entry("jsonl", record)
        if record.fields.get("error"):
            fields = without_error(record.fields)
            record = record._replace(fields=fields, data=record_line(fields))
        try:
            if jsonl.sentences_of(record.fields) is None:
                return Entry("jsonl", text_of_record(record, self.annotation), record.data)
            document = jsonl.document_of(record)
            lists = (record.fields.get(name) for name in ("clusters", "predicted_clusters"))
            if self.annotation == "spans" and all(each is None for each in lists):
                raise InputError("--mentions given needs token spans in `clusters`")
            return Entry("jsonl", document, record.data)
        except InputError as error:
            return Entry("jsonl", InputError(error.cause, record.path, record.line), record.data)


def _with_mentions(entries: Iterator[Entry]) -> Iterator[Entry]:
    """The same entries, held back until one shows that the input marks its mentions."""
    held: list[Entry] = []
    bare = None
    for entry in islice(entries, _MAX_WITHOUT_MENTIONS):
        held.append(entry)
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
            yield from (entry for entry in held if isinstance(entry.content, InputError))
            cause = "the input marks no mentions: leave out --mentions given to have them found"
            raise InputError(cause, bare.meta.get("path"))
    yield from held
    held.clear()
    yield from entries
