import numpy as np
import pytest
from scipy import sparse
from scipy.special import expit

import corefx

pytestmark = pytest.mark.kernel
EDGES = [(0, 1, 2.0), (2, 1, 1.0), (0, 2, -4.0), (3, 4, 0.5)]
MATRIX = np.zeros((5, 5))
for i, j, value in EDGES:
    MATRIX[i, j] = MATRIX[j, i] = value
APART = MATRIX - np.where(MATRIX == 0, 0.01, 0)
DISTANCES = np.abs(np.subtract.outer(*[[0, 0.5, 1, 9, 10]] * 2))


def changed(row, column, value):
    matrix = MATRIX.copy()
    matrix[row, column] = value
    return matrix


@pytest.mark.parametrize(
    "scores",
    [
        APART,
        APART.tolist(),
        np.asfortranarray(APART, dtype=np.float32),
        APART.astype(np.float16),
        APART + np.diag([np.inf] * 5),
        APART + np.tril(np.full((5, 5), 1e-6)),
        sparse.csr_matrix(MATRIX),
        sparse.coo_array(MATRIX + np.eye(5)),
        sparse.lil_array((2 * MATRIX).astype(int)),
        APART.astype(object),
        EDGES,
        set(EDGES),
        tuple(EDGES),
        [*EDGES, (1, 0, 2.0), (3, 3, 9.0)],
        tuple(zip(*EDGES, strict=True)),
    ],
)
def test_every_form_of_scores(scores):
    assert corefx.cluster(scores, steps=2000).tolist() == [0, 0, 1, 2, 2]


def test_a_tuple_of_three_edges_is_not_transposed():
    edges = ((0, 1, 2.0), (1, 2, 1.0), (3, 4, 1.0))
    for scores in (edges, tuple(zip(*edges, strict=True))):
        assert corefx.cluster(scores).tolist() == [0, 0, 0, 1, 1]


def test_scores_that_all_attract_are_taken_if_they_are_few_or_vouched_for():
    assert corefx.cluster([[0, 9, 7], [9, 0, 2.5], [7, 2.5, 0]]).tolist() == [0, 0, 0]
    assert corefx.cluster(DISTANCES, absent=0).tolist() == [0] * 5
    assert corefx.cluster([(0, 1, 0.9), (1, 2, 0.6), (0, 2, 0.7)]).tolist() == [0, 0, 0]
    assert corefx.cluster([(0, 1, 0.9), (1, 2, 0.3)], absent=0).tolist() == [0, 0, 0]
    assert not corefx.cluster(sparse.csr_array(np.ones((60, 60)))).any()


def test_iterators_and_small_numpy_integers():
    options = {"max_size": np.int8(3), "n_items": np.int8(5)}
    labels = corefx.cluster(iter(EDGES), must_link=iter([(2, 3)]), steps=np.int8(127), **options)
    assert labels.tolist() == [0, 0, 1, 1, 1]
    counts = dict.fromkeys(["n_samples", "n_chains", "thin", "burn_in"], np.uint8(20))
    assert corefx.sample(EDGES, **counts, **options).labels.shape == (400, 5)


@pytest.mark.parametrize("labels", [[0, 0, None, 1, 1], [0, 0, np.nan, 1, 1], [[0], [1, 2]], [0]])
def test_explaining_needs_a_label_for_each_item(labels):
    with pytest.raises(corefx.InputError):
        corefx.explain_clusters(MATRIX, labels)


def test_the_callers_scores_are_left_alone():
    scores = (APART + np.eye(5)).astype(np.float32)
    before = scores.copy()
    corefx.cluster(scores, cannot_link=[(0, 1)], steps=10)
    np.testing.assert_array_equal(scores, before)


@pytest.mark.parametrize("n_items", [0, 1, 3])
def test_nothing_to_join(n_items):
    forms = -np.ones((n_items, n_items)) * 99, sparse.csr_array((n_items, n_items)), []
    for scores in forms:
        options = {"n_items": n_items, "absent": -np.inf, "sources": range(n_items), "init": []}
        assert corefx.cluster(scores, **options).tolist() == list(range(n_items))
        chain = corefx.sample(scores, 1, **options)
        assert chain.labels.tolist() == [list(range(n_items))] * 4
        assert chain.consensus().tolist() == list(range(n_items))


@pytest.mark.parametrize("function", [corefx.cluster, corefx.sample])
@pytest.mark.parametrize(
    ("scores", "options", "message"),
    [
        (np.zeros((4, 3)), {}, r"square matrix, not \(4, 3\)"),
        (np.zeros(3), {}, "square"),
        (sparse.csr_array((2, 3)), {}, "square"),
        ([[0, 1], [1]], {}, "different lengths"),
        ("scores", {}, "real numbers"),
        (MATRIX * 1j, {}, "real numbers"),
        (np.ma.masked_less(MATRIX, 0), {}, "masked"),
        (changed(1, 3, np.nan), {}, "items 1 and 3 is NaN"),
        (changed(1, 3, np.inf), {}, "items 1 and 3 is inf"),
        (changed(1, 3, np.inf).astype(np.float16), {}, "items 1 and 3 is inf"),
        (changed(1, 3, -1e300), {}, "must lie within"),
        (sparse.csr_array(changed(0, 1, np.nan)), {}, "NaN"),
        (changed(0, 1, 3), {}, r"not symmetric: \[0, 1\] is 3.0 but \[1, 0\] is 2.0"),
        (np.where(MATRIX == 0, -1e9, changed(0, 1, 3)), {}, "not symmetric"),
        ([(0, 1, 1.0), (1, 0, 2.0), (2, 3, -1e9), (3, 4, 1e9)], {}, "two scores"),
        (np.array(EDGES), {}, "table of edges"),
        ([("ada", "bob", 1.0)], {}, "not text"),
        ([(0, 2_000_000_000, 1.0)], {}, "number the items from 0"),
        (EDGES, {"sources": [1, 2, np.nan, np.nan, 3]}, "sources is NaN for item 2"),
        (EDGES, {"init": np.ma.masked_equal([0, 0, 9], 9)}, "init has masked"),
        (changed(0, 1, -np.inf), {}, "not symmetric"),
        (sparse.csr_array(changed(0, 1, 3)), {}, r"not symmetric: \[0, 1\] is 3.0"),
        (sparse.csr_array(changed(1, 0, 0)), {}, r"only one of \[0, 1\] and \[1, 0\]"),
        ([(0, 1)], {}, "edge list"),
        (([0], [1, 2], [1.0]), {}, "one length"),
        ([(0, -1, 1.0)], {}, "item -1"),
        ([(0, 1.5, 1.0)], {}, "whole number"),
        ([(0, 1, 1.0), (1, 0, 2.0)], {}, "two scores"),
        (((0, 1, 2), (1, 2, 1), (3, 4, 1)), {}, "three edges or three columns"),
        (expit(APART), {}, "no score is negative.*probabilities"),
        (MATRIX > 0, {}, "no score is negative.*booleans"),
        (DISTANCES, {}, "no score is negative.*distances"),
        (DISTANCES**2, {}, "no score is negative.*distances"),
        (100 - DISTANCES, {}, "no score is negative.*similarities"),
        (5 - 5 * np.eye(60), {}, "no score is negative"),
        (sparse.csr_array(expit(APART)), {}, "no score is negative.*probabilities"),
        ([(0, 1, 0.9), (1, 2, 0.3), (7, 8, 0.8)], {}, "no score is negative.*probabilities"),
        (sparse.csr_array(DISTANCES), {}, "no score is negative.*distances"),
        (sparse.csr_array(np.add.outer(*[np.arange(60)] * 2)), {}, "no score is negative"),
        (EDGES, {"sources": ["a", "b", np.nan, "c", "d"]}, "sources is NaN for item 2"),
        (EDGES, {"n_items": 4}, "item 4"),
        (MATRIX, {"n_items": 4}, "5 rows"),
        (EDGES, {"absent": np.nan}, "absent"),
        (EDGES, {"must_link": [(0, 5)]}, "must_link names item 5"),
        (EDGES, {"must_link": [0, 1]}, "pairs"),
        (EDGES, {"cannot_link": [(2, 2)]}, "itself"),
        (EDGES, {"must_link": [(0, 1), (1, 2)], "cannot_link": [(2, 0)]}, "contradict.*0 and 2"),
        (MATRIX, {"must_link": [(0, 1), (1, 2)], "max_size": 2}, "contradict.*max_size"),
        (MATRIX, {"must_link": [(0, 3)], "sources": list("abcab")}, "contradict.*source"),
        (EDGES, {"must_link": [(0, 3)], "absent": -np.inf}, "contradict.*absent"),
        ([(0, 1, -np.inf)], {"must_link": [(0, 1)]}, "contradict.*-inf"),
        (np.full((2, 2), -np.inf), {"must_link": [(0, 1)]}, "contradict.*-inf"),
        (EDGES, {"must_link": [(0, 1)], "proposer": print}, "built-in"),
        (EDGES, {"max_size": 0}, "max_size"),
        (EDGES, {"sources": [1]}, "one source for each"),
        (EDGES, {"init": [0] * 6}, "init"),
        (EDGES, {"init": [0.5]}, "init"),
        (EDGES, {"proposer": "slice"}, "proposer must be one of"),
        (EDGES, {"jobs": 0}, "jobs"),
        (EDGES, {"seed": -1}, "seed"),
    ],
)
def test_bad_input_gets_a_clear_error(function, scores, options, message):
    with pytest.raises(corefx.CorefxError, match=message) as raised:
        function(scores, **options)
    assert isinstance(raised.value, ValueError)
