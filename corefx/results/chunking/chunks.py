"""The chunks of a result, and the names that each lacks."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from corefx.base.checks import check_count
from corefx.base.errors import UsageError
from corefx.document.document import STARTS_PARAGRAPH
from corefx.results.chunking.cutting import Breaks, Cutter
from corefx.results.rewriting.edits import Edit, apply_edits
from corefx.results.rewriting.rewriter import DEFAULT_THRESHOLD, _Rewriter
from corefx.results.table import MentionTable


class Chunk(NamedTuple):
    """A passage that names the entities in it. The offsets are in the original text."""

    text: str
    start_char: int
    end_char: int
    entities: list[str]
    """The names of its named entities, in order of first appearance."""
    edits: list[Edit]
    """What sets `text` apart from the original."""


def chunks_of(
    table: MentionTable, size: int, overlap: int, length: Callable[[str], int]
) -> list[Chunk]:
    check_count("size", size, 1)
    check_count("overlap", overlap, 0, size - 1)
    if not callable(length):
        raise UsageError(f"length must be a function of a string, not {length!r:.60}")
    text, document = table.text, table.document
    firsts = document.sentence_starts[1:-1]
    starts = table.offsets[firsts, 0]
    sentences = [*starts.tolist(), len(text)]
    paragraphs = [
        *starts[np.flatnonzero(document.flags[firsts] & STARTS_PARAGRAPH)].tolist(),
        len(text),
    ]
    edits = _Rewriter(table, DEFAULT_THRESHOLD).edits(nouns=True)
    edit_at = {edit.start_char: edit for edit in edits}
    spans, entities, chunks = table.char_spans, table.entities.tolist(), []
    for start, end in Cutter(
        text, Breaks(paragraphs, sentences, sentences), size, overlap, length
    ).ranges():
        first_of: dict[int, int] = {}
        for index in range(bisect_left(spans, (start, 0)), bisect_left(spans, (end, 0))):
            first_of.setdefault(entities[index], spans[index][0])
        wanted = (edit_at.get(at) for at in first_of.values())
        new, made = apply_edits(text, (e for e in wanted if e and e.end_char <= end), start, end)
        names = [n.text for n in map(table.names.best, first_of) if n and n.is_proper]
        chunks.append(Chunk(new, start, end, list(dict.fromkeys(names)), made))
    return chunks
