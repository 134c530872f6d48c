"""From tokens to tags, parses and mentions."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from corefx._core.document.batch import Batch
from corefx._core.text import screening
from corefx.base.archive import Section, State
from corefx.base.errors import UsageError
from corefx.document.batch import borrowed_batch, document_at, without_parts
from corefx.document.document import Document
from corefx.text.detector import Detector
from corefx.text.language import ENGLISH
from corefx.text.syntax import Syntax
from corefx.text.tokenizer import ENGLISH_RULES, TokenRules


@dataclass(frozen=True, eq=False, repr=False)
class FrontEnd:
    """A tagger, a parser and a mention detector. It never changes, so threads may share it."""

    syntax: Syntax
    detector: Detector
    threshold: float
    """The least probability of a span that is taken for a mention."""
    language: str = ENGLISH
    token_rules: TokenRules = ENGLISH_RULES

    def __post_init__(self) -> None:
        if not 0 < self.threshold <= 1:
            raise UsageError(f"the mention threshold must lie in (0, 1], not {self.threshold}")

    def doubtful_documents(self, batch: Batch, *, only_unparsed: bool) -> list[int]:
        """Those whose words are so unfamiliar that they may be in another language."""
        words = self.syntax.vocabulary
        return screening.doubtful_documents(batch, words.lookup, words.facts, only_unparsed)

    def run(self, batch: Batch, effort: str = "high") -> None:
        """Give each tokenised document of a batch the syntax and the mentions that it wants."""
        tokens = self.syntax.annotate_batch(batch, greedy=effort == "low")
        if not tokens.suits_detector:
            tokens = self.syntax.vocabulary.read(batch, for_detector=True)
        self.detector.detect(tokens, self.threshold)

    def annotate(self, document: Document) -> Document:
        """The document with the tags, features, lemmas and parses that it lacked."""
        return self.syntax.annotate(document)

    def detect(self, document: Document) -> Document:
        """An annotated document with detected mentions, and their heads, in place of its own."""
        with borrowed_batch() as batch:
            batch.add(document, wants_mentions=True)
            self.run(batch)
            batch.find_heads()
            return document_at(batch, 0, without_parts(document))

    def __reduce__(self) -> tuple[Any, ...]:
        return FrontEnd._from_state, (Section(self._to_state()),)

    def _to_state(self) -> State:
        return {
            "syntax": self.syntax.to_state(),
            "detector": self.detector.to_state(),
            "threshold": self.threshold,
            "language": self.language,
        } | ({} if self.token_rules is ENGLISH_RULES else {"tokens": self.token_rules.to_state()})

    @classmethod
    def _from_state(cls, state: Section) -> FrontEnd:
        threshold = state.value("threshold", float)
        if not 0 < threshold <= 1:
            raise state.damaged("the threshold is out of range")
        syntax = Syntax.from_state(state.section("syntax"))
        detector = Detector.from_state(state.section("detector"))
        rules = TokenRules.from_state(state.section("tokens")) if state.has("tokens") else None
        return cls(
            syntax, detector, threshold, state.value("language", str), rules or ENGLISH_RULES
        )
