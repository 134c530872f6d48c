"""The name that each entity of a result is shown under."""

from __future__ import annotations

from functools import cached_property

from corefx.base.arrays import Ints
from corefx.document.document import Document
from corefx.entities.display import Name, Namer, best_name
from corefx.entities.parsed import ParsedText

_MAX_LABEL_LENGTH = 40
# The best name is nearly always among the first mentions, and an entity may have thousands.
_MAX_CANDIDATES = 200
_PERSONAL = frozenset({"he", "him", "his", "she", "her", "hers"})


class EntityNames:
    def __init__(self, document: Document, text: str, offsets: Ints) -> None:
        self.parsed = ParsedText(document, text, offsets)
        self.namer = Namer(self.parsed)
        self._of_mention: dict[int, Name | None] = {}
        self._best: dict[int, Name | None] = {}
        self._of_entity: dict[int, list[Name]] = {}

    def label(self, entity: int) -> str:
        """Its best name or, failing that, the beginning of its first mention."""
        if name := self.best(entity):
            return name.text
        first = self.members[entity][0]
        label = self.parsed.quote(range(self.parsed.starts[first], self.parsed.ends[first]))
        return label if len(label) <= _MAX_LABEL_LENGTH else label[: _MAX_LABEL_LENGTH - 1] + "…"

    def best(self, entity: int) -> Name | None:
        if entity not in self._best:
            self._best[entity] = best_name(self.of_entity(entity))
        return self._best[entity]

    def of_mention(self, mention: int) -> Name | None:
        if mention not in self._of_mention:
            is_person = self.is_he_or_she(self.parsed.entities[mention])
            self._of_mention[mention] = self.namer.name(mention, is_person)
        return self._of_mention[mention]

    def of_entity(self, entity: int) -> list[Name]:
        """The names in an entity's first mentions."""
        if entity not in self._of_entity:
            tags, heads = self.parsed.tags, self.parsed.heads
            nouns = [index for index in self.members[entity] if tags[heads[index]] != "PRON"]
            names = map(self.of_mention, nouns[:_MAX_CANDIDATES])
            self._of_entity[entity] = list(filter(None, names))
        return self._of_entity[entity]

    def is_he_or_she(self, entity: int) -> bool:
        return entity in self._persons

    @cached_property
    def members(self) -> list[list[int]]:
        return self.parsed.document.mentions.clusters()

    @cached_property
    def _persons(self) -> set[int]:
        parsed = self.parsed
        pairs = zip(parsed.entities, parsed.heads, strict=True)
        return {entity for entity, head in pairs if parsed.words[head] in _PERSONAL}
