"""The name that each entity of a result is shown under."""

from __future__ import annotations

from functools import cached_property
from typing import NamedTuple

from corefx.base.arrays import Ints
from corefx.document.document import Document
from corefx.entities.display import Name, Namer, best_name

_LONGEST_LABEL = 40


class _Naming(NamedTuple):
    best: Name | None
    candidates: list[Name]
    is_person: bool


class EntityNames:
    def __init__(self, document: Document, text: str, offsets: Ints) -> None:
        self.document, self.text, self.offsets = document, text, offsets
        self.namer = Namer(document, text, offsets)
        self._namings: dict[int, _Naming] = {}

    def name(self, entity: int) -> Name | None:
        """A name that can stand for the entity in a sentence, if any mention yields one."""
        return self._naming(entity).best

    def is_person(self, entity: int) -> bool:
        return self._naming(entity).is_person

    def name_like(self, mention: int) -> Name | None:
        """The entity's name or, if this mention's proper name is quite another, that one.

        Two people who were wrongly merged then keep their own names.
        """
        naming = self._naming(int(self.document.mentions.entity[mention]))
        own = self.namer.name_mention(mention, naming.is_person)
        if own is None or not own.is_proper or (naming.best and naming.best.resembles(own)):
            return naming.best
        alike = [name for name in naming.candidates if name.is_proper and name.resembles(own)]
        return best_name(alike) or own

    def label(self, entity: int) -> str:
        """Its name or, failing that, the beginning of its first mention."""
        if name := self.name(entity):
            return name.text
        first, mentions = self._members[entity][0], self.document.mentions
        start, end = (
            self.offsets[mentions.start[first], 0],
            self.offsets[mentions.end[first] - 1, 1],
        )
        label = " ".join(self.text[start:end].split())
        return label if len(label) <= _LONGEST_LABEL else label[: _LONGEST_LABEL - 1] + "…"

    def _naming(self, entity: int) -> _Naming:
        if entity not in self._namings:
            members = self._members[entity]
            names = self.namer.candidates(members)
            self._namings[entity] = _Naming(best_name(names), names, self.namer.is_person(members))
        return self._namings[entity]

    @cached_property
    def _members(self) -> list[list[int]]:
        return self.document.mentions.clusters()
