import pytest

from corefx import lab
from corefx.engine import PROPOSERS
from corefx.lab.exactness import _all_partitions
from corefx.plugins import Move
from tests import examples
from tests.reference.partitions import all_partitions

Follow = examples.load("plugins.py").Follow


def test_every_partition_is_listed_in_order():
    assert list(map(tuple, _all_partitions(5).tolist())) == all_partitions(5)


@pytest.mark.parametrize("proposer", ["tempering", "gibbs", *PROPOSERS])
def test_the_built_in_samplers_pass(proposer):
    assert lab.check(proposer)


def test_a_slightly_wrong_ratio_fails():
    class Careless(Follow):
        def log_ratio(self, state, move):
            return 0.7 * super().log_ratio(state, move)

    verdict = lab.check(Careless(), n_samples=150)
    assert not verdict and str(verdict).startswith("FAILED") and verdict.p_value < 1e-3


def test_a_proposer_that_cannot_reach_every_partition_fails():
    class Idle(Follow):
        def propose(self, state, rng):
            return Move([])

    assert lab.check(Idle(), n_samples=100).distance > 0.5
