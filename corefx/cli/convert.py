"""corefx convert"""

import warnings
from collections.abc import Iterator
from itertools import chain
from typing import Literal

import click

from corefx.base.atomic import check_output
from corefx.base.errors import CorefxWarning, InputError
from corefx.cli import options
from corefx.cli.console import progress_bars
from corefx.document.document import Document
from corefx.formats import read, write
from corefx.formats.files import list_files
from corefx.formats.names import corpus_format
from corefx.formats.omissions import omissions
from corefx.formats.writing import output_format

_FORMATS = "conllu, conll2012, semeval or jsonl"


@click.command()
@options.required_inputs("Files or folders, or - for standard input.")
@options.output("Its name gives the format.", default="-")
@options.source_format(f"{_FORMATS}; else told by name or content.")
@options.target_format(f"{_FORMATS}.")
@options.on_error
@options.encoding
@click.option("--lossy", is_flag=True, help="Cut or drop mentions that the format cannot hold.")
def command(
    inputs: tuple[str, ...],
    output: str,
    source_format: str | None,
    target_format: str | None,
    on_error: Literal["stop", "skip"],
    encoding: str | None,
    lossy: bool,
) -> None:
    """Convert corpora between CoNLL-U, CoNLL-2012, SemEval-2010 and JSON lines.

    Files may be compressed (.gz, .bz2, .xz). A warning lists the kinds of annotation that the
    output has no column for. Entities are kept whole, or the conversion is refused.
    With --on-error skip, bad files are passed over too.
    """
    format = output_format(output, target_format)
    paths = list_files(inputs)
    check_output(output, paths)
    left_out: dict[str, None] = {}

    def documents_of(path: str) -> Iterator[Document]:
        try:
            yield from read(
                path, format=corpus_format(source_format), encoding=encoding, on_error=on_error
            )
        except (InputError, OSError) as error:
            if on_error == "stop":
                raise
            warnings.warn(f"skipped {error}", CorefxWarning, stacklevel=1)

    def documents() -> Iterator[Document]:
        done = 0
        for done, document in enumerate(chain.from_iterable(map(documents_of, paths)), 1):
            left_out.update(dict.fromkeys(omissions(document, format)))
            yield document
            progress("Converting documents", done, None)
        if not done:
            raise InputError("there are no documents to convert", ", ".join(inputs))

    with progress_bars() as progress:
        write(documents(), output, format=corpus_format(format), lossy=lossy)
    if left_out:
        message = f"{format} cannot hold, so the output lacks: {', '.join(left_out)}"
        warnings.warn(message, CorefxWarning, stacklevel=1)
