from dataclasses import replace

import numpy as np
import pytest

from corefx.base.arrays import as_ints, renumber
from corefx.engine import PROPOSERS, Model, ModelLandscape, Search, decode, run, start_walk
from corefx.engine.model import start_greedily
from tests.engine.problems import N_FEATURES, random_problem
from tests.reference.factors import features_and_offset

pytestmark = pytest.mark.kernel
MODEL = Model(n_features=N_FEATURES, best_link=True, column_values=(2, 4))
N_ITEMS = 14


def constrained(seed, complete, pools):
    rng = np.random.default_rng(seed)
    problem, data = random_problem(rng, N_ITEMS, complete)
    data.pair_prior[:] = rng.normal(0, 1, len(data.pairs))
    values = as_ints(rng.integers(1, 4, (N_ITEMS, 2)) * (rng.random((N_ITEMS, 2)) < 0.3))
    apart = as_ints([rng.choice(N_ITEMS, 2, replace=False) for _ in range(5)])
    sets = as_ints([rng.permutation(4)[:3] + 1 for _ in range(N_ITEMS)])
    sets *= np.arange(3) < rng.integers(0, 4, (N_ITEMS, 1))
    problem = replace(
        problem, pools=pools, one_value=values, cannot_link=apart, shared_value=(sets,)
    )
    return problem, data, rng.normal(0, 0.3, MODEL.n_weights).astype(np.float32)


def obeys(problem, labels):
    labels = np.asarray(labels)
    held = (
        set(column[labels == label]) - {0} for column in problem.one_value.T for label in labels
    )
    first, second = problem.cannot_link.T
    (sets,) = problem.shared_value
    common = (
        {1, 2, 3, 4}.intersection(*(row for row in sets[labels == label].tolist() if row[0]))
        for label in labels
    )
    apart = (labels[first] != labels[second]).all()
    return apart and all(len(values) < 2 for values in held) and all(common)


def twin(problem, data, weights):
    def tallies(labels):
        vector, _ = features_and_offset(MODEL, data, labels, data.pair_prior)
        return vector[MODEL.blocks["tally"]] @ weights[MODEL.blocks["tally"]]

    scores, labels = data.features @ weights[:N_FEATURES] + data.pair_prior, list(range(N_ITEMS))
    for item in range(N_ITEMS):
        into, gains = {}, {item: 0}
        for pair, (first, second) in enumerate(data.pairs):
            if second == item:
                into.setdefault(labels[first], []).append(pair)
        for cluster, pairs in into.items():
            best = max(pairs, key=scores.__getitem__)
            pooled = np.logaddexp.reduce(data.pair_prior[pairs]) - data.pair_prior[best]
            joined = [*labels[:item], cluster, *labels[item + 1 :]]
            if obeys(problem, joined):
                change = tallies(joined) - tallies(labels)
                gains[cluster] = scores[best] + problem.pools * pooled + change
        labels[item] = max(gains, key=gains.get)
    return renumber(labels).tolist()


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("complete", [True, False])
@pytest.mark.parametrize("pools", [True, False])
def test_the_start_equals_its_twin(seed, complete, pools):
    problem, data, weights = constrained(seed, complete, pools)
    start = start_greedily(problem, MODEL, weights)
    assert start.labels.tolist() == twin(problem, data, weights)
    linked = start.links >= 0
    assert (start.labels[start.links[linked]] == start.labels[linked]).all()
    assert linked.sum() == N_ITEMS - len(set(start.labels))


@pytest.mark.parametrize("seed", range(8))
def test_the_start_marks_each_pair_that_a_constraint_ruled_out(seed):
    problem, data, weights = constrained(seed, True, True)
    start = start_greedily(problem, MODEL, weights)
    for (first, second), change in zip(data.pairs, start.changes, strict=True):
        joined = [*start.labels[:second], start.labels[first], *range(second + 1, N_ITEMS)]
        assert np.isfinite(change) == obeys(problem, joined)


@pytest.mark.parametrize("proposer", PROPOSERS)
@pytest.mark.parametrize("start", ["greedy", "random"])
def test_a_walk_never_breaks_a_constraint(proposer, start):
    problem, _, weights = constrained(0, False, True)
    search = Search(proposer=proposer, start=start, temperature=5)
    walk, seen = start_walk(ModelLandscape(problem, MODEL, weights), search, 0), set()
    for _ in range(150):
        run(walk, 5)
        seen.add(tuple(walk.labels()))
    assert len(seen) > 10 and all(obeys(problem, labels) for labels in seen)


def test_no_steps_build_no_walk(monkeypatch):
    monkeypatch.delattr("corefx.engine.decoding.start_walk")
    problem, data, weights = constrained(0, False, True)
    assert decode(problem, MODEL, weights, Search()).labels.tolist() == twin(problem, data, weights)


@pytest.mark.parametrize("seed", range(12))
def test_groups_are_joined_first_and_stay_apart_from_each_other(seed):
    problem, _, weights = constrained(seed, True, True)
    groups = np.random.default_rng(seed).permutation(N_ITEMS)[:6].reshape(2, 3)
    must_link = as_ints([pair for group in groups for pair in (group[:2], group[1:])])
    labels = start_greedily(replace(problem, must_link=must_link), MODEL, weights).labels
    assert obeys(problem, labels) and labels.tolist() == renumber(labels).tolist()
    free = replace(problem, must_link=must_link, one_value=None, cannot_link=None, shared_value=())
    one, other = map(set, start_greedily(free, MODEL, weights).labels[groups])
    assert len(one) == len(other) == 1 and one != other
