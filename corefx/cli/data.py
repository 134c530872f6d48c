"""corefx data"""

import os
from pathlib import Path
from typing import Annotated, Literal

import typer

from corefx.cli.console import progress_bars
from corefx.formats.datasets import CORPORA, fetch
from corefx.formats.streams import open_output


def command(
    corpus: Annotated[
        Literal["gum", "ontogum", "litbank", "ewt"],
        typer.Argument(metavar="CORPUS", help="gum, ontogum, litbank, or the treebank ewt."),
    ],
    cache: Annotated[
        Path | None,
        typer.Option(metavar="FOLDER", help="Where corpora are kept.  [default: your user cache]"),
    ] = None,
    source: Annotated[
        str | None,
        typer.Option(metavar="URL|FILE", help="A copy of the release's .tar.gz to use instead."),
    ] = None,
) -> None:
    """Fetch a public corpus, build its train and dev splits, and print its licence and credit."""
    with progress_bars() as progress:
        folder = fetch(corpus, cache, source, progress)
    paths = (str(folder / file) for file in CORPORA[corpus].files())
    with open_output("-") as output:
        output.write(os.fsencode("\n".join([CORPORA[corpus].credit, "", *paths, ""])))
