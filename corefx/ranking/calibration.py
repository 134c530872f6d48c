"""Platt scaling: from a model's own probability to how often it is right on held-out text."""

from functools import partial

import numpy as np

from corefx._core.ranking.links import MAX_LOG_ODDS, N_CALIBRATIONS
from corefx.base.arrays import Bools, Floats, Longs

_IDENTITY = (1.0, 0.0)
# How many examples' worth of pull there is.
_PRIOR = 10.0
_NEWTON_STEPS = 20
_CONVERGED = 1e-9


def uncalibrated() -> Floats:
    """A slope and an intercept on the log-odds, for each kind of decision."""
    return np.tile(np.array(_IDENTITY, dtype=np.float32), (N_CALIBRATIONS, 1))


def calibrate(beliefs: Floats, kinds: Longs, is_right: Bools, prior: Floats) -> Floats:
    """The rows that fit each kind best, by logistic regression with a pull towards `prior`."""
    edge = 1 / (1 + np.exp(MAX_LOG_ODDS))
    clipped = np.clip(beliefs.astype(np.float64), edge, 1 - edge)
    x, weights = np.log(clipped / (1 - clipped)), np.zeros(prior.shape)
    by_kind = partial(np.bincount, kinds, minlength=len(prior))
    # Newton's method, for all kinds at once. One without examples ends at its prior.
    for _ in range(_NEWTON_STEPS):
        fitted = 1 / (1 + np.exp(-(weights[kinds, 0] * x + weights[kinds, 1])))
        error, spread = fitted - is_right, fitted * (1 - fitted)
        slope = np.column_stack([by_kind(error * x), by_kind(error)]) + _PRIOR * (weights - prior)
        moments = np.column_stack([by_kind(spread * power) for power in (x * x, x, x, 1)])
        curvature = moments.reshape(-1, 2, 2) + _PRIOR * np.eye(2)
        step = np.linalg.solve(curvature, slope[:, :, None])[:, :, 0]
        weights -= step
        if np.abs(step).max() < _CONVERGED:
            break
    return weights.astype(np.float32)
