"""A resolved document's columns as Python values, each converted when it is first needed."""

from __future__ import annotations

from functools import cached_property
from typing import NamedTuple

from corefx._core.results.results import join_tokens
from corefx.base.arrays import Ints
from corefx.document.document import Document
from corefx.document.mentions import Span
from corefx.document.prediction import Prediction
from corefx.entities.names import Name, Namer, best_name

_LONGEST_LABEL = 40


class _Naming(NamedTuple):
    best: Name | None
    candidates: list[Name]
    is_person: bool


class MentionTable:
    """What a result's mentions share. It does not point back at them, so no cycle holds memory."""

    def __init__(self, document: Document, prediction: Prediction) -> None:
        self.document, self.prediction = document, prediction
        self._namings: dict[int, _Naming] = {}

    @property
    def text(self) -> str:
        return self._layout[0]

    @property
    def offsets(self) -> Ints:
        return self._layout[1]

    @cached_property
    def words(self) -> list[str]:
        return self.document.strings(self.document.form)

    @cached_property
    def char_spans(self) -> list[Span]:
        mentions = self.document.mentions
        starts, ends = self.offsets[mentions.start, 0], self.offsets[mentions.end - 1, 1]
        return list(zip(starts.tolist(), ends.tolist(), strict=True))

    @cached_property
    def namer(self) -> Namer:
        return Namer(self.document, self.text, self.offsets)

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
        start, end = self.char_spans[self._members[entity][0]]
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

    @cached_property
    def _layout(self) -> tuple[str, Ints]:
        text, offsets = self.document.text, self.document.offsets
        if text is not None and offsets is not None:
            return text, offsets
        return join_tokens(self.document.lexicon, self.document.form, self.document.flags)
