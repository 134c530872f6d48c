"""What one proposer did with one seed, and means with intervals over seeds."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from corefx._core.engine.search.sampler import KINDS
from corefx.base.arrays import Doubles, Longs
from corefx.clustering.diagnostics import r_hat


@dataclass(frozen=True, eq=False)
class Run:
    """The first four are traces, summed or pooled over the problems. They begin after set-up."""

    steps: Longs
    seconds: Doubles
    scores: Doubles
    f1: Doubles
    moves: Longs  # proposed and accepted, for each of KINDS
    effective_rate: float
    sampled: list[Doubles]  # the scores of each problem's samples

    def measures(self, target: float) -> dict[str, float]:
        """NaN stands for what did not happen."""
        steps, walking = float(self.steps[-1]), self.seconds[-1] - self.seconds[0]
        measures = {
            "steps_per_second": _ratio(steps, walking),
            "setup_seconds": self.seconds[0],
            "seconds": self.seconds[-1],
            "score": self.scores[-1],
            "f1": self.f1[-1],
            "steps_to_target": self._on_reaching(target, self.steps),
            "seconds_to_target": self._on_reaching(target, self.seconds),
            "effective_samples_per_second": self.effective_rate,
        }
        for kind, (proposed, accepted) in zip(KINDS, self.moves, strict=True):
            measures[f"{kind}_share"] = proposed / steps
            measures[f"{kind}_acceptance"] = _ratio(accepted, proposed)
        return {name: float(value) for name, value in measures.items()}

    def _on_reaching(self, target: float, cost: Doubles | Longs) -> float:
        if self.scores[-1] < target:
            return math.nan
        at = int(np.argmax(self.scores >= target))
        around = slice(max(at - 1, 0), at + 1)
        return float(np.interp(target, self.scores[around], cost[around]))


def _ratio(part: float, whole: float) -> float:
    return part / whole if whole else math.nan


class Estimate(NamedTuple):
    """A mean over the `seeds` that gave a value, and its 95% interval by Student's t."""

    mean: float
    low: float
    high: float
    seeds: int


def estimate(values: ArrayLike) -> Estimate:
    from scipy.special import stdtrit

    known = np.asarray(values, dtype=float)
    known = known[~np.isnan(known)]
    count = len(known)
    mean = float(known.mean()) if count else math.nan
    if count < 2:
        return Estimate(mean, math.nan, math.nan, count)
    half = float(stdtrit(count - 1, 0.975) * known.std(ddof=1)) / math.sqrt(count)
    return Estimate(mean, mean - half, mean + half, count)


def median_r_hat(runs: Sequence[Run]) -> float:
    """Over the problems, with each seed's samples as one chain."""
    values = [r_hat(chains) for chains in zip(*(run.sampled for run in runs), strict=True)]
    known = [value for value in values if not math.isnan(value)]
    return float(np.median(known)) if known else math.nan
