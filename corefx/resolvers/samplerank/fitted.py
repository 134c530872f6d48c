"""Everything that a SampleRank resolver has learned, and how it predicts with it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Self

import numpy as np

from corefx._core.document.columns import nearest_mates
from corefx.base.archive import Section, State
from corefx.base.arrays import Floats, as_ints
from corefx.document.document import Document
from corefx.document.prediction import Prediction
from corefx.engine import Search
from corefx.features.attributes import Attributes, describe
from corefx.knowledge.words import WordKnowledge
from corefx.ranking.entity_types import TypeClassifier
from corefx.resolvers.samplerank.design import Design


@dataclass(frozen=True, eq=False)
class Fitted:
    words: WordKnowledge
    types: TypeClassifier | None
    design: Design
    weights: Floats

    def describe(self, document: Document) -> Attributes:
        mentions = describe(document, self.words)
        if self.types:
            self.types.assign(mentions)
        return mentions

    def predict(self, document: Document, search: Search, effort: str) -> Prediction:
        if not len(document.mentions):
            return Prediction.from_labels(as_ints([]))
        mentions = self.describe(document)
        problem = self.design.problem(mentions, effort)
        decoded = self.design.decode(problem, self.weights, search, effort)
        types, labels = self.types, decoded.labels
        return Prediction(
            labels,
            np.where(decoded.links >= 0, decoded.links, nearest_mates(labels)),
            self.design.confidence(problem, decoded),
            types.vote(mentions, labels) if types else np.full_like(labels, -1),
            types.names if types else (),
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
        types = TypeClassifier._from_state(state.section("types")) if state.has("types") else None
        weights = state.array("weights", np.float32, design.model.n_weights)
        return cls(words, types, design._from_state(state.section("design")), weights)
