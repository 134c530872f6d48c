"""Reading a batch of whatever users have: folders, text files, JSON lines and corpora."""

from __future__ import annotations

import os
import re
import stat
import sys
import warnings
from codecs import BOM_UTF8
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, TextIO

from corefx.base.atomic import StrPath
from corefx.base.errors import CorefxWarning, InputError, UsageError
from corefx.document.document import Document
from corefx.document.raw import RawText
from corefx.formats import jsonl
from corefx.formats.detect import bare_suffix, format_of_name, sniff
from corefx.formats.reading import read
from corefx.formats.streams import Input, open_input
from corefx.formats.text import read_text, text_of_record

TEXT = "text"
TEXT_SUFFIXES = (".txt", ".text", ".md", ".markdown", ".rst")
_JSON_OBJECT = re.compile(rb'\s*(?:\[\s*)?\{\s*"[^"\n]*"\s*:')
_WIKI_MARKUP = re.compile(rb"\s*(<\?xml[^>]*>\s*)?<(mediawiki\b|doc\s+id=)")


class Entry(NamedTuple):
    """One document of a batch or, in its place, the reason why it cannot be read."""

    format: str
    content: RawText | Document | InputError
    record: Mapping[str, Any] | None = None
    """The JSON object that it came in."""


def list_files(paths: Sequence[StrPath]) -> list[str]:
    """The paths, with each folder replaced by the text and corpus files under it, in order."""
    files: list[str] = []
    for path in (os.fspath(each) for each in paths):
        if path != "-" and Path(path).is_dir():
            files += _files_under(path)
        elif path == "-" or Path(path).exists():
            files.append(path)
        else:
            raise InputError("no such file or folder", path)
    return files


def refuse_to_overwrite(output: str, inputs: Sequence[str | None]) -> None:
    """`-` counts too, where the shell has redirected it to a file."""
    target = _file_status(output, sys.stdout)
    sources = (_file_status(path, sys.stdin) for path in inputs if path)
    if target and any(source and os.path.samestat(source, target) for source in sources):
        name = "standard output" if output == "-" else output
        raise UsageError(f"{name} is also an input: write the output somewhere else")


def _file_status(path: str, standard: TextIO) -> os.stat_result | None:
    """None for anything but an existing regular file."""
    try:
        status = os.fstat(standard.fileno()) if path == "-" else Path(path).stat()
    except (OSError, ValueError):
        return None
    return status if stat.S_ISREG(status.st_mode) else None


def _files_under(folder: str) -> list[str]:
    def warn(error: OSError) -> None:
        warnings.warn(f"skipped {error.filename}: {error.strerror}", CorefxWarning, stacklevel=2)

    wanted: list[str] = []
    others: list[str] = []
    for parent, folders, names in os.walk(folder, onerror=warn):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        others += (str(Path(parent, name)) for name in folders if Path(parent, name).is_symlink())
        for path in (Path(parent, name) for name in sorted(names) if not name.startswith(".")):
            is_known = bare_suffix(path) in ("", *TEXT_SUFFIXES) or format_of_name(path)
            (wanted if is_known and path.is_file() else others).append(str(path))
    if others:
        message = f"{folder}: left out {len(others)} that are not text or corpus files by name"
        warnings.warn(f"{message}, such as {others[0]}", CorefxWarning, stacklevel=2)
    if not wanted:
        raise InputError("the folder holds no text or corpus file", folder)
    return wanted


@dataclass(frozen=True)
class BatchReader:
    format: str | None = None
    """A corpus format or TEXT; None to recognise each file by its content."""
    encoding: str | None = None
    given: bool = False
    """Whether raw text must come with its mention spans."""

    def read(self, files: Sequence[str]) -> Iterator[Entry]:
        for path in files:
            format = self.format or TEXT
            try:
                with open_input(path) as source:
                    format = self.format or _recognise(source)
                    yield from self._entries(source, format, "" if path == "-" else path)
            except InputError as error:
                yield Entry(format, error)
            except OSError as error:
                yield Entry(format, InputError(error.strerror or str(error), path))

    def _entries(self, source: Input, format: str, name: str) -> Iterator[Entry]:
        if format == TEXT and self.given:
            raise InputError("plain text has no mentions for --mentions given", source.name)
        if format == TEXT:
            yield Entry(format, read_text(source, name, self.encoding))
        elif format == "jsonl":
            for number, line in jsonl.filled_lines(source):
                yield self._line(line, source.name, number)
        else:
            yield from (Entry(format, content) for content in _documents(source, format))

    def _line(self, line: bytes, path: str, number: int) -> Entry:
        """Each line is judged alone, so that a bad first one costs no other."""
        record = None
        try:
            record = jsonl.parse_record(line, number)
            if jsonl.sentences_of(record) is not None:
                return Entry("jsonl", jsonl.document_of(record, line, path, number), record)
            return Entry("jsonl", text_of_record(record, path, number, self.given), record)
        except InputError as error:
            return Entry("jsonl", InputError(error.cause, path, number), record)


def _recognise(source: Input) -> str:
    if format := sniff(source):
        return format
    # Dropping zero bytes lets the pattern see through UTF-16.
    head = source.peek(1 << 12).lstrip(BOM_UTF8 + b"\xff\xfe").replace(b"\0", b"")
    if _WIKI_MARKUP.match(head):
        raise InputError(
            "only `corefx mine` reads Wikipedia dumps and <doc> files: convert it with "
            "WikiExtractor's --json, or pass --from text to take the markup as text",
            source.name,
        )
    return "jsonl" if _JSON_OBJECT.match(head) else format_of_name(source.name) or TEXT


def _documents(source: Input, format: str) -> Iterator[Document | InputError]:
    errors: list[InputError] = []
    try:
        for document in read(source, format=format, on_error=errors.append):
            yield from errors
            errors.clear()
            yield document
    except InputError as error:
        errors.append(error)
    yield from errors
