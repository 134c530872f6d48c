"""Writing the JSON lines of e2e-coref."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from typing import Any

from corefx.document.document import Document
from corefx.formats.cells import words_of_sentences
from corefx.formats.fitting import Losses, on_words
from corefx.formats.jsonl import JsonSource, parse_record
from corefx.formats.source import source_of

_ABOUT_CLUSTERS = ("predicted_clusters", "clusters_strings")
# JSON allows these in a string, but many programs take them for the end of a line.
_LINE_BREAKS = re.compile("[\x85\u2028\u2029]")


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


def record_line(record: Mapping[str, Any]) -> bytes:
    line = json.dumps(record, ensure_ascii=False)
    line = _LINE_BREAKS.sub(lambda found: f"\\u{ord(found[0]):04x}", line)
    # Half a surrogate pair goes back to the escape that it came from.
    return line.encode(errors="backslashreplace") + b"\n"


def _new_record(document: Document) -> dict[str, Any]:
    forms, speakers = document.strings(document.form), document.strings(document.speaker)
    sentences = words_of_sentences(document)
    is_first_part = document.meta.get("part") == 0
    return {
        "doc_key": f"{document.name}_0" if is_first_part else document.name,
        "sentences": [[forms[token] or "_" for token in sentence] for sentence in sentences],
        "speakers": [[speakers[token] or "-" for token in sentence] for sentence in sentences],
    }
