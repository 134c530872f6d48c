"""A resolved document's columns as Python values, each converted when it is first needed."""

from __future__ import annotations

from functools import cached_property

from corefx._core.results import join_tokens
from corefx.arrays import Ints
from corefx.document import Document
from corefx.mentions import Span
from corefx.report.names import Name, Namer
from corefx.resolvers.base import Prediction

_LONGEST_LABEL = 40


class MentionTable:
    """What a result's mentions share. It does not point back at them, so no cycle holds memory."""

    def __init__(self, document: Document, prediction: Prediction) -> None:
        self.document, self.prediction = document, prediction
        self._names: dict[int, Name | None] = {}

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
        if entity not in self._names:
            self._names[entity] = self.namer.name_entity(self._members[entity])
        return self._names[entity]

    def label(self, entity: int) -> str:
        """Its name or, failing that, the beginning of its first mention."""
        if name := self.name(entity):
            return name.text
        start, end = self.char_spans[self._members[entity][0]]
        label = " ".join(self.text[start:end].split())
        return label if len(label) <= _LONGEST_LABEL else label[: _LONGEST_LABEL - 1] + "…"

    @cached_property
    def _members(self) -> list[list[int]]:
        return self.document.mentions.clusters()

    @cached_property
    def _layout(self) -> tuple[str, Ints]:
        text, offsets = self.document.text, self.document.offsets
        if text is not None and offsets is not None:
            return text, offsets
        return join_tokens(self.document.lexicon, self.document.form, self.document.flags)
