"""From tokens to tags, parses and mentions."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

from corefx.base.archive import Section, State
from corefx.base.errors import UsageError
from corefx.document.document import Document
from corefx.text.detector import Detector
from corefx.text.syntax import Syntax

VERSION = 1


@dataclass(frozen=True, eq=False, repr=False)
class FrontEnd:
    """A tagger, a parser and a mention detector. It never changes, so threads may share it."""

    syntax: Syntax
    detector: Detector
    threshold: float
    """The least probability of a span that is taken for a mention."""

    def __post_init__(self) -> None:
        if not 0 < self.threshold <= 1:
            raise UsageError(f"the mention threshold must lie in (0, 1], not {self.threshold}")

    def annotate(self, document: Document, effort: str = "high") -> Document:
        """The document with the tags, features, lemmas and parses that it lacked."""
        syntax = replace(self.syntax, beam_gap=0.0) if effort == "low" else self.syntax
        return syntax.annotate(document)

    def detect(self, document: Document) -> Document:
        """An annotated document with detected mentions, and their heads, in place of its own."""
        mentions = self.detector.detect(document, self.syntax.vocabulary, self.threshold)
        return document.replace(mentions=mentions)

    def __reduce__(self) -> tuple[Any, ...]:
        return FrontEnd._from_state, (Section(self._to_state()),)

    def _to_state(self) -> State:
        return {
            "version": VERSION,
            "syntax": self.syntax.to_state(),
            "detector": self.detector.to_state(),
            "threshold": self.threshold,
        }

    @classmethod
    def _from_state(cls, state: Section) -> FrontEnd:
        if state.value("version", int) != VERSION:
            raise state.damaged("the front end is of another version: upgrade corefx")
        threshold = state.value("threshold", float)
        if not 0 < threshold <= 1:
            raise state.damaged("the threshold is out of range")
        syntax = Syntax.from_state(state.section("syntax"))
        return cls(syntax, Detector.from_state(state.section("detector")), threshold)
