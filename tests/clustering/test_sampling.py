from functools import partial

import numpy as np
import pytest
from scipy.sparse.csgraph import connected_components

import corefx
from benchmarks.planted import dense_scores, pairwise_f1
from corefx.clustering import diagnostics, samplers
from corefx.engine import PROPOSERS
from tests.clustering.cases import constrained_score, many_components, sparse_case
from tests.reference.partitions import distribution, pair_sum, total_variation

pytestmark = pytest.mark.kernel
SAMPLERS = ["tempering", "gibbs", *PROPOSERS]
CASES = {
    "absent pairs allowed": (-0.3, {}),
    "absent pairs forbidden": (-np.inf, {}),
    "links": (0.2, {"must_link": [(3, 1)], "cannot_link": [(0, 2)]}),
    "limits": (0, {"max_size": 3, "sources": [0, 1, 2, 3, 0]}),
}


@pytest.mark.parametrize("case", CASES)
@pytest.mark.parametrize("proposer", SAMPLERS)
def test_samples_follow_the_enumerated_distribution(proposer, case):
    absent, rules = CASES[case]
    edges, matrix = sparse_case(np.random.default_rng(3), 5, absent)
    options = {"absent": absent, "proposer": proposer, "thin": 20, "burn_in": 20, "n_chains": 1}
    chain = corefx.sample(edges, 15_000, n_items=5, **options, **rules)
    expected = distribution(5, lambda labels: constrained_score(matrix, labels, **rules))
    assert total_variation(chain.labels, expected) < 0.04
    scores = [pair_sum(matrix, labels) for labels in chain.labels[:50]]
    np.testing.assert_allclose(chain.scores[:50], scores, atol=1e-5)


@pytest.mark.parametrize("proposer", SAMPLERS)
def test_the_default_settings_mix(proposer):
    for seed in range(3):
        upper = np.triu(np.random.default_rng(seed).normal(0.4, 1.3, (5, 5)), 1)
        chain = corefx.sample(upper + upper.T, 1250, proposer=proposer, seed=seed)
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
@pytest.mark.parametrize("proposer", ["tempering", "guided", "single-flip"])
def test_components_are_apart_only_if_absent_pairs_are_forbidden(proposer, absent):
    edges, matrix = [(0, 3, 1.0), (1, 4, -0.5)], np.full((5, 5), absent, dtype=float)
    matrix[0, 3], matrix[1, 4] = 1, -0.5
    chain = corefx.sample(edges, 4000, absent=absent, proposer=proposer)
    expected = distribution(5, lambda labels: pair_sum(matrix, labels))
    assert total_variation(chain.labels, expected) < 0.04


@pytest.mark.parametrize("proposer", SAMPLERS)
def test_a_walk_that_alternates_shows_both_states(proposer):
    chain = corefx.sample(np.zeros((2, 2)), 500, proposer=proposer, thin=2)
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
    assert all(0 < share <= 1 for share in chain.acceptance.values())
    assert chain.traces["score"].shape == chain.traces["n_clusters"].shape == (3, 300)


def test_chains_that_have_not_settled_are_exposed():
    with pytest.warns(corefx.CorefxWarning, match="chains disagree"):
        chain = corefx.sample(dense_scores(100)[0], 100, proposer="single-flip", burn_in=0, thin=2)
    assert chain.r_hat() > 1.5
    assert chain.effective_sample_size() < 20


@pytest.mark.parametrize("dense", [True, False])
@pytest.mark.parametrize("case", CASES)
def test_exchanges_and_blocks_keep_the_distribution(dense, case, monkeypatch):
    monkeypatch.setattr(samplers, "HOTTEST", 4)
    absent, rules = CASES[case]
    edges, matrix = sparse_case(np.random.default_rng(5), 5, absent)
    chain = corefx.sample(matrix if dense else edges, 10_000, n_items=5, absent=absent, **rules)
    expected = distribution(5, lambda labels: constrained_score(matrix, labels, **rules))
    assert total_variation(chain.labels, expected) < 0.02
    assert 0.1 < chain.acceptance["exchange"] < 1


@pytest.mark.parametrize("proposer", SAMPLERS)
def test_by_default_the_given_pairs_connect_each_cluster(proposer, monkeypatch):
    monkeypatch.setattr(samplers, "HOTTEST", 4)
    edges = [(0, 1, 1.0), (1, 2, 0.5), (2, 3, -0.5), (3, 0, 0.0), (3, 4, 1.5)]
    matrix, listed = np.zeros((6, 6)), np.zeros((6, 6), dtype=bool)
    for i, j, value in edges:
        matrix[i, j] = matrix[j, i] = value
        listed[i, j] = True

    def score(labels):
        n_pieces, _ = connected_components(listed & np.equal.outer(labels, labels), False)
        return pair_sum(matrix, labels) if n_pieces == len(set(labels)) else -np.inf

    chain = corefx.sample(edges, 4000, n_items=6, proposer=proposer)
    assert total_variation(chain.labels, distribution(6, score)) < 0.035


def two_modes(strength):
    """Three tight groups of six: the first joins either of the others, which repel each other."""
    group = np.arange(18) // 6
    return strength * np.array([[10, 1, 1], [1, 10, -9], [1, -9, 10]])[group][:, group]


@pytest.mark.parametrize("strength", [1, 30, 1e12])
def test_the_default_crosses_between_modes(strength):
    together = corefx.sample(two_modes(strength)).coclustering()
    assert together[0, [1, 6, 12]] == pytest.approx([1, 0.5, 0.5], abs=0.08)


def test_trapped_chains_show_although_their_scores_agree():
    with pytest.warns(corefx.CorefxWarning, match="disagree about 12 of 18 items"):
        chain = corefx.sample(two_modes(3), proposer="gibbs", n_chains=12)
    assert chain.r_hat() > 2


def test_arviz_takes_the_traces():
    arviz = pytest.importorskip("arviz")
    chain = corefx.sample(0.5 * dense_scores(30)[0])
    theirs = float(arviz.ess(chain.traces["score"], method="mean"))
    assert diagnostics.effective_sample_size(chain.traces["score"]) == pytest.approx(
        theirs, rel=0.2
    )
