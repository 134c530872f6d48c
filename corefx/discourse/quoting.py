"""Where a text's words are not the writer's own running prose: code, and other people's speech."""

import re
from bisect import bisect_left, bisect_right

# Markdown's fenced blocks, and its spans within a line. Older texts quote `like this'.
_CODE = re.compile(
    r"(?ms)^ {0,3}(?:```|~~~).*?(?:^ {0,3}(?:```|~~~)|\Z)|(?<!`)`[^`'\n]{1,200}`(?!`)"
)
_QUOTATION_MARK = re.compile(r"""["“”„«»‘`]|(?<!\w)'(?!(?:s|re|ve|ll|d|m)\b)""")


class Quoting:
    def __init__(self, text: str) -> None:
        self._code_edges = [edge for found in _CODE.finditer(text) for edge in found.span()]
        self._marks = [found.start() for found in _QUOTATION_MARK.finditer(text)]

    def is_code(self, position: int) -> bool:
        return bisect_right(self._code_edges, position) % 2 == 1

    def has_mark_between(self, first: int, second: int) -> bool:
        """Whether the speaker may have changed between two characters."""
        return bisect_left(self._marks, first) != bisect_left(self._marks, second)
