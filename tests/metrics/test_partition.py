import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy.optimize import linear_sum_assignment
from sklearn.metrics import normalized_mutual_info_score, rand_score

from corefx._core.metrics.assignment import heaviest_matching
from corefx._core.metrics.overlaps import count_overlaps
from corefx.base.arrays import as_ints
from corefx.metrics import assignment, score
from corefx.metrics.partition import Table
from tests.reference.metrics import RECALLS

pytestmark = pytest.mark.kernel
PARTITIONS = st.dictionaries(st.integers(0, 15), st.integers(0, 5)).map(
    lambda labels: [{m for m in labels if labels[m] == label} for label in set(labels.values())]
)


@given(key=PARTITIONS, response=PARTITIONS, singletons=st.sampled_from(["keep", "drop"]))
def test_metrics_equal_their_definitions(key, response, singletons):
    assume(any(len(entity) > (singletons == "drop") for entity in key))
    scores = score(key, response, singletons=singletons)
    if singletons == "drop":
        key, response = ([entity for entity in side if len(entity) > 1] for side in (key, response))
    for recall in RECALLS:
        expected = recall(response, key), recall(key, response)
        assert getattr(scores, recall.__name__)[:2] == pytest.approx(expected), recall.__name__


@given(st.lists(st.tuples(st.integers(0, 4), st.integers(0, 4)), min_size=2, max_size=20))
def test_accuracy_and_nmi_equal_scikit_learns(labels):
    key, response = np.array(labels).T
    scores = score(key, response, singletons="keep")
    assert scores.accuracy == pytest.approx(rand_score(key, response))
    assert scores.nmi == pytest.approx(normalized_mutual_info_score(key, response), abs=1e-9)


@pytest.mark.parametrize("has_ties", [False, True])
def test_the_matching_is_as_heavy_as_scipys(has_ties, monkeypatch):
    monkeypatch.setattr(assignment, "MAX_SCANS_PER_EDGE", 0)  # So best_total holds an auction.
    random = np.random.default_rng(0)
    for _ in range(300):
        shape = random.integers(1, 25, size=2)
        table = random.integers(1, 4, shape) if has_ties else random.random(shape)
        table = table * (random.random(shape) < random.random()).astype(float)
        rows, columns = map(as_ints, table.nonzero())
        chosen = heaviest_matching(rows, columns, table[rows, columns])
        assert len(set(rows[chosen])) == len(set(columns[chosen])) == len(chosen)
        best = table[linear_sum_assignment(table, maximize=True)].sum()
        assert table[rows, columns][chosen].sum() == pytest.approx(best)
        total = assignment.best_total(rows, columns, table[rows, columns] / 7)
        assert total == pytest.approx(best / 7, rel=1e-9)


def test_ties_go_to_the_earlier_row_and_column():
    rows, columns = as_ints([0, 0, 1, 1, 2, 2]), as_ints([0, 1, 0, 1, 0, 1])
    assert heaviest_matching(rows, columns, np.ones(6)).tolist() == [0, 3]


def test_a_free_column_ends_the_search_among_ties():
    # Row 2 could also get column 0, by moving both earlier rows. Such searches made CEAF-m slow.
    rows, columns = as_ints([0, 0, 1, 1, 2, 2]), as_ints([0, 1, 1, 2, 0, 3])
    assert columns[heaviest_matching(rows, columns, np.ones(6))].tolist() == [0, 1, 3]


def test_ceafm_scans_few_edges_even_for_unrelated_labels():
    key, response = as_ints(np.random.default_rng(0).integers(5000, size=(2, 50_000)))
    table = Table.build(key, response, as_ints(np.arange(50_000)))
    assert heaviest_matching(table.key, table.response, table.shared, 10 * 50_000) is not None
    assert heaviest_matching(table.key, table.response, table.shared, 1000) is None


def test_ceaf_is_sparse():
    # One chain through 50,000 entities a side: a dense table would take 20 GB.
    mentions = np.arange(100_000)
    scores = score(mentions // 2, (mentions + 1) // 2, singletons="keep")
    assert scores.ceafm.recall == 0.5


CLUSTERS = st.lists(st.lists(st.integers(0, 12), max_size=5), max_size=6)


@given(key=CLUSTERS, response=CLUSTERS, smallest=st.integers(1, 2))
def test_overlaps_count_a_repeated_item_for_its_first_cluster(key, response, smallest):
    def own_items(clusters):
        kept = [set(cluster) for cluster in clusters if len(set(cluster)) >= smallest]
        return list(filter(None, (own.difference(*kept[:n]) for n, own in enumerate(kept))))

    table = Table(*count_overlaps(key, response, smallest))
    rows, columns = own_items(key), own_items(response)
    cells = [(i, j, len(a & b)) for i, a in enumerate(rows) for j, b in enumerate(columns) if a & b]
    assert list(zip(table.key, table.response, table.shared, strict=True)) == cells
    assert table.key_sizes.tolist() == list(map(len, rows))
    assert table.response_sizes.tolist() == list(map(len, columns))
    sums = table.shared.sum(), table.key_sizes.sum(), table.response_sizes.sum()
    assert (table.n_shared, table.n_key, table.n_response) == sums
