"""The options that `corefx train` and `corefx sweep` have in common."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Annotated, Literal, NamedTuple

from typer import Argument, Option

from corefx.document.document import Document
from corefx.formats.batch import INPUT_FORMATS
from corefx.formats.encodings import checked_encoding
from corefx.formats.files import list_files
from corefx.formats.names import checked_format
from corefx.resolvers.registry import METHODS, MethodName
from corefx.training.corpora import not_empty, read_corpus


def one_of(names: Iterable[str]) -> str:
    *others, last = names
    return f"{', '.join(others)} or {last}."


Corpus = Annotated[
    list[str] | None,
    Argument(metavar="[CORPUS]...", help="Files or folders, or - for standard input."),
]
Method = Annotated[MethodName, Option(metavar="NAME", help=one_of(METHODS))]
Init = Annotated[
    str | None, Option(metavar="MODEL", help="Continue from a model file, or from `shipped`.")
]
Syntax = Annotated[
    list[str] | None,
    Option(metavar="TREEBANK", help="More trees for the tagger and parser. Repeatable."),
]
Mentions = Annotated[Literal["detect", "given"], Option(help="How the model will mostly be used.")]
Thorough = Annotated[bool, Option("--thorough", help="Train longer, and on short excerpts too.")]
Associations = Annotated[str | None, Option(metavar="FILE", help="A table from `corefx mine`.")]
CorpusName = Annotated[
    list[str] | None,
    Option(metavar="TEXT", help="A name of the data, for `corefx info`. Repeatable."),
]
SourceFormat = Annotated[
    str | None, Option("--from", metavar="FORMAT", help="The corpus's format.")
]
Encoding = Annotated[
    str | None, Option(metavar="NAME", help="Of the inputs.  [default: recognised]")
]
OnError = Annotated[
    Literal["stop", "skip"], Option(help="At a bad document: stop, or report it and go on.")
]


class Files(NamedTuple):
    corpus: list[str]
    syntax: list[str]
    dev: list[str]

    @classmethod
    def of(cls, *paths: list[str] | None, skip: Callable[[Path], bool] | None = None) -> Files:
        return cls(*(list_files(each or [], skip) for each in paths))

    def documents(
        self, source_format: str | None, encoding: str | None, on_error: str
    ) -> tuple[Iterator[Document], Iterator[Document], Iterator[Document]]:
        format = source_format and checked_format(source_format, INPUT_FORMATS)
        encoding = encoding and checked_encoding(encoding)
        return (
            read_corpus(self.corpus, format, on_error, encoding),
            not_empty(read_corpus(self.syntax, None, on_error, encoding), self.syntax),
            not_empty(read_corpus(self.dev, None, on_error, encoding), self.dev),
        )
