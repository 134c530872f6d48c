"""Watching one walk. Times are the processor's, and leave out the watching."""

import threading
from dataclasses import dataclass
from time import process_time
from typing import NamedTuple

import numpy as np

from corefx._core.engine.search.proposers import NoRatioError
from corefx._core.engine.search.sampler import KINDS, Walk
from corefx.base.arrays import Doubles, Floats, Ints, Longs
from corefx.base.errors import UsageError
from corefx.clustering import samplers
from corefx.engine import ProposerChoice, Search, run
from corefx.lab.workloads import Case

# The shares of the budget at which a walk is looked at: finely enough for a logarithmic axis,
# and for the end of annealing.
SHARES = np.unique(np.r_[0, np.logspace(-3, 0, 19), np.linspace(0, 1, 11)].round(6))
SNAPSHOT_SHARES = (0.0, 0.01, 0.1, 1.0)
SHOWN_ITEMS = 60
# A proposer hands over its affinities as an n-by-n matrix.
MAX_SNAPSHOT_ITEMS = 3000
# The lab runs on the main thread, where Ctrl-C arrives by itself.
_NEVER = threading.Event()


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


def trace_search(case: Case, proposer: ProposerChoice, search: Search, seed: int) -> Trace:
    steps = np.ceil(SHARES * search.budget(case.n_items)).astype(np.int64)
    began = process_time()
    walk = case.searcher(proposer, search, seed)
    seconds, scores, labels = [], [], []
    for stop in steps.tolist():
        samplers.walk_on(walk, stop - walk.steps, _NEVER)
        seconds.append(process_time() - began)
        scores.append(walk.best_score)
        labels.append(walk.best_labels())
        began = process_time()
    moves = np.array([walk.moves()[kind] for kind in KINDS])
    return Trace(steps, np.cumsum(seconds), np.array(scores), labels, moves)


def draw_samples(
    case: Case, proposer: ProposerChoice, search: Search, n_samples: int, chain: int, seed: int
) -> Samples | None:
    """One chain as `sample` runs it, at the search's first temperature; None without a ratio."""
    spacing = samplers.Spacing.usual(proposer, case.n_items)
    labels, scores = np.zeros((n_samples, case.n_items), dtype=np.int32), np.zeros(n_samples)
    try:
        walk = case.sampler(proposer, samplers.exact_search(search), chain, seed)
        samplers.burn_in(walk, spacing.burn_in, _NEVER)
        began = process_time()
        samplers.record(walk, labels, scores, spacing.thin, _NEVER)
    except NoRatioError:
        return None
    return Samples(scores, process_time() - began)


def shown_items(case: Case) -> Longs:
    """The items whose affinities are kept: the first true clusters, one after another."""
    order = np.arange(case.n_items) if case.gold is None else np.argsort(case.gold, kind="stable")
    return order[:SHOWN_ITEMS]


def snapshot_affinities(case: Case, proposer: ProposerChoice, search: Search) -> dict[int, Floats]:
    """The shown items' affinities by step, in a walk of their own; none if it keeps none."""
    n_items, shown = case.n_items, shown_items(case)
    if n_items > MAX_SNAPSHOT_ITEMS:
        return {}
    walk, snapshots = case.searcher(proposer, search, 0), {}
    if not isinstance(walk, Walk):
        return {}
    for share in SNAPSHOT_SHARES:
        run(walk, int(share * search.budget(n_items)) - walk.steps)
        if (affinity := walk.proposer.affinity()) is None:
            return {}
        if np.shape(affinity) != (n_items, n_items):
            raise UsageError(f"affinity must give a {n_items}-by-{n_items} matrix, or None")
        snapshots[walk.steps] = np.asarray(affinity, dtype=np.float32)[np.ix_(shown, shown)]
    return snapshots
