"""Where the speaker of a text may change."""

import re
from bisect import bisect_left

_QUOTATION_MARK = re.compile(r"""["“”„«»‘`]|(?<!\w)'(?!(?:s|re|ve|ll|d|m)\b)""")
_BLANK_LINE = re.compile(r"\n[ \t\r]*\n")


class Quoting:
    def __init__(self, text: str) -> None:
        self._marks = [found.start() for found in _QUOTATION_MARK.finditer(text)]
        self._paragraphs = [0, *(found.end() for found in _BLANK_LINE.finditer(text))]

    def is_same_voice(self, first: int, second: int) -> bool:
        """Whether two characters are surely in one quotation, or both the narrator's."""
        if bisect_left(self._marks, first) == bisect_left(self._marks, second):
            return True
        return self._is_before_any_mark(first) and self._is_before_any_mark(second)

    def _is_before_any_mark(self, position: int) -> bool:
        paragraph = self._paragraphs[bisect_left(self._paragraphs, position + 1) - 1]
        return bisect_left(self._marks, paragraph) == bisect_left(self._marks, position)
