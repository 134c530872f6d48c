"""`corefx resolve`: text or corpora in, entities out."""

import sys
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import nullcontext
from itertools import chain, groupby
from pathlib import Path
from typing import Any, Literal

import click

from corefx.base.atomic import check_output
from corefx.base.errors import CorefxWarning, InputError, UsageError
from corefx.base.progress import Progress, silent
from corefx.cli import options
from corefx.cli.console import progress_bars
from corefx.cli.fields import Fields
from corefx.cli.folder import Folder, is_folder
from corefx.cli.output import RECORD_FORMATS, Output, Results, format_of_output
from corefx.document.document import Document
from corefx.entities.listed import checked_entity
from corefx.formats.batch import INPUT_FORMATS, BatchReader, Entry
from corefx.formats.encodings import checked_encoding
from corefx.formats.entity_files import read_entities
from corefx.formats.files import list_files
from corefx.formats.names import HTML, TEXT, checked_format, suffix_of
from corefx.integrations.dask import connect
from corefx.pipeline.pipeline import load
from corefx.results.thresholds import CHUNK_THRESHOLD, DEFAULT_THRESHOLD

_FORMATS = "text, html, csv, tsv, parquet, json, jsonl, conllu, conll2012 or semeval."


@click.command()
@options.inputs
@options.output(
    "Its name chooses the format. FOLDER/ gets a file for each input.",
    default="-",
    show_default=False,
)
@options.model
@options.mentions("Find the mentions, or take the input's spans.")
@options.entities
@click.option(
    "--details", is_flag=True, help="Add each entity's name, aliases and gender, and the quotes."
)
@click.option("--rewrite", is_flag=True, help="Replace pronouns by names.")
@click.option(
    "--threshold",
    type=float,
    metavar="0..1",
    help=f"Name only links this sure.  [default: {DEFAULT_THRESHOLD}, and more at max;"
    f" in chunks {CHUNK_THRESHOLD}]",
)
@click.option(
    "--style",
    type=click.Choice(["replace", "annotate"]),
    help='Of added names: annotate gives "She [Ada] left".  [default: replace]',
)
@click.option(
    "--chunk-size",
    type=options.POSITIVE,
    metavar="N",
    help="Write chunks of N characters that name their entities.",
)
@click.option(
    "--chunk-overlap",
    type=options.NOT_NEGATIVE,
    default=0,
    metavar="N",
    help="The most that a chunk repeats of the one before.",
)
@options.text_field
@options.id_field
@click.option(
    "--singletons",
    type=click.Choice(["keep", "drop"]),
    help="Entities with one mention.  [default: keep in corpora, else drop]",
)
@options.effort
@options.encoder
@options.source_format(_FORMATS)
@options.target_format(_FORMATS)
@options.encoding
@click.option(
    "--lossy", is_flag=True, help="Cut or drop given mentions that the output cannot hold."
)
@options.on_error
@options.jobs
@options.scheduler
def command(
    inputs: tuple[str, ...],
    output: str,
    model: str | None,
    mentions: Literal["detect", "given"],
    entities: str | None,
    details: bool,
    rewrite: bool,
    threshold: float | None,
    style: Literal["replace", "annotate"] | None,
    chunk_size: int | None,
    chunk_overlap: int,
    text_field: str | None,
    id_field: str | None,
    singletons: Literal["keep", "drop"] | None,
    effort: Literal["low", "medium", "high", "max"],
    encoder: str | None,
    source_format: str | None,
    target_format: str | None,
    encoding: str | None,
    lossy: bool,
    on_error: Literal["stop", "skip"],
    jobs: int,
    scheduler: str | None,
) -> None:
    """Find who and what each mention refers to, in text or in a corpus.

    Plain text is shown with its entities marked. Tables, JSON lines and corpora come back in their
    own format. A name given with -o, such as out.html, out.jsonl or out.csv, chooses another.

    \b
      corefx resolve story.txt
      corefx resolve story.txt --rewrite
      corefx resolve reviews.csv --text-field body --chunk-size 1000 -o chunks.parquet
      corefx resolve articles/ -o out.jsonl --jobs 4 --on-error skip
      corefx resolve dev.conllu -m my.model --mentions given -o out.conllu
    """
    naming = _naming(threshold, style, rewrite or bool(chunk_size))
    chunking = _chunking(chunk_size, chunk_overlap, rewrite or details)
    fields = Fields(
        singletons == "keep",
        {"threshold": None} | naming if rewrite else None,
        chunking and chunking | naming,
        text_field,
        on_error == "skip",
        details,
    )
    chosen = format_of_output("" if is_folder(output) else output, target_format)
    reader = BatchReader(
        source_format and checked_format(source_format, INPUT_FORMATS),
        encoding and checked_encoding(encoding),
        "spans" if mentions == "given" else None,
        text_field,
        id_field,
    )
    files = input_files(inputs, output, [model, entities])
    known = known_entities(entities, files, reader.encoding)
    folder = Folder(output, inputs, files, [model, entities]) if is_folder(output) else None
    pipeline = load(model, effort=effort, encoder=encoder)
    keeps = None if singletons is None else singletons == "keep"

    def output_for(path: str, first: Entry | None, has_others: bool) -> Output:
        empty = [reader.empty[path]] if folder and first is None else reader.empty.values()
        own = first.format if first else next((each.format for each in empty), TEXT)
        is_raw = first is None or not isinstance(first.content, Document)
        format = _output_format(chosen, own, is_raw, fields, output, target_format is None)
        is_batch = has_others or (first is not None and first.format not in (TEXT, HTML))
        name = folder.output_for(path, format) if folder else output
        return Output(name, format, keeps, fields, is_batch, lossy, empty)

    first, entries = _peek(reader.read_with_paths(files))
    if first is None and output != "-" and Path(output).is_file() and Path(output).stat().st_size:
        raise InputError(f"there are no documents, so {output} is kept", ", ".join(inputs or "-"))
    # A bar would be drawn over output that goes to the same terminal.
    bars = nullcontext(silent) if output == "-" and sys.stdout.isatty() else progress_bars()
    with connect(scheduler) as client, bars as progress:
        pairs: Iterator[tuple[Any, Any]] = ((each[1].content, each) for each in entries)
        results = pipeline.pipe(
            pairs,
            as_tuples=True,
            jobs=jobs,
            client=client,
            mentions=mentions,
            entities=known,
            on_error=on_error,
        )
        total = len(files) if first and first.format in (TEXT, HTML) else None
        if folder:
            _write_each(_counted(results, total, progress), files, reader.empty, output_for)
        else:
            output_for(output, first, len(files) > 1).write(_counted(results, total, progress))


def _naming(threshold: float | None, style: str | None, is_wanted: bool) -> dict[str, Any]:
    """The options that rewriting and chunks share."""
    if threshold is not None and not 0 <= threshold <= 1:
        raise UsageError("--threshold is a number from 0 to 1")
    given = {"threshold": threshold, "style": style}
    options = {name: value for name, value in given.items() if value is not None}
    if options and not is_wanted:
        raise UsageError(f"--{next(iter(options))} goes with --rewrite or --chunk-size")
    return options


def _chunking(size: int | None, overlap: int, has_other_fields: bool) -> dict[str, Any] | None:
    if overlap and not overlap < (size or 0):
        raise UsageError("--chunk-overlap goes with --chunk-size, and is smaller")
    if size and has_other_fields:
        raise UsageError("chunks name their own entities, and go without --rewrite and --details")
    return {"size": size, "overlap": overlap} if size else None


def input_files(inputs: Sequence[str], output: str, others: list[str | None]) -> list[str]:
    if not inputs and sys.stdin.isatty():
        raise UsageError("name a file or a folder, or pipe text in; --help shows examples")
    if is_folder(output):
        # An earlier run may have filled it, and it may lie among the inputs.
        folder = Path(output).resolve()
        return list_files(inputs or ["-"], lambda path: path.is_dir() and path.resolve() == folder)
    files = list_files(inputs or ["-"])
    check_output(output, [*files, *others])
    return files


def known_entities(path: str | None, files: list[str], encoding: str | None) -> list[Any] | None:
    if path == "-" and "-" in files:
        raise UsageError("standard input cannot hold both the entities and the documents")
    return None if path is None else read_entities(path, checked_entity, encoding)


def _peek(entries: Iterator[tuple[str, Entry]]) -> tuple[Entry | None, Iterator[tuple[str, Entry]]]:
    """The first entry whose format is known, and all the entries."""
    held = []
    for path, entry in entries:
        held.append((path, entry))
        if entry.format != TEXT or not isinstance(entry.content, InputError):
            break
    return held[-1][1] if held else None, chain(held, entries)


def _output_format(
    chosen: str | None, own: str, is_raw: bool, fields: Fields, output: str, is_by_name: bool
) -> str:
    if is_by_name and own == "json" and suffix_of(output) == "json":
        chosen = own
    if own == HTML or (fields.rewriting and not is_raw):
        own = TEXT
    needs_fields = fields.chunking or fields.details
    if (own == TEXT and needs_fields) or (own in ("json", "parquet") and output == "-"):
        own = "jsonl"
    format = chosen or own
    has_fields = format in RECORD_FORMATS and is_raw
    if fields.rewriting and format != TEXT and not has_fields:
        raise UsageError("--rewrite gives text, or for raw text a field in JSON or a table")
    if needs_fields and not has_fields:
        raise UsageError("--chunk-size and --details take raw text, and give JSON or a table")
    return format


def _counted(results: Results, total: int | None, progress: Progress) -> Results:
    for done, result in enumerate(results, 1):
        progress("Resolving documents", done, total if total and done <= total else None)
        yield result


def _write_each(
    results: Results,
    files: list[str],
    empty: Iterable[str],
    output_for: Callable[[str, Entry | None, bool], Output],
) -> None:
    """A file for each input that has a document which was not skipped, or is an empty table."""
    unwritten = dict.fromkeys(files)
    for path, own in groupby(results, lambda each: each[1][0]):
        held = []
        for result, (_, entry) in own:
            held.append((result, (path, entry)))
            if not result.error:
                output_for(path, entry, False).write(chain(held, own))  # noqa: B031
                del unwritten[path]
    for path in empty:
        output_for(path, None, False).write(())
        del unwritten[path]
    if len(unwritten) == len(files):
        raise InputError("there is no document to write")
    for path in unwritten:
        message = f"{path} has no document to write, so it gets no output"
        warnings.warn(message, CorefxWarning, stacklevel=1)
