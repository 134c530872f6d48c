"""Comparing lists of clusters and arrays of labels, whose mentions are any hashable items."""

from __future__ import annotations

import warnings
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import numpy as np

from corefx._core.metrics.overlaps import count_overlaps
from corefx.base.errors import CorefxWarning, InputError
from corefx.metrics.partition import MEASURES, Counts, Table
from corefx.metrics.settings import Settings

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


def compare_plain(name: str, key: Any, response: Any, settings: Settings) -> PlainComparison:
    (key, key_is_labels), (response, response_is_labels) = _listed(key), _listed(response)
    if key_is_labels and response_is_labels and len(key) != len(response):
        raise InputError(f"the key has {len(key)} labels, but the response has {len(response)}")
    for clusters, is_labels in ((key, key_is_labels), (response, response_is_labels)):
        if not is_labels:
            _check_mentions(clusters)
    smallest = 2 if settings.singletons == "drop" else 1
    try:
        key = _clusters_of(key) if key_is_labels else key
        response = _clusters_of(response) if response_is_labels else response
        return PlainComparison(str(name), _table(key, response, smallest))
    except TypeError:
        raise InputError(_NOT_HASHABLE) from None


def _listed(partition: Any) -> tuple[list[Any], bool]:
    """The clusters or labels in a list, and whether they are labels."""
    members = partition.tolist() if isinstance(partition, np.ndarray) else partition
    if isinstance(members, str | bytes) or not isinstance(members, Iterable):
        raise InputError(
            f"a partition must be a list of clusters or of labels, not {members!r:.40}"
        )
    members = list(members)
    roles = set(map(_role, set(map(type, members))))
    if "label" in roles and len(roles) > 1:
        raise InputError("a partition must be a list of clusters or of labels, not a mixture")
    return list(map(list, members)) if "iterator" in roles else members, "label" in roles


def _check_mentions(clusters: list[Any]) -> None:
    """Two slips would give a wrong score and no error. The first mention gives them away."""
    first = next((item for cluster in clusters for item in cluster), None)
    if isinstance(first, list) and first and isinstance(first[0], list | tuple):
        raise InputError(
            "this looks like the clusters of several documents: give those as a dict by name, "
            "and a mention in several pieces as a tuple"
        )
    if isinstance(first, str):
        counts = Counter(item for cluster in clusters for item in cluster if isinstance(item, str))
        word, count = counts.most_common(1)[0]
        if count > 1:
            message = f"{word!r:.40} is there {count} times, and counts as one mention: score spans"
            warnings.warn(message, CorefxWarning, stacklevel=1)


@cache
def _role(kind: type) -> str:
    if issubclass(kind, str | bytes) or not issubclass(kind, Iterable):
        return "label"
    return "iterator" if issubclass(kind, Iterator) else "cluster"


def _clusters_of(labels: list[Any]) -> list[Any]:
    """Labels name the entities of the items 0, 1, 2 and so on."""
    clusters = defaultdict(list)
    for item, label in enumerate(labels):
        clusters[label].append(item)
    if any(label != label for label in clusters):
        raise InputError("a label is NaN")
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
