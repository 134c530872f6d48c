from functools import partial

import numpy as np
import pytest

import corefx
from benchmarks.planted import dense_scores, pairwise_f1
from corefx.engine import PROPOSERS
from tests.clustering.cases import constrained_score, many_components, sparse_case
from tests.reference.partitions import distribution, pair_sum, total_variation

pytestmark = pytest.mark.kernel
CASES = {
    "absent pairs allowed": (-0.3, {}),
    "absent pairs forbidden": (-np.inf, {}),
    "links": (0.2, {"must_link": [(3, 1)], "cannot_link": [(0, 2)]}),
    "limits": (0, {"max_size": 3, "sources": [0, 1, 2, 3, 0]}),
}


@pytest.mark.parametrize("case", CASES)
@pytest.mark.parametrize("proposer", PROPOSERS)
def test_samples_follow_the_enumerated_distribution(proposer, case):
    absent, rules = CASES[case]
    edges, matrix = sparse_case(np.random.default_rng(3), 5, absent)
    options = {"absent": absent, "proposer": proposer, "thin": 20, "burn_in": 20}
    chain = corefx.sample(edges, 15_000, n_items=5, **options, **rules)
    expected = distribution(5, lambda labels: constrained_score(matrix, labels, **rules))
    assert total_variation(chain.labels, expected) < 0.04
    scores = [pair_sum(matrix, labels) for labels in chain.labels[:50]]
    np.testing.assert_allclose(chain.scores[:50], scores, atol=1e-5)


@pytest.mark.parametrize("proposer", PROPOSERS)
def test_the_default_settings_mix(proposer):
    for seed in range(3):
        upper = np.triu(np.random.default_rng(seed).normal(0.4, 1.3, (5, 5)), 1)
        chain = corefx.sample(upper + upper.T, 5000, proposer=proposer, seed=seed)
        expected = distribution(5, partial(pair_sum, upper))
        assert total_variation(chain.labels, expected) < 0.06


def test_a_start_at_a_huge_penalty_does_not_spoil_the_scores():
    upper = np.triu(np.random.default_rng(0).normal(0.4, 1, (6, 6)), 1)
    upper[0, 3:] = -1e20
    chain = corefx.sample(upper + upper.T, 20, init=[0] * 6)
    np.testing.assert_allclose(chain.scores, [pair_sum(upper, x) for x in chain.labels], atol=1e-5)


@pytest.mark.parametrize("options", [{"n_samples": 10**15}, {"n_chains": 10**18}])
def test_more_samples_than_any_memory_holds(options):
    with pytest.raises(corefx.UsageError, match="samples of 2 items need"):
        corefx.sample(np.zeros((2, 2)), **options)


@pytest.mark.parametrize("absent", [0, -np.inf])
@pytest.mark.parametrize("proposer", ["guided", "single-flip"])
def test_components_are_apart_only_if_absent_pairs_are_forbidden(proposer, absent):
    edges, matrix = [(0, 3, 1.0), (1, 4, -0.5)], np.full((5, 5), absent, dtype=float)
    matrix[0, 3], matrix[1, 4] = 1, -0.5
    chain = corefx.sample(edges, 15_000, absent=absent, proposer=proposer)
    expected = distribution(5, lambda labels: pair_sum(matrix, labels))
    assert total_variation(chain.labels, expected) < 0.04


@pytest.mark.parametrize("proposer", PROPOSERS)
def test_a_walk_that_alternates_shows_both_states(proposer):
    chain = corefx.sample(np.zeros((2, 2)), 2000, proposer=proposer, thin=2)
    assert chain.coclustering()[0, 1] == pytest.approx(0.5, abs=0.08)


def test_threads_do_not_change_the_samples():
    scores, _ = many_components(8)
    options = {"absent": -np.inf, "n_chains": 2, "proposer": "split-merge"}
    one, three = (corefx.sample(scores, 20, jobs=jobs, **options) for jobs in (1, 3))
    assert one.labels.shape == (40, 48)
    assert (one.labels.tolist(), one.scores.tolist()) == (
        three.labels.tolist(),
        three.scores.tolist(),
    )
    assert one.labels[:20].tolist() != one.labels[20:].tolist()


def test_summaries_of_a_chain():
    scores, gold = dense_scores(30, noise=0.3)
    chain = corefx.sample(1.5 * scores, 300, n_chains=3)
    together = (chain.labels[:, :, None] == chain.labels[:, None, :]).mean(axis=0)
    np.testing.assert_allclose(chain.coclustering(), together)
    np.testing.assert_allclose(chain.coclustering(sparse=True).toarray(), together)
    assert pairwise_f1(chain.consensus(), gold) == 1
    assert chain.r_hat() < 1.05
    assert 100 < chain.effective_sample_size() <= 900
    assert all(0 < share < 1 for share in chain.acceptance.values())


def test_chains_that_have_not_settled_are_exposed():
    chain = corefx.sample(dense_scores(100)[0], 100, n_chains=2, burn_in=0, thin=2)
    assert chain.r_hat() > 1.5
    assert chain.effective_sample_size() < 20
