from itertools import cycle

import numpy as np
import pytest

from corefx.base.arrays import renumber
from corefx.engine import (
    PROPOSERS,
    SIGNALS,
    TEMPERATURES,
    UPDATES,
    Learner,
    Learning,
    Model,
    Problem,
    Search,
    decode,
)
from tests.engine.problems import MODELS, N_FEATURES, graph_of, random_problem
from tests.engine.twin_task import TwinTask
from tests.reference.samplerank import SplitMix

pytestmark = pytest.mark.kernel


@pytest.mark.parametrize("n_measures", [0, 3])
def test_samplerank_takes_the_same_steps_as_its_twin(n_measures):
    task = TwinTask(n_items=20, n_features=400, n_measures=n_measures)
    (learner, walk), (rule, labels) = task.engine(1000, 7), task.twin(1000, SplitMix(7))
    assert walk.updates > 20
    assert walk.labels().tolist() == renumber(labels).tolist()
    np.testing.assert_allclose(learner.averaged(), rule.averaged(), atol=1e-5)


@pytest.mark.parametrize("signal", SIGNALS)
@pytest.mark.parametrize("update", UPDATES)
@pytest.mark.parametrize("proposer", PROPOSERS)
@pytest.mark.parametrize("factor", ["pair_sum", "best_link"])
def test_every_combination_learns_to_cluster_unseen_items(factor, proposer, update, signal):
    rng, model = np.random.default_rng(0), Model(n_features=N_FEATURES, **{factor: True})
    learner = Learner(model, Learning(update=update, signal=signal, min_margin=1))
    search = Search(
        proposer=proposer, start="singletons", steps=400, temperature=TEMPERATURES[update]
    )
    for seed in range(20):
        gold = rng.integers(4, size=9)
        learner.visit(random_problem(rng, 9, True, gold)[0], gold, search, seed)
    unseen = np.arange(12) % 3
    problem, _ = random_problem(rng, 12, True, unseen)
    assert decode(problem, model, learner.averaged(), Search()).labels.tolist() == unseen.tolist()


def trained(seed, **options):
    problem, _ = random_problem(np.random.default_rng(0), 20, complete=False)
    learner = Learner(MODELS["links"], Learning(**options))
    walk = learner.visit(problem, np.arange(20) % 5, Search(steps=500), seed)
    return learner.averaged().tolist(), walk.updates


def test_the_seed_decides_the_weights():
    assert trained(1) == trained(1) != trained(2)


def test_a_margin_asks_for_more_updates():
    assert trained(0, update="mira", cost_margin=5)[1] > trained(0, update="mira")[1]


@pytest.mark.parametrize("signal", SIGNALS)
def test_the_least_margin_holds_under_every_signal(signal):
    options = {"update": "perceptron", "step": 0.01, "signal": signal}
    assert trained(0, min_margin=5, **options)[1] > 1.5 * trained(0, **options)[1]


@pytest.mark.parametrize("proposer", ["split-merge", "single-flip"])
def test_a_model_of_links_learns_nothing_from_joining_items_without_a_pair(proposer):
    gold, columns = np.arange(20), np.ones((20, 1), dtype=np.uint8)
    model = Model(n_features=1, best_link=True, column_values=(1,))
    search = Search(proposer=proposer, steps=2000, temperature=1)

    def updates(pairs):
        problem = Problem(graph_of(pairs, 20), columns=columns)
        return Learner(model, Learning(cost_margin=4)).visit(problem, gold, search, 0).updates

    assert updates([]) == 0 < updates([(0, 1)])


def test_a_relative_guide_recovers_when_every_score_has_sunk():
    rng, model = np.random.default_rng(0), Model(n_features=N_FEATURES, pair_sum=True)
    gold, sunk = np.arange(40) // 2, np.zeros(model.n_weights)
    sunk[:2] = -1000, -2000
    problem, _ = random_problem(rng, 40, True, gold)

    def n_clusters(relative):
        learner = Learner(model, Learning(update="perceptron", signal="bcub"), sunk)
        search = Search(start="singletons", steps=8000, relative_guide=relative, guide_scale=0.25)
        return learner.visit(problem, gold, search, 0).partition.n_clusters

    assert (n_clusters(False), n_clusters(True)) == (40, 20)


def test_gold_hints_are_accepted_by_the_model_alone():
    gold = np.arange(10) % 3
    problem, _ = random_problem(np.random.default_rng(0), 10, True, gold)
    model, search = (
        Model(n_features=N_FEATURES, best_link=True),
        Search(start="singletons", steps=200),
    )
    for liking, expected in ((50, gold), (-50, np.arange(10))):
        weights = np.zeros(model.n_weights)
        weights[0] = liking
        learning = Learning(update="perceptron", step=1e-6, gold_hints=1)
        walk = Learner(model, learning, weights).visit(problem, gold, search, 0)
        assert walk.labels().tolist() == expected.tolist()


@pytest.mark.parametrize("complete", [True, False])
@pytest.mark.parametrize("n_items", [0, 1, 2])
@pytest.mark.parametrize("proposer", PROPOSERS)
def test_the_smallest_problems(proposer, n_items, complete):
    problem, _ = random_problem(np.random.default_rng(0), n_items, complete)
    for model, signal in zip(MODELS.values(), cycle(SIGNALS)):
        learner = Learner(model, Learning(signal=signal, gold_hints=0.1))
        search = Search(proposer=proposer, steps=50)
        learner.visit(problem, [0] * n_items, search, 0)
        assert len(decode(problem, model, learner.averaged(), search).labels) == n_items
