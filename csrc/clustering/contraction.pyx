"""Greedy additive edge contraction (Keuper et al. 2015), and average linkage.

Starting from single items, the two clusters with the highest sum of scores, or the highest mean,
merge for as long as that is positive and the constraints allow it. A cluster has the number of one
of its items. Priorities are upper bounds, and are checked when they come to the top.
"""

cimport cython
from libc.math cimport INFINITY

from corefx._core.base.interrupts cimport allow_interrupt
from corefx._core.base.types cimport i32, i64, u64
from corefx._core.clustering.graph cimport Row, ScoreGraph, count_at
from corefx._core.engine.model.partition cimport NONE

import numpy as np

cdef enum:
    EDGES_A_POP = 24    # a pop costs as much as this many edges do when the heap is rebuilt


def greedy_merges(ScoreGraph graph not None, bint average=False):
    """The merges in order, as two arrays: the cluster that stays, and the one that joins it."""
    cdef Merges merges = Merges(graph, average)
    if graph.dense:
        contract_matrix(merges)
    else:
        EdgeContraction(merges).run()
    return np.array(merges.kept[:merges.count]), np.array(merges.gone[:merges.count])


@cython.final
cdef class Merges:
    """The merges so far, and what the constraints need to know of each cluster."""

    cdef ScoreGraph graph
    cdef bint average
    cdef i32 count
    cdef i32[::1] kept, gone    # (n_items) by merge
    cdef i64[::1] masses        # (n_items) by cluster
    cdef i64[::1] first_entry   # (n_items) each cluster's list of entries in graph.sources
    cdef i64[::1] next_entry
    cdef i64[::1] source_seen   # (n_sources) the last `stamp` at which a source was met
    cdef i64 stamp

    def __init__(self, ScoreGraph graph, bint average):
        cdef i32 item
        cdef i64 entry
        self.graph = graph
        self.average = average
        self.kept = np.empty(graph.n_items, dtype=np.int32)
        self.gone = np.empty(graph.n_items, dtype=np.int32)
        self.masses = np.array(graph.masses, dtype=np.int64)
        self.first_entry = np.full(graph.n_items, NONE, dtype=np.int64)
        self.next_entry = np.empty(graph.sources.shape[0], dtype=np.int64)
        self.source_seen = np.zeros(graph.n_sources, dtype=np.int64)
        for item in range(graph.n_items if graph.n_sources else 0):
            for entry in range(graph.source_starts[item], graph.source_starts[item + 1]):
                self.next_entry[entry] = self.first_entry[item]
                self.first_entry[item] = entry

    cdef inline float priority(self, i32 one, i32 other, double listed, i64 count) noexcept nogil:
        cdef i64 pairs = self.masses[one] * self.masses[other]
        cdef double gain = self.graph.with_absent(listed, pairs - count)
        return <float>(gain / pairs if self.average else gain)

    cdef bint merge(self, i32 kept, i32 gone) noexcept nogil:
        # Returns False if the constraints forbid it, which they then do for good.
        cdef i64 last = NONE, entry = self.first_entry[kept]
        if self.masses[kept] + self.masses[gone] > self.graph.max_size:
            return False
        self.stamp += 1
        while entry != NONE:
            self.source_seen[self.graph.sources[entry]] = self.stamp
            entry = self.next_entry[entry]
        entry = self.first_entry[gone]
        while entry != NONE:
            if self.source_seen[self.graph.sources[entry]] == self.stamp:
                return False
            last = entry
            entry = self.next_entry[entry]
        if last != NONE:
            self.next_entry[last] = self.first_entry[kept]
            self.first_entry[kept] = self.first_entry[gone]
        self.masses[kept] += self.masses[gone]
        self.kept[self.count] = kept
        self.gone[self.count] = gone
        self.count += 1
        return True


cdef int contract_matrix(Merges merges) except -1:
    cdef i32 n_items = merges.graph.n_items, n_live = n_items
    cdef float[:, ::1] sums = np.array(merges.graph.scores).reshape(n_items, n_items)
    cdef i32[::1] live = np.arange(n_items, dtype=np.int32)
    # For every two live clusters, the bound of one of them is at least their priority.
    cdef float[::1] bounds = np.full(n_items, INFINITY, dtype=np.float32)
    cdef i32 at, top, kept, gone, partner
    cdef float best, priority
    cdef i64 turn = 0
    with nogil:
        while n_live > 1:
            turn += 1
            allow_interrupt(turn)
            top = 0
            best = 0
            for at in range(n_live):
                if bounds[at] > best:
                    top = at
                    best = bounds[at]
            if best == 0:
                break
            kept = live[top]
            partner = top
            best = 0
            for at in range(n_live):
                priority = sums[kept, live[at]]
                if merges.average:
                    priority = merges.priority(kept, live[at], priority, 0)
                if priority > best:
                    partner = at
                    best = priority
            if best < bounds[top]:
                bounds[top] = best
                continue
            gone = live[partner]
            if not merges.merge(kept, gone):
                sums[kept, gone] = -INFINITY
                sums[gone, kept] = -INFINITY
                continue
            bounds[top] = INFINITY
            n_live -= 1
            live[partner] = live[n_live]
            bounds[partner] = bounds[n_live]
            for at in range(n_live):
                sums[kept, live[at]] += sums[gone, live[at]]
                sums[live[at], kept] = sums[kept, live[at]]
            sums[kept, kept] = 0
    return 0


cdef struct Edge:
    i32[2] ends     # clusters; the first is NONE once the edge is gone
    i32[2] next     # for each end, the next of that cluster's edges, as 2 * edge + side
    float score
    i32 count
    float queued    # its priority in the heap, or 0


cdef struct Entry:
    float priority
    i32 edge


@cython.final
cdef class EdgeContraction:
    """The cluster with fewer edges hands them to the other, and parallel edges are added up."""

    cdef Merges merges
    cdef object memory
    cdef Edge* edges
    cdef i32 n_edges
    cdef i32[::1] head, degree  # (n_items) each cluster's list of edges, and its length
    # Edges by their ends, with linear probing. A slot may name an edge whose ends have changed,
    # and the table is rebuilt when it is half full.
    cdef i32[::1] table
    cdef i64 n_filled
    cdef int shift
    cdef Entry[::1] heap        # a binary max-heap, rebuilt when it is full or mostly stale
    cdef i64 height

    def __init__(self, Merges merges):
        cdef i64 room = merges.graph.starts[merges.graph.n_items] // 2 + 1
        if room >= 2**30:
            raise MemoryError
        cdef unsigned char[::1] memory = np.empty(room * sizeof(Edge), dtype=np.uint8)
        self.merges = merges
        self.memory = memory
        self.edges = <Edge*>&memory[0]
        self.head = np.full(merges.graph.n_items, NONE, dtype=np.int32)
        self.degree = np.zeros(merges.graph.n_items, dtype=np.int32)
        self.shift = 64 - int(3 * room).bit_length()
        self.table = np.full(1LL << (64 - self.shift), NONE, dtype=np.int32)
        self.heap = np.empty(2 * room, dtype=[("priority", np.float32), ("edge", np.int32)])

    cdef int run(self) except -1:
        cdef Entry top
        cdef Edge* edge
        cdef i32 side, n_stale = 0
        cdef i64 turn = 0
        with nogil:
            self.read_edges()
            self.rebuild_heap()
            while self.height:
                turn += 1
                allow_interrupt(turn)
                top = self.pop()
                edge = &self.edges[top.edge]
                if edge.ends[0] == NONE or edge.queued != top.priority:
                    n_stale += 1
                    if n_stale > self.n_edges // EDGES_A_POP:
                        n_stale = 0
                        self.rebuild_heap()
                    continue
                edge.queued = 0
                side = self.degree[edge.ends[0]] < self.degree[edge.ends[1]]
                if not self.priority(edge) >= top.priority:
                    self.offer(top.edge)
                elif self.merges.merge(edge.ends[side], edge.ends[1 - side]):
                    self.hand_over(edge.ends[side], edge.ends[1 - side])
                else:
                    edge.score = -INFINITY
        return 0

    cdef void read_edges(self) noexcept nogil:
        cdef i32 item, number
        cdef i64 at, slot
        cdef Row row
        for item in range(self.merges.graph.n_items):
            row = self.merges.graph.row(item)
            for at in range(row.length):
                if row.others[at] > item:
                    continue
                slot = self.slot_of(item, row.others[at])
                if self.table[slot] == NONE:
                    number = self.n_edges
                    self.n_edges += 1
                    self.n_filled += 1
                    self.table[slot] = number
                    self.edges[number].score = 0
                    self.edges[number].count = 0
                    self.link(number, 0, item)
                    self.link(number, 1, row.others[at])
                self.edges[self.table[slot]].score += row.scores[at]
                self.edges[self.table[slot]].count += count_at(row, at)

    cdef inline void link(self, i32 number, i32 side, i32 cluster) noexcept nogil:
        self.edges[number].ends[side] = cluster
        self.edges[number].next[side] = self.head[cluster]
        self.head[cluster] = 2 * number + side
        self.degree[cluster] += 1

    cdef inline i64 slot_of(self, i32 one, i32 other) noexcept nogil:
        # That of the edge between two clusters, or else a free one.
        cdef u64 key = <u64>min(one, other) << 32 | <u64>max(one, other)
        cdef i64 slot = (key * 0x9E3779B97F4A7C15ULL) >> self.shift
        cdef const i32* ends
        while self.table[slot] != NONE:
            ends = self.edges[self.table[slot]].ends
            if ((ends[0] == one) & (ends[1] == other)) | ((ends[0] == other) & (ends[1] == one)):
                break
            slot = (slot + 1) & (self.table.shape[0] - 1)
        return slot

    cdef void hand_over(self, i32 kept, i32 gone) noexcept nogil:
        cdef i32 number, side, other, half = self.head[gone]
        cdef Edge* edge
        cdef i64 slot
        while half != NONE:
            number = half >> 1
            side = half & 1
            edge = &self.edges[number]
            half = edge.next[side]
            other = edge.ends[1 - side]
            if edge.ends[0] == NONE or other == kept:
                edge.ends[0] = NONE
                continue
            if 2 * self.n_filled >= self.table.shape[0]:
                self.rebuild_table()
            slot = self.slot_of(kept, other)
            if self.table[slot] == NONE:
                self.table[slot] = number
                self.n_filled += 1
                self.link(number, side, kept)
            else:
                edge.ends[0] = NONE
                number = self.table[slot]
                self.edges[number].score += edge.score
                self.edges[number].count += edge.count
            self.offer(number)

    cdef void rebuild_table(self) noexcept nogil:
        cdef i32 number
        cdef const i32* ends
        self.table[:] = NONE
        self.n_filled = 0
        for number in range(self.n_edges):
            ends = self.edges[number].ends
            if ends[0] != NONE:
                self.table[self.slot_of(ends[0], ends[1])] = number
                self.n_filled += 1

    cdef inline float priority(self, const Edge* edge) noexcept nogil:
        return self.merges.priority(edge.ends[0], edge.ends[1], edge.score, edge.count)

    cdef inline void offer(self, i32 number) noexcept nogil:
        cdef float priority = self.priority(&self.edges[number])
        if not priority > self.edges[number].queued:
            return
        if self.height == self.heap.shape[0]:
            self.rebuild_heap()
            return
        self.edges[number].queued = priority
        self.height += 1
        self.sift_up(self.height - 1, Entry(priority, number))

    cdef void rebuild_heap(self) noexcept nogil:
        cdef i32 number
        self.height = 0
        for number in range(self.n_edges):
            if self.edges[number].ends[0] != NONE:
                self.edges[number].queued = 0
                self.offer(number)

    cdef inline void sift_up(self, i64 at, Entry entry) noexcept nogil:
        while at and self.heap[(at - 1) >> 1].priority < entry.priority:
            self.heap[at] = self.heap[(at - 1) >> 1]
            at = (at - 1) >> 1
        self.heap[at] = entry

    cdef inline Entry pop(self) noexcept nogil:
        # Floyd's way: the hole sinks to a leaf, and the last entry rises from there.
        cdef Entry top = self.heap[0]
        cdef i64 at = 0, child = 1
        self.height -= 1
        cdef Entry last = self.heap[self.height]
        self.heap[self.height].priority = -INFINITY
        while child < self.height:
            child += self.heap[child + 1].priority > self.heap[child].priority
            self.heap[at] = self.heap[child]
            at = child
            child = 2 * at + 1
        self.sift_up(at, last)
        return top
