"""`corefx link`: many documents in, the entities that run through them out."""

from collections.abc import Iterator
from typing import Annotated, Any, Literal

from typer import Argument, Option

from corefx.base.errors import InputError, UsageError
from corefx.base.progress import Progress
from corefx.cli.console import progress_bars, say
from corefx.cli.folder import is_folder
from corefx.cli.resolve import input_files, known_entities
from corefx.formats.batch import INPUT_FORMATS, BatchReader, Entry
from corefx.formats.encodings import checked_encoding
from corefx.formats.names import checked_format, format_of_name, suffix_of
from corefx.formats.records import record_line
from corefx.formats.streams import open_output
from corefx.formats.table_writers import OutputRow, write_rows
from corefx.linking.entities import Entity, link
from corefx.pipeline.pipeline import load
from corefx.results.resolution import Resolution

_OUTPUT_FORMATS = ("csv", "tsv", "jsonl")
_COLUMNS = ("entity", "name", "aliases", "type", "document", "index", "start_char", "end_char")


def _named(metavar: str, help: str, *flags: str) -> Any:
    return Option(*flags, metavar=metavar, help=help, show_default=False)


def command(
    inputs: Annotated[
        list[str] | None,
        Argument(metavar="[INPUT]...", help="Files or folders; none, or -, for standard input."),
    ] = None,
    output: Annotated[str, _named("FILE", "Its name chooses the format.", "--output", "-o")] = "-",
    target_format: Annotated[
        str | None, _named("FORMAT", "csv, tsv or jsonl.  [default: csv]", "--to")
    ] = None,
    model: Annotated[
        str | None, _named("FILE", "[default: the English model]", "--model", "-m")
    ] = None,
    entities: Annotated[
        str | None, _named("FILE", "Known entities, as JSON or CSV: name, aliases, gender, type.")
    ] = None,
    effort: Annotated[
        Literal["low", "medium", "high", "max"], Option(help="Less is faster, and less accurate.")
    ] = "high",
    encoder: Annotated[
        str | None, _named("FOLDER", "The transformer's files, for --effort max.")
    ] = None,
    source_format: Annotated[
        str | None, _named("FORMAT", "As for resolve.  [default: recognised]", "--from")
    ] = None,
    text_field: Annotated[
        str | None, _named("NAME", "The column or field of texts.  [default: text]")
    ] = None,
    id_field: Annotated[
        str | None, _named("NAME", "The one that names a document.  [default: id]")
    ] = None,
    encoding: Annotated[str | None, _named("NAME", "Of the inputs.  [default: recognised]")] = None,
    on_error: Annotated[
        Literal["stop", "skip"], Option(help="At a bad document: stop, or report it and go on.")
    ] = "stop",
    jobs: Annotated[int, Option("--jobs", "-j", min=1, metavar="N", help="Threads to use.")] = 1,
) -> None:
    """Resolve documents, and find who and what is the same across them.

    A table has a row for each mention, and JSON lines a line for each entity. The most mentioned
    entity comes first.

    \b
      corefx link chapters/ -o cast.csv
      corefx link news.jsonl -o entities.jsonl --jobs 4 --on-error skip
    """
    format = _output_format(output, target_format)
    reader = BatchReader(
        source_format and checked_format(source_format, INPUT_FORMATS),
        encoding and checked_encoding(encoding),
        text_field=text_field,
        id_field=id_field,
    )
    if is_folder(output):
        raise UsageError(f"{output} is a folder: the entities go into one file")
    files = input_files(inputs or [], output, [model, entities])
    known = known_entities(entities, files, reader.encoding)
    pipeline = load(model, effort=effort, encoder=encoder)
    documents: list[str | None] = []
    with progress_bars() as progress:
        pairs: Iterator[tuple[Any, Entry]] = ((each.content, each) for each in reader.read(files))
        results = pipeline.pipe(pairs, as_tuples=True, entities=known, jobs=jobs, on_error=on_error)
        linked = link(_noting_names(results, documents, progress))
    n_linked = len(documents) - documents.count(None)
    if not n_linked:
        raise InputError("there is no document to link", ", ".join(inputs or ["standard input"]))
    with open_output(output) as stream:
        if format == "jsonl":
            stream.writelines(map(record_line, _records(linked, documents)))
        else:
            write_rows(_rows(linked, documents), dict.fromkeys(_COLUMNS), stream, format)
    if output != "-":
        found = f"{len(linked):,} {'entity' if len(linked) == 1 else 'entities'}"
        say(f"wrote {output}: {found} in {n_linked:,} document{'s' * (n_linked != 1)}")


def _output_format(output: str, asked: str | None) -> str:
    by_name = format_of_name(output) if suffix_of(output) else "csv"
    format = checked_format(asked, _OUTPUT_FORMATS) if asked else by_name
    if format is None or format not in _OUTPUT_FORMATS:
        raise UsageError(f"{output}: entities are written as .csv, .tsv or .jsonl")
    return format


def _noting_names(
    results: Iterator[tuple[Resolution, Entry]], documents: list[str | None], progress: Progress
) -> Iterator[Resolution]:
    """The results, while `documents` gains each one's name, or None if it was skipped."""
    for result, entry in results:
        content = entry.content
        documents.append(None if result.error or isinstance(content, InputError) else content.name)
        progress("Resolving documents", len(documents), None)
        yield result


def _records(entities: list[Entity], documents: list[str | None]) -> Iterator[dict[str, Any]]:
    for entity in entities:
        record = entity.to_dict()
        indices = dict.fromkeys(index for index, _, _ in record["mentions"])
        yield record | {"documents": {str(index): documents[index] for index in indices}}


def _rows(entities: list[Entity], documents: list[str | None]) -> Iterator[OutputRow]:
    for number, entity in enumerate(entities):
        facts = number, entity.name, "; ".join(entity.aliases), entity.type
        for mention in entity.mentions:
            cells = dict(zip(_COLUMNS, (*facts, documents[mention[0]], *mention), strict=True))
            yield OutputRow({}, None, None, cells, 0, "")
