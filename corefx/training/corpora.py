"""Reading the corpora that a model is trained and scored on."""

from __future__ import annotations

import os
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

from corefx.base.atomic import StrPath
from corefx.base.errors import CorefxWarning, InputError, UsageError
from corefx.document.document import Document
from corefx.document.repeats import without_copies
from corefx.formats.batch import BatchReader
from corefx.formats.files import list_files
from corefx.text.inputs import as_document
from corefx.text.learning.tokenizer import without_source

Corpus: TypeAlias = StrPath | Iterable[StrPath | Document]


class Corpora(NamedTuple):
    documents: list[Document]
    treebanks: list[Document]
    dev: list[Document]

    @classmethod
    def read(cls, corpus: Corpus, syntax: Corpus, dev: Corpus) -> Corpora:
        documents = without_copies(_documents(corpus, "corpus"))
        return cls(documents, _optional(syntax, "syntax"), _optional(dev, "dev"))


def read_corpus(
    files: Sequence[str],
    format: str | None = None,
    on_error: str = "stop",
    encoding: str | None = None,
) -> Iterator[Document]:
    """The documents of corpus files and of raw text."""
    for _, content, _ in BatchReader(format, encoding, "entities").read(files):
        try:
            yield as_document(content)
        except InputError as error:
            if on_error != "skip":
                raise
            warnings.warn(f"skipped {error}", CorefxWarning, stacklevel=2)


def not_empty(documents: Iterable[Document], files: Sequence[StrPath]) -> Iterator[Document]:
    """The documents of `files`. Having none would pass for having been given no file."""
    count = 0
    for document in documents:
        count += 1
        yield document
    if files and not count:
        raise InputError("there is no document in it", os.fspath(files[0]))


def _optional(corpus: Corpus, argument: str) -> list[Document]:
    items = _items(corpus)
    files = items if isinstance(items, Sequence) else ()
    return list(not_empty(_documents(items, argument), files))


def _items(corpus: Corpus) -> Iterable[Any]:
    is_one = isinstance(corpus, str | bytes | Mapping) or not isinstance(corpus, Iterable)
    return [corpus] if is_one else corpus  # type: ignore[return-value]


def _documents(corpus: Corpus, argument: str) -> Iterator[Document]:
    """They come without what a reader keeps for writing, which is most of their memory."""
    for item in _items(corpus):
        if not isinstance(item, Document | str | os.PathLike):
            raise UsageError(f"{argument} takes paths or Documents, not {type(item).__name__}")
        documents = [item] if isinstance(item, Document) else read_corpus(list_files([item]))
        yield from map(without_source, documents)
