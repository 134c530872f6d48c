"""`corefx train`: a corpus in, a complete pipeline out."""

from collections.abc import Iterable
from typing import Annotated, Literal

from typer import Argument, Option

from corefx.base.atomic import check_output
from corefx.cli.console import progress_bars, say
from corefx.engine import PROPOSERS, SIGNALS, UPDATES
from corefx.formats.batch import INPUT_FORMATS
from corefx.formats.encodings import checked_encoding
from corefx.formats.files import list_files
from corefx.formats.names import checked_format
from corefx.pipeline.pipeline import ENGLISH_MODEL
from corefx.resolvers.registry import METHODS
from corefx.training.corpora import read_corpus
from corefx.training.train import train


def _one_of(names: Iterable[str]) -> str:
    *others, last = names
    return f"{', '.join(others)} or {last}."


def command(
    output: Annotated[str, Option("--output", "-o", metavar="FILE", help="The model to write.")],
    corpus: Annotated[
        list[str] | None,
        Argument(metavar="[CORPUS]...", help="Files or folders, or - for standard input."),
    ] = None,
    method: Annotated[str, Option(metavar="NAME", help=_one_of(METHODS))] = "samplerank",
    init: Annotated[
        str | None, Option(metavar="MODEL", help="Continue from a model file, or from `shipped`.")
    ] = None,
    dev: Annotated[
        list[str] | None,
        Option(metavar="CORPUS", help="Score this corpus after each pass. Repeatable."),
    ] = None,
    syntax: Annotated[
        list[str] | None,
        Option(metavar="TREEBANK", help="More trees for the tagger and parser. Repeatable."),
    ] = None,
    mentions: Annotated[
        Literal["detect", "given"], Option(help="How the model will mostly be used.")
    ] = "detect",
    thorough: Annotated[
        bool, Option("--thorough", help="Train longer, and on short excerpts too.")
    ] = False,
    associations: Annotated[
        str | None, Option(metavar="FILE", help="A table from `corefx mine`.")
    ] = None,
    preset: Annotated[
        Literal["default", "linear", "paper"] | None,
        Option(help="Our settings, the paper's linear model at its best, or that as printed."),
    ] = None,
    proposer: Annotated[str | None, Option(metavar="NAME", help=_one_of(PROPOSERS))] = None,
    update: Annotated[str | None, Option(metavar="NAME", help=_one_of(UPDATES))] = None,
    signal: Annotated[str | None, Option(metavar="NAME", help=_one_of(SIGNALS))] = None,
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
    corpus_name: Annotated[
        list[str] | None,
        Option(metavar="TEXT", help="A name of the data, for `corefx info`. Repeatable."),
    ] = None,
    seed: Annotated[
        int, Option(min=0, metavar="N", help="The same seed gives the same model.")
    ] = 0,
    source_format: Annotated[
        str | None, Option("--from", metavar="FORMAT", help="The corpus's format.")
    ] = None,
    encoding: Annotated[
        str | None, Option(metavar="NAME", help="Of the inputs.  [default: recognised]")
    ] = None,
    on_error: Annotated[
        Literal["stop", "skip"], Option(help="At a bad document: stop, or report it and go on.")
    ] = "stop",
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
    files, dev_files, treebanks = (list_files(paths or []) for paths in (corpus, dev, syntax))
    start = ENGLISH_MODEL if init == "shipped" else init
    inputs = [*files, *dev_files, *treebanks, associations, start]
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
    format = source_format and checked_format(source_format, INPUT_FORMATS)
    encoding = encoding and checked_encoding(encoding)
    with progress_bars() as progress:
        pipeline = train(
            read_corpus(files, format, on_error, encoding),
            method,
            init=init,
            syntax=read_corpus(treebanks, None, on_error, encoding),
            dev=read_corpus(dev_files, None, on_error, encoding),
            mentions=mentions,
            thorough=thorough,
            seed=seed,
            corpus_names=corpus_name or (),
            progress=progress,
            **{name: value for name, value in settings.items() if value is not None},
        )
    pipeline.save(output)
    say(f"Wrote {output}")
