"""Writing the JSON lines of e2e-coref."""

from __future__ import annotations

from typing import Any

from corefx.document.document import Document
from corefx.formats.cells import words_of_sentences
from corefx.formats.fitting import Losses, on_words
from corefx.formats.jsonl import JsonSource
from corefx.formats.records import parse_record, record_line
from corefx.formats.source import source_of

_ABOUT_CLUSTERS = ("predicted_clusters", "clusters_strings")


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
            for field in ("clusters", *_ABOUT_CLUSTERS):
                record.pop(field, None)
            clusters: dict[int, list[list[int]]] = {}
            for entry in on_words(document, self._losses):
                clusters.setdefault(entry.entity, []).append([entry.start, entry.end - 1])
            record["clusters"] = list(clusters.values())
        return record_line(record)


def _new_record(document: Document) -> dict[str, Any]:
    forms, speakers = document.strings(document.form), document.strings(document.speaker)
    sentences = words_of_sentences(document)
    is_first_part = document.meta.get("part") == 0
    return {
        "doc_key": f"{document.name}_0" if is_first_part else document.name,
        "sentences": [[forms[token] or "_" for token in sentence] for sentence in sentences],
        "speakers": [[speakers[token] or "-" for token in sentence] for sentence in sentences],
    }
