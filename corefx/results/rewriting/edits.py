"""Edits, the text that they make, and the way between its offsets and the original's."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from functools import cached_property
from operator import itemgetter
from typing import NamedTuple

from corefx.base.errors import UsageError
from corefx.document.mentions import Span


class Edit(NamedTuple):
    """One replacement. The offsets are in the original text."""

    start_char: int
    end_char: int
    original: str
    replacement: str
    confidence: float


class _Fields(NamedTuple):
    text: str
    edits: list[Edit]


class Rewrite(_Fields):
    """The new text, and the edits that made it, in order and without overlap."""

    def original_span(self, start: int, end: int) -> Span:
        """Where a range of the new text came from. It is widened to whole edits."""
        return _mapped(start, end, len(self.text), self._new, self._old)

    def rewritten_span(self, start: int, end: int) -> Span:
        """Where a range of the original is in the new text. It is widened to whole edits."""
        growth = self._new[-1][1] - self._old[-1][1]
        return _mapped(start, end, len(self.text) - growth, self._old, self._new)

    @cached_property
    def _old(self) -> list[Span]:
        """The ranges of the edits, after an empty one that every offset can count from."""
        return [(0, 0), *((edit.start_char, edit.end_char) for edit in self.edits)]

    @cached_property
    def _new(self) -> list[Span]:
        spans, growth = [(0, 0)], 0
        for edit in self.edits:
            start = edit.start_char + growth
            spans.append((start, start + len(edit.replacement)))
            growth = spans[-1][1] - edit.end_char
        return spans


def apply_edits(text: str, edits: Iterable[Edit], start: int, end: int) -> tuple[str, list[Edit]]:
    """A range of a text with edits made, and those made: of two that overlap, the first."""
    pieces: list[str] = []
    made = []
    for edit in sorted(edits, key=itemgetter(0)):
        if edit.start_char >= start and edit.replacement != edit.original:
            pieces += text[start : edit.start_char], edit.replacement
            made.append(edit)
            start = edit.end_char
    return "".join(pieces) + text[start:end], made


def _mapped(start: int, end: int, size: int, source: list[Span], target: list[Span]) -> Span:
    if not 0 <= start <= end <= size:
        raise UsageError(f"{start}:{end} is not a range of a text of {size} characters")
    first = bisect_right(source, start, key=itemgetter(0)) - 1
    past = start - source[first][1]
    new_start = target[first][0] if past < 0 else target[first][1] + past
    if start == end:
        return new_start, new_start
    last = bisect_left(source, end, key=itemgetter(0)) - 1
    return new_start, target[last][1] + max(end - source[last][1], 0)
