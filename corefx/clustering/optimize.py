"""The best partition under plain pair scores."""

import math
import threading
import time
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from corefx._core.engine.search.sampler import Walk
from corefx.base.arrays import Ints, Longs, renumber
from corefx.base.checks import MOST_STEPS, check_amount, check_count
from corefx.clustering import parts
from corefx.clustering.constraints import Constraints, contract, read_start
from corefx.clustering.inputs import ScoresLike, later_items, read_scores
from corefx.clustering.instance import Instance
from corefx.clustering.landscape import ScoreLandscape
from corefx.engine.search import LARGE, ProposerChoice, Search, start_walk

STEPS_PER_ITEM = 100
# A small problem can afford to be searched thoroughly.
FEWEST_STEPS = 50_000
# In units of the median positive score.
COLD_START_TEMPERATURE = 0.5
WARM_START_TEMPERATURE = 0.1
GUIDE_SCALE = 0.5
MOST_EXTRA_HEAT = 6
# The last temperature, as a share of the first.
COOLED = 0.01


def cluster(
    scores: ScoresLike,
    *,
    n_items: int | None = None,
    absent: float = 0.0,
    must_link: ArrayLike | None = None,
    cannot_link: ArrayLike | None = None,
    max_size: int | None = None,
    sources: ArrayLike | None = None,
    init: ArrayLike | None = None,
    proposer: ProposerChoice = "guided",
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
        absent: The score of the pairs that sparse scores leave out; -inf forbids them.
        must_link: Pairs `(i, j)` that share a cluster.
        cannot_link: Pairs that do not.
        max_size: The most items in a cluster.
        sources: Each item's source; a cluster holds at most one item from each.
        init: Labels to start from, which the result keeps where it can. Items labelled -1, or
            beyond its end, start alone.
        proposer: "guided", "adaptive", "split-merge", "single-flip", or your own.
        steps: The budget in steps; by default 100 an item, and at least 50,000.
        seconds: The budget in time. With both, the walk ends at the first that runs out.
        temperature: Where annealing starts; by default it is set from the scores.
        jobs: Threads for independent components; by default, one for each core.
        seed: Without `seconds`, the same seed gives the same labels, for any `jobs`.

    Returns:
        A label for each item: without `init`, numbered from 0 in order of first appearance.
    """
    began = time.monotonic()
    constraints = Constraints(must_link, cannot_link, max_size, sources)
    contraction = contract(read_scores(scores, n_items), absent, constraints)
    contraction.check_proposer(proposer)
    instance = contraction.instance
    old = None if init is None else read_start(init, len(contraction.groups))
    scale = instance.scale()
    budget = Budget.of(steps, seconds, began)
    if temperature is None and old is None:
        temperature = scale * COLD_START_TEMPERATURE * budget.extra_heat(instance.n_items)
    elif temperature is None:
        temperature = scale * WARM_START_TEMPERATURE
    search = Search(
        proposer=proposer,
        start="singletons",
        temperature=temperature,
        guide_scale=GUIDE_SCALE * scale,
    )
    start = None if old is None else contraction.start(old)
    labels = anneal_parts(instance, search, budget, start, jobs, seed)[contraction.groups]
    return labels.astype(np.int64) if old is None else inherit_labels(labels, old)


@dataclass(frozen=True)
class Budget:
    steps: int | None  # None: the default
    deadline: float

    @classmethod
    def of(cls, steps: int | None, seconds: float | None, began: float) -> "Budget":
        if steps is not None:
            check_count("steps", steps)
            steps = int(steps)  # a NumPy integer would overflow when shared out
        if seconds is None:
            return cls(steps, math.inf)
        check_amount("seconds", seconds, positive=True)
        return cls(MOST_STEPS if steps is None else steps, began + seconds)

    def total_steps(self, n_items: int) -> int:
        return max(STEPS_PER_ITEM * n_items, FEWEST_STEPS) if self.steps is None else self.steps

    def extra_heat(self, n_items: int) -> float:
        """Steps to spare pay for a hotter start, which crosses higher barriers."""
        steps = self.total_steps(n_items) if self.deadline == math.inf else FEWEST_STEPS
        spare = steps / (STEPS_PER_ITEM * max(n_items, 1))
        return min(max(math.sqrt(spare), 1), MOST_EXTRA_HEAT)


def anneal_parts(
    instance: Instance,
    search: Search,
    budget: Budget,
    start: Ints | None,
    jobs: int | None,
    seed: int,
) -> Ints:
    # No cluster gains by spanning pairs that score at most 0.
    separable = not instance.dense and instance.absent <= 0
    attracts = instance.scores.data > 0 if separable else None
    pieces = (
        parts.whole(instance)
        if attracts is None
        else parts.split(instance, attracts, search.proposer)
    )
    pieces.sort(key=lambda part: -len(part.items))
    sizes = np.array([len(part.items) for part in pieces], dtype=np.int64)
    total, left = int(sizes.sum()), np.cumsum(sizes[::-1])[::-1]
    steps = budget.total_steps(total)
    streams, n_threads = parts.seeds(seed, len(pieces)), parts.count_threads(jobs, len(pieces))
    labels = np.arange(instance.n_items, dtype=np.int32)

    def work(index: int, stop: threading.Event) -> None:
        part = pieces[index]
        if separable and search.proposer == "guided" and len(part.items) >= LARGE:
            part = parts.localized(part)
        items = part.items
        placed = None if start is None else renumber(start[items])
        walk = start_walk(ScoreLandscape(part.instance), search, streams[index], placed)
        share = min(1.0, n_threads * len(items) / max(left[index], 1))
        seconds = (budget.deadline - time.monotonic()) * share
        anneal(walk, steps * len(items) // max(total, 1), seconds, stop)
        labels[items] = items[walk.best_labels()]

    parts.run_tasks(work, [index for index, size in enumerate(sizes) if size > 1], n_threads)
    if attracts is None:
        return renumber(labels)
    # A walk may leave pieces of a cluster together that nothing attracts to each other.
    inside = labels[instance.scores.indices] == labels[later_items(instance.scores)]
    return parts.components_of(instance.scores, attracts & inside)


def anneal(walk: Walk, steps: int, seconds: float, stop: threading.Event) -> None:
    """Cool the walk until its steps or its seconds are spent."""
    began, hottest = time.monotonic(), walk.temperature
    walk.cooling = COOLED ** (1 / max(steps, 1))
    while walk.steps < steps and not stop.is_set():
        spent = time.monotonic() - began
        if spent >= seconds:
            return
        walk.temperature = min(walk.temperature, hottest * COOLED ** (spent / seconds))
        walk.advance(steps - walk.steps, 0, min(0.05, seconds / 50))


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
