"""Grouping documents, so that each stage goes over several while its weights are in the cache."""

from collections.abc import Iterable, Iterator, Mapping

from corefx.document.document import Document
from corefx.document.raw import RawText
from corefx.pipeline.items import Item

_CHARACTERS_PER_TOKEN = 5


def in_batches(
    sources: Iterable[Item], max_documents: int, max_characters: int
) -> Iterator[list[Item]]:
    """The sources in order. If reading fails, those read so far come before the error."""
    batch: list[Item] = []
    size = 0
    try:
        for source in sources:
            batch.append(source)
            size += _characters(source)
            if len(batch) >= max_documents or size >= max_characters:
                yield batch
                batch, size = [], 0
    except Exception:
        if batch:
            yield batch
        raise
    if batch:
        yield batch


def _characters(source: object) -> int:
    if isinstance(source, str | RawText):
        text = source.text if isinstance(source, RawText) else source
        return len(text)
    if isinstance(source, Mapping):
        return _characters(source.get("text"))
    if isinstance(source, Document):
        return len(source) * _CHARACTERS_PER_TOKEN
    if isinstance(source, list | tuple):
        sentences = (each for each in source if isinstance(each, list | tuple))
        turns = (each for each in source if isinstance(each, str))
        return sum(map(len, sentences)) * _CHARACTERS_PER_TOKEN + sum(map(len, turns))
    return 0
