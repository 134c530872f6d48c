"""Pairing each key mention with at most one response mention."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import TypeAlias

import numpy as np

from corefx._core.metrics.assignment import heaviest_matching
from corefx.base.arrays import Bools, Ints, as_ints
from corefx.document.document import Document
from corefx.document.mentions import Mentions
from corefx.formats.conllu import empty_node_dependencies
from corefx.formats.fitting import heads_of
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
    _assign(twin, zeros := list(zero_edges))
    if len(response.rows):
        order = response.identity.argsort()
        nearest = order.take(response.identity[order].searchsorted(key.identity), mode="clip")
        is_equal = response.identity[nearest] == key.identity
        if zeros:
            is_equal &= (twin < 0) & _is_free(twin, response)[nearest]
        twin[is_equal] = nearest[is_equal]
    if settings.match != "exact":
        rows, columns = np.flatnonzero(twin < 0), np.flatnonzero(_is_free(twin, response))
        edges = _LOOSE_EDGES[settings.match]
        _assign(twin, list(edges(key.mentions, response.mentions, rows.tolist(), columns.tolist())))
    return twin


def _is_free(twin: Ints, response: Side) -> Bools:
    is_free = np.ones(len(response.rows), dtype=bool)
    is_free[twin[twin >= 0]] = False
    return is_free


def _assign(twin: Ints, edges: list[Edge]) -> None:
    for row, column, _ in best_edges(edges):
        twin[row] = column


def best_edges(edges: list[Edge]) -> list[Edge]:
    """The heaviest choice of edges in which no mention is used twice."""
    if not edges:
        return []
    edges = sorted(edges)
    rows, columns, weights = zip(*edges, strict=True)
    chosen = heaviest_matching(as_ints(rows), as_ints(columns), np.array(weights, dtype=float))
    return [edges[index] for index in chosen.tolist()]


def size_of(mentions: Mentions, row: int) -> int:
    return sum(end - start for start, end in mentions.pieces(row))


def overlap(key: Mentions, row: int, response: Mentions, column: int) -> int:
    """The number of tokens that two mentions share."""
    return sum(
        max(min(end, other_end) - max(start, other_start), 0)
        for start, end in key.pieces(row)
        for other_start, other_end in response.pieces(column)
    )


def _head_edges(
    key: Mentions, response: Mentions, rows: list[int], columns: list[int]
) -> Iterator[Edge]:
    """Mentions with the same head; the share of the key's tokens decides between several."""
    headed_by = defaultdict(list)
    for column in columns:
        headed_by[int(response.head[column])].append(column)
    for row in rows:
        for column in headed_by[int(key.head[row])]:
            yield row, column, overlap(key, row, response, column) / size_of(key, row)


def _partial_edges(
    key: Mentions, response: Mentions, rows: list[int], columns: list[int]
) -> Iterator[Edge]:
    """Response mentions that lie inside the key mention and hold its head."""
    starts = response.start[columns]
    firsts = np.searchsorted(starts, key.start[rows]).tolist()
    lasts = np.searchsorted(starts, key.head[rows], side="right").tolist()
    for row, first, last in zip(rows, firsts, lasts, strict=True):
        for column in columns[first:last]:
            size = size_of(response, column)
            has_head = any(start <= key.head[row] < end for start, end in response.pieces(column))
            if has_head and overlap(key, row, response, column) == size:
                yield row, column, size / size_of(key, row)


_LOOSE_EDGES: dict[str, Callable[[Mentions, Mentions, list[int], list[int]], Iterator[Edge]]] = {
    "head": _head_edges,
    "partial": _partial_edges,
}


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
