"""Cutting a text into ranges of a bounded size, at the largest breaks that allow it."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from corefx.base.errors import UsageError
from corefx.document.mentions import Span

# A unit of size, such as a token, seldom stands for more characters.
MAX_CHARACTERS_A_UNIT = 8

_NOT_SPACE = re.compile(r"\S|\Z")
_TO_LAST_SPACE = re.compile(r".*\s", re.DOTALL)


class Breaks(NamedTuple):
    """The characters at which a chunk may start. Each list rises and ends at the text's length."""

    paragraphs: list[int]
    """Without those that follow a heading or a label."""
    sentences: list[int]
    """Likewise."""
    all_sentences: list[int]


class Cutter:
    """Greedy packing. It takes `length` to grow with the text, but not to be a sum over parts."""

    def __init__(
        self, text: str, breaks: Breaks, size: int, overlap: int, length: Callable[[str], int]
    ) -> None:
        self.text, self.breaks = text, breaks
        self.size, self.overlap, self.length = size, overlap, length

    def ranges(self) -> Iterator[Span]:
        """The chunks' ranges, without space at their edges."""
        start = covered = self._skip_space(0)
        while covered < len(self.text):
            stop = self._stop(start, covered)
            yield start, start + len(self.text[start:stop].rstrip())
            covered = self._skip_space(stop)
            start = self._overlapping(start, covered) if self.overlap else covered

    def _stop(self, start: int, covered: int) -> int:
        """The end of a chunk that begins at `start`, and must go beyond `covered`."""
        paragraphs, sentences, all_sentences = self.breaks
        stop = self._last_fitting(sentences, start, covered)
        if stop is None:
            return self._last_fitting(all_sentences, start, covered) or self._in_sentence(start)
        # A paragraph that would fit into the next chunk is not begun in this one.
        following = bisect_left(paragraphs, stop)
        if following and paragraphs[following] > stop:
            first, last = paragraphs[following - 1 : following + 1]
            if first > covered and self._fits(first, last) and self._fits(start, first):
                return first
        return stop

    def _in_sentence(self, start: int) -> int:
        """After the last word that fits or, in a word that is too long, the last character."""
        stop = self._last_fitting(range(len(self.text) + 1), start, start)
        if stop is None:
            raise UsageError(f"a size of {self.size} has no room even for {self.text[start]!r}")
        words = _TO_LAST_SPACE.match(self.text, start, stop + 1)
        return words.end() if words and self._fits(start, words.end()) else stop

    def _overlapping(self, start: int, covered: int) -> int:
        """Back over the last chunk's whole sentences, while a new one still has room."""
        sentences = self.breaks.all_sentences
        index, first = bisect_left(sentences, covered), covered
        if sentences[index] != covered or covered == len(self.text):
            return covered
        for before in range(index - 1, bisect_right(sentences, start) - 1, -1):
            earlier = sentences[before]
            is_short = self.length(self.text[earlier:covered].rstrip()) <= self.overlap
            if not (is_short and self._fits(earlier, sentences[index + 1])):
                break
            first = earlier
        return first

    def _last_fitting(self, stops: Sequence[int], start: int, covered: int) -> int | None:
        """By galloping search, so that `length` is never given much more than a chunk."""
        first = bisect_right(stops, covered)
        low, high, step = first - 1, len(stops), 4
        while high - low > 1:
            middle = min(low + step, (low + high + 1) // 2)
            if self._fits(start, stops[middle]):
                low, step = middle, 2 * step
            else:
                high = middle
        return stops[low] if low >= first else None

    def _fits(self, start: int, stop: int) -> bool:
        # A sentence may be as long as the text, and its beginning is enough to refuse it.
        sample = start + MAX_CHARACTERS_A_UNIT * self.size
        if stop > sample and self.length(self.text[start:sample].rstrip()) > self.size:
            return False
        return self.length(self.text[start:stop].rstrip()) <= self.size

    def _skip_space(self, position: int) -> int:
        found = _NOT_SPACE.search(self.text, position)
        assert found is not None
        return found.start()
