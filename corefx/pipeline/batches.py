"""Grouping documents, so that each stage goes over several while its weights are in the cache."""

import math
from collections.abc import Iterable, Iterator, Mapping

from corefx.document.document import Document
from corefx.document.raw import RawText
from corefx.pipeline.items import Item

_CHARACTERS_PER_TOKEN = 5
_MIN_SHARE = 10_000


def in_batches(
    sources: Iterable[Item], max_documents: int, max_characters: int, threads: int = 1
) -> Iterator[list[Item]]:
    """The sources in order. If reading fails, those read so far come before the error.

    For several threads, a list's batches shrink towards its end, so that all finish together.
    """
    batch: list[Item] = []
    size = 0
    is_shared = threads > 1 and isinstance(sources, list | tuple)
    left = sum(map(_characters, sources)) if is_shared else math.inf
    try:
        for source in sources:
            batch.append(source)
            size += _characters(source)
            share = max(left / (2 * threads), _MIN_SHARE)
            if len(batch) >= max_documents or size >= min(max_characters, share):
                yield batch
                left -= size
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
