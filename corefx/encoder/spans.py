"""The detector's head: which spans are mentions, by the encoder and the front end."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from corefx._core.document.columns import find_heads
from corefx.base.arrays import Floats, Ints, as_ints
from corefx.document.document import EMPTY_NODE, Document
from corefx.encoder.network import Inputs, Network, Sizes, coded
from corefx.text.frontend import FrontEnd

MAX_TAGS = 96
# The fast detector's probability of a span is told by how many of these it reaches.
_THRESHOLDS = (0.03, 0.1, 0.25, 0.5, 0.75, 0.92)
# The log-odds at each of those levels, which the head corrects.
_OFFSETS = np.array([-5, -2.5, -1.5, -0.5, 0.5, 1.5, 2.5], dtype=np.float32)
_MAX_LENGTH = 60
_LENGTH_EDGES = (2, 3, 4, 5, 6, 8, 11, 15, 20, 30)
_N_SMALL = 12
_N_TOKEN_COLUMNS = 5
_N_SMALL_COLUMNS = 13
_N_TAG_COLUMNS = 2
# A second span with the same head must be likelier than not.
_MIN_SECOND_PROBABILITY = 0.5


def span_sizes(width: int) -> Sizes:
    n_span_codes = 1 + _N_SMALL_COLUMNS * _N_SMALL + _N_TAG_COLUMNS * MAX_TAGS
    return Sizes(3, width, 1 + _N_TOKEN_COLUMNS * MAX_TAGS, 0, n_span_codes)


class Spans(NamedTuple):
    """The candidates in a stretch of tokens, counted from its start."""

    token_codes: NDArray[np.uint16]
    members: Ints
    """Rows of the first token, the last and the head."""
    codes: NDArray[np.uint16]
    offsets: Floats
    """What the network's scores are added to."""
    is_unlikely: NDArray[np.bool_]
    """Neither the parse nor the fast detector speaks for it."""

    def inputs(self) -> Inputs:
        return Inputs(np.zeros((len(self.codes), 0), np.float32), self.codes)


class SpanEvidence:
    """What the front end says of a parsed document's spans."""

    def __init__(self, document: Document, front_end: FrontEnd, tags: Sequence[str]) -> None:
        self._document = document
        number = np.zeros(len(document.lexicon), dtype=np.int32)
        for place, tag in enumerate(tags, 1):
            if (found := document.lexicon.find(tag)) > 0:
                number[found] = place
        self._upos = number[document.upos]
        self._deprel = number[document.deprel]
        self._sentence = document.sentence_of_tokens()
        self._is_empty = document.flags & EMPTY_NODE > 0
        self._is_minor = (document.upos == document.lexicon.find("PUNCT")) | self._is_empty
        levels = [replace(front_end, threshold=each).detect(document) for each in _THRESHOLDS]
        rows = [
            np.stack([each.start, each.end - 1, each.head, np.full(len(each), level)])
            for level, each in enumerate((found.mentions for found in levels), 1)
        ]
        self._fast = np.hstack(rows)
        self._fast = self._fast[:, np.argsort(self._fast[0], kind="stable")]

    def spans(self, start: int, end: int) -> Spans:
        """Those within a sentence that are one or two subtrees, or that the fast detector has."""
        size, own = end - start, slice(start, end)
        parent = self._document.parent[own] - start
        parent = as_ints(np.where((parent >= 0) & (parent < size), parent, -1))
        upos, deprel, is_minor = self._upos[own], self._deprel[own], self._is_minor[own]
        level, at_first, at_last, at_head = self._levels(start, end)
        first, last = self._within_sentences(own, level)
        n_roots, n_left, n_right = _cut_arcs(parent, is_minor, first, last)
        has_edge_mark = is_minor[first] | is_minor[last]
        is_kept = (n_roots <= 2 + (last - first < 4) - has_edge_mark) | (level[first, last] > 0)
        first, last, n_roots, n_left, n_right = (
            each[is_kept] for each in (first, last, n_roots, n_left, n_right)
        )
        head = find_heads(parent, is_minor.view(np.uint8), as_ints(first), as_ints(last + 1))
        own_level = level[first, last]
        small: list[NDArray[Any]] = [
            np.searchsorted(_LENGTH_EDGES, last - first + 1, side="right"),
            np.searchsorted(_LENGTH_EDGES, head - first + 1, side="right"),
            np.searchsorted(_LENGTH_EDGES, last - head + 1, side="right"),
            n_roots,
            n_left,
            n_right,
            3 * np.minimum(n_roots, 2) + np.minimum(n_left + n_right, 2),
            own_level,
            at_first[first],
            at_last[last],
            at_head[head],
            at_head[head] - own_level,
            _counts(is_minor, first, last),
        ]
        tagged = [
            _cut_child(parent, is_minor, deprel, head, first, -1),
            _cut_child(parent, is_minor, deprel, head, last, 1),
        ]
        before, after = np.append(0, upos[:-1]), np.append(upos[1:], 0)
        above = np.where(parent >= 0, deprel[parent], 0)
        return Spans(
            coded([(column, MAX_TAGS) for column in (upos, deprel, before, after, above)]),
            as_ints([first, last, head]),
            coded([*((each, _N_SMALL) for each in small), *((each, MAX_TAGS) for each in tagged)]),
            _OFFSETS[own_level],
            (own_level == 0) & (n_roots + n_left + n_right > 2),
        )

    def _levels(self, start: int, end: int) -> tuple[Ints, Ints, Ints, Ints]:
        """Of each span, and the highest of those that start, end and are headed at each token."""
        fast = self._fast[:, slice(*np.searchsorted(self._fast[0], [start, end]))]
        *tokens, levels = fast[:, fast[1] < end]
        first, last, head = (each - start for each in tokens)
        of_span = np.zeros((end - start, end - start), dtype=np.int32)
        np.maximum.at(of_span, (first, last), levels)
        at_head = np.zeros(end - start, dtype=np.int32)
        np.maximum.at(at_head, head, levels)
        return of_span, of_span.max(axis=1), of_span.max(axis=0), at_head

    def _within_sentences(self, own: slice, level: Ints) -> tuple[NDArray[Any], ...]:
        sentence, is_word = self._sentence[own], ~self._is_empty[own]
        is_possible = (sentence[:, None] == sentence) & is_word[:, None] & is_word
        return np.nonzero(np.tril(np.triu(is_possible), _MAX_LENGTH - 1) | (level > 0))


def _counts(marked: NDArray[Any], first: Ints, last: Ints) -> NDArray[Any]:
    totals = np.append(0, np.cumsum(marked))
    return np.asarray(totals[last + 1] - totals[first])


def _cut_arcs(
    parent: Ints, is_minor: NDArray[np.bool_], first: Ints, last: Ints
) -> tuple[NDArray[Any], NDArray[Any], NDArray[Any]]:
    """Each span's words whose parent is outside it, and its children to its left and right."""
    size = len(parent)
    children = np.flatnonzero((parent >= 0) & ~is_minor)
    # A summed-area table of the arcs, by child and parent.
    arcs = np.zeros((size + 1, size + 1), dtype=np.int16)
    arcs[children + 1, parent[children] + 1] = 1
    arcs = arcs.cumsum(axis=0, dtype=np.int16).cumsum(axis=1, dtype=np.int16)
    before, through, in_all = (
        arcs[edge, last + 1] - arcs[edge, first] for edge in (first, last + 1, size)
    )
    return _counts(~is_minor, first, last) - (through - before), before, in_all - through


def _cut_child(
    parent: Ints, is_minor: NDArray[np.bool_], deprel: Ints, head: Ints, edge: Ints, step: int
) -> Ints:
    """The relation of the head's nearest child beyond an edge of the span, or 0."""
    size = len(parent)
    children = np.flatnonzero((parent >= 0) & ~is_minor)
    keys = np.concatenate([[-1], np.sort(parent[children] * size + children), [size * size]])
    found = keys[np.searchsorted(keys, head * size + edge + (step > 0)) - (step < 0)]
    return as_ints(np.where(found // size == head, deprel[found % size], 0))


def span_probabilities(network: Network, vectors: Floats, spans: Spans) -> Floats:
    parts, outputs = network.embed(network.units(Inputs(vectors, spans.token_codes)))
    hidden = network.hidden(parts, spans.members, spans.inputs())
    return sigmoid(network.scores(hidden, outputs, spans.members) + spans.offsets)


def sigmoid(scores: Floats) -> Floats:
    return np.asarray(1 / (1 + np.exp(-scores.clip(-30, 30))), dtype=np.float32)


def choose_spans(members: Ints, probabilities: Floats, threshold: float) -> Ints:
    """Columns of `members`: for each head that is likely enough, its best span that crosses none.

    A head is judged by all its spans together, since a link needs some span to go to.
    """
    of_head = np.bincount(members[2], probabilities)[members[2]]
    wanted = np.flatnonzero(
        (of_head >= threshold) & (probabilities >= 0.2 * np.minimum(of_head, 1))
    )
    chosen: list[int] = []
    taken: set[int] = set()
    farthest_last = np.full(members.max(initial=0) + 2, -1)
    earliest_first = np.full_like(farthest_last, len(farthest_last))
    for index in wanted[np.argsort(-probabilities[wanted], kind="stable")].tolist():
        first, last, head = members[:, index].tolist()
        if head in taken and probabilities[index] < _MIN_SECOND_PROBABILITY:
            continue
        if first < last and (
            farthest_last[first + 1 : last + 1].max() > last
            or earliest_first[first:last].min() < first
        ):
            continue
        chosen.append(index)
        taken.add(head)
        farthest_last[first] = max(farthest_last[first], last)
        earliest_first[last] = min(earliest_first[last], first)
    found = members[:, chosen]
    return as_ints(found[:, np.lexsort([-found[1], found[0]])])
