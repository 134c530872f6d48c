"""corefx score"""

import json
import warnings
from collections.abc import Iterable, Iterator
from typing import Any, Literal, get_args

import click

from corefx import __version__
from corefx.base.atomic import check_output
from corefx.base.errors import CorefxWarning, UsageError
from corefx.cli import options
from corefx.cli.console import progress_bars
from corefx.document.document import Document
from corefx.formats.streams import open_output
from corefx.metrics.comparison import Comparison, repeated_spans
from corefx.metrics.pairing import paired_files
from corefx.metrics.scorer import checked_scores
from corefx.metrics.scores import Scores
from corefx.metrics.settings import Match, Preset, Settings, Singletons, Zeros
from corefx.metrics.summary import as_text, summarize


@click.command()
@click.argument("key", help="The gold annotation.")
@click.argument("response", help="A system's output, or - for standard input.")
@click.option(
    "--match",
    type=click.Choice(get_args(Match)),
    help="When two mentions are the same.  [default: exact]",
)
@click.option(
    "--singletons",
    type=click.Choice(get_args(Singletons)),
    help="Entities of one mention.  [default: drop]",
)
@click.option(
    "--zeros",
    type=click.Choice(get_args(Zeros)),
    help="How zero mentions are paired.  [default: position]",
)
@click.option(
    "--preset",
    type=click.Choice(get_args(Preset)),
    help="Use the defaults of this official scorer.",
)
@click.option(
    "--by",
    type=click.Choice(["document", "genre"]),
    multiple=True,
    help="Add scores for each. May be repeated.",
)
@click.option("--intervals", is_flag=True, help="Add 95% bootstrap intervals.")
@click.option("--against", metavar="RESPONSE", help="Test the gain over another system.")
@click.option("--report", metavar="FILE.html", help="Write a page that shows the errors.")
@click.option("--json", "as_json", is_flag=True, help="Print fractions as JSON.")
@options.source_format("conllu, conll2012, semeval or jsonl.")
@options.encoding
@options.on_error
def command(
    key: str,
    response: str,
    match: Match | None,
    singletons: Singletons | None,
    zeros: Zeros | None,
    preset: Preset | None,
    by: tuple[str, ...],
    intervals: bool,
    against: str | None,
    report: str | None,
    as_json: bool,
    source_format: str | None,
    encoding: str | None,
    on_error: Literal["stop", "skip"],
) -> None:
    """Score a response against a key. Each may be in any corpus format.

    \b
      corefx score dev.conllu out.conllu
      corefx score dev.conllu out.conllu --preset corefud --by genre --intervals
      corefx score dev.conllu out.conllu --against baseline.conllu --report errors.html
    """
    settings = Settings.choose(preset=preset, match=match, singletons=singletons, zeros=zeros)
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
    summary: dict[str, Any] = summarize(scores, list(by), intervals, baseline)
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
