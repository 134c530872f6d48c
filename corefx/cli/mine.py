"""corefx mine"""

from pathlib import Path
from typing import Annotated, get_args

from typer import Argument, Option

from corefx.base.cores import usable_cores
from corefx.cli.console import progress_bars, say
from corefx.formats.names import checked_format
from corefx.integrations.dask import connect
from corefx.mining.articles import TextFormat
from corefx.mining.miner import Miner
from corefx.pipeline.pipeline import load


def command(
    inputs: Annotated[list[str], Argument(help="Files, folders or -; they may be compressed.")],
    output: Annotated[Path, Option("--output", "-o", help="The table to write.")],
    model: Annotated[Path | None, Option(help="The model that finds the markables.")] = None,
    source_format: Annotated[
        str | None,
        Option("--from", metavar="FORMAT", help="text, jsonl, mediawiki or wikiextractor."),
    ] = None,
    encoding: Annotated[
        str | None, Option(metavar="NAME", help="Of the files.  [default: recognised]")
    ] = None,
    max_damaged: Annotated[
        float, Option(min=0, max=1, metavar="SHARE", help="Stop if more articles are unreadable.")
    ] = 0.05,
    limit: Annotated[int | None, Option(min=1, help="Mine only this many articles.")] = None,
    min_count: Annotated[int, Option(min=1, help="Rarer pairs score 0.")] = 1,
    match_pronouns: Annotated[
        bool, Option(help="Whether a repeated pronoun hides its other candidates.")
    ] = True,
    words: Annotated[bool, Option(help="Induce word vectors and semantics too.")] = True,
    memory: Annotated[int, Option(min=1, help="MiB of counts to hold before spilling.")] = 512,
    work: Annotated[
        Path | None, Option(help="Keep finished batches here, for later runs to reuse.")
    ] = None,
    jobs: Annotated[
        int | None, Option("--jobs", "-j", min=1, help="Local workers; the default is one a core.")
    ] = None,
    scheduler: Annotated[
        str | None, Option(metavar="ADDRESS", help="Run on this Dask scheduler's workers.")
    ] = None,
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
