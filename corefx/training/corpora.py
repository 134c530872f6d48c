"""Reading the corpora that a model is trained and scored on."""

from __future__ import annotations

import os
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple, TypeAlias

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
        return cls(documents, list(_documents(syntax, "syntax")), list(_documents(dev, "dev")))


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


def _documents(corpus: Corpus, argument: str) -> Iterator[Document]:
    """They come without what a reader keeps for writing, which is most of their memory."""
    is_one = isinstance(corpus, str | bytes | Mapping) or not isinstance(corpus, Iterable)
    for item in [corpus] if is_one else corpus:  # type: ignore[union-attr]
        if not isinstance(item, Document | str | os.PathLike):
            raise UsageError(f"{argument} takes paths or Documents, not {type(item).__name__}")
        documents = [item] if isinstance(item, Document) else read_corpus(list_files([item]))
        yield from map(without_source, documents)
