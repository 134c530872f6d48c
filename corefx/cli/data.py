"""corefx data"""

import os
from pathlib import Path

import click

from corefx.cli import options
from corefx.cli.console import progress_bars
from corefx.formats.datasets import CORPORA, fetch
from corefx.formats.streams import open_output


@click.command()
@click.argument(
    "corpus",
    type=click.Choice(list(CORPORA)),
    metavar="CORPUS",
    help="gum, ontogum, litbank, or the treebank ewt.",
)
@click.option(
    "--cache",
    type=options.PATH,
    metavar="FOLDER",
    help="Where corpora are kept.  [default: your user cache]",
)
@click.option(
    "--source", metavar="URL|FILE", help="A copy of the release's .tar.gz to use instead."
)
def command(corpus: str, cache: Path | None, source: str | None) -> None:
    """Fetch a public corpus, build its train and dev splits, and print its licence and credit."""
    with progress_bars() as progress:
        folder = fetch(corpus, cache, source, progress)
    paths = (str(folder / file) for file in CORPORA[corpus].files())
    with open_output("-") as output:
        output.write(os.fsencode("\n".join([CORPORA[corpus].credit, "", *paths, ""])))
