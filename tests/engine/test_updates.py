"""The update rules match their closed forms."""

from statistics import NormalDist

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from corefx._core.learning.sparse import Gradient
from corefx._core.learning.updates import ConfidenceWeighted, Mira, Perceptron
from corefx._core.learning.weights import Weights
from tests.reference import samplerank as twin

pytestmark = pytest.mark.kernel
vectors = st.lists(st.integers(-12, 12), min_size=4, max_size=4).map(lambda v: np.array(v) / 4)


def learn(rule, gradient):
    indices = np.flatnonzero(gradient).astype(np.int32)
    values = np.asarray(gradient, dtype=float)[indices]
    return rule.learn(indices, values)


@given(vectors, vectors)
def test_perceptron(start, gradient):
    rule = Perceptron(Weights(start), 0.5)
    learn(rule, gradient)
    np.testing.assert_allclose(
        rule.weights.current(), start + 0.5 * gradient * (start @ gradient <= 0)
    )


@given(vectors, vectors.filter(np.any), st.sampled_from([0.1, 1, 100]), st.sampled_from([1, 0.25]))
def test_mira(start, gradient, largest, relaxation):
    rule = Mira(Weights(start), largest, relaxation)
    learn(rule, gradient)
    step = relaxation * np.clip((1 - start @ gradient) / (gradient @ gradient), 0, largest)
    np.testing.assert_allclose(rule.weights.current(), start + step * gradient, atol=1e-5)


def test_cw_worked_example():
    rule = ConfidenceWeighted(Weights([0, 0]), confidence=0.95, variance=0.1)
    learn(rule, [1, -2])
    np.testing.assert_allclose(rule.weights.current(), [0.074120, -0.148240], atol=1e-6)
    np.testing.assert_allclose(rule.variances(), [0.080397, 0.050624], atol=1e-6)


@given(vectors, vectors.filter(np.any))
def test_cw_step_meets_its_constraint_under_the_full_covariance(start, gradient):
    variances, phi = np.array([0.1, 0.5, 1, 2]), NormalDist().inv_cdf(0.9)
    rule = ConfidenceWeighted(Weights(start), 0.9, variances)
    spread = variances @ gradient**2
    assert learn(rule, gradient) == (start @ gradient < phi * spread)
    if (alpha := (rule.weights.current() - start) @ gradient / spread) != 0:
        precision = np.diag(1 / variances) + 2 * alpha * phi * np.outer(gradient, gradient)
        bound = phi * gradient @ np.linalg.solve(precision, gradient)
        assert rule.weights.current() @ gradient == pytest.approx(bound, abs=1e-4)
        np.testing.assert_allclose(1 / rule.variances(), np.diag(precision), rtol=1e-4)


def test_cw_steps_can_be_capped():
    rule = ConfidenceWeighted(Weights([0, 0]), 0.95, 0.1, largest_alpha=0.5)
    learn(rule, [1, -2])
    phi = NormalDist().inv_cdf(0.95)
    np.testing.assert_allclose(rule.weights.current(), [0.05, -0.1], rtol=1e-6)
    np.testing.assert_allclose(1 / rule.variances(), [10 + phi, 10 + 4 * phi], rtol=1e-6)


@given(st.lists(vectors, min_size=1, max_size=8))
def test_cw_and_averaging_follow_the_twin(gradients):
    rule, expected, history = ConfidenceWeighted(Weights([0] * 4)), twin.ConfidenceWeighted(4), []
    for gradient in gradients:
        learn(rule, gradient)
        expected.update(dict(enumerate(gradient)), gradient @ expected.weights)
        history.append(list(expected.weights))
    np.testing.assert_allclose(rule.weights.current(), expected.weights, atol=1e-5)
    np.testing.assert_allclose(rule.weights.averaged(), np.mean(history, axis=0), atol=1e-5)


@given(st.lists(st.tuples(st.integers(0, 4), st.sampled_from([-0.3, 0.1, 0.2, 1, -1]))))
def test_gradients_merge_repeats_and_drop_what_cancels(terms):
    indices = np.array([index for index, _ in terms], dtype=np.int32)
    values = np.array([value for _, value in terms], dtype=float)
    gradient = Gradient(5)
    gradient.total(indices[::-1].copy(), values)  # what it held before must not matter
    sums = enumerate(np.bincount(indices, values))
    assert gradient.total(indices, values) == pytest.approx(
        {i: s for i, s in sums if abs(s) > 0.01}
    )
