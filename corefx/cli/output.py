"""Writing what `corefx resolve` found, in each of its output formats."""

from __future__ import annotations

import io
import os
from collections.abc import Collection, Iterable, Iterator
from contextlib import nullcontext
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from corefx.base.errors import InputError, UsageError
from corefx.base.escape import printable, printable_lines
from corefx.cli.fields import NEEDS_RAW_TEXT, Fields
from corefx.document.document import Document
from corefx.formats.batch import Empty, Entry
from corefx.formats.losses import Loss
from corefx.formats.names import (
    CORPUS_FORMATS,
    HTML,
    TABLE_FORMATS,
    TEXT,
    checked_format,
    format_of_name,
    suffix_of,
)
from corefx.formats.parquet import arrow
from corefx.formats.records import record_line
from corefx.formats.rows import Table
from corefx.formats.streams import Binary, is_terminal, open_output
from corefx.formats.table_writers import OutputRow, write_rows
from corefx.formats.writing import open_writer
from corefx.results.resolution import Resolution
from corefx.results.views import terminal

RECORD_FORMATS = ("jsonl", "json", *TABLE_FORMATS)
_FORMATS = (TEXT, HTML, *TABLE_FORMATS, "json", *CORPUS_FORMATS)
_ALL_SKIPPED = "every document was skipped, so there is nothing to write"

Results: TypeAlias = Iterable[tuple[Resolution, tuple[str, Entry]]]
"""Each with the path and the entry that it answers."""


def format_of_output(path: str, asked: str | None) -> str | None:
    """None for a name without a suffix, which leaves the choice to the input."""
    format = checked_format(asked, _FORMATS) if asked else format_of_name(path)
    if suffix_of(path) and format not in _FORMATS:
        raise UsageError(f"{path}: the name does not tell the output format: give it with --to")
    if format == "parquet":
        arrow()
    return format


@dataclass(frozen=True)
class Output:
    path: str
    format: str
    singletons: bool | None
    """None keeps them in corpus formats, and drops them from the clusters of raw text."""
    fields: Fields
    has_headings: bool
    lossy: bool
    empty: Collection[Empty]
    """The inputs without rows, which are known once the results have run out."""

    def write(self, results: Results) -> None:
        if self.format not in (TEXT, HTML, *RECORD_FORMATS):
            with open_writer(self.path, self.format, self._allowed_losses) as write_one:
                for result in _good(results):
                    write_one(self._document(result))
            return
        with open_output(self.path) as stream:
            if self.format == "parquet" and is_terminal(stream):
                raise UsageError("Parquet is not for a terminal: name a file with -o")
            if self.format in TABLE_FORMATS:
                columns = self.fields.columns
                write_rows(self._rows(results), columns, stream, self.format, self._empty_tables)
                return
            if self.format in RECORD_FORMATS:
                self._write_json(results, stream)
                return
            parts = self._page(results) if self.format == HTML else self._texts(results, stream)
            for part in parts:
                stream.write(part.encode(errors="replace"))
                stream.flush()

    @property
    def _allowed_losses(self) -> set[Loss]:
        # Which mentions share an entity is our guess, so parting two loses nothing of the input.
        return set(Loss) if self.lossy else {Loss.CROSSING}

    def _empty_tables(self) -> list[Table]:
        return [each.table for each in self.empty if each.table]

    def _document(self, result: Resolution) -> Document:
        if self.singletons is not False:
            return result.document
        mentions = result.document.mentions
        has_mates = np.bincount(mentions.entity)[mentions.entity] > 1
        return result.document.replace(mentions=mentions.select(has_mates))

    def _write_json(self, results: Results, stream: Binary) -> None:
        target = _JsonArray(stream) if self.format == "json" else nullcontext(stream)
        with target as lines, open_writer(lines, "jsonl", self._allowed_losses) as write_tokens:
            for result, (_, entry) in results:
                if isinstance(entry.content, Document) and not result.error:
                    if self.fields.needs_raw_text:
                        raise entry.content.error(NEEDS_RAW_TEXT)
                    write_tokens(self._document(result))
                else:
                    for record in self.fields.objects(entry, result):
                        lines.write(record_line(record))

    def _rows(self, results: Results) -> Iterator[OutputRow]:
        is_csv = self.format != "parquet"
        rows = skipped = 0
        for result, (path, entry) in results:
            if isinstance(entry.content, Document) and not result.error:
                raise entry.content.error("a table holds raw text, and this is a corpus")
            found = self.fields.rows(entry, result, path, is_csv)
            rows += len(found)
            skipped += not found
            yield from found
        if skipped and not rows:
            raise InputError(_ALL_SKIPPED)

    def _page(self, results: Results) -> Iterable[str]:
        from corefx.results.views import html

        return html.page((result._table for result in _good(results)), bool(self.singletons))

    def _texts(self, results: Results, stream: Binary) -> Iterator[str]:
        is_shown = is_terminal(stream)
        colour = self.path == "-" and _wants_colour(is_shown)
        for number, result in enumerate(_good(results)):
            gap = "\n" if number else ""
            if self.fields.rewriting is None:
                name = printable(result.document.name or f"document {number + 1}")
                heading = f"==> {name} <==\n" if self.has_headings else ""
                yield gap + heading + terminal.render(result._table, colour, bool(self.singletons))
            else:
                text = result.rewrite(**self.fields.rewriting).text
                text += "\n" if text and not text.endswith("\n") else ""
                yield gap + (printable_lines(text) if is_shown else text)


class _JsonArray(io.BufferedIOBase):
    """Takes JSON lines one at a time, and writes them as an array."""

    def __init__(self, stream: Binary) -> None:
        self._stream = stream
        self._is_empty = True

    def write(self, line: Any) -> int:
        self._stream.write((b"[\n" if self._is_empty else b",\n") + line.strip())
        self._is_empty = False
        return len(line)

    def isatty(self) -> bool:
        return is_terminal(self._stream)

    def __exit__(self, error: object, *_: object) -> None:
        if error is None:
            self._stream.write(b"[]\n" if self._is_empty else b"\n]\n")


def _good(results: Results) -> Iterator[Resolution]:
    """Without the skipped. If that is all of them, an old output must not be replaced."""
    good = bad = 0
    for result, _ in results:
        if result.error:
            bad += 1
        else:
            good += 1
            yield result
    if bad and not good:
        raise InputError(_ALL_SKIPPED)


def _wants_colour(is_shown: bool) -> bool:
    if os.environ.get("NO_COLOR"):
        return False
    return bool(os.environ.get("FORCE_COLOR")) or (is_shown and os.environ.get("TERM") != "dumb")
