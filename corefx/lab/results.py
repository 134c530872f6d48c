"""What one proposer did with one seed, and means with intervals over seeds."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from corefx._core.engine.search.sampler import KINDS
from corefx.base.arrays import Doubles, Longs
from corefx.clustering.diagnostics import effective_sample_size, r_hat

# Chains with a higher R-hat have not mixed, and their effective samples would mean nothing.
MAX_R_HAT = 1.1


@dataclass(frozen=True, eq=False)
class Run:
    """The first four are traces, summed or pooled over the problems. They begin after set-up."""

    steps: Longs
    seconds: Doubles
    scores: Doubles
    f1: Doubles
    moves: Longs  # proposed and accepted, for each of KINDS
    sampling_seconds: float
    sampled: list[Doubles]  # the scores of each problem's samples

    def measures(self, target: float, best: float, mixed: bool) -> dict[str, float]:
        """NaN stands for what did not happen, and for effective samples unless chains `mixed`."""
        steps, walking = float(self.steps[-1]), self.seconds[-1] - self.seconds[0]
        measures = {
            "steps_per_second": _ratio(steps, walking),
            "setup_seconds": self.seconds[0],
            "seconds": self.seconds[-1],
            "score": self.scores[-1],
            "gap": self.gaps(best)[-1],
            "f1": self.f1[-1],
            "steps_to_target": self._on_reaching(target, self.steps),
            "seconds_to_target": self._on_reaching(target, self.seconds),
            "effective_samples_per_second": self._effective_rate() if mixed else math.nan,
        }
        for kind, (proposed, accepted) in zip(KINDS, self.moves, strict=True):
            measures[f"{kind}_share"] = proposed / steps
            measures[f"{kind}_acceptance"] = _ratio(accepted, proposed)
        return {name: float(value) for name, value in measures.items()}

    def gaps(self, best: float) -> Doubles:
        """How far each of the scores is below the best, as a share of it."""
        gaps: Doubles = (best - self.scores).clip(min=0) / (abs(best) or math.nan)
        return gaps

    def _effective_rate(self) -> float:
        # A chain that never moves has shown one state.
        sizes = [np.fmax(effective_sample_size(scores), 1) for scores in self.sampled]
        return _ratio(float(sum(sizes)), self.sampling_seconds)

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


def estimate(values: ArrayLike, measure: str = "score") -> Estimate:
    """The interval stays within what the measure can be."""
    from scipy.special import stdtrit

    known = np.asarray(values, dtype=float)
    known = known[~np.isnan(known)]
    count = len(known)
    mean = float(known.mean()) if count else math.nan
    if count < 2:
        return Estimate(mean, math.nan, math.nan, count)
    half = float(stdtrit(count - 1, 0.975) * known.std(ddof=1)) / math.sqrt(count)
    lowest = -math.inf if measure == "score" else 0.0
    highest = 1.0 if measure.endswith(("f1", "share", "acceptance")) else math.inf
    return Estimate(mean, max(mean - half, lowest), min(mean + half, highest), count)


def median_r_hat(runs: Sequence[Run]) -> float:
    """Over the problems, with each seed's samples as one chain."""
    values = [r_hat(chains) for chains in zip(*(run.sampled for run in runs), strict=True)]
    known = [value for value in values if not math.isnan(value)]
    return float(np.median(known)) if known else math.nan
