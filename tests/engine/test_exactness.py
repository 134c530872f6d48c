"""Each proposer, with its ratio, draws the enumerated distribution over partitions of 5 items."""

from dataclasses import replace

import numpy as np
import pytest

from corefx._core.engine.search.sampler import renumber_rows
from corefx.engine import PROPOSERS, Model, ModelLandscape, Search, run, start_walk
from tests.engine.problems import MODELS, random_problem, score_landscape
from tests.reference.factors import features_and_offset, tallies
from tests.reference.partitions import distribution, pair_sum, total_variation

pytestmark = pytest.mark.kernel
N_SAMPLES = 40_000
# Independent draws from these 52 partitions would be off by about 0.012.
CLOSE = 0.025


def draw(walk, thin=12):
    run(walk, 40)  # enough to make the affinities uneven, but not extreme
    walk.adapting = False
    labels, scores, done = np.empty((N_SAMPLES, 5), dtype=np.int32), np.empty(N_SAMPLES), 0
    while done < N_SAMPLES:
        done += walk.record(labels[done:], scores[done:], thin)
    return renumber_rows(labels)


def distance(proposer, exact):
    scores = np.triu(np.random.default_rng(1).normal(0.1, 0.8, (5, 5)), 1)
    scores += scores.T
    search = Search(proposer=proposer, temperature=1, exact=exact, adaptation_rate=0.4)
    expected = distribution(5, lambda labels: pair_sum(scores, labels))
    return total_variation(draw(start_walk(score_landscape(scores), search, 0)), expected)


@pytest.mark.parametrize("proposer", PROPOSERS)
def test_on_pair_scores(proposer):
    assert distance(proposer, exact=True) < CLOSE


@pytest.mark.parametrize("proposer", ["guided", "adaptive", "split-merge"])
def test_the_ratio_is_needed(proposer):
    assert distance(proposer, exact=False) > 2 * CLOSE


@pytest.mark.parametrize("proposer", PROPOSERS)
def test_on_a_model_with_every_factor(proposer):
    rng, model = np.random.default_rng(2), MODELS["links"]
    problem, data = random_problem(rng, 5, complete=False)
    weights = (rng.integers(-2, 3, model.n_weights) / 16).astype(np.float32)
    pair_scores = data.features @ weights[: model.n_features] + data.pair_prior

    def score(labels):
        vector, offset = features_and_offset(model, data, labels, pair_scores)
        return vector @ weights + offset

    search = Search(proposer=proposer, temperature=1, exact=True, adaptation_rate=0.2)
    walk = start_walk(ModelLandscape(problem, model, weights), seed=0, search=search)
    assert total_variation(draw(walk), distribution(5, score)) < CLOSE


def test_a_walks_score_stays_exact_at_the_highest_tallied_values():
    rng, model = np.random.default_rng(3), Model(column_values=(32, 32))
    problem, data = random_problem(rng, 12, complete=True)
    data.columns[:] = rng.choice([0, 1, 31, 32], data.columns.shape)
    weights = (rng.integers(-2, 3, model.n_weights) / 16).astype(np.float32)
    search = Search(proposer="split-merge", start="singletons", temperature=1)
    landscape = ModelLandscape(replace(problem, columns=data.columns), model, weights)
    labels, scores = np.empty((50, 12), dtype=np.int32), np.empty(50)
    assert start_walk(landscape, search, 0).record(labels, scores, 20) == 50
    own = weights[model.blocks["tally"]]
    expected = [tallies_of(model, data.columns, row) @ own for row in labels]
    assert len(set(expected)) > 5
    np.testing.assert_allclose(np.diff(scores), np.diff(expected), atol=1e-6)


def tallies_of(model, columns, labels):
    return sum(np.array(tallies(model, columns[labels == each])) for each in set(labels))
