"""corefx cluster"""

import math
from typing import Any

import click

from corefx.base.atomic import check_output
from corefx.base.errors import InputError, UsageError
from corefx.cli import options
from corefx.cli.console import say
from corefx.clustering.pair_files import (
    DATASET,
    Columns,
    Spellings,
    read_ids,
    read_links,
    read_pair_file,
)
from corefx.clustering.reasons import review_margins
from corefx.clustering.records import Matches
from corefx.clustering.signs import UNMATCHED
from corefx.formats.tables import check_table_output, write_table


@click.command()
@click.argument("pairs", help="A CSV, TSV or Parquet table of pairs; - is standard input.")
@options.output("A .csv, .tsv or .parquet file.", default="-")
@click.option("--left", metavar="COLUMN", help="One record's id.  [default: recognised]")
@click.option("--right", metavar="COLUMN", help="The other's.")
@click.option("--probability", metavar="COLUMN", help="The probability of a match.")
@click.option("--score", metavar="COLUMN", help="Or a score, positive for a match.")
@click.option(
    "--threshold",
    type=float,
    help="Where pairs start to attract.  [default: probability 0.5, or score 0]",
)
@click.option("--absent", type=float, default=UNMATCHED, help="The score of unlisted pairs.")
@click.option(
    "--records", metavar="FILE", help="A table of all ids, so that those in no pair are listed too."
)
@click.option("--must-link", metavar="FILE", help="Pairs that share a cluster.")
@click.option("--cannot-link", metavar="FILE", help="Pairs that do not.")
@click.option("--max-size", type=int, help="The most records in a cluster.")
@click.option(
    "--duplicate-free",
    multiple=True,
    metavar="NAME",
    help=f"A {DATASET} of which a cluster holds one record at most. May be repeated.",
)
@click.option("--seconds", type=float, help="Search for this long.")
@click.option("--seed", type=int, default=0, help="The seed of the search.")
@click.option("--jobs", "-j", type=int, help="Threads.  [default: one for each core]")
@options.encoding
def command(
    pairs: str,
    output: str,
    left: str | None,
    right: str | None,
    probability: str | None,
    score: str | None,
    threshold: float | None,
    absent: float,
    records: str | None,
    must_link: str | None,
    cannot_link: str | None,
    max_size: int | None,
    duplicate_free: tuple[str, ...],
    seconds: float | None,
    seed: int,
    jobs: int | None,
    encoding: str | None,
) -> None:
    """Cluster records from a matcher's pairs, such as Splink's predictions.

    It writes each record's id, cluster_id and margin. A small margin marks a record to review.
    """
    check_output(output, [pairs, records, must_link, cannot_link])
    check_table_output(output)
    columns = Columns(left, right, probability, score)
    table = read_pair_file(pairs, columns, encoding)
    ids = None if records is None else read_ids(records, table.id_columns, encoding)
    links = {
        name: (path, read_links(path, columns, encoding))
        for name, path in (("must_link", must_link), ("cannot_link", cannot_link))
        if path is not None
    }
    spellings = Spellings()
    try:
        ends = spellings.texts(table.left), spellings.texts(table.right)
        known = None if ids is None else spellings.texts(ids)
        matches = Matches.read(*ends, table.scores(threshold), known)
        id_columns = spellings.columns(list(matches.number_of), table.id_columns)
        labels = matches.cluster(
            absent=absent,
            max_size=max_size,
            sources=_sources(matches, duplicate_free, DATASET in table.id_columns),
            seconds=seconds,
            jobs=jobs,
            seed=seed,
            **{
                name: matches.numbered_pairs(map(spellings.texts, found), path)
                for name, (path, found) in links.items()
            },
        )
    except InputError as error:
        raise InputError(error.cause, pairs) from None
    margins = review_margins(matches.edges, labels, absent).tolist()
    write_table(
        output,
        {
            **id_columns,
            "cluster_id": labels.tolist(),
            "margin": [round(each, 4) + 0.0 if math.isfinite(each) else None for each in margins],
        },
    )
    if output != "-":
        say(f"wrote {output}: {len(labels):,} records in {labels.max(initial=-1) + 1:,} clusters")


def _sources(matches: Matches, limited: tuple[str, ...], has_datasets: bool) -> list[Any] | None:
    if not limited:
        return None
    if not has_datasets:
        raise UsageError(f"--duplicate-free needs the columns {DATASET}_l and {DATASET}_r")
    datasets = [each[0] for each in matches.number_of if isinstance(each, tuple)]
    for name in set(limited) - set(datasets):
        found = ", ".join(sorted(set(datasets)))
        raise UsageError(f"no record's {DATASET} is {name}: there are {found:.300}")
    return [name if name in limited else None for name in datasets]
