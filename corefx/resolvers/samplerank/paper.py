"""The "paper" preset: set-wise factors on all pairs of a cluster, and pair factors across."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from types import MappingProxyType
from typing import Self

import numpy as np

from corefx._core.resolvers.extractors import MEASURES
from corefx.base.archive import Section, State
from corefx.base.arrays import Floats, Ints
from corefx.base.progress import Progress
from corefx.engine import (
    UPDATES,
    Decoded,
    Learning,
    Model,
    PairGraph,
    Problem,
    Search,
)
from corefx.features.attributes import Attributes
from corefx.resolvers.samplerank.design import Design, Recipe
from corefx.resolvers.samplerank.extractors import N_WEIGHTS, Rarity, paper_features

# Every pair of mentions has a cell in the affinity matrix and in the caches of scores.
MOST_MENTIONS = 5000
_GRADED = ("cosine", "sentence distance", "token distance", "mention distance")


def _recipe(update: str) -> Recipe:
    """The paper's settings, and for those that it leaves open, the best on GUM's dev set."""
    # The size of a typical weight, which sets the scale of scores.
    unit = {"cw": 0.03, "mira": 0.15, "perceptron": 15.0}[update]
    search = Search(
        proposer="adaptive",
        start="singletons",
        steps=4000,
        temperature=0.03 * unit,
        guide_scale=unit,
        # One rejection all but rules a pair out: there are too few steps to ask twice.
        adaptation_rate=8.0,
    )
    # With more variance, CW's weights can diverge.
    return Recipe(Learning(update=update, signal="accuracy", variance=0.01), search, search)


@dataclass(frozen=True, eq=False)
class PaperDesign(Design):
    rarity: Rarity

    model = Model(
        n_features=N_WEIGHTS,
        pair_sum=True,
        presence=True,
        n_measures=len(MEASURES),
        aggregates=("exists", "forall", "average", "min", "max", "bias"),
        bins=(2, 4, 20, 100),
        boolean_measures=tuple(n for n, name in enumerate(MEASURES) if name not in _GRADED),
    )
    passes = 10
    recipes = MappingProxyType({update: _recipe(update) for update in UPDATES})

    @classmethod
    def fit(
        cls,
        corpus: Sequence[Attributes],
        gold: Sequence[Ints],
        rng: np.random.Generator,
        progress: Progress,
    ) -> tuple[Self, list[Problem]]:
        design = cls(Rarity.count(corpus))
        return design, [design.problem(mentions) for mentions in corpus]

    def problem(self, mentions: Attributes, effort: str = "high") -> Problem:
        if len(mentions) > MOST_MENTIONS:
            raise mentions.document.error(
                f"the paper preset compares all pairs of mentions, so it takes at most "
                f"{MOST_MENTIONS:,}, not {len(mentions):,}: use the default preset"
            )
        return Problem(PairGraph(len(mentions)), paper_features(mentions, self.rarity))

    def confidence(self, problem: Problem, decoded: Decoded) -> Floats:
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

    def _to_state(self) -> State:
        return self.rarity._to_state()

    @classmethod
    def _from_state(cls, state: Section) -> Self:
        return cls(Rarity._from_state(state))
