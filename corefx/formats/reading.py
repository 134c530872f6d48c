"""Reading documents from any of the corpus formats."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Iterator
from typing import Literal, TypeAlias

from corefx.base.atomic import StrPath
from corefx.base.errors import CorefxWarning, InputError, UsageError
from corefx.document.document import Document
from corefx.formats import columns, conllu, jsonl
from corefx.formats.detect import checked_format, format_of_name, sniff
from corefx.formats.streams import Binary, Input, open_input

OnError: TypeAlias = Literal["stop", "skip"] | Callable[[InputError], object]

# A reader yields the error of a bad document in its place, and raises one that spoils the file.
_READERS: dict[str, Callable[[Input], Iterator[Document | InputError]]] = {
    "conllu": conllu.read,
    "conll2012": columns.read_conll2012,
    "semeval": columns.read_semeval,
    "jsonl": jsonl.read,
}


def read(
    path: StrPath | Binary | Input, *, format: str | None = None, on_error: OnError = "stop"
) -> Iterator[Document]:
    """Read the documents of a file, one at a time.

    `path` may also be `-` for standard input, or a binary stream. Its compression and, unless
    `format` is given, its format are recognised by content. A bad document raises InputError;
    with `on_error="skip"` it is left out with a warning, and a function is given the error.
    """
    if not callable(on_error) and on_error not in ("stop", "skip"):
        raise UsageError(f"on_error must be 'stop', 'skip' or a function, not {on_error!r}")
    return _read(path, format and checked_format(format), on_error)


def _read(
    path: StrPath | Binary | Input, format: str | None, on_error: OnError
) -> Iterator[Document]:
    with open_input(path) as source:
        for item in _READERS[format or _detected(source)](source):
            if isinstance(item, Document):
                yield item
            elif callable(on_error):
                on_error(item)
            elif on_error == "skip":
                warnings.warn(f"skipped {item}", CorefxWarning, stacklevel=2)
            else:
                raise item


def _detected(source: Input) -> str:
    head = source.peek(1 << 16).removeprefix(b"\xef\xbb\xbf").lstrip()
    format = sniff(source) or ("jsonl" if head.startswith(b"{") else format_of_name(source.name))
    if format is None and head:
        cause = "this is not CoNLL-U, CoNLL-2012, SemEval-2010 or JSON lines of tokens"
        raise InputError(f"{cause}; if it is, name the format with --from", source.name, 1)
    return format or "conllu"
