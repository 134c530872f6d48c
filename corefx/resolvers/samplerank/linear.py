"""The linear preset's source of pair scores: the first paper's extractors, on candidate pairs."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass
from typing import Self

from corefx._core.base.arena import Arena
from corefx._core.resolvers.conjunctions import TEMPLATES, ConjoinedFeatures
from corefx.base.archive import Section, State
from corefx.base.arrays import Floats
from corefx.engine import PairGraph
from corefx.features.attributes import Attributes, Layout, Records
from corefx.features.candidates import Lookup, Reach
from corefx.resolvers.samplerank.extractors import Rarity, conjoined_features
from corefx.resolvers.samplerank.pairs import ScoredPairs
from corefx.resolvers.samplerank.paper import PaperPairs

_LOOKUPS = (
    Lookup("key", "key", 12),
    Lookup("text", "text", 4),
    Lookup("words", "words", 8),
    Lookup("heads", "heads", 4),
    Lookup("initials", "acronym", 2),
    Lookup("noun_gender", "gender", 4),
    Lookup("noun_sort", "sort", 8),
    Lookup("pronoun", "pronoun", 4),
)
_REACH = Reach(10, 24, _LOOKUPS, horizon=3000)


@dataclass(frozen=True, eq=False)
class LinearPairs(PaperPairs):
    reach: Reach = _REACH

    def score(self, mentions: Records, effort: str, scratch: Arena) -> ScoredPairs:
        assert isinstance(mentions, Attributes)
        candidates = self.reach.candidates(mentions)
        graph = PairGraph(len(mentions), candidates.starts, candidates.first)
        return ScoredPairs(graph, conjoined_features(mentions, self.rarity, graph))

    def explain(
        self, mentions: Attributes, weights: Floats, first: int, second: int
    ) -> list[tuple[str, float]]:
        features = self.score(mentions, "high", Arena()).features
        assert isinstance(features, ConjoinedFeatures)
        shares: defaultdict[str, float] = defaultdict(float)
        for index, template in zip(*features.of_pair(first, second), strict=True):
            shares[TEMPLATES[template]] += float(weights[index])
        return [(name, share) for name, share in shares.items() if share]

    def to_state(self) -> State:
        return {**super().to_state(), "reach": self.reach.to_state()}

    @classmethod
    def from_state(cls, state: Section, layout: Layout) -> Self:
        return cls(Rarity._from_state(state), Reach.from_state(state.section("reach")))
