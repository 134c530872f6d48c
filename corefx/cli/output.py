"""Writing what `corefx resolve` found, in each of its output formats."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from corefx.base.errors import InputError, UsageError
from corefx.base.escape import printable, printable_lines
from corefx.document.document import Document
from corefx.document.raw import RawText
from corefx.formats.batch import Entry
from corefx.formats.losses import Loss
from corefx.formats.names import (
    CORPUS_FORMATS,
    HTML,
    TEXT,
    checked_format,
    format_of_name,
    suffix_of,
)
from corefx.formats.record_edits import with_clusters, with_error, with_field
from corefx.formats.records import parse_record, record_line
from corefx.formats.streams import Binary, is_terminal, open_output
from corefx.formats.writing import open_writer
from corefx.results.resolution import Resolution
from corefx.results.views import html, terminal

_FORMATS = (TEXT, HTML, *CORPUS_FORMATS)

Results: TypeAlias = Iterable[tuple[Entry, Resolution]]


def format_of_output(path: str, asked: str | None) -> str | None:
    """None for a name without a suffix, which leaves the choice to the input."""
    if asked:
        return checked_format(asked, _FORMATS)
    format = format_of_name(path)
    if suffix_of(path) and format not in _FORMATS:
        raise UsageError(f"{path}: the name does not tell the output format: give it with --to")
    return format


@dataclass(frozen=True)
class Output:
    path: str
    format: str
    singletons: bool | None
    """None keeps them in corpus formats, and drops them from the clusters of raw text."""
    threshold: float | None
    """That of rewriting; None for no rewriting."""
    has_headings: bool
    lossy: bool

    def write(self, results: Results) -> None:
        if self.format not in (TEXT, HTML, "jsonl"):
            with open_writer(self.path, self.format, self._allowed_losses) as write_one:
                for result in _good(results):
                    write_one(self._document(result))
            return
        with open_output(self.path) as stream:
            if self.format == "jsonl":
                self._write_lines(results, stream)
                return
            page = html.page((result._table for result in _good(results)), bool(self.singletons))
            for part in page if self.format == HTML else self._texts(results, stream):
                stream.write(part.encode(errors="replace"))
                stream.flush()

    @property
    def _allowed_losses(self) -> set[Loss]:
        # Which mentions share an entity is our guess, so parting two loses nothing of the input.
        return set(Loss) if self.lossy else {Loss.CROSSING}

    def _document(self, result: Resolution) -> Document:
        if self.singletons is not False:
            return result.document
        mentions = result.document.mentions
        has_mates = np.bincount(mentions.entity)[mentions.entity] > 1
        return result.document.replace(mentions=mentions.select(has_mates))

    def _write_lines(self, results: Results, stream: Binary) -> None:
        with open_writer(stream, "jsonl", self._allowed_losses) as write_tokens:
            for entry, result in results:
                if isinstance(entry.content, Document) and not result.error:
                    if self.threshold is not None:
                        raise entry.content.error("--rewrite adds a field only to raw text")
                    write_tokens(self._document(result))
                else:
                    stream.write(record_line(self._record(entry, result)))

    def _record(self, entry: Entry, result: Resolution) -> dict[str, Any]:
        record = parse_record(entry.line) if entry.line else {}
        if result.error:
            record |= {"id": result.error.path} if entry.format == TEXT else {}
            return with_error(record, str(result.error))
        if entry.line is None and isinstance(entry.content, RawText):
            record.update(id=entry.content.name, text=result.text)
        singletons = bool(self.singletons)
        record = with_clusters(record, result.get_clusters(False, singletons=singletons))
        record = with_field(record, "offsets", "char")
        # fastcoref's lines repeat their clusters as strings.
        if "clusters_strings" in record:
            record["clusters_strings"] = result.get_clusters(singletons=singletons)
        if self.threshold is not None:
            text = result.rewrite(threshold=self.threshold).text
            record = with_field(record, "resolved_text", text)
        return record

    def _texts(self, results: Results, stream: Binary) -> Iterator[str]:
        is_shown = is_terminal(stream)
        colour = self.path == "-" and _wants_colour(is_shown)
        for number, result in enumerate(_good(results)):
            gap = "\n" if number else ""
            if self.threshold is None:
                name = printable(result.document.name or f"document {number + 1}")
                heading = f"==> {name} <==\n" if self.has_headings else ""
                yield gap + heading + terminal.render(result._table, colour, bool(self.singletons))
            else:
                text = result.rewrite(threshold=self.threshold).text
                text += "\n" if text and not text.endswith("\n") else ""
                yield gap + (printable_lines(text) if is_shown else text)


def _good(results: Results) -> Iterator[Resolution]:
    """Without the skipped. If that is all of them, an old output must not be replaced."""
    good = bad = 0
    for _, result in results:
        if result.error:
            bad += 1
        else:
            good += 1
            yield result
    if bad and not good:
        raise InputError("every document was skipped, so there is nothing to write")


def _wants_colour(is_shown: bool) -> bool:
    if os.environ.get("NO_COLOR"):
        return False
    return bool(os.environ.get("FORCE_COLOR")) or (is_shown and os.environ.get("TERM") != "dumb")
