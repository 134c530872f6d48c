"""The options that `corefx train` and `corefx sweep` have in common."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import click

from corefx.cli import options
from corefx.document.document import Document
from corefx.formats.batch import INPUT_FORMATS
from corefx.formats.encodings import checked_encoding
from corefx.formats.files import list_files
from corefx.formats.names import checked_format
from corefx.resolvers.registry import METHODS
from corefx.training.corpora import not_empty, read_corpus


def one_of(names: Iterable[str]) -> str:
    *others, last = names
    return f"{', '.join(others)} or {last}."


corpus = click.argument("corpus", nargs=-1, help="Files or folders, or - for standard input.")
method = click.option(
    "--method",
    type=click.Choice(list(METHODS)),
    default="samplerank",
    metavar="NAME",
    help=one_of(METHODS),
)
init = click.option(
    "--init", metavar="MODEL", help="Continue from a model file, or from `shipped`."
)
syntax = click.option(
    "--syntax",
    multiple=True,
    metavar="TREEBANK",
    help="More trees for the tagger and parser. Repeatable.",
)
mentions = options.mentions("How the model will mostly be used.")
thorough = click.option("--thorough", is_flag=True, help="Train longer, and on short excerpts too.")
associations = click.option("--associations", metavar="FILE", help="A table from `corefx mine`.")
corpus_name = click.option(
    "--corpus-name",
    multiple=True,
    metavar="TEXT",
    help="A name of the data, for `corefx info`. Repeatable.",
)
source_format = options.source_format("The corpus's format.")


class Files(NamedTuple):
    corpus: list[str]
    syntax: list[str]
    dev: list[str]

    @classmethod
    def of(cls, *paths: Sequence[str], skip: Callable[[Path], bool] | None = None) -> Files:
        return cls(*(list_files(each, skip) for each in paths))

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
