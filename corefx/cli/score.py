"""corefx score"""

import json
import warnings
from collections.abc import Iterable, Iterator
from typing import Annotated, Any, Literal

import typer

from corefx import __version__
from corefx.base.atomic import check_output
from corefx.base.errors import CorefxWarning, UsageError
from corefx.cli.console import progress_bars
from corefx.document.document import Document
from corefx.formats.streams import open_output
from corefx.metrics.comparison import Comparison, repeated_spans
from corefx.metrics.pairing import paired_files
from corefx.metrics.scorer import checked_scores
from corefx.metrics.scores import Scores
from corefx.metrics.settings import Match, Preset, Settings, Singletons, Zeros
from corefx.metrics.summary import as_text, summarize


def command(
    key: Annotated[str, typer.Argument(metavar="KEY", help="The gold annotation.")],
    response: Annotated[
        str, typer.Argument(metavar="RESPONSE", help="A system's output, or - for standard input.")
    ],
    match: Annotated[
        Match | None, typer.Option(help="When two mentions are the same.  [default: exact]")
    ] = None,
    singletons: Annotated[
        Singletons | None, typer.Option(help="Entities of one mention.  [default: drop]")
    ] = None,
    zeros: Annotated[
        Zeros | None, typer.Option(help="How zero mentions are paired.  [default: position]")
    ] = None,
    preset: Annotated[
        Preset | None, typer.Option(help="Use the defaults of this official scorer.")
    ] = None,
    by: Annotated[
        list[str] | None,
        typer.Option(metavar="<document|genre>", help="Add scores for each. May be repeated."),
    ] = None,
    intervals: Annotated[
        bool, typer.Option("--intervals", help="Add 95% bootstrap intervals.")
    ] = False,
    against: Annotated[
        str | None, typer.Option(metavar="RESPONSE", help="Test the gain over another system.")
    ] = None,
    report: Annotated[
        str | None, typer.Option(metavar="FILE.html", help="Write a page that shows the errors.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print fractions as JSON.")] = False,
    source_format: Annotated[
        str | None,
        typer.Option("--from", metavar="FORMAT", help="conllu, conll2012, semeval or jsonl."),
    ] = None,
    encoding: Annotated[
        str | None, typer.Option(metavar="NAME", help="Of the files.  [default: recognised]")
    ] = None,
    on_error: Annotated[
        Literal["stop", "skip"], typer.Option(help="What to do with a bad document.")
    ] = "stop",
) -> None:
    """Score a response against a key. Each may be in any corpus format.

    \b
      corefx score dev.conllu out.conllu
      corefx score dev.conllu out.conllu --preset corefud --by genre --intervals
      corefx score dev.conllu out.conllu --against baseline.conllu --report errors.html
    """
    settings = Settings.choose(preset=preset, match=match, singletons=singletons, zeros=zeros)
    if unknown := set(by or ()) - {"document", "genre"}:
        raise UsageError(f"--by takes document or genre, not {min(unknown)!r}")
    if report and not report.lower().endswith((".html", ".htm")):
        raise UsageError("--report writes a web page: end its name in .html")
    if report:
        check_output(report, [key, response, against])
    if [key, key if against else None, response, against].count("-") > 1:
        raise UsageError("standard input can be read only once")

    def pairs(path: str) -> Iterator[tuple[Document, Document]]:
        return paired_files(key, path, settings, source_format, encoding, skips=on_error == "skip")

    shown = list(pairs(response)) if report else []
    scores = _score(shown or pairs(response), settings, key)
    baseline = _score(pairs(against), settings, key) if against else None
    summary: dict[str, Any] = summarize(scores, by or [], intervals, baseline)
    summary["settings"]["version"] = __version__
    if report:
        from corefx.results.views.error_page import write_error_page

        write_error_page(report, shown, settings)
    with open_output("-") as output:
        output.write(f"{json.dumps(summary, indent=2) if as_json else as_text(summary)}\n".encode())


def _score(pairs: Iterable[tuple[Document, Document]], settings: Settings, key: str) -> Scores:
    comparisons: list[Comparison] = []
    repeats: list[str] = []
    with progress_bars() as progress:
        for pair in pairs:
            comparisons.append(Comparison.of(*pair, settings))
            repeats += repeated_spans(pair, comparisons[-1])
            progress("Scoring documents", len(comparisons), None)
    if repeats:
        more = f" ({len(repeats) - 1:,} more like it)" if repeats[1:] else ""
        warnings.warn(f"{repeats[0]}{more}", CorefxWarning, stacklevel=1)
    return checked_scores(comparisons, settings, key)
