"""A resolved document's columns as Python values, each converted when it is first needed."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from corefx.arrays import Ints, as_ints
from corefx.document import EMPTY_NODE, NO_SPACE_AFTER, STARTS_PARAGRAPH, Document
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

    def groups(self, singletons: bool = False) -> list[list[int]]:
        """The mention indices of each entity."""
        return [members for members in self._members if singletons or len(members) > 1]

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
        return _join(self.words, self.document.flags.tolist())


def _join(words: list[str], flags: list[int]) -> tuple[str, Ints]:
    """Running text for bare tokens, and their offsets in it. Empty nodes take no room."""
    pieces: list[str] = []
    edges, position, gap = [], 0, ""
    for word, flag in zip(words, flags, strict=True):
        if flag & EMPTY_NODE:
            edges.append((position, position))
            continue
        if flag & STARTS_PARAGRAPH and position:
            gap = "\n\n"
        pieces += gap, word
        position += len(gap) + len(word)
        edges.append((position - len(word), position))
        gap = "" if flag & NO_SPACE_AFTER else " "
    return "".join(pieces), as_ints(np.reshape(edges, (-1, 2)))
