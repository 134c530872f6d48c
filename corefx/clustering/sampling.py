"""Partitions drawn in proportion to the exponential of their score."""

import math
import threading
from dataclasses import dataclass, replace
from itertools import product

import numpy as np
from numpy.typing import ArrayLike

from corefx._core.engine.search.proposers import Proposer
from corefx._core.engine.search.sampler import KINDS, Walk, renumber_rows
from corefx.base.arrays import Doubles, Ints, Longs, renumber
from corefx.base.checks import check_count
from corefx.base.errors import UsageError
from corefx.clustering import parts
from corefx.clustering.chain import Chain
from corefx.clustering.constraints import Constraints, contract, read_start
from corefx.clustering.inputs import ScoresLike, read_scores
from corefx.clustering.landscape import ScoreLandscape
from corefx.engine.search import ProposerChoice, Search, start_walk

__all__ = ["Chain", "sample"]

BURN_IN_PER_ITEM = 200
THIN_PER_ITEM = 10
# Longer intervals between samples are walked in pieces, to come up for Ctrl-C.
LONGEST_UNBROKEN = 256
# At the paper's rate of 1 the adaptive proposer grows so sure of itself that the chain sticks.
ADAPTATION_RATE = 0.03
# A running score that has been this far from 0 has lost digits that matter.
FAR_SCORE = 1e9


def sample(
    scores: ScoresLike,
    n_samples: int = 1000,
    *,
    n_items: int | None = None,
    absent: float = 0.0,
    must_link: ArrayLike | None = None,
    cannot_link: ArrayLike | None = None,
    max_size: int | None = None,
    sources: ArrayLike | None = None,
    init: ArrayLike | None = None,
    proposer: ProposerChoice = "guided",
    n_chains: int = 1,
    burn_in: int | None = None,
    thin: int | None = None,
    jobs: int | None = None,
    seed: int = 0,
) -> Chain:
    """Draw partitions in proportion to exp(score), by Metropolis-Hastings with exact ratios.

    The scores, constraints, `proposer`, `jobs` and `seed` are those of `cluster`.

    Args:
        n_samples: How many to keep from each chain.
        n_chains: Without `init`, the first starts with all items alone and the rest at random.
        burn_in: The steps before the first sample, during which a proposer may adapt; by default
            200 an item.
        thin: The steps between samples; by default 10 an item.
    """
    check_count("n_samples", n_samples, 1)
    check_count("n_chains", n_chains, 1)
    n_samples, n_chains = int(n_samples), int(n_chains)
    if isinstance(proposer, Proposer) and n_chains > 1:
        raise UsageError("chains cannot share a proposer: pass a function that makes one")
    search = Search(
        proposer=proposer,
        start="singletons",
        temperature=1,
        exact=True,
        adaptation_rate=ADAPTATION_RATE,
    )
    constraints = Constraints(must_link, cannot_link, max_size, sources)
    contraction = contract(read_scores(scores, n_items), absent, constraints)
    contraction.check_proposer(proposer)
    instance, groups = contraction.instance, contraction.groups
    start = None if init is None else contraction.start(read_start(init, len(groups)))
    if instance.absent == -math.inf:  # only then are components independent
        pieces = parts.split(instance, np.ones(instance.scores.nnz, dtype=np.bool_), proposer)
    else:
        pieces = parts.whole(instance)
    draws = Draws(pieces, instance.n_items, n_chains, n_samples)
    draws.fill(search, Spacing(burn_in, thin), start, jobs, seed)
    labels = draws.labels.reshape(n_chains * n_samples, instance.n_items)
    if len(groups) > instance.n_items:
        labels = labels.take(groups, axis=1)
    first_records = np.unique(groups, return_index=True)[1]
    kept = Constraints(
        np.column_stack([np.arange(len(groups)), first_records[groups]]), None, max_size
    )
    totals = draws.scores.ravel() + contraction.base_score
    return Chain(renumber_rows(labels), totals, n_chains, draws.acceptance(), kept)


@dataclass(frozen=True)
class Spacing:
    """Steps for the whole problem, or None for the default."""

    burn_in: int | None
    thin: int | None

    def __post_init__(self) -> None:
        check_count("burn_in", 0 if self.burn_in is None else self.burn_in)
        check_count("thin", 1 if self.thin is None else self.thin, 1)

    def for_part(self, size: int, total: int) -> tuple[int, int]:
        burn_in = BURN_IN_PER_ITEM * total if self.burn_in is None else int(self.burn_in)
        thin = THIN_PER_ITEM * total if self.thin is None else int(self.thin)
        return -(-burn_in * size // total), -(-thin * size // total)


class Draws:
    """The samples of all chains, filled in by one walk for each chain and independent part."""

    def __init__(self, pieces: list[parts.Part], n_items: int, n_chains: int, n_samples: int):
        self.pieces = [part for part in pieces if len(part.items) > 1]
        try:
            self.labels = np.empty((n_chains, n_samples, n_items), dtype=np.int32)
            self.scores = np.zeros((n_chains, n_samples))
        except (MemoryError, ValueError):
            gigabytes = n_chains * n_samples * (4 * n_items + 8) / 1e9
            raise UsageError(
                f"{n_chains * n_samples:,} samples of {n_items:,} items need {gigabytes:,.0f} GB, "
                "more than there is: lower n_samples, and raise thin to walk as far"
            ) from None
        self.labels[:] = np.arange(n_items)
        self.moves = np.zeros((len(KINDS), 2), dtype=np.int64)

    def fill(
        self, search: Search, spacing: Spacing, start: Ints | None, jobs: int | None, seed: int
    ) -> None:
        tasks = list(product(range(len(self.labels)), self.pieces))
        streams = parts.seeds(seed, len(tasks))
        total = sum(len(part.items) for part in self.pieces)
        results: dict[int, tuple[Doubles, Longs]] = {}

        def work(index: int, stop: threading.Event) -> None:
            chain, part = tasks[index]
            placed = None if start is None else renumber(start[part.items])
            settings = replace(search, start="random") if chain else search
            landscape = ScoreLandscape(part.instance)
            walk = start_walk(landscape, settings, streams[index], placed)
            began_far = abs(walk.score) > FAR_SCORE
            burn_in, thin = spacing.for_part(len(part.items), total)
            walk_on(walk, burn_in, stop)
            walk.adapting, before = False, count_moves(walk)
            labels, scores = record(walk, self.labels.shape[1], thin, stop)
            if began_far:
                scores += landscape.score(labels[-1]) - scores[-1]
            self.labels[chain][:, part.items] = part.items[labels]
            results[index] = scores, count_moves(walk) - before

        parts.run_tasks(work, range(len(tasks)), parts.count_threads(jobs, len(tasks)))
        # In a fixed order, so that rounding does not depend on the threads.
        for index, (chain, _) in enumerate(tasks):
            self.scores[chain] += results[index][0]
            self.moves += results[index][1]

    def acceptance(self) -> dict[str, float]:
        counts = zip(KINDS, self.moves.tolist(), strict=True)
        return {kind: accepted / proposed for kind, (proposed, accepted) in counts if proposed}


def count_moves(walk: Walk) -> Longs:
    return np.array(list(walk.moves().values()), dtype=np.int64)


def walk_on(walk: Walk, steps: int, stop: threading.Event) -> None:
    while steps > 0 and not stop.is_set():
        steps -= walk.advance(steps)


def record(walk: Walk, n_samples: int, thin: int, stop: threading.Event) -> tuple[Ints, Doubles]:
    labels = np.zeros((n_samples, walk.partition.n_items), dtype=np.int32)
    scores, done = np.zeros(n_samples), 0
    while done < n_samples and not stop.is_set():
        if thin <= LONGEST_UNBROKEN:
            done += walk.record(labels[done:], scores[done:], thin)
        else:
            walk_on(walk, thin, stop)
            done += walk.record(labels[done : done + 1], scores[done : done + 1], 0)
    return labels, scores
