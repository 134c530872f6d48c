"""Reading documents from any of the corpus formats."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Iterator
from typing import Literal, TypeAlias

from corefx.base.atomic import StrPath
from corefx.base.errors import CorefxWarning, InputError, UsageError
from corefx.document.document import Document
from corefx.formats import columns, conllu, jsonl
from corefx.formats.detect import detect_format
from corefx.formats.names import CORPUS_FORMATS, KINDS, CorpusFormat, corpus_format
from corefx.formats.streams import HEAD_SIZE, Binary, Input, open_input

OnError: TypeAlias = Literal["stop", "skip"] | Callable[[InputError], object]

# A reader yields the error of a bad document in its place, and raises one that spoils the file.
_READERS: dict[str, Callable[[Input], Iterator[Document | InputError]]] = {
    "conllu": conllu.read,
    "conll2012": columns.read_conll2012,
    "semeval": columns.read_semeval,
    "jsonl": jsonl.read,
}


def read(
    path: StrPath | Binary,
    *,
    format: CorpusFormat | None = None,
    encoding: str | None = None,
    on_error: OnError = "stop",
) -> Iterator[Document]:
    """Read the documents of a file, one at a time.

    `path` may also be `-` for standard input, or a binary stream. Unless `format` is given, a
    known suffix decides it, or else the content. A bad document raises InputError; with
    `on_error="skip"` it is left out with a warning, and a function is given the error.
    """
    if not callable(on_error) and on_error not in ("stop", "skip"):
        raise UsageError(f"on_error must be 'stop', 'skip' or a function, not {on_error!r}")
    return _read(path, corpus_format(format), encoding, on_error)


def read_corpus(source: Input, format: str) -> Iterator[Document | InputError]:
    """Each document, or in its place its error. Only a blank file may have neither."""
    head = source.peek(HEAD_SIZE).decode(source.encoding, "replace")
    is_missed = bool(head.replace("\ufeff", "").strip())
    for item in _READERS[format](source):
        is_missed = False
        yield item
    if is_missed:
        cause = f"it has no row of {KINDS[format][0]}; name any other format with --from"
        raise InputError(cause, source.name)


def _read(
    path: StrPath | Binary, format: str | None, encoding: str | None, on_error: OnError
) -> Iterator[Document]:
    with open_input(path, encoding) as source:
        for item in read_corpus(source, format or detect_format(source, CORPUS_FORMATS)):
            if isinstance(item, Document):
                yield item
            elif callable(on_error):
                on_error(item)
            elif on_error == "skip":
                warnings.warn(f"skipped {item}", CorefxWarning, stacklevel=2)
            else:
                raise item
