import numpy as np
import pytest

from corefx.clustering.reasons import explain_clusters
from tests.clustering.cases import sparse_case
from tests.reference.partitions import pair_sum


@pytest.mark.parametrize("dense", [True, False])
def test_a_margin_is_what_the_best_single_move_would_lose(dense):
    rng = np.random.default_rng(0)
    edges, matrix = sparse_case(rng, 12, -0.25)
    labels = rng.integers(4, size=12) * 10
    reasons = explain_clusters(matrix if dense else edges, labels, absent=-0.25)
    assert reasons.score == pair_sum(matrix, labels)
    for item in range(12):
        others = ({*labels.tolist(), -1}) - {labels[item]}
        moved = {to: pair_sum(matrix, np.where(np.arange(12) == item, to, labels)) for to in others}
        assert reasons.margin[item] == reasons.score - max(moved.values())
        rival = reasons.rival[item]
        assert moved[labels[rival] if rival >= 0 else -1] == max(moved.values())


def test_partners_and_representatives():
    reasons = explain_clusters([(0, 1, 1.0), (1, 2, 3.0), (2, 3, 0.5)], list("aaabc"), absent=0)
    assert reasons.support.tolist() == [1, 4, 3, 0, 0]
    assert reasons.partner.tolist() == [1, 2, 1, -1, -1]
    assert reasons.representative.tolist() == [1, 1, 1, 3, 4]
    assert reasons.rival.tolist() == [-1, -1, 3, 1, -1]
