"""Constraints are checked against each other, and records that must link become one item."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from corefx._core.engine.model.partition import components
from corefx.base.arrays import Floats, Ints, Longs, as_ints
from corefx.base.checks import check_count
from corefx.base.errors import InputError, UsageError
from corefx.clustering.inputs import Csr, ScoresLike, later_items, read_scores, summed_pairs
from corefx.clustering.instance import Instance
from corefx.clustering.signs import absent_score, check_edges, signed_or_sparse
from corefx.clustering.values import (
    ItemError,
    listed,
    number_names,
    read_array,
    read_names,
    read_pairs,
)


@dataclass(frozen=True)
class Constraints:
    """As the user gave them."""

    must_link: ArrayLike | None = None
    cannot_link: ArrayLike | None = None
    max_size: int | None = None
    sources: ArrayLike | None = None


@dataclass(frozen=True)
class Contraction:
    instance: Instance
    groups: Ints  # each record's item in the instance
    base_score: float  # of the pairs within items

    def check_proposer(self, proposer: object) -> None:
        if not isinstance(proposer, str) and self.instance.n_items < len(self.groups):
            raise UsageError(
                "must_link renumbers the items, so it works only with the built-in proposers"
            )

    def start(self, labels: Longs) -> Ints:
        """Labels for the items from those of the records, in which -1 means alone."""
        chosen = -1 - np.arange(self.instance.n_items)
        labelled = np.flatnonzero(labels >= 0)
        items, first = np.unique(self.groups[labelled], return_index=True)
        chosen[items] = labels[labelled[first]]
        return as_ints(np.unique(chosen, return_inverse=True)[1])


def read_start(init: ArrayLike, n_records: int) -> Longs:
    """A warm start's labels, with -1 for the records beyond its end."""
    labels = read_array(init, "init")
    if (
        labels.ndim != 1
        or len(labels) > n_records
        or (labels.size and labels.dtype.kind not in "iu")
    ):
        raise InputError(f"init must be a list of at most {n_records} whole numbers")
    if labels.size and not -1 <= int(labels.min()) <= int(labels.max()) < 2**62:
        raise InputError("the labels in init must lie between 0 and 2**62, or be -1 for none")
    return np.pad(labels.astype(np.int64), (0, n_records - len(labels)), constant_values=-1)


def read_problem(
    scores: ScoresLike, n_items: int | None, absent: float | None, constraints: Constraints
) -> Contraction:
    """The user's scores and constraints, checked, with the default for `absent`."""
    pairs = read_scores(scores := listed(scores), n_items)
    if absent is None and constraints.max_size is None:
        if isinstance(pairs, np.ndarray):
            pairs = signed_or_sparse(pairs, scores)
        else:
            check_edges(pairs)
    return contract(pairs, absent_score(pairs, absent), constraints)


def contract(scores: Floats | Csr, absent: float, constraints: Constraints) -> Contraction:
    """The problem to walk over. Dense `scores` may be overwritten."""
    n_records = scores.shape[0]
    must = read_pairs(constraints.must_link, "must_link", n_records)
    cannot = read_pairs(constraints.cannot_link, "cannot_link", n_records)
    groups = components(as_ints(must[:, 0]), as_ints(must[:, 1]), n_records)
    _check_apart(cannot, groups, "cannot_link")
    bare = Instance(scores, np.bincount(groups).astype(np.int64), max_size=constraints.max_size)
    _check_size(bare, groups)
    if constraints.sources is not None:
        bare = replace(bare, sources=_source_rows(constraints.sources, groups))
    if bare.dense:
        return _contract_dense(bare, groups, cannot)
    return _contract_sparse(replace(bare, absent=float(absent)), groups, cannot)


def _check_apart(pairs: NDArray[Any], groups: Ints, cause: str) -> None:
    clash = pairs[groups[pairs[:, 0]] == groups[pairs[:, 1]]]
    if len(clash):
        i, j = sorted(clash[0])
        if i == j:
            raise ItemError(f"{cause} keeps item {{}} apart from itself", i)
        raise ItemError(
            "the constraints contradict each other: must_link joins items {} and {}, "
            f"but {cause} keeps them apart",
            i,
            j,
        )


def _check_size(instance: Instance, groups: Ints) -> None:
    if instance.max_size is None:
        return
    check_count("max_size", instance.max_size, 1)
    if instance.masses.max(initial=0) > instance.max_size:
        item = np.argmax(groups == instance.masses.argmax())
        raise ItemError(
            "the constraints contradict each other: must_link puts item {} in a cluster of "
            f"{instance.masses.max()}, but max_size is {instance.max_size}",
            item,
        )


def _source_rows(sources: ArrayLike, groups: Ints) -> Csr:
    from scipy.sparse import coo_array

    values = read_names(sources, "sources")
    if values.shape != groups.shape:
        raise InputError(f"sources must name one source for each of the {len(groups)} items")
    limited = np.arange(len(values))
    if values.dtype == object:
        limited = limited[[value is not None for value in values]]
    source = number_names(values[limited], "sources", limited)
    n_sources = int(source.max(initial=-1)) + 1
    keys = groups[limited].astype(np.int64) * n_sources + source
    order = np.argsort(keys, kind="stable")
    repeats = np.flatnonzero(np.diff(keys[order]) == 0)
    twins = limited[np.column_stack([order[repeats], order[repeats + 1]])]
    _check_apart(twins, groups, "their one source")
    shape = groups.max(initial=-1) + 1, n_sources
    entries = np.ones(len(limited), dtype=bool), (groups[limited], source)
    return coo_array(entries, shape=shape).tocsr()


def _contract_dense(instance: Instance, groups: Ints, cannot: Ints) -> Contraction:
    matrix = instance.scores
    matrix[cannot[:, 0], cannot[:, 1]] = matrix[cannot[:, 1], cannot[:, 0]] = -np.inf
    if instance.n_items == len(groups):
        return Contraction(instance, groups, 0.0)
    _check_apart(
        np.argwhere(np.isinf(matrix) & (groups[:, None] == groups)), groups, "a score of -inf"
    )
    order = np.argsort(groups, kind="stable")
    starts = np.cumsum(instance.masses) - instance.masses
    for _ in range(2):
        matrix = np.add.reduceat(matrix[order], starts, dtype=np.float64).T
    between = np.triu(matrix, 1).astype(np.float32)
    scores = np.ascontiguousarray(between + between.T)
    return Contraction(replace(instance, scores=scores), groups, float(matrix.trace()) / 2)


def _contract_sparse(instance: Instance, groups: Ints, cannot: Ints) -> Contraction:
    pairs, n_items = instance.scores, instance.n_items
    if (barred := np.isinf(pairs.data)).any():
        infinite = np.column_stack([pairs.indices[barred], later_items(pairs)[barred]])
        _check_apart(infinite, groups, "a score of -inf")
        cannot = np.concatenate([cannot, infinite])
        kept = pairs.indices[~barred], later_items(pairs)[~barred], pairs.data[~barred]
        pairs = summed_pairs(*kept, len(groups))
        instance = replace(instance, scores=pairs)
    if len(cannot):
        ends = groups[cannot[:, 0]], groups[cannot[:, 1]]
        instance = replace(instance, forbidden=summed_pairs(*ends, np.ones(len(cannot)), n_items))
    if n_items == len(groups):
        return Contraction(instance, groups, 0.0)
    first, second = groups[pairs.indices], groups[later_items(pairs)]
    within = first == second
    base = float(pairs.data[within].sum(dtype=np.float64))
    base += _absent_within(instance, groups, np.bincount(first[within], minlength=n_items))
    scores = summed_pairs(first, second, pairs.data, n_items)
    counts = summed_pairs(first, second, np.ones(pairs.nnz, dtype=np.int32), n_items)
    return Contraction(replace(instance, scores=scores, counts=counts), groups, base)


def _absent_within(instance: Instance, groups: Ints, present: Longs) -> float:
    missing = instance.masses * (instance.masses - 1) // 2 - present
    if not missing.any():
        return 0.0
    if instance.absent == -np.inf:
        raise ItemError(
            "the constraints contradict each other: must_link puts item {} in a cluster with an "
            "absent pair, but absent=-inf forbids those",
            np.argmax(groups == missing.argmax()),
        )
    return instance.absent * int(missing.sum())
