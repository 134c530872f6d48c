"""The default preset: a ranker's likely links, reweighed with what holds of whole clusters."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product
from types import MappingProxyType
from typing import Self

import numpy as np

from corefx._core.engine.search.pooling import pool_links
from corefx._core.ranking.ranking import LINK_MEASURES, LINK_WEIGHTS, Links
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
    decode,
)
from corefx.features.attributes import BUILT_IN, Attributes
from corefx.features.declared import REACHES
from corefx.ranking.entity_types import MOST_TYPES
from corefx.ranking.folds import cross_fit
from corefx.ranking.ranker import Example, Ranker, train_ranker
from corefx.resolvers.samplerank.design import Design, Recipe
from corefx.text.categories import Form, Gender

# Links less likely than this are not offered to the walk.
_FAINTEST_LINK = 0.01
# SampleRank learns to get links right. CoNLL F1 peaks with somewhat more or fewer of them.
_LINK_BONUSES = (-0.6, -0.3, 0, 0.3)
# Such mixtures in a cluster lose little F1, so SampleRank hardly minds them, but to a reader they
# are the plainest of errors.
_MIXED_GENDER_COST = 6
_MIXTURE_COSTS: dict[tuple[str, int, int], float] = {
    ("sure_gender", Gender.MALE, Gender.FEMALE): _MIXED_GENDER_COST,
    **dict.fromkeys(product(["pronoun"], (Form.HE, Form.SHE), (Form.IT, Form.THEY)), 2),
}
# The ranker's costs favour links over new entities by about this much.
_COST_BIAS = 0.8
# The pooled log-odds above which a link is worth making.
_LEAST_LOG_ODDS = 0.3

_N_FORMS = len(Form) + 1
_TALLIES = {"sure_gender": 2, "number": 2, "pronoun": 7, "kind": 4, "type": MOST_TYPES}
_TALLIED = [BUILT_IN[name].offset for name in _TALLIES]
_COLUMN = {name: number for number, name in enumerate(_TALLIES)}


def _recipe(update: str) -> Recipe:
    # The ranker's log-odds set the scale for every rule, so steps are small and margins wide.
    learning = Learning(
        update=update,
        signal="link",
        link_costs=(1.5, 1, 1),
        cost_margin=4,
        step=5e-5,
        variance=1,
        largest_alpha=5e-5,
    )
    return Recipe(
        learning,
        Search(steps_per_item=20, temperature=0.5),
        Search(steps_per_item=10, temperature=0.3, final_temperature=0.03),
    )


@dataclass(frozen=True, eq=False)
class RankedDesign(Design):
    ranker: Ranker

    model = Model(
        n_features=LINK_WEIGHTS,
        best_link=True,
        pair_sum=True,
        n_measures=LINK_MEASURES,
        aggregates=("exists", "average"),
        column_values=tuple(_TALLIES.values()),
    )
    passes = 2
    recipes = MappingProxyType({update: _recipe(update) for update in UPDATES})

    @classmethod
    def fit(
        cls,
        corpus: Sequence[Attributes],
        gold: Sequence[Ints],
        rng: np.random.Generator,
        progress: Progress,
    ) -> tuple[Self, list[Problem]]:
        examples = list(map(Example.build, corpus, gold))
        ranker, strangers = cross_fit(
            lambda kept: train_ranker([examples[index] for index in kept], rng),
            [mentions.document.name for mentions in corpus],
            lambda done, total: progress("link ranker", done, total),
        )
        return cls(ranker), [
            cls(stranger).problem(mentions, "high")
            for mentions, stranger in zip(corpus, strangers, strict=True)
        ]

    def problem(self, mentions: Attributes, effort: str) -> Problem:
        links = self.ranker.rank(mentions, REACHES[effort], _FAINTEST_LINK)
        graph = PairGraph(len(mentions), links.starts, links.first)
        columns = mentions.rows[:, _TALLIED].astype(np.uint8, order="C")
        genders = columns[:, _COLUMN["sure_gender"]]
        prior = pool_links(graph, links.scores, genders, _LEAST_LOG_ODDS, _MIXED_GENDER_COST)
        return Problem(graph, links, columns=columns, pair_prior=prior)

    def leanings(self, weights: Floats) -> list[Floats]:
        is_link_bias = np.arange(len(weights)) < _N_FORMS
        wary = weights.copy()
        for (name, one, other), cost in _MIXTURE_COSTS.items():
            wary[self.model.tally_weight(_COLUMN[name], one, other)] -= cost
        return [(wary + bonus * is_link_bias).astype(np.float32) for bonus in _LINK_BONUSES]

    def decode(self, problem: Problem, weights: Floats, search: Search, effort: str) -> Decoded:
        if effort != "high":
            # The ranker's greedy links. The weights are left out: they count on a walk.
            weights, search = np.zeros_like(weights), replace(search, steps=0, steps_per_item=0)
        return decode(problem, self.model, weights, search)

    def confidence(self, problem: Problem, decoded: Decoded) -> Floats:
        assert isinstance(problem.features, Links)
        return problem.features.confidence(decoded.labels, _COST_BIAS)

    def explain(
        self, mentions: Attributes, weights: Floats, first: int, second: int
    ) -> list[tuple[str, float]]:
        return self.ranker.explain(mentions, first, second)

    def _to_state(self) -> State:
        return self.ranker._to_state()

    @classmethod
    def _from_state(cls, state: Section) -> Self:
        return cls(Ranker._from_state(state))
