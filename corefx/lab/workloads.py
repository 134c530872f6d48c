"""The problems on which proposers are compared, with their true clusters."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, TypeAlias, cast

import numpy as np
from numpy.typing import ArrayLike

from corefx.base.arrays import Doubles, Floats, Ints, Longs, renumber
from corefx.base.checks import check_amount, check_count
from corefx.base.errors import InputError, UsageError
from corefx.clustering.constraints import Constraints, read_problem
from corefx.clustering.inputs import ScoresLike
from corefx.clustering.instance import Instance
from corefx.clustering.landscape import ScoreLandscape
from corefx.clustering.optimize import Plan
from corefx.clustering.samplers import GIBBS_SAMPLERS, Sampler, Target
from corefx.clustering.values import MAX_ITEMS, read_labels
from corefx.document.document import Document
from corefx.engine import ModelLandscape, ProposerChoice, Search, start_walk
from corefx.engine.search import start_labels
from corefx.metrics import score
from corefx.resolvers.base import Resolver
from corefx.resolvers.samplerank.resolver import SampleRankResolver

if TYPE_CHECKING:
    from corefx.pipeline.pipeline import Pipeline

# A larger synthetic problem scores only some pairs: this many for each item, half of them drawn
# from its own cluster.
MAX_DENSE_ITEMS = 2000
EDGES_PER_ITEM = 10
ABSENT = -0.25
_ANNEALING = Search(temperature=1.0, final_temperature=0.01, guide_scale=0.5)


@dataclass(frozen=True, eq=False)
class ScoreCase:
    """A problem of plain pair scores. Each chain's set-up starts from nothing, to be timed."""

    instance: Instance
    gold: Ints | None

    @property
    def n_items(self) -> int:
        return self.instance.n_items

    def searcher(self, proposer: ProposerChoice, search: Search, seed: int) -> Sampler:
        if proposer not in GIBBS_SAMPLERS:
            landscape = ScoreLandscape(self.instance)
            return start_walk(landscape, replace(search, proposer=proposer), seed)
        target, start = Target(self.instance), np.arange(self.n_items, dtype=np.int32)
        if search.start != "singletons":
            start = target.allowed(cast(Ints, start_labels(target.landscape, search, seed)))
        return target.start(proposer, search, start, seed)

    def sampler(self, proposer: ProposerChoice, search: Search, chain: int, seed: int) -> Sampler:
        """What `sample` starts as that chain."""
        target = Target(self.instance)
        return target.start(proposer, search, target.dispersed_start(chain, seed), seed)

    def best_known(self) -> float:
        labels = Plan("sweeps", None, None, None, 0).solve(self.instance, "contraction", 1, 0)
        return Target(self.instance).score(labels)


@dataclass(frozen=True, eq=False)
class ModelCase:
    """A document under a model."""

    landscape: ModelLandscape
    gold: Ints

    @property
    def n_items(self) -> int:
        return len(self.gold)

    def searcher(self, proposer: ProposerChoice, search: Search, seed: int) -> Sampler:
        if proposer in GIBBS_SAMPLERS:
            raise UsageError(f"{proposer} needs plain pair scores, and not a corpus with a model")
        # The same features, without the scores that an earlier walk has cached.
        fresh = ModelLandscape(self.landscape.problem, self.landscape.model, self.landscape.weights)
        return start_walk(fresh, replace(search, proposer=proposer), seed)

    def sampler(self, proposer: ProposerChoice, search: Search, chain: int, seed: int) -> Sampler:
        start = ("greedy", "singletons", "random")[min(chain, 2)]
        return self.searcher(proposer, replace(search, start=start), seed)

    def best_known(self) -> float:
        return -math.inf


Case: TypeAlias = ScoreCase | ModelCase


@dataclass(frozen=True, eq=False, repr=False)
class Workload:
    """Problems for `bench`. Make one with `synthetic`, `scores` or `corpus`."""

    description: str
    _f1_name: str | None  # None without true clusters
    _cases: Sequence[Case]
    _search: Search
    """The temperatures of the search. Samples are drawn at the first."""

    def _f1(self, answers: Sequence[Ints]) -> float:
        if self._f1_name is None:
            return math.nan
        key = {str(number): case.gold for number, case in enumerate(self._cases)}
        found = score(key, dict(zip(key, answers, strict=True)))
        return found.conll if self._f1_name == "CoNLL F1" else found.pairwise.f1


def scores(
    scores: ScoresLike,
    labels: ArrayLike | None = None,
    *,
    n_items: int | None = None,
    absent: float | None = None,
) -> Workload:
    """Your own pair scores, as `sample` takes them. With the true `labels`, F1 is reported too."""
    gold = None if labels is None else read_labels(labels, "labels")
    if gold is not None and n_items is None:
        n_items = len(gold)
    instance = read_problem(scores, n_items, absent, Constraints()).instance
    if instance.n_items < 2 or (gold is not None and len(gold) != instance.n_items):
        raise InputError("there must be at least two items, and a label for each or for none")
    instance = replace(instance, connected=absent is None and not instance.dense)
    n_pairs = math.comb(instance.n_items, 2) if instance.dense else instance.scores.nnz
    description = f"{instance.n_items:,} items with {n_pairs:,} scored pairs"
    f1_name = None if gold is None else "pairwise F1"
    return Workload(description, f1_name, [ScoreCase(instance, gold)], _ANNEALING)


def synthetic(
    n_items: int = 200, *, cluster_size: int = 5, noise: float = 0.7, seed: int = 0
) -> Workload:
    """A planted partition. Pairs score 1 within a cluster and -1 across, plus normal `noise`.

    Clusters have `cluster_size` items on average. Beyond 2,000 items the scores are sparse.
    """
    check_count("the number of items", n_items, 2, MAX_ITEMS // EDGES_PER_ITEM)
    check_count("the cluster size", cluster_size, 1)
    check_amount("noise", noise)
    check_count("seed", seed)
    rng = np.random.default_rng(seed)
    gold = renumber(rng.integers(max(n_items // cluster_size, 1), size=n_items))
    dense = n_items <= MAX_DENSE_ITEMS
    first, second = np.triu_indices(n_items, 1) if dense else _some_pairs(gold, rng)
    values = np.where(gold[first] == gold[second], 1, -1) + rng.normal(0, noise, len(first))
    given = _as_matrix(first, second, values, n_items) if dense else (first, second, values)
    description = (
        f"{n_items:,} synthetic items in clusters of about {cluster_size}, "
        f"{len(first):,} scored pairs, noise {noise:g}"
    )
    return replace(scores(given, gold, absent=ABSENT), description=description)


def _as_matrix(first: Longs, second: Longs, values: Doubles, n_items: int) -> Floats:
    matrix = np.zeros((n_items, n_items), dtype=np.float32)
    matrix[first, second] = matrix[second, first] = values
    return matrix


def _some_pairs(gold: Ints, rng: np.random.Generator) -> tuple[Longs, Longs]:
    n_items, sizes = len(gold), np.bincount(gold)
    items = np.repeat(np.arange(n_items), EDGES_PER_ITEM // 2)
    places = (np.cumsum(sizes) - sizes)[gold[items]] + rng.integers(sizes[gold[items]])
    mates = np.argsort(gold, kind="stable")[places]
    random_items = (items + rng.integers(1, n_items, len(items))) % n_items
    ends = np.tile(items, 2), np.concatenate([mates, random_items])
    first, second = np.divmod(np.unique(np.minimum(*ends) * n_items + np.maximum(*ends)), n_items)
    return first[first != second], second[first != second]


def corpus(documents: Iterable[Document], model: Pipeline | Resolver) -> Workload:
    """The given mentions of labelled documents, scored by a SampleRank model.

    Documents without syntax are parsed first. Those with fewer than two mentions are left out.
    """
    resolver = getattr(model, "resolver", model)
    if not isinstance(resolver, SampleRankResolver):
        method = getattr(resolver, "method", type(resolver).__name__)
        raise UsageError(f"proposers are compared on a samplerank model, not {method}")
    cases = [
        ModelCase(resolver._landscape(_parsed(each, model)), each.mentions.entity)
        for each in documents
        if len(each.mentions) > 1
    ]
    if not cases:
        raise InputError("no document has two annotated mentions")
    n_mentions = sum(len(case.gold) for case in cases)
    description = (
        f"{len(cases):,} document{'s' * (len(cases) > 1)} with {n_mentions:,} given mentions"
    )
    return Workload(description, "CoNLL F1", cases, resolver._search)


def _parsed(document: Document, model: Pipeline | Resolver) -> Document:
    if document.has_syntax:
        return document
    from corefx.pipeline.pipeline import english_front_end

    return (getattr(model, "_front_end", None) or english_front_end()).annotate(document)
