"""Everything that a SampleRank resolver has learned, and how it predicts with it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from corefx._core.base.arena import Arena
from corefx._core.document.batch import Batch
from corefx._core.document.columns import nearest_mates
from corefx.base.archive import Section, State
from corefx.base.arrays import Floats
from corefx.base.errors import UsageError
from corefx.document.document import Document
from corefx.document.prediction import Prediction
from corefx.engine import Problem, Search, decode
from corefx.features.attributes import Attributes, Records, describe, describe_batch
from corefx.features.sources import FeatureSource, add_vectors, layout_with, match_sources
from corefx.knowledge.words import WordKnowledge
from corefx.ranking.entity_types import TypeClassifier
from corefx.resolvers.samplerank.pairs import PairSource
from corefx.resolvers.samplerank.settings import Settings


@dataclass(eq=False, repr=False)
class Fitted:
    settings: Settings
    words: WordKnowledge
    feature_widths: Mapping[str, int]
    """The name and the width of each feature source that it needs."""
    types: TypeClassifier | None
    pairs: PairSource
    weights: Floats

    def describe(self, document: Document, features: Sequence[FeatureSource]) -> Attributes:
        mentions = describe(document, self.words, self.settings.further_pass)
        self.add_evidence(mentions, features)
        return mentions

    def add_evidence(self, mentions: Attributes, features: Sequence[FeatureSource]) -> None:
        add_vectors(mentions, match_sources(self.feature_widths, features))
        if self.types:
            self.types.assign(mentions)

    def takes_batches(self, effort: str) -> bool:
        """Whether many documents can be one problem. A walk has its own stream for each."""
        search = self.search(effort)
        walks = search.steps or search.steps_per_item or search.start != "greedy"
        return self.pairs.takes_batches and not walks and not self.feature_widths

    def predict_batch(self, batch: Batch, effort: str) -> Prediction:
        mentions = describe_batch(batch, self.words, self.settings.further_pass)
        if self.types:
            self.types.assign(mentions)
        return self.predict(mentions, effort, batch.scratch)

    def predict(self, mentions: Records, effort: str, scratch: Arena) -> Prediction:
        if not len(mentions):
            return Prediction.from_labels(np.zeros(0, dtype=np.int32))
        problem = self.problem(mentions, effort, scratch)
        decoded = decode(problem, self.settings.factors, self.weights, self.search(effort))
        types, labels, links = self.types, decoded.labels, decoded.links
        return Prediction(
            labels,
            np.where(links >= 0, links, nearest_mates(labels)),
            self.pairs.confidence(problem.features, decoded),
            types.vote(mentions, labels) if types else np.full_like(labels, -1),
            types.names if types else (),
        )

    def problem(self, mentions: Records, effort: str, scratch: Arena) -> Problem:
        return self.settings.problem(mentions, self.pairs.score(mentions, effort, scratch))

    def search(self, effort: str) -> Search:
        return self.settings.decoding if effort == "high" else self._hurried

    @cached_property
    def _hurried(self) -> Search:
        """Below the highest effort, a greedy start takes no steps."""
        search = self.settings.decoding
        return replace(search, steps=0, steps_per_item=0) if search.start == "greedy" else search

    def to_state(self) -> State:
        return {
            "settings": self.settings.to_state(),
            "words": self.words._to_state(),
            "feature_widths": dict(self.feature_widths),
            "types": self.types and self.types._to_state(),
            "pairs": self.pairs.to_state(),
            "weights": self.weights,
        }

    @classmethod
    def from_state(cls, state: Section, settings: Settings) -> Self:
        widths = state.value("feature_widths", dict)
        if not all(type(width) is int and width > 0 for width in widths.values()):
            raise state.damaged("the width of a feature source is not valid")
        try:
            layout = layout_with(widths.items())
        except UsageError as error:
            raise state.damaged(str(error)) from None
        return cls(
            settings,
            WordKnowledge._from_state(state.section("words")),
            widths,
            TypeClassifier._from_state(state.section("types")) if state.has("types") else None,
            settings.source.from_state(state.section("pairs"), layout),
            state.array("weights", np.float32, settings.factors.n_weights),
        )
