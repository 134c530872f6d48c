"""`corefx train`: a corpus in, a complete pipeline out."""

from typing import Annotated, Literal

from typer import Option

from corefx.base.atomic import check_output
from corefx.cli import training_options as options
from corefx.cli.console import progress_bars, say
from corefx.cli.training_options import one_of
from corefx.engine import PROPOSERS, SIGNALS, UPDATES
from corefx.training.train import init_path, train


def command(
    output: Annotated[str, Option("--output", "-o", metavar="FILE", help="The model to write.")],
    corpus: options.Corpus = None,
    method: options.Method = "samplerank",
    init: options.Init = None,
    dev: Annotated[
        list[str] | None,
        Option(metavar="CORPUS", help="Score this corpus after each pass. Repeatable."),
    ] = None,
    syntax: options.Syntax = None,
    mentions: options.Mentions = "detect",
    thorough: options.Thorough = False,
    effort: Annotated[
        Literal["high", "max"] | None,
        Option(help="max also trains heads on a transformer. The default is high."),
    ] = None,
    encoder: Annotated[
        str | None, Option(metavar="NAME", help="For max: a folder, or a name on the hub.")
    ] = None,
    associations: options.Associations = None,
    preset: Annotated[
        Literal["default", "linear", "paper"] | None,
        Option(help="Our settings, the paper's linear model at its best, or that as printed."),
    ] = None,
    proposer: Annotated[str | None, Option(metavar="NAME", help=one_of(PROPOSERS))] = None,
    update: Annotated[str | None, Option(metavar="NAME", help=one_of(UPDATES))] = None,
    signal: Annotated[str | None, Option(metavar="NAME", help=one_of(SIGNALS))] = None,
    steps: Annotated[
        int | None, Option(min=1, metavar="N", help="Steps for each document.")
    ] = None,
    steps_per_mention: Annotated[
        int | None, Option(min=1, metavar="N", help="Steps for each mention.")
    ] = None,
    passes: Annotated[
        int | None, Option(min=1, metavar="N", help="Passes over the corpus.")
    ] = None,
    early_stopping: Annotated[
        bool, Option("--early-stopping", help="Keep the pass that is best on --dev.")
    ] = False,
    patience: Annotated[
        int | None, Option(min=1, metavar="N", help="Stop early after N passes with no gain.")
    ] = None,
    ranker_passes: Annotated[
        int | None, Option(min=1, metavar="N", help="The ranker's passes over the corpus.")
    ] = None,
    learning_rate: Annotated[
        float | None, Option(metavar="RATE", help="The ranker's, at its peak.")
    ] = None,
    dropout: Annotated[
        float | None, Option(metavar="SHARE", help="Of the ranker's features of a mention.")
    ] = None,
    corpus_name: options.CorpusName = None,
    seed: Annotated[
        int, Option(min=0, metavar="N", help="The same seed gives the same model.")
    ] = 0,
    source_format: options.SourceFormat = None,
    encoding: options.Encoding = None,
    on_error: options.OnError = "stop",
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
    files = options.Files.of(corpus, syntax, dev)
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
            corpus_names=corpus_name or (),
            progress=progress,
            **{name: value for name, value in settings.items() if value is not None},
        )
    pipeline.save(output)
    say(f"Wrote {output}")
