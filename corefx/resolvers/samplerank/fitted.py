"""Everything that a SampleRank resolver has learned, and how it predicts with it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Self

import numpy as np

from corefx.archive import Section, State
from corefx.arrays import Floats, as_ints
from corefx.association.words import WordKnowledge
from corefx.document import Document
from corefx.engine import Search
from corefx.features.attributes import Attributes, describe
from corefx.features.semantics import add_word_knowledge
from corefx.ranking.entity_types import TypeClassifier, add_types
from corefx.resolvers.base import Prediction
from corefx.resolvers.samplerank.design import Design


def describe_with(words: WordKnowledge, document: Document) -> Attributes:
    mentions = describe(document)
    add_word_knowledge(mentions, words)
    return mentions


@dataclass(frozen=True, eq=False)
class Fitted:
    words: WordKnowledge
    types: TypeClassifier | None
    design: Design
    weights: Floats

    def describe(self, document: Document) -> Attributes:
        mentions = describe_with(self.words, document)
        add_types(mentions, self.types)
        return mentions

    def predict(self, document: Document, search: Search, effort: str) -> Prediction:
        if not len(document.mentions):
            return Prediction.from_labels(as_ints([]))
        mentions = self.describe(document)
        case = self.design.case(mentions, effort)
        decoded = self.design.decode(case, self.weights, search, effort)
        nearest = Prediction.from_labels(decoded.labels)
        return Prediction(
            decoded.labels,
            np.where(decoded.links >= 0, decoded.links, nearest.antecedent),
            self.design.confidence(case, decoded),
            nearest.type if self.types is None else self.types.vote(mentions, decoded.labels),
            () if self.types is None else self.types.names,
        )

    def _to_state(self) -> State:
        return {
            "words": self.words._to_state(),
            "types": self.types and self.types._to_state(),
            "design": self.design._to_state(),
            "weights": self.weights,
        }

    @classmethod
    def _from_state(cls, state: Section, design: type[Design]) -> Self:
        words = WordKnowledge._from_state(state.section("words"))
        sample = describe_with(words, Document.from_sentences([]))
        types = None
        if state.has("types"):
            types = TypeClassifier._from_state(state.section("types"), sample)
        add_types(sample, None)
        weights = state.array("weights", np.float32, design.model.n_weights)
        return cls(words, types, design._from_state(state.section("design"), sample), weights)
