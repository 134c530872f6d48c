"""Watching one walk. Times are the processor's, and leave out the watching."""

from dataclasses import dataclass, replace
from time import process_time
from typing import NamedTuple

import numpy as np

from corefx._core.engine.search.sampler import KINDS, Walk
from corefx.base.arrays import Doubles, Floats, Ints, Longs
from corefx.base.errors import UsageError
from corefx.engine import Landscape, Search, run, start_walk
from corefx.lab.workloads import Case

# The shares of the budget at which a walk is looked at: finely enough for a logarithmic axis,
# and for the end of annealing.
SHARES = np.unique(np.r_[0, np.logspace(-3, 0, 19), np.linspace(0, 1, 11)].round(6))
SNAPSHOT_SHARES = (0.0, 0.01, 0.1, 1.0)
SHOWN_ITEMS = 60
# A proposer hands over its affinities as an n-by-n matrix.
MOST_SNAPSHOT_ITEMS = 3000
# Each sample is this many steps an item after the last.
THINNING = 0.5
_RECORDED_LABELS = 1 << 20


@dataclass(frozen=True, eq=False)
class Trace:
    """A search, at each of SHARES. The score and labels are the best so far."""

    steps: Longs
    seconds: Doubles  # from before the proposer was set up
    scores: Doubles
    labels: list[Ints]
    moves: Longs  # proposed and accepted, for each of KINDS


class Samples(NamedTuple):
    scores: Doubles
    seconds: float


def trace_search(case: Case, search: Search, seed: int) -> Trace:
    steps = np.ceil(SHARES * search.budget(len(case.gold))).astype(np.int64)
    landscape = case.landscape()
    began = process_time()
    walk = start_walk(landscape, search, seed)
    seconds, scores, labels = [], [], []
    for stop in steps.tolist():
        run(walk, stop - walk.steps)
        seconds.append(process_time() - began)
        scores.append(walk.best_score)
        labels.append(walk.best_labels())
        began = process_time()
    moves = np.array([walk.moves()[kind] for kind in KINDS])
    return Trace(steps, np.cumsum(seconds), np.array(scores), labels, moves)


def draw_samples(landscape: Landscape, search: Search, start: Ints, seed: int) -> Samples:
    """Exact samples at the first temperature, after a burn-in of half as many steps again."""
    n_items, budget = landscape.n_items, search.budget(landscape.n_items)
    walk = start_walk(landscape, replace(search, exact=True, final_temperature=None), seed, start)
    run(walk, budget // 2)
    walk.adapting = False
    thin = max(int(THINNING * n_items), 1)
    began = process_time()
    scores = _record_scores(walk, budget // thin, thin)
    return Samples(scores, process_time() - began)


def _record_scores(walk: Walk, count: int, thin: int) -> Doubles:
    n_items = walk.partition.n_items
    scores, done = np.empty(count), 0
    room = np.empty((min(count, 1 + _RECORDED_LABELS // n_items), n_items), dtype=np.int32)
    while done < count:
        rows = min(len(room), count - done)
        done += walk.record(room[:rows], scores[done : done + rows], thin)
    return scores


def shown_items(gold: Ints) -> Longs:
    """The items whose affinities are kept: the first true clusters, one after another."""
    return np.argsort(gold, kind="stable")[:SHOWN_ITEMS]


def snapshot_affinities(case: Case, search: Search, seed: int) -> dict[int, Floats]:
    """The shown items' affinities by step, in a walk of their own; none if it keeps none."""
    n_items, shown = len(case.gold), shown_items(case.gold)
    if n_items > MOST_SNAPSHOT_ITEMS:
        return {}
    walk, snapshots = start_walk(case.landscape(), search, seed), {}
    for share in SNAPSHOT_SHARES:
        run(walk, int(share * search.budget(n_items)) - walk.steps)
        if (affinity := walk.proposer.affinity()) is None:
            return {}
        if np.shape(affinity) != (n_items, n_items):
            raise UsageError(f"affinity must give a {n_items}-by-{n_items} matrix, or None")
        snapshots[walk.steps] = np.asarray(affinity, dtype=np.float32)[np.ix_(shown, shown)]
    return snapshots
