"""`corefx resolve`: text or corpora in, entities out."""

import sys
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, Option

from corefx.base.atomic import check_output
from corefx.base.errors import InputError, UsageError
from corefx.base.progress import Progress, silent
from corefx.cli.console import progress_bars
from corefx.cli.output import Output, Results, format_of_output
from corefx.document.document import Document
from corefx.formats.batch import INPUT_FORMATS, BatchReader, Entry
from corefx.formats.encodings import checked_encoding
from corefx.formats.files import list_files
from corefx.formats.names import TEXT, checked_format
from corefx.integrations.dask import connect
from corefx.pipeline.pipeline import load
from corefx.results.resolution import Resolution
from corefx.results.rewriting import DEFAULT_THRESHOLD

_CORPUS_FORMATS = "jsonl, conllu, conll2012 or semeval"


def command(
    inputs: Annotated[
        list[str] | None,
        Argument(metavar="[INPUT]...", help="Files or folders; none, or -, for standard input."),
    ] = None,
    output: Annotated[
        str,
        Option(
            "--output",
            "-o",
            metavar="FILE",
            help="Its name chooses the format.",
            show_default=False,
        ),
    ] = "-",
    model: Annotated[
        str | None, Option("--model", "-m", metavar="FILE", help="[default: the English model]")
    ] = None,
    mentions: Annotated[
        Literal["detect", "given"], Option(help="Find the mentions, or take the input's spans.")
    ] = "detect",
    rewrite: Annotated[bool, Option("--rewrite", help="Replace pronouns by names.")] = False,
    threshold: Annotated[
        float | None,
        Option(
            metavar="0..1", help=f"Rewrite only links this sure.  [default: {DEFAULT_THRESHOLD}]"
        ),
    ] = None,
    singletons: Annotated[
        Literal["keep", "drop"] | None,
        Option(help="Entities with one mention.  [default: keep in corpora, else drop]"),
    ] = None,
    effort: Annotated[
        Literal["low", "medium", "high"], Option(help="Less is faster, and less accurate.")
    ] = "high",
    source_format: Annotated[
        str | None, Option("--from", metavar="FORMAT", help=f"text, {_CORPUS_FORMATS}.")
    ] = None,
    target_format: Annotated[
        str | None, Option("--to", metavar="FORMAT", help=f"text, html, {_CORPUS_FORMATS}.")
    ] = None,
    encoding: Annotated[
        str | None, Option(metavar="NAME", help="Of the inputs.  [default: recognised]")
    ] = None,
    lossy: Annotated[
        bool, Option("--lossy", help="Cut or drop given mentions that the output cannot hold.")
    ] = False,
    on_error: Annotated[
        Literal["stop", "skip"], Option(help="At a bad document: stop, or report it and go on.")
    ] = "stop",
    jobs: Annotated[int, Option("--jobs", "-j", min=1, metavar="N", help="Threads to use.")] = 1,
    scheduler: Annotated[
        str | None, Option(metavar="ADDRESS", help="Run on this Dask cluster.")
    ] = None,
) -> None:
    """Find who and what each mention refers to, in text or in a corpus.

    Plain text is shown with its entities marked. JSON lines and corpora come back in their own
    format. A name given with -o, such as out.html, out.jsonl or out.conllu, chooses another.

    \b
      corefx resolve story.txt
      corefx resolve story.txt --rewrite
      corefx resolve articles/ -o out.jsonl --jobs 4 --on-error skip
      corefx resolve dev.conllu -m my.model --mentions given -o out.conllu
    """
    format = format_of_output(output, target_format)
    threshold = _threshold(rewrite, threshold)
    reader = BatchReader(
        source_format and checked_format(source_format, INPUT_FORMATS),
        encoding and checked_encoding(encoding),
        "spans" if mentions == "given" else None,
    )
    files = _input_files(inputs or [], output, model)
    pipeline = load(model, effort=effort)
    first, entries = _peek(reader.read(files))
    if first is None and output != "-" and Path(output).is_file() and Path(output).stat().st_size:
        raise InputError(f"there are no documents, so {output} is kept", ", ".join(inputs or "-"))
    format = _output_format(format, first, rewrites=threshold is not None)
    keeps = None if singletons is None else singletons == "keep"
    is_batch = len(files) > 1 or (first is not None and first.format != TEXT)
    # A bar would be drawn over output that goes to the same terminal.
    bars = nullcontext(silent) if output == "-" and sys.stdout.isatty() else progress_bars()
    with connect(scheduler) as client, bars as progress:
        pipe = partial(
            pipeline.pipe, jobs=jobs, client=client, mentions=mentions, on_error=on_error
        )
        total = len(files) if first and first.format == TEXT else None
        results = _resolve(entries, pipe, total, progress)
        Output(output, format, keeps, threshold, is_batch, lossy).write(results)


def _threshold(rewrite: bool, threshold: float | None) -> float | None:
    if threshold is None:
        return DEFAULT_THRESHOLD if rewrite else None
    if not rewrite or not 0 <= threshold <= 1:
        raise UsageError("--threshold is a number from 0 to 1, and goes with --rewrite")
    return threshold


def _input_files(inputs: Sequence[str], output: str, model: str | None) -> list[str]:
    if not inputs and sys.stdin.isatty():
        raise UsageError("name a file or a folder, or pipe text in; --help shows examples")
    files = list_files(inputs or ["-"])
    check_output(output, [*files, model])
    return files


def _peek(entries: Iterator[Entry]) -> tuple[Entry | None, Iterator[Entry]]:
    """The first entry whose format is known, and all the entries."""
    held = []
    for entry in entries:
        held.append(entry)
        if entry.format != TEXT or not isinstance(entry.content, InputError):
            break
    return held[-1] if held else None, chain(held, entries)


def _output_format(chosen: str | None, first: Entry | None, rewrites: bool) -> str:
    is_raw = first is None or not isinstance(first.content, Document)
    format = chosen or (first.format if first and (is_raw or not rewrites) else TEXT)
    if rewrites and format != TEXT and not (format == "jsonl" and is_raw):
        raise UsageError("--rewrite gives text, or for raw text a field in JSON lines")
    return format


def _resolve(
    entries: Iterator[Entry],
    pipe: Callable[[Iterator[Any]], Iterator[Resolution]],
    total: int | None,
    progress: Progress,
) -> Results:
    """Each result with the entry that it answers."""
    waiting: deque[Entry] = deque()

    def contents() -> Iterator[object]:
        for entry in entries:
            waiting.append(entry)
            yield entry.content

    for done, result in enumerate(pipe(contents()), 1):
        progress("Resolving documents", done, total if total and done <= total else None)
        yield waiting.popleft(), result
