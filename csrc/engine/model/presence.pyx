"""The "exists" aggregate of sparse features, of which there are too many to summarize each."""

cimport cython
from libc.math cimport INFINITY

from corefx._core.base.hashing cimport combine
from corefx._core.base.types cimport i32, i64, u64
from corefx._core.engine.model.factors cimport Factor
from corefx._core.engine.model.pairs cimport PairFeatures, PairGraph
from corefx._core.engine.model.partition cimport ChangedPairs, Pair, Partition
from corefx._core.learning.sparse cimport Gradient

import numpy as np


cdef struct Cell:
    i64 key     # 0 if the cell was never used
    i64 count


CELL = np.dtype([("key", np.int64), ("count", np.int64)])


@cython.final
@cython.internal
cdef class Counts:
    """How often each feature occurs in each cluster: a hash table that grows."""

    cdef Cell[::1] cells
    cdef i64 used

    def __init__(self):
        self.cells = np.zeros(1024, dtype=CELL)

    cdef inline Cell* find(self, i64 key) noexcept nogil:
        cdef u64 mask = self.cells.shape[0] - 1, slot = (combine(0, key) >> 24) & mask
        while self.cells[slot].key != key and self.cells[slot].key:
            slot = (slot + 1) & mask
        return &self.cells[slot]

    cdef inline void add(self, i64 key, i64 change) noexcept nogil:
        cdef Cell* cell = self.find(key)
        self.used += cell.key == 0
        cell[0] = Cell(key, cell.count + change)

    cdef inline bint reserve(self, i64 more) noexcept nogil:
        return 2 * (self.used + more) <= self.cells.shape[0] or self.rebuild(more)

    cdef bint rebuild(self, i64 more) noexcept with gil:
        cdef Cell[::1] live
        cdef i64 index
        try:
            live = np.asarray(self.cells)[np.asarray(self.cells)["count"] != 0]
            self.cells = np.zeros(2 ** int(4 * (len(live) + more)).bit_length(), dtype=CELL)
        except MemoryError:
            return False
        self.used = 0
        for index in range(live.shape[0]):
            self.add(live[index].key, live[index].count)
        return True


cdef inline i64 key_of(i64 cluster, i32 feature) noexcept nogil:
    return (cluster + 1) << 32 | feature


@cython.final
cdef class Presence(Factor):
    """Each cluster scores, once, every flag that any of the graph's pairs within it has."""

    cdef PairGraph graph
    cdef PairFeatures features
    cdef ChangedPairs changed
    cdef const float[::1] weights
    cdef i32 offset
    cdef Counts counts
    # How many occurrences of each flag the staged move's source loses, and its target gains.
    cdef Gradient lost, gained
    cdef i32[::1] flags

    def __init__(self, ChangedPairs changed not None, PairFeatures features not None,
                 const float[::1] weights not None, i32 offset):
        self.graph, self.changed, self.features = changed.graph, changed, features
        self.n_items, self.weights, self.offset = self.graph.n_items, weights, offset
        self.counts = Counts()
        self.lost, self.gained = Gradient(features.n_weights), Gradient(features.n_weights)
        self.flags = np.empty(features.max_features + 1, dtype=np.int32)

    cdef double delta(self, Partition partition) noexcept nogil:
        cdef i64 index
        self.lost.clear()
        self.gained.clear()
        self.changed.find(partition)
        for index in range(self.changed.count):
            self.count(self.changed.pairs[index], index >= self.changed.n_joined,
                       index < self.changed.n_joined)
        self.count_moved(partition)
        # `accept` cannot fail, so a move that there is no memory to record is not made.
        if not self.counts.reserve(self.gained.count):
            return -INFINITY
        return self.terms(partition, None, 0)

    cdef void count_moved(self, Partition partition) noexcept nogil:
        # The pairs within the moved items change clusters with them.
        cdef i32 index, earlier, first, second
        cdef i64 pair
        for index in range(partition.move.count):
            if self.graph.complete:
                for earlier in range(index):
                    first = min(partition.moved[earlier], partition.moved[index])
                    second = max(partition.moved[earlier], partition.moved[index])
                    self.count(Pair(first, second, self.graph.starts[second] + first), True, True)
                continue
            second = partition.moved[index]
            for pair in range(self.graph.starts[second], self.graph.starts[second + 1]):
                first = self.graph.candidates[pair]
                if partition.after[first] != partition.label[first]:
                    self.count(Pair(first, second, pair), True, True)

    cdef inline void count(self, Pair pair, bint is_lost, bint is_gained) noexcept nogil:
        cdef i32 entry
        for entry in range(self.features.flags(pair.first, pair.second, pair.number,
                                               &self.flags[0])):
            if is_lost:
                self.lost.add(self.flags[entry], 1)
            if is_gained:
                self.gained.add(self.flags[entry], 1)

    cdef double terms(self, Partition partition, Gradient gradient, double sign) noexcept nogil:
        cdef i32 entry, flag
        cdef double change = 0
        for entry in range(self.lost.count):
            flag = self.lost.indices[entry]
            if self.counts.find(key_of(partition.move.source, flag)).count == (
                    self.lost.values[entry]):
                change -= self.term(flag, gradient, -sign)
        for entry in range(self.gained.count):
            flag = self.gained.indices[entry]
            if self.counts.find(key_of(partition.move.target, flag)).count == 0:
                change += self.term(flag, gradient, sign)
        return change

    cdef inline double term(self, i32 flag, Gradient gradient, double sign) noexcept nogil:
        if gradient is not None:
            gradient.add(self.offset + flag, sign)
        return self.weights[self.offset + flag]

    cdef void add_gradient(self, Partition partition, Gradient gradient,
                           double sign) noexcept nogil:
        self.terms(partition, gradient, sign)

    cdef void accept(self, Partition partition) noexcept nogil:
        cdef i32 entry
        for entry in range(self.lost.count):
            self.counts.add(key_of(partition.move.source, self.lost.indices[entry]),
                            -<i64>self.lost.values[entry])
        for entry in range(self.gained.count):
            self.counts.add(key_of(partition.move.target, self.gained.indices[entry]),
                            <i64>self.gained.values[entry])
