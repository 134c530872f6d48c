"""Multilevel search for a graph's best partition.

It starts from greedy edge contraction. Each round then anneals the items, groups a few at a time
within their clusters, anneals those groups, and so on up to whole clusters. The regions that a
round has improved are kept, and every level ends greedily.
"""

import math
import threading
import time
from dataclasses import dataclass, replace
from itertools import cycle

import numpy as np

from corefx._core.clustering.annealing import Annealer, small_groups
from corefx._core.clustering.contraction import greedy_merges
from corefx._core.clustering.crossover import keep_better
from corefx._core.clustering.graph import ScoreGraph
from corefx._core.clustering.sums import ClusterSums
from corefx._core.engine.model.partition import components
from corefx.base.arrays import Doubles, Ints, renumber

# An item's first and last temperature in a round, as shares of its attraction. Rounds take turns:
# scores of many sizes freeze at the first, equal ones at the second, and the last gets past limits.
HEATS = [(0.33, 0.09), (0.15, 0.04), (0.3, 0.12), (0.6, 0.06)]
# A temperature that the user gives falls to this share of itself.
COOLED = 0.01
# The default budget in sweeps. Dense scores have the rougher landscape.
DENSE_SWEEPS = 600
SPARSE_SWEEPS = 16
# A dense sweep costs the square of the items, so a large problem gets fewer.
MAX_DENSE_STEPS = 600_000
# The sweeps of a level of dense scores, as a share of those of the level below.
DENSE_COARSE_SHARE = 0.2
# The number of rounds grows as this power of the budget.
ROUND_GROWTH = 0.5
# No round starts in less than this share of the time that the last one took.
MIN_LAST_ROUND = 0.5
MIN_STAGES = 16
MAX_GREEDY_SWEEPS = 50
GROUPING_NOISE = 0.5
# Levels end where grouping leaves more than this share of the items.
MAX_SHARE_LEFT = 0.85
# A larger graph outgrows the cache: it is contracted level by level, and then put in order.
MAX_HEAP_SLOTS = 1_500_000
# Each of those levels contracts only along this share of the positive edges, the strongest.
STRONG_SHARE = 0.3
# Its coarser levels leave out the edges between groups that their absent pairs hold apart anyway.
NEGLIGIBLE = 0.5
# The edges that one call to a kernel may read, so that Ctrl-C and the deadline are seen.
SLOTS_A_CALL = 5_000_000
# The table of sums is used if the items' attractions are within this factor of each other.
MAX_TABLED_RANGE = 1e6


@dataclass(frozen=True)
class Budget:
    """The search ends when either runs out."""

    steps: int
    deadline: float = math.inf  # by time.monotonic


def default_steps(n_items: int, dense: bool) -> int:
    thorough = min(DENSE_SWEEPS * n_items, MAX_DENSE_STEPS) if dense else 0
    return max(thorough, SPARSE_SWEEPS * n_items)


def table_cap(graph: ScoreGraph, attractions: Doubles, unit: float = 0.0) -> float:
    """The `cap` for sums that must be precise beside `unit`; 0 if a table would lose that."""
    if not graph.dense:
        return 0.0
    sizes = np.append(attractions, unit)
    sizes = sizes[sizes > 0]
    if not len(sizes) or sizes.max() > MAX_TABLED_RANGE * sizes.min():
        return 0.0
    cap = (2000 + 4 * graph.n_items**1.5) * float(sizes.max())
    return cap if cap < 1e37 else 0.0


def coarser(graph: ScoreGraph, groups: Ints) -> ScoreGraph:
    return graph.contracted(groups, NEGLIGIBLE if graph.n_slots > MAX_HEAP_SLOTS else 0)


def contraction_labels(graph: ScoreGraph, labels: Ints | None = None) -> Ints:
    """Greedy edge contraction, from the clusters of `labels` or from single items."""
    groups = np.arange(graph.n_items, dtype=np.int32)
    if labels is not None:
        groups = renumber(labels)
        graph = graph.contracted(groups)
    while not graph.dense and graph.n_slots > MAX_HEAP_SLOTS:
        scores = graph.some_scores(10_000)
        strong = np.quantile(np.append(scores[scores > 0], 0), 1 - STRONG_SHARE)
        merged = renumber(small_groups(graph, None, 0.999 * float(strong), 0, 0))
        if merged.max() > MAX_SHARE_LEFT * graph.n_items:
            merged = renumber(small_groups(graph, None, 0, 0, 0))
        if merged.max() > 0.99 * graph.n_items:
            return merged[groups]
        groups, graph = merged[groups], coarser(graph, merged)
    return components(*greedy_merges(graph), graph.n_items)[groups]


class Level:
    """A graph with a partition that is being improved."""

    def __init__(self, graph: ScoreGraph, labels: Ints, seed: int, uniform: bool = False) -> None:
        attractions = graph.attractions()
        self.graph = graph
        self.cap = table_cap(graph, attractions)
        self.sums = ClusterSums(graph, labels, self.cap)
        self.annealer = Annealer(
            self.sums, np.ones(graph.n_items) if uniform else attractions, seed
        )

    def descend(self) -> bool:
        """Move items until none gains, and return whether any did."""
        sweeps = 0
        while sweeps < MAX_GREEDY_SWEEPS and self.annealer.run(self.graph.n_items, 0):
            sweeps += 1
        return sweeps > 0

    def settled_labels(self) -> Ints:
        """A partition in which no item gains by moving, and attractions connect each cluster."""
        for _ in range(MAX_GREEDY_SWEEPS):
            labels = connected_labels(self.graph, self.sums.labels())
            self.sums.place(labels)
            self.annealer.forget()
            if not self.descend():
                return labels
        return connected_labels(self.graph, self.sums.labels())


def connected_labels(graph: ScoreGraph, labels: Ints) -> Ints:
    """The labels, with the pieces of a cluster apart if nothing attracts them to each other."""
    return labels if graph.absent > 0 else graph.pieces(labels, 0)


@dataclass(frozen=True)
class Schedule:
    """The annealing of one level."""

    sweeps: float
    hot: float = 0.0
    cold: float = 0.0
    uniform: bool = False  # whether those are temperatures, and not shares of an item's attraction


class Solver:
    """Improves partitions of `graph`. Once `stop` is set it returns soon, with any answer."""

    def __init__(self, graph: ScoreGraph, budget: Budget, seed: int, stop: threading.Event) -> None:
        self.graph = graph
        self.budget = budget
        self.stop = stop
        self.seeds = np.random.SFC64(seed)

    def anneal(self, start: Ints, temperature: float | None = None) -> Ints:
        """A partition that scores at least as much as `start`."""
        if self.graph.dense or self.graph.n_slots <= MAX_HEAP_SLOTS:
            return self._anneal_rounds(start, temperature)
        order = np.argsort(start, kind="stable")
        rank = np.empty_like(start)
        rank[order] = np.arange(len(order))
        self.graph = self.graph.contracted(rank)
        return self._anneal_rounds(start[order], temperature)[rank]

    def finish(self, start: Ints, found: Ints) -> Ints:
        """The better of two partitions in each region, improved greedily at every level."""
        best = Level(self.graph, start, self._seed())
        keep_better(best.sums, ClusterSums(self.graph, found, best.cap))
        self._round(best, Schedule(0))
        return best.settled_labels()

    def _anneal_rounds(self, start: Ints, temperature: float | None) -> Ints:
        best = Level(self.graph, start, self._seed())
        left = self.budget.steps / self.graph.n_items
        sweeps = self._round_length(left)
        if self.budget.deadline < math.inf:  # a short round first, to learn the speed
            sweeps = min(sweeps, SPARSE_SWEEPS)
        for heats in cycle(HEATS if self.graph.dense else HEATS[1:] + HEATS[:1]):
            began = time.monotonic()
            if temperature is None:
                self._round(best, Schedule(sweeps, *heats))
            else:
                self._round(best, Schedule(sweeps, temperature, COOLED * temperature, True))
            left -= sweeps
            if left < 1e-6 * sweeps or self._is_over():
                break
            if self.budget.deadline < math.inf:
                now = time.monotonic()
                rounds_left = (self.budget.deadline - now) / max(now - began, 1e-6)
                if rounds_left < MIN_LAST_ROUND:
                    break
                sweeps = self._round_length(min(left, sweeps * rounds_left))
        return best.settled_labels()

    def _round_length(self, sweeps: float) -> float:
        """More sweeps buy both more rounds and longer ones."""
        usual = DENSE_SWEEPS / 6 if self.graph.dense else SPARSE_SWEEPS
        return sweeps / max(round((sweeps / usual) ** ROUND_GROWTH), 1)

    def _round(self, best: Level, schedule: Schedule) -> None:
        trial = Level(self.graph, best.sums.labels(), self._seed(), schedule.uniform)
        self._cycle(trial, schedule)
        keep_better(best.sums, trial.sums)

    def _cycle(self, level: Level, schedule: Schedule) -> None:
        """One V-cycle: improve this level, then the coarser ones, and then this one again."""
        graph, before = level.graph, level.sums.labels()
        self._cool(level, schedule)
        level.descend()
        if not graph.dense:
            level.annealer.undo_losses(before)
        if self.stop.is_set():
            return
        labels = level.sums.labels()
        groups = renumber(small_groups(graph, labels, 0, GROUPING_NOISE, self._seed()))
        n_groups, n_clusters = int(groups.max()) + 1, level.sums.partition.n_clusters
        if n_groups > MAX_SHARE_LEFT * graph.n_items:
            # Where nearly every item is a whole cluster, the sweeps have tried the merges.
            if graph.n_slots <= MAX_HEAP_SLOTS or n_clusters < MAX_SHARE_LEFT * graph.n_items:
                level.annealer.place(contraction_labels(graph, connected_labels(graph, labels)))
        else:
            of_groups = np.empty(n_groups, dtype=np.int32)
            of_groups[groups] = labels
            coarse = Level(
                coarser(graph, groups), renumber(of_groups), self._seed(), schedule.uniform
            )
            share = DENSE_COARSE_SHARE if graph.dense else 1
            self._cycle(coarse, replace(schedule, sweeps=share * schedule.sweeps))
            level.annealer.place(coarse.sums.labels()[groups])
        level.descend()

    def _cool(self, level: Level, schedule: Schedule) -> None:
        n_items, began = level.graph.n_items, time.monotonic()
        steps = math.ceil(schedule.sweeps * n_items)
        longest = SLOTS_A_CALL * n_items // (level.graph.n_slots + 10 * n_items)
        stage = max(min(steps // MIN_STAGES, longest), 1)
        for done in range(0, steps, stage):
            if self._is_over():
                return
            progress = max(
                done / steps, (time.monotonic() - began) / (self.budget.deadline - began)
            )
            heat = schedule.hot * (schedule.cold / schedule.hot) ** progress
            level.annealer.run(min(stage, steps - done), heat)

    def _is_over(self) -> bool:
        return self.stop.is_set() or time.monotonic() >= self.budget.deadline

    def _seed(self) -> int:
        return int(self.seeds.random_raw())
