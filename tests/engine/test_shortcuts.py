"""Each faster path gives what the general one does."""

from dataclasses import replace

import numpy as np
import pytest

from corefx._core.engine.model.factors import AbsentPairs
from corefx._core.engine.model.linear import LinearScores
from corefx._core.engine.search.proposers import SingleFlip
from corefx._core.engine.search.sampler import Walk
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
from tests.engine.problems import graph_of, random_move

pytestmark = pytest.mark.kernel


def test_absent_pairs_are_counted():
    rng = np.random.default_rng(0)
    every = [(i, j) for j in range(9) for i in range(j)]
    listed = [(i, j) for i, j in every if j < 8 and rng.random() < 0.5]
    walk = Walk(AbsentPairs(graph_of(listed, 9)), SingleFlip(), 0)
    for _ in range(200):
        items, target, after = random_move(rng, walk.partition.labels())
        walk.apply(items, target)
        assert walk.score == sum(after[i] == after[j] for i, j in every if (i, j) not in listed)


def binary_problem(rows, n_weights):
    starts = np.cumsum([0, *map(len, rows)])
    indices = np.concatenate(rows).astype(np.int32)
    graph = PairGraph(3)
    features = FeatureRows(starts, indices, np.ones(len(indices), np.float32), n_weights)
    return Problem(graph, StoredPairs(graph, features))


@pytest.mark.parametrize(
    ("lengths", "n_weights", "packed"),
    [
        ((1, 1, 1), 5, True),
        ((7, 7, 7), 2**16, True),
        ((8, 8, 8), 5, True),
        ((7, 7, 7), 2**16 + 1, False),
        ((7, 6, 7), 5, False),
        ((0, 0, 0), 5, False),
    ],
)
def test_binary_rows_score_alike_packed_or_not(lengths, n_weights, packed):
    rng = np.random.default_rng(0)
    rows = [n_weights - 1 - rng.integers(5, size=length) for length in lengths]
    problem = replace(binary_problem(rows, n_weights), pair_prior=np.float32([1, 2, 3]))
    weights = rng.normal(size=n_weights).astype(np.float32)
    assert (problem.packed_rows is not None) == packed
    scores = LinearScores(problem, weights, 0, True).snapshot()
    expected = [weights[row].sum() for row in rows] + problem.pair_prior
    np.testing.assert_allclose(scores, expected, atol=1e-5)


@pytest.mark.parametrize("n_items", [20, 400], ids=["table", "hashed"])
def test_overlaps_are_counted_at_any_size(n_items):
    rng = np.random.default_rng(0)
    gold = rng.permutation(n_items) // 2
    learner = Learner(Model(), Learning(signal="accuracy"))
    walk = learner.start_visit(Problem(PairGraph(n_items)), gold, Search(start="random"), 0)

    def accuracy(labels):
        agree = (labels[:, None] == labels) == (gold[:, None] == gold)
        return agree.sum() / (n_items * (n_items - 1))

    for _ in range(200):
        labels = walk.partition.labels()
        items, target, after = random_move(rng, labels)
        assert walk.examine(items, target)[1] == pytest.approx(accuracy(after) - accuracy(labels))
        walk.apply(items, target)
