"""Pairing each key mention with at most one response mention."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import TypeAlias

import numpy as np

from corefx._core.metrics.assignment import heaviest_matching
from corefx.base.arrays import Bools, Doubles, Ints, as_ints
from corefx.document.document import Document
from corefx.formats.conllu import empty_node_dependencies
from corefx.formats.fitting import heads_of
from corefx.metrics.assignment import best_total
from corefx.metrics.overlapping import overlaps, token_counts
from corefx.metrics.settings import Settings
from corefx.metrics.sides import Side

Edge: TypeAlias = tuple[int, int, float]
"""A key mention, a response mention, and how alike they are."""
Dependencies: TypeAlias = set[tuple[str, str]]

# The CorefUD scorer's weight for the right parent and relation, against 1 for the parent alone.
_RELATION_WEIGHT = 10


def twins(key: Side, response: Side, settings: Settings, zero_edges: Iterable[Edge] = ()) -> Ints:
    """Each key mention's twin in the response, or -1: by zeros, equal spans, then loosely."""
    twin = np.full(len(key.rows), -1, dtype=np.int32)
    if zeros := sorted(zero_edges):
        rows, columns, weights = zip(*zeros, strict=True)
        _assign(twin, as_ints(rows), as_ints(columns), np.array(weights))
    _assign_equal(twin, key, response)
    if settings.match != "exact":
        found = overlaps(key.mentions, twin < 0, response.mentions, _is_free(twin, response))
        if settings.match == "head":
            fits = key.mentions.head[found.rows] == response.mentions.head[found.columns]
        else:
            is_inside = found.tokens == token_counts(response.mentions)[found.columns]
            fits = is_inside & found.shares_head
        share = found.tokens / token_counts(key.mentions)[found.rows]
        _assign(twin, found.rows[fits], found.columns[fits], share[fits])
    return twin


def shared_tokens(key: Side, response: Side) -> float:
    """The tokens shared by the best pairing of mentions, whatever their entities."""
    # Some best pairing joins all equal spans, since |A| + |B & C| >= |A & B| + |A & C|.
    twin = np.full(len(key.rows), -1, dtype=np.int32)
    _assign_equal(twin, key, response)
    found = overlaps(key.mentions, twin < 0, response.mentions, _is_free(twin, response))
    equal = int(token_counts(key.mentions)[twin >= 0].sum())
    return equal + best_total(found.rows, found.columns, found.tokens)


def _is_free(twin: Ints, response: Side) -> Bools:
    is_free = np.ones(len(response.rows), dtype=bool)
    is_free[twin[twin >= 0]] = False
    return is_free


def _assign(twin: Ints, rows: Ints, columns: Ints, weights: Doubles) -> None:
    chosen = heaviest_matching(rows, columns, weights)
    twin[rows[chosen]] = columns[chosen]


def _assign_equal(twin: Ints, key: Side, response: Side) -> None:
    if not len(response.rows):
        return
    order = response.identity.argsort()
    nearest = order.take(response.identity[order].searchsorted(key.identity), mode="clip")
    is_equal = response.identity[nearest] == key.identity
    if twin.max(initial=-1) >= 0:
        is_equal &= (twin < 0) & _is_free(twin, response)[nearest]
    twin[is_equal] = nearest[is_equal]


def zero_edges(documents: tuple[Document, Document], key: Side, response: Side) -> Iterator[Edge]:
    """Zeros of the same sentence, by how alike their dependencies are, wherever they stand."""
    if not (key.is_zero.any() and response.is_zero.any()):
        return
    candidates = _zeros_by_sentence(documents[1], response)
    for sentence, zeros in _zeros_by_sentence(documents[0], key).items():
        for row, wanted in zeros:
            for column, given in candidates[sentence]:
                parents = ({(parent, "") for parent, _ in pairs} for pairs in (wanted, given))
                if weight := _RELATION_WEIGHT * _dice(wanted, given) + _dice(*parents):
                    yield row, column, weight


def _zeros_by_sentence(document: Document, side: Side) -> dict[int, list[tuple[int, Dependencies]]]:
    zeros = np.flatnonzero(side.is_zero).tolist()
    tokens = heads_of(document)[side.rows[zeros]].tolist()
    cells = empty_node_dependencies(document, tokens) or ["_"] * len(tokens)
    sentences = document.sentence_of_tokens()[tokens].tolist()
    found = defaultdict(list)
    for row, sentence, cell in zip(zeros, sentences, cells, strict=True):
        relations = (relation.partition(":") for relation in cell.split("|") if relation != "_")
        found[sentence].append((row, {(parent, name) for parent, _, name in relations}))
    return found


def _dice(first: Dependencies, second: Dependencies) -> float:
    return 2 * len(first & second) / max(len(first) + len(second), 1)
