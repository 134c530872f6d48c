"""The first paper's source of pair scores: its extractors, on every pair of mentions."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from corefx._core.base.arena import Arena
from corefx._core.resolvers.extractors import MEASURES
from corefx.base.archive import Section, State
from corefx.base.arrays import Floats, Ints
from corefx.base.progress import Progress
from corefx.engine import Decoded, PairFeatures, PairGraph
from corefx.features.attributes import Attributes, Layout, Records
from corefx.resolvers.samplerank.extractors import Rarity, paper_features
from corefx.resolvers.samplerank.pairs import PairSource, ScoredPairs

# Every pair of mentions has a cell in the affinity matrix and in the caches of scores.
MAX_MENTIONS = 5000


@dataclass(frozen=True, eq=False)
class PaperPairs(PairSource):
    rarity: Rarity

    @classmethod
    def fit(
        cls,
        corpus: Sequence[Attributes],
        gold: Sequence[Ints],
        rng: np.random.Generator,
        progress: Progress,
    ) -> tuple[Self, list[ScoredPairs]]:
        source = cls(Rarity.count(corpus))
        return source, [source.score(mentions, "high", Arena()) for mentions in corpus]

    def score(self, mentions: Records, effort: str, scratch: Arena) -> ScoredPairs:
        assert isinstance(mentions, Attributes)
        if len(mentions) > MAX_MENTIONS:
            raise mentions.document.error(
                f"the paper preset compares all pairs of mentions, so it takes at most "
                f"{MAX_MENTIONS:,}, not {len(mentions):,}: use the default preset"
            )
        return ScoredPairs(PairGraph(len(mentions)), paper_features(mentions, self.rarity))

    def confidence(self, features: PairFeatures, decoded: Decoded) -> Floats:
        # The model has no probabilities of links: this only orders them by their pair score.
        squashed = 0.5 + 0.5 * np.tanh(decoded.link_scores)
        return np.where(decoded.links >= 0, squashed, 1).astype(np.float32)

    def explain(
        self, mentions: Attributes, weights: Floats, first: int, second: int
    ) -> list[tuple[str, float]]:
        indices, values, _ = paper_features(mentions, self.rarity).of_pair(first, second)
        names = ("bias", *MEASURES, "words, mention types and parse nodes")
        shares = np.bincount(np.minimum(indices, len(names) - 1), weights[indices] * values)
        return [(name, share) for name, share in zip(names, shares.tolist(), strict=True) if share]

    def to_state(self) -> State:
        return self.rarity._to_state()

    @classmethod
    def from_state(cls, state: Section, layout: Layout) -> Self:
        return cls(Rarity._from_state(state))
