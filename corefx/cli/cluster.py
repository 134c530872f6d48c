"""corefx cluster"""

import math
from typing import Annotated, Any

import typer

from corefx.base.atomic import check_output
from corefx.base.errors import InputError, UsageError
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


def _named(metavar: str, help: str) -> Any:
    return typer.Option(metavar=metavar, help=help)


def command(
    pairs: Annotated[
        str, typer.Argument(help="A CSV, TSV or Parquet table of pairs; - is standard input.")
    ],
    output: Annotated[
        str, typer.Option("--output", "-o", metavar="FILE", help="A .csv, .tsv or .parquet file.")
    ] = "-",
    left: Annotated[str | None, _named("COLUMN", "One record's id.  [default: recognised]")] = None,
    right: Annotated[str | None, _named("COLUMN", "The other's.")] = None,
    probability: Annotated[str | None, _named("COLUMN", "The probability of a match.")] = None,
    score: Annotated[str | None, _named("COLUMN", "Or a score, positive for a match.")] = None,
    threshold: Annotated[
        float | None,
        typer.Option(help="Where pairs start to attract.  [default: probability 0.5, or score 0]"),
    ] = None,
    absent: Annotated[float, typer.Option(help="The score of unlisted pairs.")] = UNMATCHED,
    records: Annotated[
        str | None, _named("FILE", "A table of all ids, so that those in no pair are listed too.")
    ] = None,
    must_link: Annotated[str | None, _named("FILE", "Pairs that share a cluster.")] = None,
    cannot_link: Annotated[str | None, _named("FILE", "Pairs that do not.")] = None,
    max_size: Annotated[int | None, typer.Option(help="The most records in a cluster.")] = None,
    duplicate_free: Annotated[
        list[str] | None,
        _named(
            "NAME", f"A {DATASET} of which a cluster holds one record at most. May be repeated."
        ),
    ] = None,
    seconds: Annotated[float | None, typer.Option(help="Search for this long.")] = None,
    seed: Annotated[int, typer.Option(help="The seed of the search.")] = 0,
    jobs: Annotated[int | None, typer.Option(help="Threads.  [default: one for each core]")] = None,
    encoding: Annotated[str | None, _named("NAME", "Of the inputs.  [default: recognised]")] = None,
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


def _sources(matches: Matches, limited: list[str] | None, has_datasets: bool) -> list[Any] | None:
    if not limited:
        return None
    if not has_datasets:
        raise UsageError(f"--duplicate-free needs the columns {DATASET}_l and {DATASET}_r")
    datasets = [each[0] for each in matches.number_of if isinstance(each, tuple)]
    for name in set(limited) - set(datasets):
        found = ", ".join(sorted(set(datasets)))
        raise UsageError(f"no record's {DATASET} is {name}: there are {found:.300}")
    return [name if name in limited else None for name in datasets]
