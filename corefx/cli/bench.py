"""corefx bench"""

import json
import runpy
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from itertools import islice
from pathlib import Path
from typing import Any, Literal, cast

import click

import corefx
from corefx import lab
from corefx.base.atomic import check_output, write_atomically
from corefx.base.errors import CorefxError, InputError, UsageError
from corefx.cli import options
from corefx.cli.console import progress_bars, say
from corefx.clustering.pair_files import read_score_file
from corefx.clustering.samplers import GIBBS_SAMPLERS, SamplerOption
from corefx.engine import PROPOSERS
from corefx.formats.names import corpus_format
from corefx.lab.workloads import Workload

NAMES = (*GIBBS_SAMPLERS, *PROPOSERS)


@click.command()
@click.argument(
    "corpus", required=False, help="A labelled corpus. Without it or --scores, a synthetic problem."
)
@click.option(
    "--proposer",
    "-p",
    multiple=True,
    metavar="NAME",
    help=f"{', '.join(NAMES)}, or your own as FILE.py:Name or module:Name. "
    "May be repeated.  [default: the built-in ones]",
)
@click.option(
    "--scores",
    metavar="FILE",
    help="Your own pair scores: a matrix as .npy or SciPy's .npz, or a table of edges.",
)
@click.option("--absent", type=float, help="The score of the pairs that they leave out.")
@click.option(
    "--model",
    "-m",
    type=options.PATH,
    metavar="FILE",
    help="The model that scores the corpus.  [default: English]",
)
@options.source_format("The corpus's format.")
@click.option(
    "--documents", type=options.POSITIVE, metavar="N", help="Use only the corpus's first documents."
)
@click.option("--items", type=int, help="Synthetic items.  [default: 200]")
@click.option("--cluster-size", type=int, help="Their mean cluster size.  [default: 5]")
@click.option("--noise", type=float, help="The noise on their scores of ±1.  [default: 0.7]")
@click.option("--seed", type=int, help="The seed that makes them.  [default: 0]")
@click.option("--seeds", type=int, default=5, help="Walks with each proposer.")
@click.option("--steps-per-item", type=float, default=200, help="The length of a walk.")
@click.option(
    "--start",
    type=click.Choice(["singletons", "greedy", "random"]),
    default="singletons",
    help="Where searches start.",
)
@click.option(
    "--temperature",
    type=float,
    help="Where cooling starts and samples are drawn.  [default: 1, or the model's]",
)
@click.option("--target", type=float, help="The score to time.  [default: 90% of the best reached]")
@click.option(
    "--samples",
    type=int,
    help="Samples for each seed; 0 for none.  [default: 250, or fewer if large]",
)
@options.output("Write to this file.", type=options.PATH)
@click.option(
    "--to",
    type=click.Choice(["table", "json", "csv"]),
    help="[default: by the output's suffix, or table]",
)
@click.option("--plots", type=options.PATH, metavar="FOLDER", help="Draw the plots here.")
def command(
    corpus: str | None,
    proposer: tuple[str, ...],
    scores: str | None,
    absent: float | None,
    model: Path | None,
    source_format: str | None,
    documents: int | None,
    items: int | None,
    cluster_size: int | None,
    noise: float | None,
    seed: int | None,
    seeds: int,
    steps_per_item: float,
    start: Literal["singletons", "greedy", "random"],
    temperature: float | None,
    target: float | None,
    samples: int | None,
    output: Path | None,
    to: str | None,
    plots: Path | None,
) -> None:
    """Compare samplers, on a synthetic problem, your own scores, or a corpus with a model.

    It reports speed, acceptance, the gap to the best score and F1 against steps and time, the time
    to reach a score, and effective samples a second, with intervals over seeds.
    """
    output = None if str(output) == "-" else output
    _check_plots(plots)
    shape = {"n_items": items, "cluster_size": cluster_size, "noise": noise, "seed": seed}
    chosen = {name: _find_proposer(name) for name in proposer}
    places = [name.rpartition(":")[0] for name in chosen]
    plugins = [getattr(sys.modules.get(place), "__file__", place) for place in places]
    check_output(output or "-", [corpus, scores, model, *plugins])
    if scores is None and absent is None:
        workload = _workload(corpus, source_format, model, documents, shape)
    else:
        workload = _own_scores(
            scores, absent, [corpus, source_format, model, documents, *shape.values()]
        )
    with progress_bars() as progress, _blaming_plugins():
        report = lab.bench(
            workload,
            chosen or None,
            seeds=seeds,
            steps_per_item=steps_per_item,
            start=start,
            temperature=temperature,
            target=target,
            samples=samples,
            progress=progress,
        )
    text = _render(report, to or (output.suffix[1:].lower() if output else "table"))
    if output is None:
        sys.stdout.write(text)
    else:
        with write_atomically(output) as stream:
            stream.write(text.encode())
    for path in report.plot(plots) if plots else ():
        say(f"wrote {path}")


def _check_plots(plots: Path | None) -> None:
    """Fail now, and not after a long run."""
    if plots:
        import_module("corefx.lab.plots")
        if taken := next((path for path in (plots, *plots.parents) if path.is_file()), None):
            raise UsageError(f"--plots takes a folder, but {taken} is a file")


def _own_scores(path: str | None, absent: float | None, others: list[Any]) -> Workload:
    if path is None:
        raise UsageError("--absent needs --scores")
    if any(other is not None for other in others):
        raise UsageError("--scores goes with neither a corpus nor a synthetic problem's options")
    try:
        return lab.scores(read_score_file(path), absent=absent)
    except InputError as error:
        raise InputError(error.cause, error.path or path, error.line) from None


def _workload(
    corpus: str | None,
    format: str | None,
    model: Path | None,
    documents: int | None,
    shape: dict[str, Any],
) -> Workload:
    given = {name: value for name, value in shape.items() if value is not None}
    if corpus is None:
        if format or model or documents:
            raise UsageError("--from, --model and --documents need a corpus")
        return lab.synthetic(**given)
    if given:
        raise UsageError("--items, --cluster-size, --noise and --seed do not go with a corpus")
    try:
        chosen = islice(corefx.read(corpus, format=corpus_format(format)), documents)
        return lab.corpus(chosen, corefx.load(model))
    except InputError as error:
        raise InputError(error.cause, error.path or corpus, error.line) from None


def _render(report: lab.Report, form: str) -> str:
    if form == "json":
        return json.dumps(report.to_dict(), indent=2, allow_nan=False) + "\n"
    return report.to_csv() if form == "csv" else f"{report}\n"


def _find_proposer(name: str) -> SamplerOption:
    if name in NAMES:
        return cast(SamplerOption, name)
    place, _, attribute = name.rpartition(":")
    if not place or not attribute:
        raise UsageError(
            f"a proposer is one of {', '.join(NAMES)}, FILE.py:Name or module:Name, not {name!r}"
        )
    with _blaming_plugins():
        found: SamplerOption | None = _names_in(place).get(attribute)
    if found is None:
        raise UsageError(f"{place} defines no {attribute}")
    return found


def _names_in(place: str) -> dict[str, Any]:
    return runpy.run_path(place) if place.endswith(".py") else vars(import_module(place))


@contextmanager
def _blaming_plugins() -> Iterator[None]:
    """Report an exception in the user's code as one line, with its file and line."""
    try:
        yield
    except (CorefxError, OSError, MemoryError):
        raise
    except SyntaxError as error:
        raise InputError(error.msg, error.filename, error.lineno) from None
    except Exception as error:
        ours = (str(Path(corefx.__file__).parent), "csrc", "corefx", "<")
        frames = traceback.extract_tb(error.__traceback__)
        theirs = [
            frame
            for frame in frames
            if not frame.filename.startswith(ours)
            and not any(word in frame.filename for word in ("importlib", "runpy", "pkgutil"))
        ]
        place = (theirs[0].filename, theirs[0].lineno) if theirs else ()
        raise InputError(f"{type(error).__name__}: {error}", *place) from None
