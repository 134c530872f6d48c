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
from typing import Annotated, Any, Literal, cast

import typer

import corefx
from corefx import lab
from corefx.base.atomic import check_output, write_atomically
from corefx.base.errors import CorefxError, InputError, UsageError
from corefx.cli.console import progress_bars, say
from corefx.clustering.pair_files import read_score_file
from corefx.clustering.samplers import GIBBS_SAMPLERS, SamplerOption
from corefx.engine import PROPOSERS
from corefx.formats.names import corpus_format
from corefx.lab.workloads import Workload

NAMES = (*GIBBS_SAMPLERS, *PROPOSERS)
Format = Literal["table", "json", "csv"]


def command(
    corpus: Annotated[
        str | None,
        typer.Argument(help="A labelled corpus. Without it or --scores, a synthetic problem."),
    ] = None,
    proposer: Annotated[
        list[str] | None,
        typer.Option(
            "--proposer",
            "-p",
            metavar="NAME",
            help=f"{', '.join(NAMES)}, or your own as FILE.py:Name or module:Name. "
            "May be repeated.  [default: the built-in ones]",
        ),
    ] = None,
    scores: Annotated[
        str | None,
        typer.Option(
            metavar="FILE",
            help="Your own pair scores: a matrix as .npy or SciPy's .npz, or a table of edges.",
        ),
    ] = None,
    absent: Annotated[
        float | None, typer.Option(help="The score of the pairs that they leave out.")
    ] = None,
    model: Annotated[
        Path | None,
        typer.Option("--model", "-m", help="The model that scores the corpus.  [default: English]"),
    ] = None,
    source_format: Annotated[
        str | None, typer.Option("--from", metavar="FORMAT", help="The corpus's format.")
    ] = None,
    documents: Annotated[
        int | None, typer.Option(min=1, help="Use only the corpus's first documents.")
    ] = None,
    items: Annotated[int | None, typer.Option(help="Synthetic items.  [default: 200]")] = None,
    cluster_size: Annotated[
        int | None, typer.Option(help="Their mean cluster size.  [default: 5]")
    ] = None,
    noise: Annotated[
        float | None, typer.Option(help="The noise on their scores of ±1.  [default: 0.7]")
    ] = None,
    seed: Annotated[
        int | None, typer.Option(help="The seed that makes them.  [default: 0]")
    ] = None,
    seeds: Annotated[int, typer.Option(help="Walks with each proposer.")] = 5,
    steps_per_item: Annotated[float, typer.Option(help="The length of a walk.")] = 200,
    start: Annotated[
        Literal["singletons", "greedy", "random"], typer.Option(help="Where searches start.")
    ] = "singletons",
    temperature: Annotated[
        float | None,
        typer.Option(
            help="Where cooling starts and samples are drawn.  [default: 1, or the model's]"
        ),
    ] = None,
    target: Annotated[
        float | None, typer.Option(help="The score to time.  [default: 90% of the best reached]")
    ] = None,
    samples: Annotated[
        int | None,
        typer.Option(help="Samples for each seed; 0 for none.  [default: 250, or fewer if large]"),
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Write to this file.")
    ] = None,
    to: Annotated[
        Format | None, typer.Option(help="[default: by the output's suffix, or table]")
    ] = None,
    plots: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="Draw the plots here.")
    ] = None,
) -> None:
    """Compare proposers, on a synthetic problem, your own scores, or a corpus with a model.

    It reports speed, acceptance, the gap to the best score and F1 against steps and time, the time
    to reach a score, and effective samples a second, with intervals over seeds.
    """
    output = None if str(output) == "-" else output
    _check_plots(plots)
    shape = {"n_items": items, "cluster_size": cluster_size, "noise": noise, "seed": seed}
    chosen = {name: _find_proposer(name) for name in proposer or ()}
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
