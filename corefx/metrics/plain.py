"""Comparing lists of clusters and arrays of labels, whose mentions are any hashable items."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from contextlib import suppress
from itertools import chain, count
from typing import Any

import numpy as np

from corefx.arrays import Ints, as_ints, renumber
from corefx.errors import InputError
from corefx.mentions import Mentions
from corefx.metrics.comparison import Comparison
from corefx.metrics.matching import twins
from corefx.metrics.settings import Settings
from corefx.metrics.sides import Side, scored_side


def compare_plain(name: str, key: Any, response: Any, settings: Settings) -> Comparison:
    key, response = (
        side.tolist() if isinstance(side, np.ndarray) else list(side) for side in (key, response)
    )
    are_labels = _is_labels(key), _is_labels(response)
    if all(are_labels) and len(key) != len(response):
        raise InputError(f"the key has {len(key)} labels, but the response has {len(response)}")
    numbers: dict[Hashable, int] = {}
    first, second = (
        _side(*(_labelled(side) if is_labels else _clustered(side)), numbers, settings)
        for side, is_labels in zip((key, response), are_labels, strict=True)
    )
    return Comparison(str(name), None, first, second, twins(first, second, settings))


def _is_labels(partition: list[Any]) -> bool:
    kinds = set(map(type, partition))
    answers = {issubclass(kind, str | bytes) or not issubclass(kind, Iterable) for kind in kinds}
    if len(answers) > 1:
        raise InputError("a partition must be a list of clusters or of labels, not a mixture")
    return any(answers)


def _labelled(labels: list[Any]) -> tuple[Sequence[Any], Ints]:
    """Labels name the entities of the items 0, 1, 2 and so on."""
    if any(label != label for label in labels):
        raise InputError("a label is NaN")
    return range(len(labels)), renumber(_numbered(labels, {}))


def _clustered(partition: list[Any]) -> tuple[Sequence[Any], Ints]:
    clusters = list(filter(None, map(list, partition)))
    entity = np.arange(len(clusters), dtype=np.int32).repeat(list(map(len, clusters)))
    return list(chain.from_iterable(clusters)), entity


def _side(
    items: Sequence[Any], entity: Ints, numbers: dict[Hashable, int], settings: Settings
) -> Side:
    """Each item stands for a token of its own."""
    places = _numbered(items, numbers)
    mentions = Mentions(places, places + 1, places, entity, as_ints(np.full(len(places), -1)))
    return scored_side(mentions, np.zeros(len(places), bool), places.astype(np.int64), settings)


def _numbered(items: Sequence[Any], numbers: dict[Hashable, int]) -> Ints:
    """Equal items get equal numbers, also across calls that share `numbers`."""
    for spelling in (items, map(_hashable, items)):
        unused = count(next(reversed(numbers.values()), -1) + 1)
        with suppress(TypeError):
            return np.fromiter(map(numbers.setdefault, spelling, unused), np.int32, len(items))
    raise InputError("a mention or label must be a span or another hashable value")


def _hashable(item: Any) -> Any:
    return tuple(map(_hashable, item)) if isinstance(item, list | np.ndarray) else item
