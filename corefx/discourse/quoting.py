"""Where the speaker of a text may change."""

import re
from bisect import bisect_left

_QUOTATION_MARK = re.compile(r"""["“”„«»‘`]|(?<!\w)'(?!(?:s|re|ve|ll|d|m)\b)""")


class Quoting:
    def __init__(self, text: str) -> None:
        self._marks = [found.start() for found in _QUOTATION_MARK.finditer(text)]

    def has_mark_between(self, first: int, second: int) -> bool:
        """Whether the speaker may have changed between two characters."""
        return bisect_left(self._marks, first) != bisect_left(self._marks, second)
