"""Grouping documents, so that each stage goes over several while its weights are in the cache."""

from collections.abc import Iterable, Iterator

from corefx.document.document import Document
from corefx.document.raw import RawText
from corefx.text.inputs import Input

_CHARACTERS_PER_TOKEN = 5


def in_batches(
    sources: Iterable[Input], max_documents: int, max_characters: int
) -> Iterator[list[Input]]:
    """The sources in order. If reading fails, those read so far come before the error."""
    batch: list[Input] = []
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


def _characters(source: Input) -> int:
    if isinstance(source, Document):
        return len(source) * _CHARACTERS_PER_TOKEN
    if isinstance(source, list | tuple):
        sentences = (each for each in source if isinstance(each, list | tuple))
        return sum(map(len, sentences)) * _CHARACTERS_PER_TOKEN
    text = source.text if isinstance(source, RawText) else source
    return len(text) if isinstance(text, str) else 0
