"""Every move's change of score, features and signal equals a full recomputation."""

from functools import partial

import numpy as np
import pytest

from corefx.base.arrays import renumber
from corefx.engine import (
    PROPOSERS,
    SIGNALS,
    Learner,
    Learning,
    Model,
    ModelLandscape,
    PairGraph,
    Problem,
    Search,
    StoredPairs,
    decode,
    run,
    start_walk,
)
from tests.engine.problems import MODELS, random_move, random_problem, rows_of
from tests.reference import signals
from tests.reference.factors import best_links, features_and_offset

pytestmark = pytest.mark.kernel
graphs = pytest.mark.parametrize("complete", [True, False], ids=["complete", "sparse"])
COSTS = (1.5, 0.25, 1.0)
ALONE = Search(start="singletons")


def setting(model, complete, n_items=9, seed=0):
    rng = np.random.default_rng(seed)
    problem, data = random_problem(rng, n_items, complete)
    weights = (rng.integers(-8, 9, model.n_weights) / 8).astype(np.float32)
    pair_scores = None
    if model.scores_pairs:
        pair_scores = data.features @ weights[: model.n_features] + data.pair_prior
    return rng, problem, data, weights, pair_scores


def full_score(model, data, weights, pair_scores, labels):
    vector, offset = features_and_offset(model, data, list(labels), pair_scores)
    return vector @ weights + offset


@graphs
@pytest.mark.parametrize("name", MODELS)
def test_score_and_gradient_changes(name, complete):
    model = MODELS[name]
    rng, problem, data, weights, pair_scores = setting(model, complete)
    walk = Learner(model, Learning(), weights).start_visit(problem, range(9), ALONE, 0)
    for _ in range(150):
        labels = walk.partition.labels()
        items, target, after = random_move(rng, labels)
        old, old_offset = features_and_offset(model, data, labels.tolist(), pair_scores)
        new, new_offset = features_and_offset(model, data, after.tolist(), pair_scores)
        delta, _, entries = walk.examine(items, target)
        gradient = np.zeros(model.n_weights)
        gradient[list(entries)] = list(entries.values())
        np.testing.assert_allclose(gradient, new - old, atol=1e-6)
        assert delta == pytest.approx((new - old) @ weights + new_offset - old_offset, abs=1e-5)
        if rng.random() < 0.6:
            assert walk.apply(items, target) == delta
            assert walk.labels().tolist() == renumber(after).tolist()


def test_moves_of_hundreds_of_pairs_with_dozens_of_measures():
    rng = np.random.default_rng(0)
    problem, data = random_problem(rng, 40, True)
    data.measures = rng.permuted(np.tile(data.measures, 12), axis=0)
    problem = Problem(
        problem.graph, StoredPairs(problem.graph, rows_of(data.features), data.measures)
    )
    statistics = ("exists", "forall", "average", "min", "max")
    model = Model(n_measures=36, aggregates=statistics, boolean_measures=tuple(range(0, 36, 3)))
    weights = rng.normal(size=model.n_weights).astype(np.float32)
    walk = start_walk(
        ModelLandscape(problem, model, weights), ALONE, 0, np.arange(40, dtype="i4") % 2
    )
    for items, target in (range(0, 40, 2), 1), (range(15), None), (range(15, 30), 0):
        walk.apply(items, None if target is None else walk.partition.labels()[target])
        assert walk.score == pytest.approx(full_score(model, data, weights, None, walk.labels()))


@graphs
@pytest.mark.parametrize("n_entities", [1, 3, 100])
@pytest.mark.parametrize("signal", SIGNALS)
def test_signal_changes(signal, n_entities, complete):
    model = MODELS["both"]
    rng, problem, data, weights, pair_scores = setting(model, complete, n_items=8)
    gold = rng.integers(n_entities, size=8).tolist()
    value = partial(getattr(signals, signal), gold=gold)
    if signal == "link":
        value = partial(value, data=data, pair_scores=pair_scores, costs=COSTS)
    learner = Learner(model, Learning(signal=signal, link_costs=COSTS), weights)
    walk = learner.start_visit(problem, gold, Search(start="random"), 0)
    for _ in range(100):
        labels = walk.partition.labels()
        items, target, after = random_move(rng, labels)
        expected, gain = (
            value(after.tolist()) - value(labels.tolist()),
            walk.examine(items, target)[1],
        )
        assert gain == pytest.approx(expected, abs=1e-9)
        assert (gain == 0) == (abs(expected) < 1e-9)
        if rng.random() < 0.6:
            walk.apply(items, target)


@graphs
@pytest.mark.parametrize("proposer", PROPOSERS)
@pytest.mark.parametrize("name", MODELS)
def test_running_and_best_scores_stay_true(name, proposer, complete):
    model = MODELS[name]
    _, problem, data, weights, pair_scores = setting(model, complete, n_items=14)
    score = partial(full_score, model, data, weights, pair_scores)
    walk = start_walk(
        ModelLandscape(problem, model, weights),
        seed=0,
        search=Search(proposer=proposer, temperature=3),
    )
    highest = walk.score
    for _ in range(1500):
        run(walk, 1)
        highest = max(highest, walk.score)
    assert sum(accepted for _, accepted in walk.moves().values()) > 30
    assert walk.best_score == pytest.approx(highest)
    assert walk.score == pytest.approx(score(walk.labels()) - score(range(14)), abs=1e-4)
    assert highest == pytest.approx(score(walk.best_labels()) - score(range(14)), abs=1e-4)


@graphs
@pytest.mark.parametrize("name", MODELS)
def test_cached_scores_follow_the_weights_while_learning(name, complete):
    model = MODELS[name]
    rng, problem, data, weights, pair_scores = setting(model, complete)
    learner = Learner(model, Learning(update="mira", signal="accuracy", gold_hints=0.2), weights)
    walk = learner.start_visit(problem, rng.integers(3, size=9), Search(temperature=2), 0)
    for _ in range(40):
        run(walk, 7)
        labels = walk.partition.labels()
        items, target, after = random_move(rng, labels)
        score = partial(full_score, model, data, learner.weights.current(), pair_scores)
        assert walk.examine(items, target)[0] == pytest.approx(
            score(after) - score(labels), abs=1e-4
        )
    assert walk.updates > 5


@graphs
def test_decode_reports_the_links_of_its_best_state(complete):
    model = MODELS["links"]
    _, problem, data, weights, pair_scores = setting(model, complete, n_items=12)
    found = decode(problem, model, weights, Search(steps=3000, temperature=1))
    links = best_links(data, found.labels, pair_scores)
    assert found.links.tolist() == [-1 if k is None else data.pairs[k][0] for k in links]
    assert found.link_scores[found.links >= 0].tolist() == [
        pair_scores[k] for k in links if k is not None
    ]
    start = decode(problem, model, weights, Search()).labels
    score = partial(full_score, model, data, weights, pair_scores)
    assert score(found.labels) > score(start)


def test_presence_stays_true_as_its_table_grows():
    rng, graph = np.random.default_rng(0), PairGraph(40)
    dense = (rng.random((graph.n_pairs, 3000)) < 0.01).astype(np.float32)
    model, problem = (
        Model(n_features=3000, presence=True),
        Problem(graph, StoredPairs(graph, rows_of(dense))),
    )
    weights = rng.normal(0.01, 0.1, model.n_weights).astype(np.float32)
    walk = start_walk(
        ModelLandscape(problem, model, weights),
        seed=0,
        search=Search(proposer="split-merge", temperature=5),
    )
    run(walk, 2000)
    labels, (second, first) = walk.labels(), np.tril_indices(40, -1)
    present = [dense[(labels[first] == k) & (labels[second] == k)].any(0) for k in set(labels)]
    assert np.sum(present) > 1024
    assert walk.score == pytest.approx(np.sum(present, axis=0) @ weights[:3000], abs=1e-4)
