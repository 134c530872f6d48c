"""Writing the JSON lines of e2e-coref."""

from __future__ import annotations

from typing import Any

from corefx.document.document import Document
from corefx.formats.cells import words_of_sentences
from corefx.formats.fitting import Entry, on_words
from corefx.formats.jsonl import JsonSource, Numbering
from corefx.formats.losses import Losses
from corefx.formats.record_edits import with_clusters
from corefx.formats.records import parse_record, record_line
from corefx.formats.source import source_of


class JsonWriter:
    def __init__(self, losses: Losses) -> None:
        self._losses = losses

    def __call__(self, document: Document) -> bytes:
        source = source_of(document, JsonSource)
        if source and source.is_untouched(document):
            return source.data
        record = parse_record(source.data) if source else _new_record(document)
        if source and document.name != source.original.name:
            record["doc_key"] = document.name
        if not source or document.mentions is not source.original.mentions:
            record = self._with_entities(record, document, source)
        return record_line(record)

    def _with_entities(
        self, record: dict[str, Any], document: Document, source: JsonSource | None
    ) -> dict[str, Any]:
        positions = range(len(document))
        numbering = source.numbering if source else Numbering(positions, positions)
        entities: dict[int, list[Entry]] = {}
        for entry in on_words(document, self._losses):
            entities.setdefault(entry.entity, []).append(entry)
        clusters = [
            [numbering.write(entry.start, entry.end) for entry in entries]
            for entries in entities.values()
        ]
        record = with_clusters(record, clusters)
        if "clusters_strings" in record:
            words = document.strings(document.form)
            record["clusters_strings"] = [
                [words[entry.start : entry.end] for entry in entries]
                for entries in entities.values()
            ]
        return record


def _new_record(document: Document) -> dict[str, Any]:
    forms, speakers = document.strings(document.form), document.strings(document.speaker)
    sentences = words_of_sentences(document)
    is_first_part = document.meta.get("part") == 0
    return {
        "doc_key": f"{document.name}_0" if is_first_part else document.name,
        "sentences": [[forms[token] or "_" for token in sentence] for sentence in sentences],
        "speakers": [[speakers[token] or "-" for token in sentence] for sentence in sentences],
    }
