"""Small random problems, in the engine's form and in the twins'."""

import numpy as np

from corefx.clustering.constraints import Constraints, contract
from corefx.clustering.inputs import read_scores
from corefx.clustering.landscape import ScoreLandscape
from corefx.engine import AGGREGATES, FeatureRows, Model, PairGraph, Problem, StoredPairs
from tests.reference.factors import Data

N_FEATURES = 6
SETWISE = {
    "n_measures": 3,
    "aggregates": AGGREGATES,
    "bins": (2, 4, 20, 100),
    "boolean_measures": (0,),
    "column_values": (2, 4),
}
MODELS = {
    "paper": Model(n_features=N_FEATURES, pair_sum=True, presence=True, **SETWISE),
    "links": Model(
        n_features=N_FEATURES, best_link=True, stray_penalty=0.7, aggregate_scale=0.5, **SETWISE
    ),
    "both": Model(n_features=N_FEATURES, best_link=True, pair_sum=True),
    "ungraded": Model(n_measures=3, aggregates=("exists", "forall", "average"), bins=(4,)),
    "minima": Model(n_measures=3, aggregates=("min", "bias"), bins=(4,)),
}


def score_landscape(scores):
    return ScoreLandscape(contract(read_scores(scores, None), 0.0, Constraints()).instance)


def rows_of(dense):
    rows, columns = np.nonzero(dense)
    starts = np.searchsorted(rows, np.arange(len(dense) + 1)).astype(np.int64)
    return FeatureRows(starts, columns.astype(np.int32), dense[rows, columns], dense.shape[1])


def graph_of(pairs, n_items):
    starts = np.searchsorted([j for _, j in pairs], np.arange(n_items + 1)).astype(np.int64)
    return PairGraph(n_items, starts, np.array([i for i, _ in pairs], dtype=np.int32))


def random_problem(rng, n_items, complete, gold=None):
    """Values are multiples of a quarter, so that ties occur. `gold` makes two features telling."""

    def quarters(*shape):
        return (rng.integers(-4, 5, shape) * (rng.random(shape) < 0.6) / 4).astype(np.float32)

    pairs = [(i, j) for j in range(n_items) for i in range(j) if complete or rng.random() < 0.6]
    measures = rng.integers(-20, 120, (len(pairs), 3)).clip(max=100) / 100
    measures[:, 0] = rng.integers(-1, 2, len(pairs))
    data = Data(
        pairs,
        quarters(len(pairs), N_FEATURES),
        measures.astype(np.float32),
        quarters(len(pairs)),
        rng.integers(0, [3, 5], (n_items, 2)).astype(np.uint8),
    )
    if gold is not None:
        data.features[:, :2] = [[gold[i] == gold[j], gold[i] != gold[j]] for i, j in pairs]
        data.pair_prior[:] = 0
    graph = PairGraph(n_items) if complete else graph_of(pairs, n_items)
    stored = StoredPairs(graph, rows_of(data.features), data.measures)
    return Problem(graph, stored, data.columns, data.pair_prior), data


def random_move(rng, labels):
    """Some items of one cluster, their target (None: a new cluster), and the labels that result."""
    members = np.flatnonzero(labels == rng.choice(labels))
    items = rng.permutation(members)[: rng.integers(1, len(members) + 1)].tolist()
    target = None if rng.random() < 0.2 else int(rng.choice(labels))
    after = labels.copy()
    after[items] = len(labels) if target is None else target
    return items, target, after
