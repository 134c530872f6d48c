"""The JSON lines of e2e-coref: sentences of tokens, and clusters of inclusive token spans."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any
from unicodedata import normalize

from corefx.base.errors import InputError
from corefx.document.document import Document
from corefx.document.mentions import Mentions
from corefx.formats.records import Record, read_records
from corefx.formats.source import Source, located, place
from corefx.formats.streams import Input


@dataclass(frozen=True, eq=False)
class JsonSource(Source):
    gold: Mentions | None
    """The `clusters` of a line whose `predicted_clusters` became the document's mentions."""


def read(source: Input) -> Iterator[Document | InputError]:
    for record in read_records(source):
        try:
            yield record if isinstance(record, InputError) else document_of(record)
        except InputError as error:
            yield error


def document_of(record: Record) -> Document:
    name = record.name
    try:
        return _document(record.fields, record.data, name, place(name, record.path, record.line))
    except InputError as error:
        raise located(error, name, record.path, record.line) from None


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
