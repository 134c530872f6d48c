import math

import numpy as np
import pytest
from scipy.signal import lfilter

from corefx.clustering.diagnostics import effective_sample_size, r_hat


@pytest.mark.parametrize("memory", [0, 0.5, 0.9])
def test_autoregressive_traces_have_their_known_sample_size(memory):
    traces = lfilter([1], [1, -memory], np.random.default_rng(0).normal(size=(4, 20_000)))
    expected = traces.size * (1 - memory) / (1 + memory)
    assert effective_sample_size(traces) == pytest.approx(expected, rel=0.15)
    assert r_hat(traces) == pytest.approx(1, abs=0.01)


def test_chains_that_disagree():
    traces = np.random.default_rng(0).normal([[0], [3]], size=(2, 5000))
    assert r_hat(traces) == pytest.approx(2, abs=0.05)
    assert effective_sample_size(traces) < 10
    assert r_hat([[1] * 6, [2] * 6]) == math.inf


@pytest.mark.parametrize("traces", [[5, 5, 5 + 1e-13, 5], [1, 2, 3]])
def test_flat_or_short_traces_say_nothing(traces):
    assert math.isnan(r_hat(traces))
    assert math.isnan(effective_sample_size(traces))
