"""The problems on which proposers are compared, with their true clusters."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from corefx.base.arrays import Doubles, Floats, Ints, Longs, renumber
from corefx.base.checks import check_amount, check_count
from corefx.base.errors import InputError, UsageError
from corefx.clustering.landscape import score_landscape
from corefx.clustering.values import MOST_ITEMS
from corefx.document.document import Document
from corefx.engine import Landscape, ModelLandscape, Search
from corefx.metrics import score
from corefx.resolvers.base import Resolver
from corefx.resolvers.samplerank.resolver import SampleRankResolver

if TYPE_CHECKING:
    from corefx.pipeline.pipeline import Pipeline

# A larger synthetic problem scores only some pairs: this many for each item, half of them drawn
# from its own cluster.
MOST_DENSE_ITEMS = 2000
EDGES_PER_ITEM = 10
ABSENT = -0.25
_ANNEALING = Search(temperature=1.0, final_temperature=0.01, guide_scale=0.5)


class Case(NamedTuple):
    landscape: Callable[[], Landscape]
    """Gives what one walk goes over."""
    gold: Ints


@dataclass(frozen=True, eq=False, repr=False)
class Workload:
    """Problems for `bench`. Make one with `synthetic` or `corpus`."""

    description: str
    _f1_name: str
    _cases: list[Case]
    _search: Search
    """The temperatures of the search. Samples are drawn at the first."""

    def _f1(self, answers: Sequence[Ints]) -> float:
        key = {str(number): case.gold for number, case in enumerate(self._cases)}
        response = dict(zip(key, answers, strict=True))
        if self._f1_name == "CoNLL F1":
            return score(key, response, singletons="drop").conll
        return score(key, response).pairwise.f1


def synthetic(
    n_items: int = 200, *, cluster_size: int = 5, noise: float = 0.7, seed: int = 0
) -> Workload:
    """A planted partition. Pairs score 1 within a cluster and -1 across, plus normal `noise`.

    Clusters have `cluster_size` items on average. Beyond 2,000 items the scores are sparse.
    """
    check_count("the number of items", n_items, 2, MOST_ITEMS // EDGES_PER_ITEM)
    check_count("the cluster size", cluster_size, 1)
    check_amount("noise", noise)
    check_count("seed", seed)
    rng = np.random.default_rng(seed)
    gold = renumber(rng.integers(max(n_items // cluster_size, 1), size=n_items))
    dense = n_items <= MOST_DENSE_ITEMS
    first, second = np.triu_indices(n_items, 1) if dense else _some_pairs(gold, rng)
    values = np.where(gold[first] == gold[second], 1, -1) + rng.normal(0, noise, len(first))
    if dense:
        landscape = score_landscape(_as_matrix(first, second, values, n_items))
    else:
        landscape = score_landscape((first, second, values), ABSENT)
    description = (
        f"{n_items:,} synthetic items in clusters of about {cluster_size}, "
        f"{len(first):,} scored pairs, noise {noise:g}"
    )
    return Workload(description, "pairwise F1", [Case(lambda: landscape, gold)], _ANNEALING)


def _as_matrix(first: Longs, second: Longs, values: Doubles, n_items: int) -> Floats:
    matrix = np.zeros((n_items, n_items), dtype=np.float32)
    matrix[first, second] = matrix[second, first] = values
    return matrix


def _some_pairs(gold: Ints, rng: np.random.Generator) -> tuple[Longs, Longs]:
    n_items, sizes = len(gold), np.bincount(gold)
    items = np.repeat(np.arange(n_items), EDGES_PER_ITEM // 2)
    places = (np.cumsum(sizes) - sizes)[gold[items]] + rng.integers(sizes[gold[items]])
    mates = np.argsort(gold, kind="stable")[places]
    strangers = (items + rng.integers(1, n_items, len(items))) % n_items
    ends = np.tile(items, 2), np.concatenate([mates, strangers])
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
        Case(partial(_refreshed, resolver._landscape(_parsed(each, model))), each.mentions.entity)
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


def _refreshed(landscape: ModelLandscape) -> ModelLandscape:
    """The same features, without the scores that an earlier walk has cached."""
    return ModelLandscape(landscape.problem, landscape.model, landscape.weights)


def _parsed(document: Document, model: Pipeline | Resolver) -> Document:
    if document.has_syntax:
        return document
    from corefx.pipeline.pipeline import english_front_end

    return (getattr(model, "_front_end", None) or english_front_end()).annotate(document)
