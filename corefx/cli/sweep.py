"""`corefx sweep`: a fit for each combination of settings, and the best model."""

import warnings
from functools import partial
from pathlib import Path
from typing import Literal

import click

from corefx.base.errors import CorefxWarning
from corefx.cli import options, training_options
from corefx.cli.console import progress_bars, say
from corefx.cli.training_options import Files
from corefx.integrations.dask import connect
from corefx.resolvers.registry import MethodName
from corefx.training.corpora import Corpora
from corefx.training.preparation import Recipe
from corefx.training.sweep import report
from corefx.training.sweep.grid import label, parse_grid
from corefx.training.sweep.journal import BEST_MODEL, check_folder, is_own_file, open_journal
from corefx.training.sweep.run import Sweep
from corefx.training.train import init_path, open_init


@click.command()
@training_options.corpus
@options.output("For the results and the best model.", "FOLDER", type=options.PATH, required=True)
@click.option(
    "--dev", multiple=True, required=True, metavar="CORPUS", help="What the fits are scored on."
)
@click.option(
    "--set",
    "assignments",
    multiple=True,
    required=True,
    metavar="NAME=A,B",
    help="A resolver's option and its values. Repeatable.",
)
@options.jobs
@options.scheduler
@training_options.method
@training_options.init
@training_options.syntax
@training_options.mentions
@training_options.thorough
@training_options.associations
@training_options.corpus_name
@options.seed("Of the front end, and of fits without their own.")
@training_options.source_format
@options.encoding
@options.on_error
def command(
    corpus: tuple[str, ...],
    output: Path,
    dev: tuple[str, ...],
    assignments: tuple[str, ...],
    jobs: int,
    scheduler: str | None,
    method: MethodName,
    init: str | None,
    syntax: tuple[str, ...],
    mentions: Literal["detect", "given"],
    thorough: bool,
    associations: str | None,
    corpus_name: tuple[str, ...],
    seed: int,
    source_format: str | None,
    encoding: str | None,
    on_error: Literal["stop", "skip"],
) -> None:
    """Train the front end once, and a resolver for each combination of the --set values.

    Run again with the same folder, it makes only the fits that the folder lacks.

    \b
      corefx sweep train.conllu --dev dev.conllu --set update=cw,mira --set seed=0,1,2 -o runs
      corefx sweep train.conllu --dev dev.conllu --set dropout=0.1,0.25,0.4 -o runs --jobs 3
    """
    check_folder(output)
    recipe = Recipe(open_init(init), mentions, thorough, seed, corpus_name)
    sweep = Sweep(method, parse_grid(assignments), recipe, associations)
    files = Files.of(corpus, syntax, dev, skip=partial(is_own_file, output))
    with connect(scheduler) as client, progress_bars() as progress:
        corpora = Corpora.read(*files.documents(source_format, encoding, on_error))
        with open_journal(output, sweep.inputs(corpora, init and init_path(init))) as journal:
            sweep.run(journal, corpora, jobs, client, progress)
            report.write_results(journal)
            report.write_summary(journal)
            try:
                report.write_plot(journal)
            except ImportError:
                cause = "for the plot, pip install 'corefx[plot]' and run this again"
                warnings.warn(cause, CorefxWarning, stacklevel=1)
    print(*report.summary_lines(journal), sep="\n")
    say(f"Wrote {output / BEST_MODEL}, with {label(report.shown(journal, journal.best))}")
