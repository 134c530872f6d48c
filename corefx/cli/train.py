"""`corefx train`: a corpus in, a complete pipeline out."""

from typing import Literal

import click

from corefx.base.atomic import check_output
from corefx.cli import options, training_options
from corefx.cli.console import progress_bars, say
from corefx.cli.training_options import Files, one_of
from corefx.engine import PROPOSERS, SIGNALS, UPDATES
from corefx.resolvers.registry import MethodName
from corefx.training.train import init_path, train


@click.command()
@training_options.corpus
@options.output("The model to write.", required=True)
@training_options.method
@training_options.init
@click.option(
    "--dev", multiple=True, metavar="CORPUS", help="Score this corpus after each pass. Repeatable."
)
@training_options.syntax
@training_options.mentions
@training_options.thorough
@click.option(
    "--effort",
    type=click.Choice(["high", "max"]),
    help="max also trains heads on a transformer. The default is high.",
)
@click.option("--encoder", metavar="NAME", help="For max: a folder, or a name on the hub.")
@training_options.associations
@click.option(
    "--preset",
    type=click.Choice(["default", "linear", "paper"]),
    help="Our settings, the paper's linear model at its best, or that as printed.",
)
@click.option("--proposer", metavar="NAME", help=one_of(PROPOSERS))
@click.option("--update", metavar="NAME", help=one_of(UPDATES))
@click.option("--signal", metavar="NAME", help=one_of(SIGNALS))
@click.option("--steps", type=options.POSITIVE, metavar="N", help="Steps for each document.")
@click.option(
    "--steps-per-mention", type=options.POSITIVE, metavar="N", help="Steps for each mention."
)
@click.option("--passes", type=options.POSITIVE, metavar="N", help="Passes over the corpus.")
@click.option("--early-stopping", is_flag=True, help="Keep the pass that is best on --dev.")
@click.option(
    "--patience", type=options.POSITIVE, metavar="N", help="Stop early after N passes with no gain."
)
@click.option(
    "--ranker-passes",
    type=options.POSITIVE,
    metavar="N",
    help="The ranker's passes over the corpus.",
)
@click.option("--learning-rate", type=float, metavar="RATE", help="The ranker's, at its peak.")
@click.option(
    "--dropout", type=float, metavar="SHARE", help="Of the ranker's features of a mention."
)
@training_options.corpus_name
@options.seed("The same seed gives the same model.")
@training_options.source_format
@options.encoding
@options.on_error
def command(
    corpus: tuple[str, ...],
    output: str,
    method: MethodName,
    init: str | None,
    dev: tuple[str, ...],
    syntax: tuple[str, ...],
    mentions: Literal["detect", "given"],
    thorough: bool,
    effort: Literal["high", "max"] | None,
    encoder: str | None,
    associations: str | None,
    preset: Literal["default", "linear", "paper"] | None,
    proposer: str | None,
    update: str | None,
    signal: str | None,
    steps: int | None,
    steps_per_mention: int | None,
    passes: int | None,
    early_stopping: bool,
    patience: int | None,
    ranker_passes: int | None,
    learning_rate: float | None,
    dropout: float | None,
    corpus_name: tuple[str, ...],
    seed: int,
    source_format: str | None,
    encoding: str | None,
    on_error: Literal["stop", "skip"],
) -> None:
    """Train a complete pipeline: tagger, parser, mention detector and resolver.

    A corpus without syntax borrows the English tagger and parser. The methods ainf and unsel read
    no labels: ainf needs no corpus, and unsel takes raw text too.

    \b
      corefx train train.conllu --dev dev.conllu -o my.model
      corefx train few.conllu --init shipped -o adapted.model
      corefx train train.conllu --preset paper --update mira -o paper.model
      corefx train --method unsel --associations wiki.assoc texts/ -o unsel.model
    """
    files = Files.of(corpus, syntax, dev)
    inputs = [*files.corpus, *files.syntax, *files.dev, associations, init and init_path(init)]
    check_output(output, inputs, kind=("a model", b"PK\3\4"))
    settings = {
        "associations": associations,
        "preset": preset,
        "proposer": proposer,
        "update": update,
        "signal": signal,
        "steps": steps,
        "steps_per_mention": steps_per_mention,
        "passes": passes,
        "early_stopping": early_stopping or None,
        "patience": patience,
        "ranker_passes": ranker_passes,
        "learning_rate": learning_rate,
        "dropout": dropout,
    }
    documents, treebanks, held_out = files.documents(source_format, encoding, on_error)
    with progress_bars() as progress:
        pipeline = train(
            documents,
            method,
            init=init,
            syntax=treebanks,
            dev=held_out,
            mentions=mentions,
            thorough=thorough,
            effort=effort,
            encoder=encoder,
            seed=seed,
            corpus_names=corpus_name,
            progress=progress,
            **{name: value for name, value in settings.items() if value is not None},
        )
    pipeline.save(output)
    say(f"Wrote {output}")
