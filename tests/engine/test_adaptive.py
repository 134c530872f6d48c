"""The adaptive proposer under a model with best links."""

import numpy as np
import pytest

from corefx.base.arrays import renumber
from corefx.engine import Model, ModelLandscape, Problem, Search, decode, run, start_walk
from tests.engine.problems import graph_of, random_problem
from tests.reference.adaptive import adaptive_walk
from tests.reference.samplerank import SplitMix

pytestmark = pytest.mark.kernel
LINKS = Model(n_features=6, best_link=True)
ZEROS = np.zeros(LINKS.n_weights, dtype=np.float32)


@pytest.mark.parametrize("complete", [True, False])
@pytest.mark.parametrize("seed", range(4))
def test_it_takes_the_same_steps_as_its_twin(seed, complete):
    rng = np.random.default_rng(seed)
    problem, data = random_problem(rng, 9, complete)
    prior = (rng.integers(-2000, 1000, len(data.pairs)) / 1024).astype(np.float32)
    landscape = ModelLandscape(Problem(problem.graph, pair_prior=prior), LINKS, ZEROS)
    search = Search(
        proposer="adaptive", start="singletons", temperature=1, guide_scale=2, adaptation_rate=0.3
    )
    walk = start_walk(landscape, search, seed)
    run(walk, 300)
    scores = dict(zip(data.pairs, prior.tolist(), strict=True))
    labels, affinity = adaptive_walk(scores, 9, 300, 1, 2, 0.3, SplitMix(seed))
    assert all(accepted for _, accepted in walk.moves().values())
    assert walk.labels().tolist() == renumber(labels).tolist()
    matrix = walk.proposer.affinity()
    np.testing.assert_allclose([matrix[pair] for pair in affinity], [*affinity.values()], atol=1e-3)
    assert np.isfinite(matrix).sum() == 2 * len(affinity)


def test_it_joins_a_chain_that_no_matrix_would_hold():
    n_items = 30_000
    graph = graph_of([(item - 2, item) for item in range(2, n_items)], n_items)
    problem = Problem(graph, pair_prior=np.full(graph.n_pairs, 3, dtype=np.float32))
    search = Search(proposer="adaptive", start="singletons", steps_per_item=8)
    labels = decode(problem, LINKS, ZEROS, search).labels
    assert (labels == np.arange(n_items) % 2).all()
