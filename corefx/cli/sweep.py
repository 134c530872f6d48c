"""`corefx sweep`: a fit for each combination of settings, and the best model."""

import warnings
from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Option

from corefx.base.errors import CorefxWarning
from corefx.cli import training_options as options
from corefx.cli.console import progress_bars, say
from corefx.integrations.dask import connect
from corefx.training.corpora import Corpora
from corefx.training.preparation import Recipe
from corefx.training.sweep import report
from corefx.training.sweep.grid import label, parse_grid
from corefx.training.sweep.journal import BEST_MODEL, check_folder, is_own_file, open_journal
from corefx.training.sweep.run import Sweep
from corefx.training.train import init_path, open_init


def command(
    output: Annotated[
        Path, Option("--output", "-o", metavar="FOLDER", help="For the results and the best model.")
    ],
    dev: Annotated[list[str], Option(metavar="CORPUS", help="What the fits are scored on.")],
    assignments: Annotated[
        list[str],
        Option("--set", metavar="NAME=A,B", help="A resolver's option and its values. Repeatable."),
    ],
    corpus: options.Corpus = None,
    jobs: Annotated[int, Option("--jobs", "-j", min=1, metavar="N", help="Threads to use.")] = 1,
    scheduler: Annotated[
        str | None, Option(metavar="ADDRESS", help="Fit on the Dask cluster of this scheduler.")
    ] = None,
    method: options.Method = "samplerank",
    init: options.Init = None,
    syntax: options.Syntax = None,
    mentions: options.Mentions = "detect",
    thorough: options.Thorough = False,
    associations: options.Associations = None,
    corpus_name: options.CorpusName = None,
    seed: Annotated[
        int, Option(min=0, metavar="N", help="Of the front end, and of fits without their own.")
    ] = 0,
    source_format: options.SourceFormat = None,
    encoding: options.Encoding = None,
    on_error: options.OnError = "stop",
) -> None:
    """Train the front end once, and a resolver for each combination of the --set values.

    Run again with the same folder, it makes only the fits that the folder lacks.

    \b
      corefx sweep train.conllu --dev dev.conllu --set update=cw,mira --set seed=0,1,2 -o runs
      corefx sweep train.conllu --dev dev.conllu --set dropout=0.1,0.25,0.4 -o runs --jobs 3
    """
    check_folder(output)
    recipe = Recipe(open_init(init), mentions, thorough, seed, corpus_name or ())
    sweep = Sweep(method, parse_grid(assignments), recipe, associations)
    files = options.Files.of(corpus, syntax, dev, skip=partial(is_own_file, output))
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
