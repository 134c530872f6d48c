"""One training problem for both SampleRank and its Python twin, to compare steps and speed."""

import numpy as np

from corefx.engine import (
    AGGREGATES,
    FeatureRows,
    Learner,
    Learning,
    Model,
    PairGraph,
    Problem,
    Search,
    StoredPairs,
)
from tests.reference import aggregates, samplerank

FEATURES_PER_PAIR = 20
BINS = (2, 4, 20, 100)
TEMPERATURE = 0.03


class TwinTask:
    """Entities of 5 items, whose pairs lean to higher features and measures than the rest."""

    def __init__(self, n_items, n_features, n_measures):
        rng = np.random.default_rng(0)
        self.gold = rng.permutation(n_items) // 5
        self.second, self.first = np.tril_indices(n_items, -1)
        centres = np.where(self.gold[self.first] == self.gold[self.second], 0.58, 0.42)[:, None]
        spread = rng.normal(centres, 0.2, (len(centres), FEATURES_PER_PAIR))
        indices = (spread * n_features % n_features).astype(np.int32)
        levels = (
            (rng.normal(centres, 0.3, (len(centres), n_measures)) * 100).astype(int).clip(-1, 100)
        )
        self.features, self.measures = self.by_items(indices), self.by_items(levels * 300)

        starts, ones = np.arange(len(centres) + 1) * FEATURES_PER_PAIR, np.ones(indices.size, "f4")
        graph, rows = PairGraph(n_items), FeatureRows(starts, indices.ravel(), ones, n_features)
        self.problem = Problem(graph, StoredPairs(graph, rows, (levels / 100).astype(np.float32)))
        self.model = Model(
            n_features=n_features,
            pair_sum=True,
            n_measures=n_measures,
            aggregates=AGGREGATES[:5],
            bins=BINS,
        )

    def by_items(self, rows):
        table = [[None] * len(self.gold) for _ in self.gold]
        for i, j, row in zip(self.first.tolist(), self.second.tolist(), rows.tolist(), strict=True):
            table[i][j] = table[j][i] = row
        return table

    def engine(self, steps, seed):
        learner = Learner(self.model, Learning(signal="accuracy"))
        search = Search(
            proposer="single-flip", start="singletons", steps=steps, temperature=TEMPERATURE
        )
        return learner, learner.visit(self.problem, self.gold, search, seed)

    def twin(self, steps, rng):
        model, gold = self.model, self.gold.tolist()
        rule, setwise = samplerank.ConfidenceWeighted(model.n_weights), None
        if model.n_measures:
            setwise = aggregates.Aggregates(self.measures, BINS, rule.weights, model.n_features)
        return rule, samplerank.samplerank(
            self.features, gold, rule, steps, TEMPERATURE, rng, setwise
        )
