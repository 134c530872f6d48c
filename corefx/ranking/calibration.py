"""Platt scaling: from a model's own probability to how often it is right on held-out text."""

import numpy as np

from corefx._core.ranking.links import MAX_LOG_ODDS, N_CALIBRATIONS
from corefx.base.arrays import Bools, Floats, Longs

_IDENTITY = (1.0, 0.0)
# How many examples' worth of pull there is.
_PRIOR = 10.0
_NEWTON_STEPS = 20


def uncalibrated() -> Floats:
    """A slope and an intercept on the log-odds, for each kind of decision."""
    return np.tile(np.array(_IDENTITY, dtype=np.float32), (N_CALIBRATIONS, 1))


def calibrate(beliefs: Floats, kinds: Longs, is_right: Bools, prior: Floats) -> Floats:
    """The rows that fit each kind best, by logistic regression with a pull towards `prior`."""
    edge = 1 / (1 + np.exp(MAX_LOG_ODDS))
    clipped = np.clip(beliefs.astype(np.float64), edge, 1 - edge)
    inputs = np.column_stack([np.log(clipped / (1 - clipped)), np.ones(len(beliefs))])
    rows = prior.copy()
    for kind in np.unique(kinds):
        x, y, weights = inputs[kinds == kind], is_right[kinds == kind], np.zeros(2)
        for _ in range(_NEWTON_STEPS):
            fitted = 1 / (1 + np.exp(-x @ weights))
            curvature = (x.T * (fitted * (1 - fitted))) @ x + _PRIOR * np.eye(2)
            weights -= np.linalg.solve(
                curvature, x.T @ (fitted - y) + _PRIOR * (weights - prior[kind])
            )
        rows[kind] = weights
    return rows
