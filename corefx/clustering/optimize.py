"""The best partition under plain pair scores."""

import math
import threading
import time
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from corefx._core.clustering.graph import ScoreGraph
from corefx._core.clustering.sums import allowed_labels
from corefx.base.arrays import Ints, Longs, renumber
from corefx.base.checks import MAX_STEPS, check_amount, check_count, check_name
from corefx.clustering import parts, solver
from corefx.clustering.constraints import Constraints, read_problem, read_start
from corefx.clustering.inputs import ScoresLike
from corefx.clustering.instance import Instance
from corefx.clustering.landscape import ScoreLandscape
from corefx.clustering.solver import Budget, Solver
from corefx.engine.search import (
    OwnProposer,
    ProposerChoice,
    ProposerName,
    Search,
    check_proposer,
    start_walk,
)

STARTS = ("contraction", "singletons", "random")
# A small problem can afford to be searched thoroughly.
MIN_STEPS = 50_000
# A proposer's walk: its steps for each item, and two multiples of the median positive score.
WALK_STEPS = 100
WALK_TEMPERATURE = 1.0
GUIDE_SCALE = 0.5


def cluster(
    scores: ScoresLike,
    *,
    n_items: int | None = None,
    absent: float | None = None,
    must_link: ArrayLike | None = None,
    cannot_link: ArrayLike | None = None,
    max_size: int | None = None,
    sources: ArrayLike | None = None,
    init: ArrayLike | str | None = None,
    proposer: Literal["sweeps"] | ProposerName | OwnProposer = "sweeps",
    steps: int | None = None,
    seconds: float | None = None,
    temperature: float | None = None,
    jobs: int | None = None,
    seed: int = 0,
) -> Longs:
    """Search for the partition with the highest sum of `scores[i, j]` over pairs in one cluster.

    Args:
        scores: A symmetric array or SciPy sparse matrix, a list of `(i, j, score)` tuples, or a
            tuple of three arrays `(i, j, score)`. The diagonal is ignored; -inf forbids a pair.
        n_items: For an edge list; by default, one more than its highest item.
        absent: The score of the pairs that sparse scores leave out; -inf forbids them. By default
            0, or -0.25 if no score is negative.
        must_link: Pairs `(i, j)` that share a cluster.
        cannot_link: Pairs that do not.
        max_size: The most items in a cluster.
        sources: Each item's source; a cluster holds at most one item from each.
        init: Labels to start from, which the result keeps where it can. Items labelled -1, or
            beyond its end, start alone. Or "contraction" (the default), "singletons" or "random".
        proposer: The moves of the annealing: "sweeps", "guided", "adaptive", "split-merge",
            "single-flip", or your own.
        steps: The budget in steps; by default 600 an item on dense scores, up to 1,000 items,
            and 16 on sparse ones, but at least 50,000.
        seconds: The budget in time. With both, the search ends at the first that runs out.
        temperature: Where annealing starts; by default each item's is set from its scores.
        jobs: Threads for independent components; by default, one for each core.
        seed: Without `seconds`, the same seed gives the same labels, for any `jobs`.

    Returns:
        A label for each item: numbered from 0 in order of first appearance, unless `init` has some.
    """
    began = time.monotonic()
    constraints = Constraints(must_link, cannot_link, max_size, sources)
    contraction = read_problem(scores, n_items, absent, constraints)
    contraction.check_proposer(proposer)
    old, start = None, "contraction" if init is None else init
    if isinstance(start, str):
        check_name("init, unless it is labels,", start, STARTS)
    else:
        old = read_start(start, len(contraction.groups))
    plan = Plan(proposer, steps, seconds, temperature, began)
    chosen = start if old is None else contraction.start(old)
    labels = plan.solve(contraction.instance, chosen, jobs, seed)[contraction.groups]
    return labels.astype(np.int64) if old is None else inherit_labels(labels, old)


@dataclass(frozen=True)
class Plan:
    """The user's settings for a search that `began` at a time."""

    proposer: ProposerChoice
    steps: int | None
    seconds: float | None
    temperature: float | None
    began: float

    def __post_init__(self) -> None:
        check_proposer(self.proposer, "sweeps")
        if self.steps is not None:
            check_count("steps", self.steps)
        for name in ("seconds", "temperature"):
            if getattr(self, name) is not None:
                check_amount(name, getattr(self, name), positive=True)

    def solve(self, instance: Instance, start: Any, jobs: int | None, seed: int) -> Ints:
        """Share the budget among independent parts. `start` is labels, or one of STARTS."""
        if instance.dense or instance.absent > 0:
            pieces = parts.whole(instance)
        else:  # no cluster gains by spanning pairs that score at most 0
            pieces = parts.split(instance, instance.scores.data > 0, self.proposer)
        pieces = sorted(
            (part for part in pieces if len(part.items) > 1), key=lambda part: -len(part.items)
        )
        sizes = [len(part.items) for part in pieces]
        total, left = sum(sizes), np.cumsum(sizes[::-1])[::-1]
        steps = self._total_steps(total, instance.dense)
        deadline = self.began + (self.seconds or math.inf)
        streams, n_threads = parts.seeds(seed, len(pieces)), parts.count_threads(jobs, len(pieces))
        labels = np.arange(instance.n_items, dtype=np.int32)

        def work(stop: threading.Event, index: int) -> None:
            part, now = pieces[index], time.monotonic()
            share = min(1.0, n_threads * sizes[index] / left[index])
            budget = Budget(-(-steps * sizes[index] // total), now + (deadline - now) * share)
            own = start if isinstance(start, str) else renumber(start[part.items])
            found = self._solve_part(part.instance, own, budget, streams[index], stop)
            labels[part.items] = part.items[found]

        parts.run_tasks(work, range(len(pieces)), n_threads)
        return renumber(labels)

    def _total_steps(self, n_items: int, dense: bool) -> int:
        if self.steps is not None:
            return int(self.steps)  # a NumPy integer would overflow when shared out
        if self.seconds is not None:
            return MAX_STEPS
        sweeps = self.proposer == "sweeps"
        return max(
            solver.default_steps(n_items, dense) if sweeps else WALK_STEPS * n_items, MIN_STEPS
        )

    def _solve_part(
        self, instance: Instance, start: Any, budget: Budget, seed: int, stop: threading.Event
    ) -> Ints:
        graph = instance.graph()
        labels = _start_labels(graph, start, seed)
        if budget.steps == 0:
            return solver.connected_labels(graph, labels)
        search = Solver(graph, budget, seed, stop)
        if self.proposer == "sweeps":
            del graph  # the solver may replace it with a copy in a better order
            return search.anneal(labels, self.temperature)
        return search.finish(labels, self._walk(instance, labels, budget, seed, stop))

    def _walk(
        self, instance: Instance, start: Ints, budget: Budget, seed: int, stop: threading.Event
    ) -> Ints:
        """The best partition that the proposer's walk meets while it cools."""
        scale, began = instance.scale(), time.monotonic()
        hottest = self.temperature or WALK_TEMPERATURE * scale
        search = Search(
            proposer=self.proposer, temperature=hottest, guide_scale=GUIDE_SCALE * scale
        )
        walk = start_walk(ScoreLandscape(instance), search, seed, start)
        walk.cooling = solver.COOLED ** (1 / budget.steps)
        seconds = budget.deadline - began
        while walk.steps < budget.steps and not stop.is_set():
            spent = time.monotonic() - began
            if spent >= seconds:
                break
            walk.temperature = min(walk.temperature, hottest * solver.COOLED ** (spent / seconds))
            walk.advance(budget.steps - walk.steps, min(0.05, seconds / 50))
        return walk.best_labels()


def _start_labels(graph: ScoreGraph, start: Ints | str, seed: int) -> Ints:
    if not isinstance(start, str):
        return allowed_labels(graph, start)
    if start == "contraction":
        return solver.contraction_labels(graph)
    if start == "singletons":
        return np.arange(graph.n_items, dtype=np.int32)
    rng = np.random.default_rng(seed)
    return allowed_labels(graph, rng.integers(graph.n_items, size=graph.n_items, dtype=np.int32))


def inherit_labels(labels: Ints, old: Longs) -> Longs:
    """Give each old label to the cluster that has most of its items, and new ones to the rest.

    A cluster that could have several takes the one that it has most items of.
    """
    known = old >= 0
    names, ranks = np.unique(old[known], return_inverse=True)
    keys = labels[known].astype(np.int64) * len(names) + ranks
    overlaps, counts = np.unique(keys, return_counts=True)
    clusters, ranks = np.divmod(overlaps[np.argsort(-counts, kind="stable")], max(len(names), 1))
    heirs = np.sort(np.unique(ranks, return_index=True)[1])
    heirs = heirs[np.unique(clusters[heirs], return_index=True)[1]]
    name_of = np.full(labels.max(initial=-1) + 1, -1, dtype=np.int64)
    name_of[clusters[heirs]] = names[ranks[heirs]]
    unnamed = name_of < 0
    name_of[unnamed] = old.max(initial=-1) + 1 + np.arange(np.count_nonzero(unnamed))
    return name_of[labels]
