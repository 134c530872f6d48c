"""The mention detector."""

from __future__ import annotations

from dataclasses import dataclass

from corefx._core.text.detector import SpanFinder
from corefx._core.text.span_views import EDGE_VIEW, HEAD_VIEW
from corefx._core.text.words import Tokens
from corefx.base.archive import Section, State
from corefx.text.linear import Frozen

N_SLOTS = 2
_VIEWS = {"heads": HEAD_VIEW, "lefts": EDGE_VIEW, "rights": EDGE_VIEW}


@dataclass(eq=False, repr=False)
class Detector:
    heads: Frozen
    lefts: Frozen
    rights: Frozen

    def detect(self, tokens: Tokens, threshold: float) -> None:
        """Give a table's documents the spans that are so likely and cross no likelier one."""
        tokens.read_syntax()
        SpanFinder(self.heads.kernel, self.lefts.kernel, self.rights.kernel, tokens).find(threshold)

    def to_state(self) -> State:
        return {name: getattr(self, name).to_state() for name in _VIEWS}

    @classmethod
    def from_state(cls, state: Section) -> Detector:
        return cls(*(Frozen.from_state(state.section(n), v, N_SLOTS) for n, v in _VIEWS.items()))
