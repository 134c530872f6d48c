"""`corefx link`: many documents in, the entities that run through them out."""

from collections.abc import Iterator
from typing import Any, Literal

import click

from corefx.base.errors import InputError, UsageError
from corefx.base.progress import Progress
from corefx.cli import options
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


@click.command()
@options.inputs
@options.output("Its name chooses the format.", default="-", show_default=False)
@options.target_format("csv, tsv or jsonl.  [default: csv]")
@options.model
@options.entities
@options.effort
@options.encoder
@options.source_format("As for resolve.  [default: recognised]")
@options.text_field
@options.id_field
@options.encoding
@options.on_error
@options.jobs
def command(
    inputs: tuple[str, ...],
    output: str,
    target_format: str | None,
    model: str | None,
    entities: str | None,
    effort: Literal["low", "medium", "high", "max"],
    encoder: str | None,
    source_format: str | None,
    text_field: str | None,
    id_field: str | None,
    encoding: str | None,
    on_error: Literal["stop", "skip"],
    jobs: int,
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
    files = input_files(inputs, output, [model, entities])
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
