"""SampleRank against its Python twin, and CW updates against scikit-learn's passive-aggressive."""

import random

import numpy as np
from scipy.sparse import csr_array
from sklearn.linear_model import SGDClassifier

from benchmarks.harness import race
from benchmarks.planted import planted_labels
from corefx._core.updates import ConfidenceWeighted
from corefx._core.weights import Weights
from corefx.engine import (
    FeatureRows,
    Learner,
    Learning,
    Model,
    PairGraph,
    Problem,
    Search,
    StoredPairs,
)
from tests.reference import samplerank as twin


class PythonRandom(random.Random):
    """The fastest draws that Python has, for the twin."""

    def below(self, bound):
        return int(self.random() * bound)


def against_twin(n_items=260, n_features=1000, per_pair=20, steps=50_000, temperature=0.03):
    rng = np.random.default_rng(0)
    gold = planted_labels(n_items, 5, rng)
    second, first = np.tril_indices(n_items, -1)
    # Pairs within an entity lean to the higher features, but no weights separate them.
    centres = np.where(gold[first] == gold[second], 0.58, 0.42)[:, None]
    indices = rng.normal(centres, 0.2, (len(first), per_pair)) * n_features % n_features
    indices = indices.astype(np.int32)
    features = [[None] * n_items for _ in range(n_items)]
    for i, j, row in zip(first.tolist(), second.tolist(), indices.tolist(), strict=True):
        features[i][j] = features[j][i] = row
    starts, ones = np.arange(len(first) + 1) * per_pair, np.ones(indices.size, dtype=np.float32)
    graph = PairGraph(n_items)
    problem = Problem(
        graph, StoredPairs(graph, FeatureRows(starts, indices.ravel(), ones, n_features))
    )
    search = Search(
        proposer="single-flip", start="singletons", steps=steps, temperature=temperature
    )

    def engine():
        model = Model(n_features=n_features, pair_sum=True)
        return Learner(model, Learning(signal="accuracy")).visit(problem, gold, search, 0)

    def python():
        rule = twin.ConfidenceWeighted(n_features)
        twin.samplerank(features, gold.tolist(), rule, steps, temperature, PythonRandom(0))

    seconds = race({"corefx": engine}, rounds=20) | race({"twin": python})
    rate, twin_rate = (steps / seconds[name] / 1e6 for name in ("corefx", "twin"))
    print(f"SampleRank with CW, {per_pair} features a pair, {engine().updates} updates:")
    print(f"  {rate:.2f}M steps/s, {rate / twin_rate:.1f}x its Python twin ({twin_rate:.3f}M)")


def against_passive_aggressive(n_rows=100_000, n_features=2**18, per_row=40):
    rng = np.random.default_rng(0)
    band = n_features // per_row
    indices = rng.integers(band, size=(n_rows, per_row)) + np.arange(per_row) * band
    indices, starts = indices.ravel().astype(np.int32), np.arange(n_rows + 1) * per_row
    # Random classes, so that both learners update on nearly every row.
    classes = rng.choice([-1.0, 1.0], n_rows)
    parts = np.ones(len(indices)), indices, starts.astype(np.int32)
    rows, signed = csr_array(parts, shape=(n_rows, n_features)), np.repeat(classes, per_row)

    def engine():
        return ConfidenceWeighted(Weights(np.zeros(n_features))).learn_rows(starts, indices, signed)

    def peer(average):
        options = {"penalty": None, "learning_rate": "pa1", "eta0": 1.0, "fit_intercept": False}
        learner = SGDClassifier(shuffle=False, average=average, **options)
        learner.partial_fit(rows, classes, classes=[-1.0, 1.0])

    peers = {"passive-aggressive": lambda: peer(False), "it with averaging": lambda: peer(True)}
    rates = {name: n_rows / time / 1e6 for name, time in race({"cw": engine} | peers, 10).items()}
    print(
        f"CW with averaging, {per_row} of {n_features} features, {engine() / n_rows:.0%} updates:"
    )
    for name in peers:
        print(
            f"  {rates['cw']:.2f}M rows/s, {rates['cw'] / rates[name]:.2f}x {name} ({rates[name]:.2f}M)"
        )


if __name__ == "__main__":
    against_twin()
    against_passive_aggressive()
