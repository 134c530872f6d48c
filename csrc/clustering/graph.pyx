"""Pair scores and constraints as a weighted graph, and its quotient by a grouping of the items."""

cimport cython
from libc.math cimport fabs, sqrt

from corefx._core.base.prefetch cimport prefetch, prefetch_span
from corefx._core.engine.model.partition cimport NONE

import numpy as np

# Sums of scores are cut off here, so that they stay finite in single precision.
cdef double MAX_SUM = 1e38


@cython.final
cdef class ScoreGraph:
    """Made by `dense_graph` or `sparse_graph`."""

    @property
    def n_slots(self):
        """Twice the number of edges."""
        return self.starts[self.n_items]

    def some_scores(self, i64 count):
        """About `count` of the scores, evenly spaced."""
        return np.array(self.scores[:self.n_slots:self.n_slots // count | 1])

    def constrain(self, i64 max_size, const i64[::1] source_starts not None,
                  const i32[::1] sources not None, i32 n_sources):
        """Limit a cluster's records, and forbid two items with a source in common to share one."""
        if source_starts.shape[0] != self.n_items + 1:
            raise ValueError("each item needs a row of sources")
        self.max_size = max_size
        self.source_starts = source_starts
        self.sources = sources
        self.n_sources = n_sources
        self.constrained = n_sources > 0 or max_size < np.sum(self.masses)

    def attractions(self):
        """The Euclidean norm of each item's positive scores."""
        result = np.empty(self.n_items)
        cdef double[::1] norms = result
        cdef double squares, score, absent = max(self.absent, 0)
        cdef i32 item
        cdef i64 edge
        cdef Row row
        with nogil:
            for item in range(self.n_items):
                row = self.row(item)
                squares = absent * absent * self.masses[item] * max(self.n_items - row.length, 0)
                for edge in range(row.length):
                    score = positive_part(row.scores[edge])
                    squares += score * score
                norms[item] = sqrt(squares)
        return result

    def pieces(self, const i32[::1] labels not None, float above):
        """The labels, with each cluster split into what its scores `above` a value connect."""
        if labels.shape[0] != self.n_items:
            raise ValueError("each item needs a label")
        result = np.full(self.n_items, NONE, dtype=np.int32)
        cdef i32[::1] piece = result, stack = np.empty(self.n_items, dtype=np.int32)
        cdef i32 first, item, other, height, count = 0
        cdef i64 edge
        cdef Row row
        with nogil:
            for first in range(self.n_items):
                if piece[first] != NONE:
                    continue
                piece[first] = count
                stack[0] = first
                height = 1
                while height:
                    height -= 1
                    item = stack[height]
                    row = self.row(item)
                    for edge in range(row.length):
                        other = row.others[edge]
                        if ((row.scores[edge] > above) & (labels[other] == labels[item])
                                and piece[other] == NONE):
                            piece[other] = count
                            stack[height] = other
                            height += 1
                count += 1
        return result

    def contracted(self, const i32[::1] groups not None, double negligible=0):
        """The graph whose items are the `groups`, numbered from 0, which obey the constraints.

        An edge is left out if it adds less than the share `negligible` to what the absent pairs
        between its groups cost. With a share above 0, scores are therefore approximate.
        """
        if groups.shape[0] != self.n_items or np.min(groups, initial=0) < 0:
            raise ValueError("each item needs a group")
        cdef i32 n_groups = np.max(groups, initial=-1) + 1
        cdef i32[::1] order = sorted_by_group(groups, n_groups)
        cdef i32[::1] masses = np.zeros(n_groups, dtype=np.int32)
        cdef i32 item
        for item in range(self.n_items):
            masses[groups[item]] += self.masses[item]
        cdef ScoreGraph coarse
        if self.dense:
            coarse = dense_graph(summed_matrix(self, groups, order, n_groups), None)
        else:
            coarse = summed_edges(self, groups, order, masses, negligible)
        coarse.masses = masses
        coarse.inherit(self, groups, order)
        return coarse

    cdef void inherit(self, ScoreGraph fine, const i32[::1] groups, const i32[::1] order) except *:
        cdef i64[::1] starts = np.zeros(self.n_items + 1, dtype=np.int64)
        cdef i32[::1] sources = np.empty(fine.sources.shape[0], dtype=np.int32)
        cdef i32 index, item
        cdef i64 entry, count = 0
        for index in range(fine.n_items if fine.n_sources else 0):
            item = order[index]
            for entry in range(fine.source_starts[item], fine.source_starts[item + 1]):
                sources[count] = fine.sources[entry]
                count += 1
            starts[groups[item] + 1] = count
        self.max_size = fine.max_size
        self.source_starts = starts
        self.sources = sources
        self.n_sources = fine.n_sources
        self.constrained = fine.constrained


cdef inline float positive_part(float value) noexcept nogil:
    # Without a branch on the sign, which could not be predicted.
    cdef i32 bits = (<i32*>&value)[0]
    bits &= ~(bits >> 31)
    return (<float*>&bits)[0]


cdef ScoreGraph unconstrained(i32 n_items, const i32[::1] masses):
    if masses is not None and masses.shape[0] != n_items:
        raise ValueError("each item needs a mass")
    cdef ScoreGraph graph = ScoreGraph()
    graph.n_items = n_items
    graph.masses = masses
    graph.counts = None
    graph.max_size = 2**62
    graph.sources = np.empty(0, dtype=np.int32)
    return graph


def dense_graph(matrix, masses):
    """From a symmetric C-ordered float32 matrix with a zero diagonal, which is not copied."""
    cdef i32 n_items = len(matrix)
    if matrix.shape != (n_items, n_items):
        raise ValueError("pair scores must be square")
    cdef ScoreGraph graph = unconstrained(n_items, masses)
    graph.dense = True
    graph.starts = np.arange(n_items + 1, dtype=np.int64) * n_items
    graph.others = np.arange(n_items, dtype=np.int32)
    graph.scores = matrix.reshape(-1)
    return graph


def sparse_graph(const i32[::1] first not None, const i32[::1] second not None,
                 const float[::1] scores not None, const i32[::1] counts,
                 const i32[::1] masses not None, double absent):
    """From edges given once each. The caller has checked that their ends are two items."""
    cdef i64 edge, slot, n_edges = first.shape[0]
    cdef i32 item, side, n_items = <i32>masses.shape[0]
    cdef bint counted = counts is not None
    if (second.shape[0] != n_edges or scores.shape[0] != n_edges
            or (counted and counts.shape[0] != n_edges)):
        raise ValueError("each edge needs two ends, a score and a count")
    cdef i64[::1] cursor = np.zeros(n_items + 2, dtype=np.int64)
    cdef i32[::1] others = np.zeros(2 * n_edges + AHEAD, dtype=np.int32)
    # One spare slot, so that an empty graph has an address too.
    cdef float[::1] values = np.empty(2 * n_edges + 1, dtype=np.float32)
    cdef i32[::1] numbers = np.empty(2 * n_edges + 1, dtype=np.int32) if counted else None
    with nogil:
        for edge in range(n_edges):
            cursor[first[edge] + 2] += 1
            cursor[second[edge] + 2] += 1
        for item in range(n_items):
            cursor[item + 2] += cursor[item + 1]
        for edge in range(n_edges):
            if edge + 32 < n_edges:
                prefetch(&cursor[first[edge + 32] + 1])
                prefetch(&others[cursor[first[edge + 16] + 1]])
                prefetch(&values[cursor[first[edge + 16] + 1]])
            for side in range(2):
                item = second[edge] if side else first[edge]
                slot = cursor[item + 1]
                cursor[item + 1] += 1
                others[slot] = first[edge] if side else second[edge]
                values[slot] = scores[edge]
                if counted:
                    numbers[slot] = counts[edge]
    cdef ScoreGraph graph = unconstrained(n_items, masses)
    graph.absent = absent
    graph.starts = cursor[:n_items + 1]
    graph.others = others
    graph.scores = values
    graph.counts = numbers
    return graph


cdef empty_slots(const i32[::1] masses, i32 spare):
    result = np.zeros(masses.shape[0] + spare, dtype=[("mass", np.int32), ("place", np.int32)])
    cdef Slot[::1] slots = result
    cdef Py_ssize_t at
    for at in range(slots.shape[0]):
        slots[at] = Slot(masses[at] if at < masses.shape[0] else 0, NONE)
    return result


cdef sorted_by_group(const i32[::1] groups, i32 n_groups):
    # A counting sort.
    result = np.empty(groups.shape[0], dtype=np.int32)
    cdef i32[::1] order = result, cursor = np.zeros(n_groups + 1, dtype=np.int32)
    cdef i32 item, group
    for item in range(groups.shape[0]):
        cursor[groups[item] + 1] += 1
    for group in range(n_groups):
        cursor[group + 1] += cursor[group]
    for item in range(groups.shape[0]):
        order[cursor[groups[item]]] = item
        cursor[groups[item]] += 1
    return result


cdef summed_matrix(ScoreGraph graph, const i32[::1] groups, const i32[::1] order, i32 n_groups):
    result = np.zeros((n_groups, n_groups), dtype=np.float32)
    cdef float[:, ::1] matrix = result
    cdef double[::1] rows = np.empty(graph.n_items), sums = np.empty(n_groups)
    cdef const float* scores
    cdef i32 group, other, index = 0, n_items = graph.n_items
    with nogil:
        for group in range(n_groups):
            rows[:] = 0
            sums[:] = 0
            while index < n_items and groups[order[index]] == group:
                scores = graph.row(order[index]).scores
                for other in range(n_items):
                    rows[other] += scores[other]
                index += 1
            for other in range(n_items):
                sums[groups[other]] += rows[other]
            for other in range(group):
                matrix[group, other] = <float>min(sums[other], MAX_SUM)
                matrix[other, group] = matrix[group, other]
    return result


cdef ScoreGraph summed_edges(ScoreGraph graph, const i32[::1] groups, const i32[::1] order,
                             const i32[::1] masses, double negligible):
    cdef i32 n_groups = <i32>masses.shape[0]
    cdef bint keeps, prunes = negligible > 0 and graph.absent < 0
    # Pages beyond the slots that are filled are never touched, and so take no memory.
    cdef i64 room = graph.starts[graph.n_items] + 1
    cdef bint counted = graph.absent != 0 and (n_groups < graph.n_items or graph.counts is not None)
    cdef i64[::1] starts = np.zeros(n_groups + 1, dtype=np.int64)
    cdef i32[::1] others = np.empty(room + AHEAD, dtype=np.int32)
    cdef float[::1] scores = np.empty(room, dtype=np.float32)
    cdef i32[::1] counts = np.empty(room, dtype=np.int32) if counted else None
    # The groups next to the current one, which comes first, with their place in that list.
    cdef i32[::1] found = np.empty(n_groups + 1, dtype=np.int32)
    cdef Slot[::1] slots = empty_slots(masses, 0)
    cdef double[::1] sums = np.zeros(n_groups + 1)
    cdef i32[::1] listed = np.zeros(n_groups + 1, dtype=np.int32)
    cdef i32 group, other, at, n_found, index = 0
    cdef i64 edge, n_absent, slot = 0
    cdef Row row
    cdef bint is_large = graph.n_items > MIN_PREFETCHED
    with nogil:
        for group in range(n_groups):
            found[0] = group
            slots[group].place = 0
            n_found = 1
            while index < graph.n_items and groups[order[index]] == group:
                row = graph.row(order[index])
                if is_large and index + 8 < graph.n_items:
                    prefetch_rows(graph, &order[index], &groups[0], &slots[0])
                for edge in range(row.length):
                    if is_large and edge + AHEAD // 2 < row.length:
                        prefetch(&groups[row.others[edge + AHEAD]])
                        prefetch(&slots[groups[row.others[edge + AHEAD // 2]]])
                    other = groups[row.others[edge]]
                    at = place_in_list(other, &slots[other].place, &found[0], &n_found)
                    sums[at] += row.scores[edge]
                    listed[at] += count_at(row, edge)
                index += 1
            for at in range(n_found):
                others[slot] = found[at]
                scores[slot] = <float>min(sums[at], MAX_SUM)
                if counted:
                    counts[slot] = listed[at]
                keeps = at > 0
                if prunes:
                    n_absent = <i64>masses[group] * slots[found[at]].mass - listed[at]
                    keeps &= not (fabs(sums[at] - graph.absent * listed[at])
                                  < -negligible * graph.absent * n_absent)
                slot += keeps
                slots[found[at]].place = NONE
                sums[at] = 0
                listed[at] = 0
            starts[group + 1] = slot
    others[slot:slot + AHEAD] = 0
    cdef ScoreGraph coarse = unconstrained(n_groups, None)
    coarse.absent = graph.absent
    coarse.starts = starts
    coarse.others = others
    coarse.scores = scores
    coarse.counts = counts
    return coarse


cdef inline void prefetch_rows(ScoreGraph graph, const i32* items, const i32* groups,
                               const Slot* slots) noexcept nogil:
    # Each of these reads needs the one before, so they are started for items at four distances.
    cdef i64 edge
    prefetch(&graph.starts[items[8]])
    prefetch(&groups[items[8]])
    cdef Row row = graph.row(items[4])
    prefetch_span(row.others, 4 * min(row.length, 32) + 60)
    prefetch_span(row.scores, 4 * min(row.length, 32) + 60)
    if row.counts != NULL:
        prefetch_span(row.counts, 4 * min(row.length, 32) + 60)
    row = graph.row(items[2])
    for edge in range(min(row.length, <i64>AHEAD)):
        prefetch(&groups[row.others[edge]])
    row = graph.row(items[1])
    for edge in range(min(row.length, <i64>AHEAD // 2)):
        prefetch(&slots[groups[row.others[edge]]])
