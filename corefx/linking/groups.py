"""Counting, blocking and partitioning: the steps that people and things have in common."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from corefx._core.clustering.graph import sparse_graph
from corefx.base.arrays import Ints, Longs, as_ints, renumber
from corefx.clustering.solver import contraction_labels
from corefx.engine import Model, PairGraph, Problem, Search, decode

_LINKS = Model(best_link=True)


def joined(high: NDArray[Any], low: NDArray[Any]) -> Longs:
    """Two columns of numbers below 2**31 as one."""
    return np.asarray(high.astype(np.int64) << 32 | low)


def numbered(values: NDArray[Any]) -> Ints:
    """Each value's rank among the distinct ones."""
    return as_ints(np.unique(values, return_inverse=True)[1])


def firsts(values: NDArray[Any]) -> Longs:
    """Where each run of equal values starts."""
    return np.flatnonzero(np.diff(values, prepend=-1))


def tally(groups: NDArray[Any], values: NDArray[Any]) -> Ints:
    """Rows of a group, a value and its count: by group, and then the commonest first."""
    pairs, counts = np.unique(joined(groups, values), return_counts=True)
    order = np.argsort(joined(pairs >> 32, counts.max(initial=0) - counts), kind="stable")
    rows = np.empty((len(pairs), 3), dtype=np.int32)
    for place, column in enumerate((pairs >> 32, pairs & 0xFFFFFFFF, counts)):
        rows[:, place] = column[order]
    return rows


def commonest(groups: Ints, values: NDArray[Any], n_groups: int) -> Ints:
    """Each group's commonest value other than 0, or 0."""
    rows = tally(groups[values != 0], values[values != 0])
    rows = rows[firsts(rows[:, 0])]
    found = np.zeros(n_groups, dtype=np.int32)
    found[rows[:, 0]] = rows[:, 1]
    return found


class Pairs(NamedTuple):
    """Pairs of items, in which `earlier < later`."""

    earlier: Ints
    later: Ints

    @classmethod
    def union(cls, *parts: Pairs) -> Pairs:
        """Each pair once, in the order that `attach` needs."""
        keys = np.sort(np.concatenate([joined(part.later, part.earlier) for part in parts]))
        keys = keys[firsts(keys)]
        return cls(as_ints(keys & 0xFFFFFFFF), as_ints(keys >> 32))

    def where(self, keep: NDArray[Any]) -> Pairs:
        return Pairs(self.earlier[keep], self.later[keep])


def block(
    items: NDArray[Any],
    keys: NDArray[Any],
    limit: int,
    *,
    asking: tuple[NDArray[Any], NDArray[Any]] | None = None,
    nearest: bool = False,
) -> Pairs:
    """Pair each item with the first `limit` earlier ones of its key, or with the `nearest`.

    With `asking`, those items and keys look for partners among these.
    """
    askers, asked = asking or (items, keys)
    numbers = numbered(np.concatenate([keys, asked]))
    index = np.sort(joined(numbers[: len(keys)], items))
    queries = np.sort(joined(numbers[len(keys) :], askers))
    starts, ends = np.searchsorted(index, queries >> 32 << 32), np.searchsorted(index, queries)
    counts = np.minimum(ends - starts, limit)
    starts = ends - counts if nearest else starts
    places = np.repeat(starts - (np.cumsum(counts) - counts), counts) + np.arange(counts.sum())
    return Pairs(
        as_ints(index & 0xFFFFFFFF)[places], np.repeat(as_ints(queries & 0xFFFFFFFF), counts)
    )


def contract(n_items: int, pairs: Pairs, scores: NDArray[Any], values: Ints | None = None) -> Ints:
    """Labels below `n_items`, by greedy edge contraction: clusters merge while the scores between
    them add up to more than 0, so no single pair holds two crowds together.

    Items with one of the `values` other than 0 are joined, and no cluster gets two values.
    """
    values = np.zeros(n_items, dtype=np.int32) if values is None else values
    masses = np.ones(n_items, dtype=np.int32)
    groups = renumber(np.where(values, -values, np.arange(n_items)))
    graph = sparse_graph(*pairs, scores.astype(np.float32), None, masses, 0).contracted(groups)
    has_value = np.bincount(groups, values) > 0
    if has_value.any():
        starts = np.append(0, np.cumsum(has_value, dtype=np.int64))
        graph.constrain(n_items, starts, np.zeros(starts[-1], dtype=np.int32), 1)
    return contraction_labels(graph)[groups]


def attach(
    n_items: int,
    pairs: Pairs,
    scores: NDArray[Any],
    one_value: list[Ints],
    shared_value: tuple[Ints, ...] = (),
) -> Ints:
    """Labels below `n_items`. Each item joins its best earlier partner's cluster that it may.

    The constraints are those of the engine's `Problem`, and hold over whole clusters.
    """
    pairs, scores = pairs.where(scores > 0), scores[scores > 0]
    active, labels = np.unique(np.concatenate(pairs)), np.arange(n_items, dtype=np.int32)
    if not len(active):
        return labels
    starts = np.append(np.searchsorted(pairs.later, active), len(scores)).astype(np.int64)
    problem = Problem(
        PairGraph(len(active), starts, as_ints(np.searchsorted(active, pairs.earlier))),
        pair_prior=scores.astype(np.float32),
        one_value=as_ints(np.column_stack([column[active] for column in one_value])),
        shared_value=tuple(sets[active] for sets in shared_value),
    )
    weights = np.zeros(_LINKS.n_weights, dtype=np.float32)
    labels[active] = active[decode(problem, _LINKS, weights, Search()).labels]
    return labels
