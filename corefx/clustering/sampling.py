"""Partitions drawn in proportion to the exponential of their score."""

import math
import threading
import warnings
from collections import Counter
from dataclasses import replace
from itertools import product
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from corefx._core.engine.search.proposers import Proposer
from corefx._core.engine.search.sampler import renumber_rows
from corefx.base.arrays import Doubles, Ints, renumber
from corefx.base.checks import check_count
from corefx.base.errors import CorefxWarning, UsageError
from corefx.clustering import parts, samplers
from corefx.clustering.chain import Chain
from corefx.clustering.constraints import Constraints, read_problem, read_start
from corefx.clustering.inputs import ScoresLike
from corefx.clustering.instance import Instance
from corefx.clustering.samplers import GIBBS_SAMPLERS, SamplerOption, Spacing, Target
from corefx.engine.search import ProposerChoice, Search, check_proposer

__all__ = ["Chain", "sample"]

# A running score that has been this far from 0 has lost digits that matter.
FAR_SCORE = 1e9
EXACT = samplers.exact_search(Search(temperature=1))

# How many were proposed and accepted, by kind.
Moves: TypeAlias = dict[str, tuple[int, int]]


def sample(
    scores: ScoresLike,
    n_samples: int = 250,
    *,
    n_items: int | None = None,
    absent: float | None = None,
    must_link: ArrayLike | None = None,
    cannot_link: ArrayLike | None = None,
    max_size: int | None = None,
    sources: ArrayLike | None = None,
    init: ArrayLike | None = None,
    proposer: SamplerOption = "tempering",
    n_chains: int = 4,
    burn_in: int | None = None,
    thin: int | None = None,
    jobs: int | None = None,
    seed: int = 0,
) -> Chain:
    """Draw partitions in proportion to exp(score).

    The scores, constraints, `jobs` and `seed` are those of `cluster`. It warns if the chains
    disagree.

    Args:
        n_samples: How many to keep from each chain.
        absent: The score of the pairs that sparse scores leave out. By default it is that of
            `cluster`, and the given pairs must also connect each cluster.
        proposer: "tempering" (Gibbs sweeps over items and blocks, with parallel tempering),
            "gibbs" (over items alone), or a proposer for Metropolis-Hastings, as in `cluster`.
        n_chains: Without `init`, they start from the greedy partition, from all items alone, and
            the rest at random.
        burn_in: The steps before the first sample, during which a proposer may adapt; by default
            50 an item for Gibbs sweeps and 200 for a proposer.
        thin: The steps between samples; by default 1 an item, or 10 for a proposer.
    """
    check_count("n_samples", n_samples, 1)
    check_count("n_chains", n_chains, 1)
    check_count("burn_in", 0 if burn_in is None else burn_in)
    check_count("thin", 1 if thin is None else thin, 1)
    check_proposer(proposer, *GIBBS_SAMPLERS)
    if isinstance(proposer, Proposer) and n_chains > 1:
        raise UsageError("chains cannot share a proposer: pass a function that makes one")
    constraints = Constraints(must_link, cannot_link, max_size, sources)
    contraction = read_problem(scores, n_items, absent, constraints)
    contraction.check_proposer(proposer)
    groups, instance = contraction.groups, contraction.instance
    instance = replace(instance, connected=absent is None and not instance.dense)
    start = None if init is None else contraction.start(read_start(init, len(groups)))
    draws = Draws(instance, proposer, int(n_chains), int(n_samples))
    draws.fill(burn_in, thin, start, jobs, seed)
    labels = draws.labels.reshape(draws.scores.size, instance.n_items)
    if len(groups) > instance.n_items:
        labels = labels.take(groups, axis=1)
    first_records = np.unique(groups, return_index=True)[1]
    kept = Constraints(
        np.column_stack([np.arange(len(groups)), first_records[groups]]), None, max_size
    )
    totals = draws.scores.ravel() + contraction.base_score
    chain = Chain(renumber_rows(labels), totals, int(n_chains), draws.acceptance(), kept)
    if len(disputed := chain._disputed_items()):
        warnings.warn(
            f"the chains disagree about {len(disputed):,} of {len(groups):,} items, such as item "
            f"{disputed[0]}, so their probabilities are unreliable: raise burn_in and thin",
            CorefxWarning,
            stacklevel=2,
        )
    return chain


class Draws:
    """The samples of all chains, filled in by one sampler for each chain and independent part."""

    def __init__(
        self, instance: Instance, proposer: ProposerChoice, n_chains: int, n_samples: int
    ) -> None:
        n_items = instance.n_items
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
        self.proposer = proposer
        self.proposed: Counter[str] = Counter()
        self.accepted: Counter[str] = Counter()
        pieces = parts.whole(instance)
        if instance.connected or instance.absent == -math.inf:  # components are independent
            pieces = parts.split(instance, np.ones(instance.scores.nnz, dtype=np.bool_), proposer)
        self.pieces = [
            (part.items, Target(part.instance)) for part in pieces if len(part.items) > 1
        ]

    def fill(
        self, burn_in: int | None, thin: int | None, start: Ints | None, jobs: int | None, seed: int
    ) -> None:
        """`burn_in` and `thin` are for the whole problem, and the parts share them."""
        tasks = list(product(range(len(self.labels)), self.pieces))
        streams = parts.seeds(seed, len(tasks))
        total = sum(len(items) for items, _ in self.pieces)
        usual = Spacing.usual(self.proposer, total)
        whole = usual.burn_in if burn_in is None else int(burn_in), int(thin or usual.thin)

        def work(stop: threading.Event, index: int) -> tuple[Doubles, Moves]:
            chain, (items, target) = tasks[index]
            if start is None:
                placed = target.dispersed_start(chain, streams[index])
            else:
                placed = target.allowed(renumber(start[items]))
            spacing = Spacing(*(-(-steps * len(items) // total) for steps in whole))
            labels, scores, moves = self._draw(target, placed, spacing, streams[index], stop)
            self.labels[chain][:, items] = items[labels]
            return scores, moves

        results = parts.run_tasks(work, range(len(tasks)), parts.count_threads(jobs, len(tasks)))
        for (chain, _), (scores, moves) in zip(tasks, results, strict=True):
            self.scores[chain] += scores
            for kind, (proposed, accepted) in moves.items():
                self.proposed[kind] += proposed
                self.accepted[kind] += accepted

    def _draw(
        self, target: Target, start: Ints, spacing: Spacing, seed: int, stop: threading.Event
    ) -> tuple[Ints, Doubles, Moves]:
        chain = target.start(self.proposer, EXACT, start, seed)
        began_far = abs(chain.best_score) > FAR_SCORE
        samplers.burn_in(chain, spacing.burn_in, stop)
        before = chain.moves()
        scores = np.zeros(self.scores.shape[1])
        labels = np.zeros((len(scores), len(start)), dtype=np.int32)
        samplers.record(chain, labels, scores, spacing.thin, stop)
        if began_far and not stop.is_set():
            scores += target.score(labels[-1]) - scores[-1]
        moves = {
            kind: (proposed - before[kind][0], accepted - before[kind][1])
            for kind, (proposed, accepted) in chain.moves().items()
        }
        return labels, scores, moves

    def acceptance(self) -> dict[str, float]:
        return {kind: self.accepted[kind] / count for kind, count in self.proposed.items() if count}
