"""What `corefx resolve` adds to a JSON object or a table's row."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from corefx.base.errors import InputError
from corefx.document.raw import RawText
from corefx.formats.batch import Entry
from corefx.formats.names import HTML, TEXT
from corefx.formats.record_edits import with_clusters, with_error, with_field, with_new_fields
from corefx.formats.records import parse_record
from corefx.formats.rows import Row
from corefx.formats.table_writers import OutputRow
from corefx.formats.tables import inert
from corefx.formats.text import TEXT_FIELD, field_called
from corefx.results.mentions import clusters_of
from corefx.results.resolution import Resolution

NEEDS_RAW_TEXT = "--rewrite, --details and --chunk-size add fields only to raw text"

# Tweets and news have their own `entities` and `quotes`, which must stay where they are.
_DETAILS = {
    "coref_entities": [
        {"name": "", "aliases": [""], "gender": "", "type": "", "mentions": [[0, 1]]}
    ],
    "coref_quotes": [
        {
            "start_char": 0,
            "end_char": 1,
            "text": "",
            "speaker": "",
            "confidence": 0.5,
            "speaker_span": [0, 1],
        }
    ],
}


@dataclass(frozen=True)
class Fields:
    singletons: bool
    rewriting: dict[str, Any] | None
    """The arguments of `rewrite`; None for no rewriting."""
    chunking: dict[str, Any] | None
    """Those of `chunks`; None for a row a document."""
    text_field: str | None
    skips: bool
    details: bool

    @property
    def needs_raw_text(self) -> bool:
        return bool(self.rewriting or self.chunking or self.details)

    @property
    def columns(self) -> dict[str, Any]:
        """Those that a table gains, each with an example of its values."""
        columns: dict[str, Any] = {"clusters": [[[0, 1]]]}
        if self.chunking:
            columns = {"chunk": 0, "start_char": 0, "end_char": 1, "entities": ["name"]}
        if self.rewriting:
            columns["resolved_text"] = "text"
        if self.details:
            columns |= _DETAILS
        return columns | ({"error": "cause"} if self.skips else {})

    def objects(self, entry: Entry, result: Resolution) -> list[dict[str, Any]]:
        """A JSON object for the document, or one for each of its chunks."""
        source, text_field = self._source(entry)
        record = source.fields if isinstance(source, Row) else source
        if result.error:
            return [with_error(record, str(result.error))]
        if self.chunking:
            assert text_field is not None
            chunks = self._chunks(result)
            return [with_new_fields(record | {text_field: text}, added) for text, added in chunks]
        added = self._added(result)
        record = with_field(with_clusters(record, added.pop("clusters")), "offsets", "char")
        # fastcoref's lines repeat their clusters as strings.
        if "clusters_strings" in record:
            record["clusters_strings"] = result.get_clusters(singletons=self.singletons)
        if self.rewriting:
            record = with_field(record, "resolved_text", added.pop("resolved_text"))
        return [with_new_fields(record, added)]

    def rows(self, entry: Entry, result: Resolution, path: str, is_csv: bool) -> list[OutputRow]:
        """The same for a table. A skipped document has a row if it came in one."""
        source, text_field = self._source(entry)
        if result.error:
            row = OutputRow(source, text_field, None, {"error": str(result.error)}, 0, path)
            return [row] if source else []
        if self.chunking:
            return [
                OutputRow(source, text_field, text, added, len(text), path)
                for text, added in self._chunks(result)
            ]
        text = result.text
        # Offsets count in the cell as it is written, with any apostrophe before it.
        shift = len(inert(text)) - len(text) if is_csv else 0
        return [OutputRow(source, text_field, None, self._added(result, shift), len(text), path)]

    def _source(self, entry: Entry) -> tuple[Row | dict[str, Any], str | None]:
        """What the document came in, and the field that holds its text."""
        format, content, record = entry
        if isinstance(record, Row):
            return record, record.text_field
        if record is not None:
            fields = parse_record(record)
            return fields, field_called(fields, self.text_field or TEXT_FIELD)
        if isinstance(content, RawText):
            return {"id": content.name, TEXT_FIELD: content.text}, TEXT_FIELD
        is_named = isinstance(content, InputError) and format in (TEXT, HTML)
        return {"id": content.path} if is_named else {}, None  # type: ignore[union-attr]

    def _added(self, result: Resolution, shift: int = 0) -> dict[str, Any]:
        clusters = result.get_clusters(False, singletons=self.singletons)
        if shift:
            clusters = [_shifted(spans, shift) for spans in clusters]
        added: dict[str, Any] = {"clusters": clusters}
        if self.rewriting:
            added["resolved_text"] = result.rewrite(**self.rewriting).text
        if self.details:
            added |= zip(_DETAILS, self._details(result, shift), strict=True)
        return added

    def _details(self, result: Resolution, shift: int) -> tuple[list[Any], list[Any]]:
        entities = [each.to_dict() for each in clusters_of(result._table, self.singletons)]
        quotes = [quote.to_dict() for quote in result.quotes]
        for entity in entities if shift else ():
            entity["mentions"] = _shifted(entity["mentions"], shift)
        for quote in quotes if shift else ():
            quote["start_char"] += shift
            quote["end_char"] += shift
            if quote["speaker_span"]:
                (quote["speaker_span"],) = _shifted([quote["speaker_span"]], shift)
        return entities, quotes

    def _chunks(self, result: Resolution) -> list[tuple[str, dict[str, Any]]]:
        """A blank document has no chunk, and gets an empty one so that its row is not lost."""
        assert self.chunking is not None
        chunks = [
            (chunk.text, chunk.start_char, chunk.end_char, chunk.entities)
            for chunk in result.chunks(**self.chunking)
        ]
        return [
            (text, {"chunk": number, "start_char": start, "end_char": end, "entities": entities})
            for number, (text, start, end, entities) in enumerate(chunks or [("", 0, 0, [])])
        ]


def _shifted(spans: list[Any], shift: int) -> list[Any]:
    return [[start + shift, end + shift] for start, end in spans]
