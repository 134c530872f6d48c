"""Testing a proposer's samples against distributions that are small enough to enumerate."""

import warnings
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from corefx.base.arrays import Bools, Doubles, Ints
from corefx.base.checks import check_count
from corefx.base.errors import CorefxWarning
from corefx.clustering.inputs import ScoresLike
from corefx.clustering.samplers import SamplerOption
from corefx.clustering.sampling import sample

# Each problem's items, and the mean and spread of its scores: one in which a ratio shows
# undiluted, one with mixed signs, and one with large clusters.
PROBLEMS = [(4, 0.0, 0.0), (5, 0.0, 1.0), (6, 0.3, 0.5)]
N_CHAINS = 40
BURN_IN = 300
THIN = 3
# The chance that an exact proposer fails.
FALSE_ALARM = 1e-3
# Only events that a chain should see this often are tested, so that their means are near normal.
MIN_EXPECTED = 10
# Chains that cannot reach every partition disagree too much for a test, and are this far off.
MAX_DISTANCE = 0.1


@dataclass(frozen=True)
class Verdict:
    """True if the proposer passed. Print it for the evidence."""

    passed: bool
    p_value: float
    distance: float  # the largest total variation distance from the exact distribution
    worst: str  # the event that is most surely off

    def __bool__(self) -> bool:
        return self.passed

    def __str__(self) -> str:
        outcome = "passed" if self.passed else "FAILED"
        return (
            f"{outcome}: p = {self.p_value:.2g}, total variation {self.distance:.3f}; {self.worst}"
        )


def check(proposer: SamplerOption, *, n_samples: int = 500, seed: int = 0) -> Verdict:
    """Test that `sample` with this proposer draws the exact distribution, on 4 to 6 items.

    Independent chains of `n_samples` give a t-test for the share of each partition, of each pair
    and of each number of clusters, so correlated samples raise no false alarm.
    """
    from scipy.special import stdtr

    check_count("n_samples", n_samples, 100)
    check_count("seed", seed)
    rng = np.random.default_rng(seed)
    tests, distance = [], 0.0
    for n_items, mean, spread in PROBLEMS:
        upper = np.triu(rng.normal(mean, spread, (n_items, n_items)), 1).astype(np.float32)
        partitions = _all_partitions(n_items)
        together = partitions[:, :, None] == partitions[:, None, :]
        weights = np.exp((together * upper).sum(axis=(1, 2), dtype=np.float64))
        exact = weights / weights.sum()
        shares = _shares(upper + upper.T, partitions, proposer, n_samples, seed)
        distance = max(distance, float(np.abs(shares.mean(axis=0) - exact).sum() / 2))
        for name, holds in _events(partitions).items():
            expected, seen = exact @ holds, shares @ holds
            if min(expected, 1 - expected) * n_samples >= MIN_EXPECTED:
                error = max(seen.std(ddof=1) / np.sqrt(N_CHAINS), 1e-12)
                evidence = f"of {n_items} items, {name} in {seen.mean():.1%}, for {expected:.1%}"
                tests.append((abs(seen.mean() - expected) / error, evidence))
    t_value, worst = max(tests)
    p_value = min(float(2 * stdtr(N_CHAINS - 1, -t_value)) * len(tests), 1.0)  # by Bonferroni
    return Verdict(p_value > FALSE_ALARM and distance < MAX_DISTANCE, p_value, distance, worst)


def _all_partitions(n_items: int) -> Ints:
    """As rows of labels in order of first appearance, sorted."""
    rows = np.indices(tuple(range(1, n_items + 1)), dtype=np.int32).reshape(n_items, -1).T
    found: Ints = rows[(np.diff(np.maximum.accumulate(rows, axis=1)) <= 1).all(axis=1)]
    return found


def _shares(
    scores: ScoresLike, partitions: Ints, proposer: SamplerOption, n_samples: int, seed: int
) -> Doubles:
    """How often each chain drew each partition."""
    with warnings.catch_warnings(action="ignore", category=CorefxWarning):
        chain = sample(
            scores,
            n_samples,
            absent=0,
            proposer=proposer,
            n_chains=N_CHAINS,
            burn_in=BURN_IN,
            thin=THIN,
            jobs=1,
            seed=seed,
        )
    digits = len(scores) ** np.arange(len(scores))[::-1]
    drawn = np.searchsorted(partitions @ digits, chain.labels @ digits).reshape(N_CHAINS, -1)
    return np.array([np.bincount(row, minlength=len(partitions)) / n_samples for row in drawn])


def _events(partitions: Ints) -> dict[str, Bools]:
    """For each thing that can be said of a sample, the partitions of which it is true."""
    n_items, rows = partitions.shape[1], np.arange(len(partitions))
    events = {
        f"the labels were {labels}": rows == at for at, labels in enumerate(partitions.tolist())
    }
    for count in range(1, n_items + 1):
        events[f"there were {count} clusters"] = partitions.max(axis=1) == count - 1
    for i, j in combinations(range(n_items), 2):
        events[f"{i} and {j} were together"] = partitions[:, i] == partitions[:, j]
    return events
