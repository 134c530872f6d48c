"""Reading a batch of whatever users have: text files, JSON lines and corpora."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

from corefx.base.errors import InputError
from corefx.document.document import Document
from corefx.document.raw import RawText
from corefx.formats import jsonl
from corefx.formats.detect import detect_format
from corefx.formats.names import CORPUS_FORMATS, TEXT
from corefx.formats.reading import READERS
from corefx.formats.records import Record, read_records
from corefx.formats.streams import Input, open_input
from corefx.formats.text import read_text, text_of_record

INPUT_FORMATS = (TEXT, *CORPUS_FORMATS)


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
            yield from (Entry(format, content) for content in READERS[format](source))

    def _entry_of_line(self, record: Record | InputError) -> Entry:
        """Each line is judged alone, so that a bad first one costs no other."""
        if isinstance(record, InputError):
            return Entry("jsonl", record)
        try:
            if jsonl.sentences_of(record.fields) is not None:
                return Entry("jsonl", jsonl.document_of(record), record.data)
            return Entry("jsonl", text_of_record(record, self.annotation), record.data)
        except InputError as error:
            return Entry("jsonl", InputError(error.cause, record.path, record.line), record.data)
