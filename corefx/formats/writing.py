"""Writing documents in any of the corpus formats."""

from __future__ import annotations

import os
import warnings
from codecs import BOM_UTF8
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager

from corefx.base.atomic import StrPath
from corefx.base.errors import CorefxWarning, InputError, UsageError
from corefx.base.escape import printable_lines
from corefx.document.document import Document
from corefx.formats.chunks import check_rows
from corefx.formats.columns_writer import Conll2012Writer, SemevalWriter
from corefx.formats.conllu_writer import ConlluWriter
from corefx.formats.jsonl_writer import JsonWriter
from corefx.formats.losses import Loss, Losses
from corefx.formats.names import (
    CORPUS_FORMATS,
    CorpusFormat,
    checked_format,
    format_of_name,
)
from corefx.formats.records import check_size
from corefx.formats.streams import Binary, is_terminal, open_output

_WRITERS: dict[str, Callable[[Losses], Callable[[Document], bytes]]] = {
    "conllu": ConlluWriter,
    "conll2012": Conll2012Writer,
    "semeval": SemevalWriter,
    "jsonl": JsonWriter,
}


def write(
    documents: Document | Iterable[Document],
    path: StrPath | Binary,
    *,
    format: CorpusFormat | None = None,
    lossy: bool = False,
) -> None:
    """Write documents as they come. An existing file is replaced only when all are written.

    The name gives the compression and, unless `format` does, the format. `path` may also be `-`
    for standard output, or a binary stream. A document whose entities the format cannot hold
    raises InputError; with `lossy` they are fitted to it, and a warning counts the changes.
    """
    with open_writer(path, format, set(Loss) if lossy else ()) as write_one:
        for document in documents if isinstance(documents, Iterable) else [documents]:
            write_one(document)


@contextmanager
def open_writer(
    target: StrPath | Binary, format: str | None = None, allowed: Collection[Loss] = ()
) -> Iterator[Callable[[Document], None]]:
    """A function that writes one more document, and refuses any loss that is not `allowed`."""
    format, losses = output_format(target, format), Losses()
    render, tail = _WRITERS[format](losses), b""

    def write_one(document: Document) -> None:
        nonlocal tail
        if not isinstance(document, Document):
            hint = ": give its `document`" if hasattr(document, "document") else ""
            kind = type(document).__name__
            raise UsageError(f"only documents can be written, not a {kind}{hint}")
        data = render(document)
        _check(document, data, format, losses.keys() - {Loss.WHITE_SPACE, *allowed})
        if tail:
            data = _separator(tail, format) + data.removeprefix(BOM_UTF8)
        stream.write(printable_lines(data.decode()).encode() if is_shown else data)
        tail = data[-4:]

    with open_output(target) as stream:
        is_shown = is_terminal(stream)
        yield write_one
    for loss, count in losses.items():
        message = f"writing {format}: {' were '.join(loss.value)} ({count:,})"
        warnings.warn(message, CorefxWarning, stacklevel=1)


def _check(document: Document, data: bytes, format: str, refused: set[Loss]) -> None:
    """Refuse to write what loses annotation, or what the reader would refuse."""
    if loss := next((loss for loss in Loss if loss in refused), None):
        what, remedy = loss.value
        offer = f"with --lossy (in Python, lossy=True) they are {remedy}"
        raise document.error(f"{format} cannot hold its {what}; {offer}")
    try:
        (check_size if format == "jsonl" else check_rows)(data)
    except InputError as error:
        raise document.error(f"as {format} it could not be read again: {error.cause}") from None


def output_format(target: StrPath | Binary, format: str | None) -> str:
    """The format that was asked for, or else the one that the target's name stands for."""
    if format is not None:
        return checked_format(format, CORPUS_FORMATS)
    if (
        isinstance(target, str | os.PathLike)
        and (named := format_of_name(target) or "") in _WRITERS
    ):
        return named
    raise UsageError(
        "the output's name does not tell its format: end it in .conllu, .conll, .semeval or"
        " .jsonl, or name the format (--to)"
    )


def _separator(tail: bytes, format: str) -> bytes:
    """What the last document of a file may lack, and needs once another follows it."""
    tail = tail.replace(b"\r", b"")
    wanted = 2 if format == "conllu" else 1
    return b"\n" * max(wanted - (len(tail) - len(tail.rstrip(b"\n"))), 0)
