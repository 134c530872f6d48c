import numpy as np
import pytest

from corefx.ranking.calibration import calibrate, uncalibrated


def test_each_kind_gets_the_slope_and_intercept_that_made_its_outcomes():
    rng, truth = np.random.default_rng(0), np.array([[0.5, -1], [1, 0], [1.5, 0.5]])
    said, kinds = rng.normal(0, 2, 60_000), rng.integers(3, size=60_000)
    chances = 1 / (1 + np.exp(-truth[kinds, 0] * said - truth[kinds, 1]))
    rows = calibrate(
        1 / (1 + np.exp(-said)), kinds, rng.random(len(said)) < chances, uncalibrated()
    )
    assert rows[:3] == pytest.approx(truth, abs=0.08)
    assert (rows[3:] == [1, 0]).all()


def test_a_few_certain_answers_change_little():
    rows = calibrate(
        np.float32([0, 1, 1]), np.zeros(3, dtype=int), np.array([False, True, True]), uncalibrated()
    )
    assert rows[0] == pytest.approx([1, 0], abs=0.05)
