import numpy as np
import pytest

from corefx._core.engine.model.partition import Partition
from corefx._core.engine.search.affinity import matrix_guide
from corefx._core.engine.search.proposers import AdaptiveSplitMerge, SingleFlip, SplitMerge
from corefx.base.errors import UsageError
from corefx.engine import (
    FeatureRows,
    Learner,
    Learning,
    Model,
    PairGraph,
    Problem,
    Search,
    StoredPairs,
    decode,
    run,
    start_walk,
)
from tests.engine.problems import MODELS, graph_of, random_problem, score_landscape

pytestmark = pytest.mark.kernel
GOLD = np.arange(12) // 4
SCORES = np.where(GOLD[:, None] == GOLD, 1.0, -1.0)


def walk_with(**options):
    return start_walk(score_landscape(SCORES), Search(start="singletons", **options), 0)


def longs(*values):
    return np.array(values, dtype=np.int64)


def ints(*values):
    return np.array(values, dtype=np.int32)


def test_the_adaptive_proposer_learns_the_models_likes_until_frozen():
    walk = walk_with(proposer="adaptive")
    run(walk, 2000)
    affinity = walk.proposer.affinity()
    apart = ~np.eye(12, dtype=bool)
    assert (np.sign(affinity) == SCORES)[apart].all()
    assert np.abs(affinity).max() <= 8


@pytest.mark.parametrize("proposer", ["adaptive", "guided"])
def test_affinities_change_only_while_adapting(proposer):
    walk = walk_with(proposer=proposer)
    start = walk.proposer.affinity()
    walk.adapting = False
    run(walk, 1000)
    np.testing.assert_array_equal(walk.proposer.affinity(), start)
    walk.adapting = True
    run(walk, 1000)
    assert np.nansum((walk.proposer.affinity() - start) * SCORES) > 1


def test_a_dense_guide_holds_each_items_best_partner():
    matrix = np.random.default_rng(0).normal(size=(75, 75)).astype(np.float32)
    np.fill_diagonal(matrix, -np.inf)
    log_odds = matrix_guide(matrix, 2.0).log_odds()
    assert np.nanargmax(log_odds, axis=1).tolist() == matrix.argmax(axis=1).tolist()
    known = ~np.isnan(log_odds)
    np.testing.assert_allclose(log_odds[known], matrix[known] / 2, atol=1e-5)


def test_chunks_do_not_change_a_walk():
    whole, chunked = walk_with(temperature=2), walk_with(temperature=2)
    run(whole, 1000)
    for steps in (1, 300, 699):
        run(chunked, steps)
    assert (whole.score, whole.moves()) == (chunked.score, chunked.moves())


def test_annealing_ends_at_the_final_temperature():
    walk = walk_with(steps=500, temperature=2, final_temperature=0.01)
    run(walk, 500)
    assert walk.temperature == pytest.approx(0.01)
    assert walk.best_labels().tolist() == GOLD.tolist()


def test_a_walk_comes_up_for_interrupts():
    assert walk_with().advance(10**15, 0.001) < 10**15


@pytest.mark.parametrize("choice", [SingleFlip(), SingleFlip, lambda landscape: SingleFlip()])
def test_a_proposer_can_be_an_object_a_class_or_a_factory(choice):
    own, named = walk_with(proposer=choice), walk_with(proposer="single-flip")
    run(own, 100), run(named, 100)
    assert own.moves() == named.moves()


def decode_with(model, n_weights=None):
    problem, _ = random_problem(np.random.default_rng(0), 5, complete=True)
    return decode(problem, model, np.zeros(n_weights or model.n_weights, np.float32), Search())


ONE_ROW = FeatureRows(longs(0, 0), ints(), np.ones(0, np.float32), 1)
BAD_INPUTS = {
    "earlier items": lambda: PairGraph(2, longs(0, 0, 1), ints(1)),
    "listed once": lambda: PairGraph(2, longs(0, 0, 2), ints(0, 0)),
    "offset": lambda: PairGraph(2, longs(0, 5, 1), ints(0)),
    "index below 3": lambda: FeatureRows(longs(0, 1), ints(3), np.ones(1, np.float32), 3),
    "finite value": lambda: FeatureRows(longs(0, 1), ints(0), np.full(1, np.nan, np.float32), 3),
    "row offsets": lambda: FeatureRows(longs(0, 2), ints(0), np.ones(1, np.float32), 3),
    "each of the 3 pairs": lambda: StoredPairs(PairGraph(3), ONE_ROW),
    "another pair graph": lambda: Problem(
        PairGraph(3), StoredPairs(graph_of([(0, 1)], 3), ONE_ROW)
    ),
    "prior": lambda: Problem(PairGraph(3), pair_prior=np.zeros(2, np.float32)),
    "weights, not": lambda: decode_with(MODELS["both"], 3),
    "2 features, not 6": lambda: decode_with(Model(n_features=2, pair_sum=True)),
    "2 measures, not 3": lambda: decode_with(Model(n_measures=2, aggregates=("min",))),
    "values up to": lambda: decode_with(Model(column_values=(1, 1))),
    "at most 32": lambda: Model(column_values=(33,)),
    "proposer must be one of": lambda: Search(proposer="gibbs"),
    "temperature must be": lambda: Search(temperature=0),
    "for 12 items": lambda: walk_with(proposer=SplitMerge(5)),
    "confidence": lambda: Learning(confidence=1),
    "gold label": lambda: Learner(Model(), Learning()).visit(
        Problem(PairGraph(3)), [0], Search(), 0
    ),
    "one cluster": lambda: Partition(3).stage([0, 1]),
    "between 0 and 2": lambda: Partition(3).stage([3]),
    "cluster in use": lambda: Partition(3).stage([0], 3),
}


@pytest.mark.parametrize("message", BAD_INPUTS)
def test_bad_input_is_refused_before_a_kernel_runs(message):
    with pytest.raises(UsageError, match=message):
        BAD_INPUTS[message]()


def test_adaptive_affinities_start_where_they_are_told():
    start = np.array([[5, 2, -np.inf], [2, 5, 100], [-np.inf, 100, 5]])
    affinity = AdaptiveSplitMerge(3, start=start).affinity()
    assert affinity.tolist() == [[0, 2, -8], [2, 0, 8], [-8, 8, 0]]


@pytest.mark.parametrize(
    "start", [[[0, 1], [2, 0]], [[0, np.nan], [np.nan, 0]], [[0]], [["a", "b"], ["b", "a"]]]
)
def test_bad_starting_affinities_are_refused(start):
    with pytest.raises(UsageError, match="starting affinities"):
        AdaptiveSplitMerge(2, start=start)
