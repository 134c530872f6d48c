"""Keeping CorefUD's entity ids unique in a file whose documents have different origins."""

from __future__ import annotations

import re

from corefx.formats.conllu import ConlluSource

_NUMBERED = re.compile(r"e(\d{1,18})(?:\[.*)?")
_IN_BRACKETS = re.compile(r"(?<=[=()])[^-()\[]+")
_IN_LINKS = re.compile(r"(?<=[=,<])[^<:,]+")


class EntityNames:
    """Memory stays flat: it knows the highest number used, not every id."""

    def __init__(self) -> None:
        self._highest = 0
        self._origins: set[object] = set()

    def invent(self) -> str:
        self._origins.add(self)
        self._highest += 1
        return f"e{self._highest}"

    def admit(self, source: ConlluSource) -> bool:
        """Note a document's own ids, and say whether they are surely still free."""
        if "eid" not in (source.layout or "").split("-"):
            return True
        self._origins.add(source.original.meta.get("path"))
        names = [_NUMBERED.fullmatch(name) for name in source.entity_names.strings()[1:]]
        numbers = [int(name[1]) if name else 0 for name in names]
        is_free = len(self._origins) == 1 or all(number > self._highest for number in numbers)
        self._highest = max([self._highest, *numbers])
        return is_free


def renamed(misc: str, suffix: str) -> str:
    """A MISC column with a suffix on each entity id, which must come first in its brackets."""
    items = misc.split("|")
    for index, item in enumerate(items):
        if item.startswith("Entity="):
            items[index] = _IN_BRACKETS.sub(rf"\g<0>{suffix}", item)
        elif item.startswith(("Bridge=", "SplitAnte=", "Split=")):
            items[index] = _IN_LINKS.sub(rf"\g<0>{suffix}", item)
    return "|".join(items)
