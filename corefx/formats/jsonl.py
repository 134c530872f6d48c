"""JSON lines of tokens, as e2e-coref, its BERT successors and fastcoref write them."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any
from unicodedata import normalize

from corefx.base.errors import InputError
from corefx.document.document import Document
from corefx.document.mentions import Mentions, Span
from corefx.document.speakers import speaker_of_each_token
from corefx.formats.records import Record, checked_span, read_records
from corefx.formats.source import Source, located, place
from corefx.formats.streams import Input
from corefx.formats.word_pieces import join_pieces


@dataclass(frozen=True)
class Numbering:
    """What a line's spans count: the positions of each word's first and last piece."""

    first: Sequence[int]
    last: Sequence[int]
    past_end: bool = False
    """Whether a span ends one past its last token, as fastcoref's do."""

    def read(self, start: int, end: int) -> Span | None:
        """The half-open range of words that a span in the file touches, if it fits."""
        if not self.first or not 0 <= start <= end - self.past_end <= self.last[-1]:
            return None
        # A span may start or end inside a word of several pieces.
        span = bisect_left(self.last, start), bisect_right(self.first, end - self.past_end)
        return span if span[0] < span[1] else None

    def write(self, start: int, end: int) -> list[int]:
        return [self.first[start], self.last[end - 1] + self.past_end]


@dataclass(frozen=True, eq=False)
class JsonSource(Source):
    gold: Mentions | None
    """The `clusters` of a line whose `predicted_clusters` became the document's mentions."""
    numbering: Numbering


def read(source: Input) -> Iterator[Document | InputError]:
    for record in read_records(source):
        try:
            yield record if isinstance(record, InputError) else document_of(record)
        except InputError as error:
            yield error


def document_of(record: Record, name: str | None = None) -> Document:
    name = name or record.name
    try:
        return _document(record.fields, record.data, name, place(name, record.path, record.line))
    except InputError as error:
        raise located(error, name, record.path, record.line) from None


def sentences_of(record: dict[str, Any]) -> list[Any] | None:
    """The record's lists of tokens, or None if it has no tokens, as a record of raw text."""
    sentences, tokens = record.get("sentences"), record.get("tokens")
    if has_tokens_as_text(record):
        return [record["text"]]
    if record.get("offsets") == "char" or (record.get("text") and not (sentences or tokens)):
        return None
    if isinstance(sentences, list) and ("text" not in record or _holds(sentences, list)):
        return sentences
    if isinstance(tokens, list) and _holds(tokens, list):
        return tokens
    return [tokens] if isinstance(tokens, list) and _holds(tokens, str) else None


def has_tokens_as_text(record: dict[str, Any]) -> bool:
    """fastcoref writes `"text": [tokens]` for input that was split into words."""
    text = record.get("text")
    is_alone = not (record.get("sentences") or record.get("tokens"))
    return is_alone and isinstance(text, list) and _holds(text, str)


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
    sentences, speakers, numbering = _words(record, sentences)
    sentences = [[normalize("NFC", word) for word in words] for words in sentences]
    document = Document.from_sentences(sentences, speakers=speakers)
    gold, predicted = (
        _mentions(record, field, numbering) for field in ("clusters", "predicted_clusters")
    )
    mentions = next((found for found in (predicted, gold) if found is not None), Mentions.build())
    if isinstance(record.get("genre"), str):
        meta["genre"] = record["genre"]
    document = document.replace(name=name, mentions=mentions, meta=meta)
    return JsonSource(line, document, None if predicted is None else gold, numbering).attached()


def _words(
    record: dict[str, Any], lists: list[list[str]]
) -> tuple[list[list[str]], Any, Numbering]:
    """The sentences, their speakers, and how the line's spans count."""
    speakers = _speakers(record, lists)
    if not record.get("subtoken_map"):
        positions = range(sum(map(len, lists)))
        if has_tokens_as_text(record) and (turn := next(filter(_is_prose, lists[0]), None)):
            raise InputError(f"a `text` that is a list must hold tokens, not {turn!r:.60}")
        return lists, speakers, Numbering(positions, positions, has_tokens_as_text(record))
    sentences, first, last = join_pieces(record, lists)
    if speakers is not None:
        of_pieces = speaker_of_each_token(lists, speakers)
        of_words = (of_pieces[position] for position in first)
        speakers = [list(islice(of_words, len(words))) for words in sentences]
    return sentences, speakers, Numbering(first, last)


def _is_prose(item: str) -> bool:
    """A list of sentences or paragraphs must not pass for one of words."""
    return len(item.split(maxsplit=2)) > 2 and any(map(str.isalpha, item))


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


def _mentions(record: dict[str, Any], field: str, numbering: Numbering) -> Mentions | None:
    clusters = record.get(field)
    if clusters is None:
        return None
    if not isinstance(clusters, list) or not _holds(clusters, list):
        raise InputError(f"`{field}` must be a list of lists of [first, last] token spans")
    spans = [[_span(span, field, numbering) for span in cluster] for cluster in clusters]
    return Mentions.from_clusters(spans)


def _span(span: Any, field: str, numbering: Numbering) -> Span:
    if words := numbering.read(*checked_span(span, field, "[first, last]")):
        return words
    size = numbering.last[-1] + 1 if numbering.last else 0
    ends = "the end is excluded" if numbering.past_end else "both are included"
    raise InputError(
        f"the span {span!r:.60} in `{field}` does not fit the {size} tokens: both ends count"
        f" tokens from 0 through the document, and {ends}"
    )
