"""The JSON lines of e2e-coref: sentences of tokens, and clusters of inclusive token spans."""

from __future__ import annotations

import json
from codecs import BOM_UTF8
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any
from unicodedata import normalize

from corefx.base.errors import InputError
from corefx.document.document import Document
from corefx.document.mentions import Mentions
from corefx.formats.source import Source, located, place
from corefx.formats.streams import MIB, Input, decode, line_blocks

LONGEST_LINE = 256 * MIB
NAME_FIELDS = ("doc_key", "doc_id", "id")


@dataclass(frozen=True, eq=False)
class JsonSource(Source):
    gold: Mentions | None
    """The `clusters` of a line whose `predicted_clusters` became the document's mentions."""


def read(source: Input) -> Iterator[Document | InputError]:
    for number, line in filled_lines(source):
        try:
            yield document_of(parse_record(line, number), line, source.name, number)
        except InputError as error:
            yield InputError(error.cause, source.name, number)


def filled_lines(source: Input) -> Iterator[tuple[int, bytes]]:
    """The lines that are not blank, with their numbers."""
    for first_line, block in line_blocks(source, LONGEST_LINE):
        if block.isspace():
            continue
        for number, line in enumerate(block.splitlines(keepends=True), first_line):
            if line.removeprefix(BOM_UTF8).strip():
                yield number, line


def document_of(record: dict[str, Any], line: bytes, path: str, number: int) -> Document:
    name = name_of(record)
    try:
        return _document(record, line, name, place(name, path, number))
    except InputError as error:
        raise located(error, name, path, number) from None


def parse_record(line: bytes, number: int = 1) -> dict[str, Any]:
    try:
        record = json.loads(decode(line.removeprefix(BOM_UTF8), number))
    except InputError:
        raise
    except json.JSONDecodeError as error:
        cause = f"expected one JSON object a line: {error.msg} at column {error.pos + 1}"
        raise InputError(cause + _hint(line.removeprefix(BOM_UTF8).strip())) from None
    except (RecursionError, ValueError):
        raise InputError("the JSON is nested too deeply, or has too long a number") from None
    if not isinstance(record, dict):
        raise InputError(f"expected one JSON object a line, not {json.dumps(record):.40}")
    return record


def _hint(line: bytes) -> str:
    if line.startswith(b"["):
        return "; this looks like one JSON array"
    return "; this looks like indented JSON" if line == b"{" else ""


def sentences_of(record: dict[str, Any]) -> list[Any] | None:
    """The record's lists of tokens, or None if it has no tokens, as a record of raw text."""
    sentences, tokens = record.get("sentences"), record.get("tokens")
    if record.get("offsets") == "char" or (record.get("text") and not (sentences or tokens)):
        return None
    if isinstance(sentences, list) and ("text" not in record or _holds(sentences, list)):
        return sentences
    if isinstance(tokens, list) and _holds(tokens, list):
        return tokens
    return [tokens] if isinstance(tokens, list) and _holds(tokens, str) else None


def _holds(items: list[Any], kind: type) -> bool:
    return all(isinstance(item, kind) for item in items)


def name_of(record: Mapping[str, Any]) -> str:
    names = (record.get(field) for field in NAME_FIELDS)
    return normalize("NFC", str(next((name for name in names if isinstance(name, str | int)), "")))


def _document(record: dict[str, Any], line: bytes, name: str, meta: dict[str, Any]) -> Document:
    if "error" in record and sentences_of(record) is None:
        raise InputError(f"it holds no tokens, only an error: {record['error']!s:.200}")
    if record.get("offsets") == "char":
        raise InputError(
            "its clusters are character offsets into raw text, and tokens are needed here: to"
            " score, resolve the key itself; to convert, resolve with -o NAME.conllu"
        )
    sentences = sentences_of(record)
    if sentences is None or not _holds(sentences, list):
        raise InputError("it needs `sentences`, a list of lists of tokens, or `tokens`")
    if not all(isinstance(word, str) and word for words in sentences for word in words):
        raise InputError("every token must be a string that is not empty")
    sentences = [[normalize("NFC", word) for word in words] for words in sentences]
    document = Document.from_sentences(sentences, speakers=_speakers(record, sentences))
    gold, predicted = (
        _mentions(record, field, len(document)) for field in ("clusters", "predicted_clusters")
    )
    mentions = next((found for found in (predicted, gold) if found is not None), Mentions.build())
    if isinstance(record.get("genre"), str):
        meta["genre"] = record["genre"]
    document = document.replace(name=name, mentions=mentions, meta=meta)
    return JsonSource(line, document, None if predicted is None else gold).attached()


def _speakers(record: dict[str, Any], sentences: list[list[str]]) -> Any:
    speakers = record.get("speakers")
    if not speakers:
        return None
    if not isinstance(speakers, list):
        raise InputError("`speakers` must be a list, shaped like `sentences`")
    if len(sentences) == 1 and len(speakers) > 1:
        speakers = [speakers]
    return [
        [_speaker(name) for name in entry] if isinstance(entry, list) else _speaker(entry)
        for entry in speakers
    ]


def _speaker(name: Any) -> str:
    if isinstance(name, list | dict):
        raise InputError("a speaker must be a name or a number")
    return "" if name in (None, "-", "_") else normalize("NFC", str(name))


def _is_whole(number: Any) -> bool:
    # Data frames save 2 as 2.0.
    return type(number) is int or (type(number) is float and number.is_integer())


def _mentions(record: dict[str, Any], field: str, size: int) -> Mentions | None:
    clusters = record.get(field)
    if clusters is None:
        return None
    if not isinstance(clusters, list) or not _holds(clusters, list):
        raise InputError(f"`{field}` must be a list of lists of [first, last] token spans")
    for span in (span for cluster in clusters for span in cluster):
        if not isinstance(span, list) or list(map(_is_whole, span)) != [True, True]:
            raise InputError(f"a span in `{field}` must be [first, last], not {span!r:.60}")
        if not 0 <= span[0] <= span[1] < size:
            raise InputError(
                f"the span {span!r:.60} in `{field}` does not fit the {size} tokens: both ends"
                " count tokens from 0 through the document, and both are included"
            )
    return Mentions.from_clusters([[(a, b + 1) for a, b in cluster] for cluster in clusters])
