"""The default preset: a ranker's likely links, reweighed with what holds of whole clusters."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from types import MappingProxyType
from typing import Self

import numpy as np

from corefx.archive import Section, State
from corefx.arrays import Doubles, Floats, Ints
from corefx.engine import (
    UPDATES,
    Decoded,
    FeatureRows,
    Learning,
    Model,
    PairGraph,
    Problem,
    Search,
    StoredPairs,
    decode,
)
from corefx.features.attributes import Attributes
from corefx.features.candidates import Candidates
from corefx.features.categories import Form
from corefx.features.templates import Comparison, compare
from corefx.progress import Progress
from corefx.ranking.entity_types import MOST_TYPES
from corefx.ranking.folds import cross_fit
from corefx.ranking.ranker import Example, Ranker, train_ranker
from corefx.resolvers.samplerank.design import Case, Design, Recipe

# How far back each effort looks for candidates, and how long it walks, against training.
_REACH = {"low": 0.35, "normal": 0.7, "high": 1.5}
_WALK = {"low": 0, "normal": 1, "high": 5}
# Links less likely than this are not offered to the walk.
_FAINTEST_LINK = 0.01
# SampleRank leans toward links that are likelier than not; F1 peaks with somewhat more of them.
_LINK_BONUSES = (0, 0.4, 0.8, 1.2)
# The ranker's costs favour links over new entities by about this much.
_COST_BIAS = 0.8

# A pair's features: the later mention's form, alone and times the belief, and the earlier one's.
_N_FORMS = len(Form) + 1
_CLASHES = tuple(
    Comparison(name, "agreement", name) for name in ("noun", "names", "modifiers", "participant")
)
_CLASH_OF_AGREEMENT = np.array([-1, 1, 0], dtype=np.float32)
_TALLIES = {"likely_gender": 3, "number": 2, "pronoun": 7, "kind": 4, "type": MOST_TYPES}


def _recipe(update: str) -> Recipe:
    # The ranker's log-odds set the scale for every rule, so steps are small and margins wide.
    learning = Learning(update=update, signal="link", cost_margin=2, step=1e-3)
    return Recipe(
        learning,
        Search(steps_per_item=20, temperature=0.5),
        Search(steps_per_item=10, temperature=0.3, final_temperature=0.03),
    )


@dataclass(frozen=True, eq=False)
class RankedDesign(Design):
    ranker: Ranker

    model = Model(
        n_features=3 * _N_FORMS,
        best_link=True,
        pair_sum=True,
        n_measures=1 + len(_CLASHES),
        aggregates=("exists", "average"),
        column_values=tuple(_TALLIES.values()),
    )
    passes = 2
    update = "mira"
    recipes = MappingProxyType({update: _recipe(update) for update in UPDATES})

    @classmethod
    def fit(
        cls,
        corpus: Sequence[Attributes],
        gold: Sequence[Ints],
        rng: np.random.Generator,
        progress: Progress,
    ) -> tuple[Self, list[Case]]:
        examples = list(map(Example.build, corpus, gold))
        ranker, strangers = cross_fit(
            lambda kept: train_ranker([examples[index] for index in kept], rng),
            len(corpus),
            lambda done, total: progress("link ranker", done, total),
        )
        return cls(ranker), [
            cls(stranger).case(mentions, "normal")
            for mentions, stranger in zip(corpus, strangers, strict=True)
        ]

    def case(self, mentions: Attributes, effort: str) -> Case:
        pairs = Candidates.find(mentions, _REACH[effort])
        return _case(mentions, pairs, self.ranker.score(mentions, pairs))

    def leanings(self, weights: Floats) -> list[Floats]:
        is_link_bias = np.arange(len(weights)) < _N_FORMS
        return [weights + np.float32(bonus) * is_link_bias for bonus in _LINK_BONUSES]

    def decode(self, case: Case, weights: Floats, search: Search, effort: str) -> Decoded:
        factor = _WALK[effort]
        search = replace(
            search, steps=factor * search.steps, steps_per_item=factor * search.steps_per_item
        )
        # The link weights count on the cluster factors, which only a walk consults.
        return decode(case.problem, self.model, weights * bool(factor), search)

    def confidence(self, case: Case, decoded: Decoded) -> Floats:
        assert case.pairs is not None and case.problem.pair_prior is not None
        (first, second), labels = case.pairs, decoded.labels
        odds = _odds(case.problem.pair_prior - _COST_BIAS)
        total = 1 + np.bincount(second, odds, len(labels))
        chosen = np.bincount(second, odds * (labels[first] == labels[second]), len(labels))
        is_new = labels > np.maximum.accumulate(np.append(-1, labels))[:-1]
        return ((chosen + is_new) / total).astype(np.float32)

    def explain(
        self, mentions: Attributes, weights: Floats, first: int, second: int
    ) -> list[tuple[str, float]]:
        return self.ranker.explain(mentions, first, second)

    def _to_state(self) -> State:
        return self.ranker._to_state()

    @classmethod
    def _from_state(cls, state: Section, sample: Attributes) -> Self:
        return cls(Ranker._from_state(state, sample))


def _odds(scores: Floats) -> Doubles:
    return np.exp(np.minimum(scores, 40), dtype=np.float64)


def _case(mentions: Attributes, pairs: Candidates, scores: Floats) -> Case:
    odds = _odds(scores)
    belief = odds / (1 + pairs.total(odds))[pairs.second]
    kept = np.flatnonzero(belief > _FAINTEST_LINK)
    pairs, scores, belief = pairs.select(kept), scores[kept], belief[kept].astype(np.float32)
    graph = PairGraph(len(mentions), pairs.starts, pairs.first)
    earlier, later = mentions["form"][pairs.first], mentions["form"][pairs.second]
    indices = np.array([later, _N_FORMS + later, 2 * _N_FORMS + earlier], dtype=np.int32)
    values = np.ones((len(kept), 3), dtype=np.float32)
    values[:, 1] = belief
    rows = FeatureRows(
        3 * np.arange(len(kept) + 1), indices.T.ravel(), values.ravel(), 3 * _N_FORMS
    )
    clashes = _CLASH_OF_AGREEMENT[compare(mentions, _CLASHES, pairs.first, pairs.second)]
    measures = np.ascontiguousarray(np.vstack([belief, clashes]).T)
    columns = np.ascontiguousarray(np.array([mentions[name] for name in _TALLIES]).T, np.uint8)
    problem = Problem(graph, StoredPairs(graph, rows, measures), None, columns, scores)
    return Case(problem, (pairs.first, pairs.second))
