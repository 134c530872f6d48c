"""The metrics that compare two partitions, each computed from the same sparse table."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

import numpy as np

from corefx.base.arrays import Doubles, Ints, as_ints
from corefx.metrics.assignment import best_total

Counts: TypeAlias = tuple[float, float, float, float]
"""The numerator and denominator of precision, then of recall. Documents add theirs up."""


class Table(NamedTuple):
    """How many mentions each key entity shares with each response entity, where it is not 0."""

    key: Ints
    response: Ints
    shared: Doubles
    key_sizes: Doubles
    response_sizes: Doubles
    n_shared: int
    n_key: int
    n_response: int
    """The sums of the three arrays above: numbers of mentions."""

    @classmethod
    def build(cls, key: Ints, response: Ints, twin: Ints) -> Table:
        """From each mention's entity, and each key mention's twin in the response or -1."""
        found = twin >= 0
        cells = key[found].astype(np.int64) << 32 | response[twin[found]]
        cells.sort()
        is_edge = np.ones(len(cells) + 1, dtype=bool)
        is_edge[1:-1] = cells[1:] != cells[:-1]
        edges = is_edge.nonzero()[0]
        cells, shared = cells[edges[:-1]], (edges[1:] - edges[:-1]).astype(float)
        key_sizes, response_sizes = (np.bincount(side).astype(float) for side in (key, response))
        places = as_ints(cells >> 32), as_ints(cells & 0x7FFFFFFF)
        totals = int(edges[-1]), len(key), len(response)
        return cls(*places, shared, key_sizes, response_sizes, *totals)


def _pairs(sizes: Doubles) -> float:
    return float(sizes @ (sizes - 1)) / 2


def mentions(table: Table) -> Counts:
    return table.n_shared, table.n_response, table.n_shared, table.n_key


def muc(table: Table) -> Counts:
    links = table.n_shared - len(table.shared)
    given, wanted = table.n_response - len(table.response_sizes), table.n_key - len(table.key_sizes)
    return links, given, links, wanted


def bcub(table: Table) -> Counts:
    precision = table.shared.dot(table.shared / table.response_sizes.take(table.response))
    recall = table.shared.dot(table.shared / table.key_sizes.take(table.key))
    return precision, table.n_response, recall, table.n_key


def ceafm(table: Table) -> Counts:
    total = best_total(table.key, table.response, table.shared)
    return total, table.n_response, total, table.n_key


def ceafe(table: Table) -> Counts:
    sizes = table.key_sizes.take(table.key) + table.response_sizes.take(table.response)
    total = 2 * best_total(table.key, table.response, table.shared / sizes)
    return total, len(table.response_sizes), total, len(table.key_sizes)


def lea(table: Table) -> Counts:
    key, response = table.key_sizes[table.key], table.response_sizes[table.response]
    # A singleton has one link, to itself, which only another singleton finds.
    found = table.shared * (table.shared - 1) + ((key == 1) & (response == 1))
    precision, recall = ((found / np.maximum(sizes - 1, 1)).sum() for sizes in (response, key))
    return precision, table.n_response, recall, table.n_key


def pairwise(table: Table) -> Counts:
    links = _pairs(table.shared)
    return links, _pairs(table.response_sizes), links, _pairs(table.key_sizes)


def non_links(table: Table) -> Counts:
    """The pairs of mentions in different entities: the other half of BLANC."""

    def apart(sizes: Doubles) -> float:
        return float(sizes.sum() ** 2 - sizes @ sizes) / 2

    key, response = _twins_by_entity(table)
    found = apart(key) + apart(response) - apart(table.shared)
    return found, apart(table.response_sizes), found, apart(table.key_sizes)


def _twins_by_entity(table: Table) -> tuple[Doubles, Doubles]:
    key = np.bincount(table.key, table.shared, len(table.key_sizes))
    response = np.bincount(table.response, table.shared, len(table.response_sizes))
    return key.astype(float), response.astype(float)


def _mentions_of_both(table: Table) -> float:
    return table.n_key + table.n_response - table.n_shared


def accuracy(table: Table) -> Counts:
    """Pairs judged alike. A mention that one side lacks is a singleton there."""
    size = _mentions_of_both(table)
    pairs = size * (size - 1) / 2
    wrong = _pairs(table.key_sizes) + _pairs(table.response_sizes) - 2 * _pairs(table.shared)
    return pairs - wrong, pairs, pairs - wrong, pairs


def nmi(table: Table) -> Counts:
    """Mutual information over the mean entropy. Each document counts once."""
    size = _mentions_of_both(table)
    if not size:
        return 0, 0, 0, 0
    # Singletons add nothing to n log n, so those that stand in for missing mentions need no row.
    key, response, joint = (
        np.log(size) - float(sizes @ np.log(sizes)) / size
        for sizes in (table.key_sizes, table.response_sizes, table.shared)
    )
    value = 2 - 2 * joint / (key + response) if key + response > 1e-12 else 1.0
    value = min(max(value, 0.0), 1.0)
    return value, 1, value, 1


MEASURES: dict[str, Callable[[Table], Counts]] = {
    measure.__name__: measure
    for measure in (mentions, muc, bcub, ceafm, ceafe, lea, pairwise, non_links, accuracy, nmi)
}
