"""How far to trust Markov chains, from the traces of one number, with a row for each chain.

Both statistics split each chain in half, as in Gelman et al., Bayesian Data Analysis, 3rd edition.
"""

import math

import numpy as np
from numpy.typing import ArrayLike

from corefx.base.arrays import Doubles

# A trace that varies by less than this share of its size is constant but for rounding.
FLAT = 1e-9


def r_hat(traces: ArrayLike) -> float:
    """Near 1 if the chains agree. NaN if they never vary, or are shorter than 4."""
    halves = _halves(traces)
    if halves is None:
        return math.nan
    within, pooled = _variances(halves)
    return math.sqrt(pooled / within) if within > 0 else math.inf


def pooled_r_hat(shares: Doubles, length: int) -> float:
    """That of many yes-or-no traces at once, from each one's mean in each half of a chain."""
    within = float((shares * (1 - shares)).mean(axis=0).sum()) * length / (length - 1)
    pooled = within * (1 - 1 / length) + float(shares.var(axis=0, ddof=1).sum())
    if within == 0:
        return math.inf if pooled else math.nan
    return math.sqrt(pooled / within)


def effective_sample_size(traces: ArrayLike) -> float:
    """How many independent samples would be as informative. NaN where `r_hat` is."""
    halves = _halves(traces)
    if halves is None:
        return math.nan
    length = halves.shape[1]
    within, pooled = _variances(halves)
    spectrum = np.fft.rfft(halves - halves.mean(axis=1, keepdims=True), 2 * length)
    covariance = np.fft.irfft(np.abs(spectrum) ** 2)[:, :length].mean(axis=0) / (length - 1)
    correlation = 1 - (within - covariance) / pooled
    # Geyer's rule: sums of neighbouring lags are positive and fall, until noise takes over.
    sums = correlation[: length // 2 * 2].reshape(-1, 2).sum(axis=1)
    time = 2 * np.minimum.accumulate(sums).clip(min=0).sum() - 1
    return float(halves.size / max(time, 1))


def _halves(traces: ArrayLike) -> Doubles | None:
    rows = np.atleast_2d(np.asarray(traces, dtype=np.float64))
    length = rows.shape[1] // 2
    if length < 2:
        return None
    halves = np.concatenate([rows[:, :length], rows[:, -length:]])
    return None if np.ptp(halves) <= FLAT * np.abs(halves).max() else halves


def _variances(halves: Doubles) -> tuple[float, float]:
    """The mean variance within chains, and the estimate that also counts that between them."""
    within = float(halves.var(axis=1, ddof=1).mean())
    between = float(halves.mean(axis=1).var(ddof=1))
    return within, within * (1 - 1 / halves.shape[1]) + between
