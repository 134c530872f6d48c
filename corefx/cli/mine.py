"""corefx mine"""

from pathlib import Path
from typing import get_args

import click

from corefx.base.cores import usable_cores
from corefx.cli import options
from corefx.cli.console import progress_bars, say
from corefx.formats.names import checked_format
from corefx.integrations.dask import connect
from corefx.mining.articles import TextFormat
from corefx.mining.miner import Miner
from corefx.pipeline.pipeline import load


@click.command()
@options.required_inputs("Files, folders or -; they may be compressed.")
@options.output("The table to write.", type=options.PATH, required=True)
@click.option(
    "--model", type=options.PATH, metavar="FILE", help="The model that finds the markables."
)
@options.source_format("text, jsonl, mediawiki or wikiextractor.")
@options.encoding
@click.option(
    "--max-damaged",
    type=click.FloatRange(0, 1),
    default=0.05,
    metavar="SHARE",
    help="Stop if more articles are unreadable.",
)
@click.option("--limit", type=options.POSITIVE, metavar="N", help="Mine only this many articles.")
@click.option(
    "--min-count", type=options.POSITIVE, default=1, metavar="N", help="Rarer pairs score 0."
)
@click.option(
    "--match-pronouns/--no-match-pronouns",
    default=True,
    help="Whether a repeated pronoun hides its other candidates.",
)
@click.option("--words/--no-words", default=True, help="Induce word vectors and semantics too.")
@click.option(
    "--memory",
    type=options.POSITIVE,
    default=512,
    metavar="N",
    help="MiB of counts to hold before spilling.",
)
@click.option(
    "--work",
    type=options.PATH,
    metavar="FOLDER",
    help="Keep finished batches here, for later runs to reuse.",
)
@click.option(
    "--jobs",
    "-j",
    type=options.POSITIVE,
    metavar="N",
    help="Local workers; the default is one a core.",
)
@options.scheduler
def command(
    inputs: tuple[str, ...],
    output: Path,
    model: Path | None,
    source_format: str | None,
    encoding: str | None,
    max_damaged: float,
    limit: int | None,
    min_count: int,
    match_pronouns: bool,
    words: bool,
    memory: int,
    work: Path | None,
    jobs: int | None,
    scheduler: str | None,
) -> None:
    """Mine word associations from raw text.

    Reads MediaWiki XML dumps, WikiExtractor output, JSON lines with a "text" field, and plain
    text. If a run is interrupted, the same command resumes it.
    """
    with connect(scheduler) as client, progress_bars() as progress:
        miner = Miner(
            pipeline=load(model) if model else None,
            match_pronouns=match_pronouns,
            min_count=min_count,
            words=words,
            memory=memory,
            jobs=jobs or usable_cores(),
            client=client,
        )
        table = miner.mine(
            inputs,
            output,
            format=checked_format(source_format, get_args(TextFormat)) if source_format else None,
            encoding=encoding,
            limit=limit,
            max_damaged=max_damaged,
            work=work,
            progress=progress,
        )
    say(f"{output}: {table.summary()}")
