"""The solver's kernels against their definitions."""

from itertools import combinations, permutations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse.csgraph import connected_components

from corefx._core.clustering.annealing import Annealer, small_groups
from corefx._core.clustering.contraction import greedy_merges
from corefx._core.clustering.crossover import keep_better
from corefx._core.clustering.graph import sparse_graph
from corefx._core.clustering.sums import ClusterSums, allowed_labels
from corefx.base.arrays import renumber
from corefx.clustering.constraints import Constraints, read_problem
from corefx.clustering.solver import table_cap
from tests.clustering.cases import constrained_score

pytestmark = pytest.mark.kernel
N_ITEMS = 16


class Case:
    """A graph without ties, under constraints, and its scores by the definition."""

    def __init__(self, seed, dense, absent, constrained):
        self.rng = np.random.default_rng(seed)
        listed = np.triu(self.rng.random((N_ITEMS, N_ITEMS)) < 0.5, 1)
        upper = np.where(listed, self.rng.normal(0.5, 1, listed.shape), absent).astype(np.float32)
        self.matrix = (np.triu(upper, 1) + np.triu(upper, 1).T).astype(float)
        self.rules = {}
        if constrained:
            sources = [None] * 6 + self.rng.integers(5, size=N_ITEMS - 6).tolist()
            self.rules = {"max_size": 5, "sources": sources, "cannot_link": [(0, 1), (2, 9)]}
        scores = self.matrix if dense else (*np.nonzero(listed), upper[listed])
        self.graph = read_problem(
            scores, N_ITEMS, absent, Constraints(**self.rules)
        ).instance.graph()

    def score(self, labels):
        return constrained_score(self.matrix, labels, **self.rules)

    def labels(self, n_clusters=7):
        labels = self.rng.integers(n_clusters, size=N_ITEMS, dtype=np.int32)
        return renumber(allowed_labels(self.graph, labels))

    def sums(self, labels):
        return ClusterSums(self.graph, labels, table_cap(self.graph, self.graph.attractions()))


cases = st.builds(
    Case, st.integers(0, 999), st.booleans(), st.sampled_from([0, -0.3, -np.inf]), st.booleans()
)


@settings(max_examples=20)
@given(cases, st.booleans())
def test_contraction_merges_the_best_allowed_pair_each_time(case, average):
    labels = np.arange(N_ITEMS)

    def gain(one, other):
        if case.score(np.where(labels == other, one, labels)) == -np.inf:
            return -np.inf
        between = case.matrix[np.ix_(labels == one, labels == other)]
        return between.mean() if average else between.sum()

    def best():
        return max((gain(*pair) for pair in combinations(set(labels), 2)), default=0)

    for kept, gone in zip(*greedy_merges(case.graph, average), strict=True):
        assert 0 < gain(kept, gone) == pytest.approx(best(), abs=1e-4)
        labels[labels == gone] = kept
    assert best() < 1e-4


@given(cases)
def test_a_contracted_graph_scores_and_forbids_as_the_original(case):
    groups = case.labels(12)
    coarse = case.graph.contracted(groups)
    for one, other in permutations(range(min(coarse.n_items, 6)), 2):
        wanted = np.where(np.arange(coarse.n_items) == other, one, np.arange(coarse.n_items))
        labels = allowed_labels(coarse, wanted.astype(np.int32))
        gain = case.score(wanted[groups]) - case.score(groups)
        assert (labels[one] == labels[other]) == (gain > -np.inf)
        if gain > -np.inf:
            assert ClusterSums(coarse, labels).score() == pytest.approx(gain, abs=1e-4)


@given(cases)
def test_crossover_takes_the_better_side_of_each_region(case):
    one = case.labels(9)
    other = allowed_labels(
        case.graph, renumber(np.where(one < 4, -case.labels(3) - 1, one + (one > 6)))
    )
    linked = np.equal.outer(one, one) | np.equal.outer(other, other)
    count, region = connected_components(linked)
    gains = [
        case.score(np.where(region == each, other + N_ITEMS, one)) - case.score(one)
        for each in range(count)
    ]
    best = case.sums(one)
    keep_better(best, case.sums(other))
    expected = case.score(one) + np.maximum(gains, 0).sum()
    assert (case.score(best.labels()), best.score()) == pytest.approx((expected, expected))


@given(cases)
def test_annealing_keeps_its_sums_and_undoing_never_loses(case):
    sums = case.sums(case.labels())
    annealer, before = Annealer(sums, case.graph.attractions(), 0), sums.labels()
    annealer.run(200, 1)
    hot = case.score(sums.labels())
    assert sums.score() == pytest.approx(hot, abs=1e-6)
    annealer.undo_losses(before)
    assert case.score(sums.labels()) >= hot - 1e-6


@given(cases)
def test_small_groups_attract_and_lie_within_clusters(case):
    labels = case.labels(3)
    groups = small_groups(case.graph, labels, 0, 0.5, 0)
    assert (labels[groups] == labels).all()
    for group in np.flatnonzero(np.bincount(groups) > 1):
        assert case.score(np.where(groups == group, -1, np.arange(N_ITEMS))) > 0


@pytest.mark.parametrize(("score", "n_slots"), [(0.3, 0), (-2, 0), (1, 2), (-3, 2), (-np.inf, 2)])
def test_only_negligible_edges_are_left_out(score, n_slots):
    first, second, groups, masses = map(np.int32, ([0], [2], [0, 0, 1, 1], [1] * 4))
    graph = sparse_graph(first, second, np.float32([score]), None, masses, -1)
    assert graph.contracted(groups, 0.5).n_slots == n_slots
    assert graph.contracted(groups).n_slots == 2
