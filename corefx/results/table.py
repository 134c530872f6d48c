"""A resolved document's columns as Python values, each converted when it is first needed."""

from __future__ import annotations

from functools import cached_property

from corefx._core.results.results import join_tokens
from corefx.base.arrays import Ints
from corefx.document.document import Document
from corefx.document.mentions import Span
from corefx.document.prediction import Prediction
from corefx.results.naming import EntityNames


class MentionTable:
    """What a result's mentions share. It does not point back at them, so no cycle holds memory."""

    def __init__(self, document: Document, prediction: Prediction) -> None:
        self.document, self.prediction = document, prediction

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
    def names(self) -> EntityNames:
        return EntityNames(self.document, self.text, self.offsets)

    @cached_property
    def _layout(self) -> tuple[str, Ints]:
        text, offsets = self.document.text, self.document.offsets
        if text is not None and offsets is not None:
            return text, offsets
        return join_tokens(self.document.lexicon, self.document.form, self.document.flags)
