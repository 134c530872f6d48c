"""Keeping users' text inert where it is shown."""

import html
import re

# Control characters but tab and newline, and the halves of surrogate pairs.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


def printable(text: str) -> str:
    """Text that cannot steer a terminal and can always be encoded. Its length is unchanged."""
    return _UNPRINTABLE.sub(lambda found: " " if found[0].isspace() else "\ufffd", text)


def printable_lines(text: str) -> str:
    """Printable text in which every kind of line end is a newline."""
    return printable(text.replace("\r\n", "\n").replace("\r", "\n"))


def as_html(text: str) -> str:
    return html.escape(printable_lines(text))
