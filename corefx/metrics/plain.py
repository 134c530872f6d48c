"""Comparing lists of clusters and arrays of labels, whose mentions are any hashable items."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from itertools import chain
from os import PathLike
from typing import Any, NamedTuple

import numpy as np

from corefx._core.metrics.overlaps import count_overlaps
from corefx.base.errors import InputError
from corefx.document.document import Document
from corefx.document.mentions import Mentions
from corefx.document.prediction import Prediction
from corefx.metrics.partition import MEASURES, Counts, Table
from corefx.metrics.settings import Settings

_NOT_A_PARTITION = "a partition must be a list of clusters or of labels, not"
# These would pass for labels, mentions or clusters, and give a score that means nothing.
_NOT_ITEMS = (Document, Mapping, Mentions, PathLike, Prediction)
_NOT_HASHABLE = "a mention or label must be a span or another hashable value"
# Each item stands for one token, so mentions overlap only by being equal; and none is a zero.
_MEASURES = MEASURES | {"mor": MEASURES["mentions"], "zero": lambda _: (0, 0, 0, 0)}


@dataclass(eq=False)
class PlainComparison:
    name: str
    table: Table
    genre: str | None = None
    _counts: dict[str, Counts] = field(default_factory=dict)

    def counts(self, measure: str) -> Counts:
        if measure not in self._counts:
            self._counts[measure] = _MEASURES[measure](self.table)
        return self._counts[measure]


class Listed(NamedTuple):
    """One document's partition."""

    members: list[Any]
    """Its clusters, or each item's label."""
    is_labels: bool

    @classmethod
    def of(cls, partition: Any) -> Listed:
        members = partition.tolist() if isinstance(partition, np.ndarray) else partition
        # A data frame would give its columns' names, and a dict its keys.
        is_table = isinstance(members, Mapping) or getattr(members, "ndim", 1) != 1
        if is_table or isinstance(members, str | bytes) or not isinstance(members, Iterable):
            raise InputError(f"{_NOT_A_PARTITION} {members!r:.40}")
        members = list(members)
        roles = set(map(_role, set(map(type, members))))
        if "label" in roles and len(roles) > 1:
            raise InputError(f"{_NOT_A_PARTITION} a mixture")
        if "iterator" in roles:
            members = list(map(list, members))
        if "label" not in roles:
            _check_mentions(members)
        return cls(members, "label" in roles)

    def clusters(self) -> list[Any]:
        return _clusters_of(self.members) if self.is_labels else self.members


def compare_plain(name: str, key: Listed, response: Listed, settings: Settings) -> PlainComparison:
    wanted, given = len(key.members), len(response.members)
    if key.is_labels and response.is_labels and wanted != given:
        raise InputError(f"the key has {wanted} labels, but the response has {given}")
    smallest = 2 if settings.singletons == "drop" else 1
    try:
        return PlainComparison(str(name), _table(key.clusters(), response.clusters(), smallest))
    except TypeError:
        raise InputError(_NOT_HASHABLE) from None


def _check_mentions(clusters: list[Any]) -> None:
    """Refuse what only looks like clusters. A span alone may repeat: it names one place."""
    first = next(chain.from_iterable(clusters), None)
    if isinstance(first, list) and first and isinstance(first[0], list | tuple):
        raise InputError(
            "this looks like the clusters of several documents: give those as a dict by name, "
            "and a mention in several pieces as a tuple"
        )
    if isinstance(first, _NOT_ITEMS):
        raise InputError(f"a {type(first).__name__} is no mention: give spans, or a flat list")
    if _is_span(_hashable(first)):
        return
    items = list(chain.from_iterable(clusters))
    try:
        counts = Counter(map(_hashable, items) if isinstance(first, list | np.ndarray) else items)
    except TypeError:
        raise InputError(_NOT_HASHABLE) from None
    if len(counts) == len(items):
        return
    item, count = counts.most_common(1)[0]
    advice = "give each mention as a span, or as another value that no other mention has"
    if not isinstance(item, tuple):
        advice += "; give the labels of several documents as a dict by name"
    raise InputError(f"{item!r:.40} is in the clusters {count} times: {advice}")


def _is_span(item: Any) -> bool:
    return isinstance(item, tuple) and not all(isinstance(part, str) for part in item)


@cache
def _role(kind: type) -> str:
    if issubclass(kind, _NOT_ITEMS):
        raise InputError(f"{_NOT_A_PARTITION} a list of {kind.__name__}")
    if issubclass(kind, str | bytes) or not issubclass(kind, Iterable):
        return "label"
    return "iterator" if issubclass(kind, Iterator) else "cluster"


def _clusters_of(labels: list[Any]) -> list[Any]:
    """Labels name the entities of the items 0, 1, 2 and so on."""
    clusters = defaultdict(list)
    for item, label in enumerate(labels):
        clusters[label].append(item)
    if any(label is None or label != label for label in clusters):
        raise InputError("a label is NaN or None: give each lone item a label of its own")
    return list(clusters.values())


def _table(key: list[Any], response: list[Any], smallest: int) -> Table:
    try:
        return Table(*count_overlaps(key, response, smallest))
    except TypeError:
        # Spans that come from JSON or NumPy are lists or arrays.
        key = [map(_hashable, cluster) for cluster in key]
        response = [map(_hashable, cluster) for cluster in response]
        return Table(*count_overlaps(key, response, smallest))


def _hashable(item: Any) -> Any:
    return tuple(map(_hashable, item)) if isinstance(item, list | np.ndarray) else item
