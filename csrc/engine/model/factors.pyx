"""The terms of a partition's score that need no weights: fixed pair scores and constraints."""

cimport cython
from libc.math cimport INFINITY

from corefx._core.base.prefetch cimport prefetch
from corefx._core.base.types cimport i64
from corefx._core.engine.model.pairs cimport PairGraph
from corefx._core.engine.model.partition cimport NONE, Move

import numpy as np


cdef class Factor:
    """The term that is always zero, and the base of all others."""

    def __init__(self, i32 n_items):
        self.n_items = n_items

    cdef void prefetch_move(self, Partition partition) noexcept nogil:
        pass

    cdef double delta(self, Partition partition) noexcept nogil:
        return 0

    cdef void add_gradient(self, Partition partition, Gradient gradient,
                           double sign) noexcept nogil:
        pass

    cdef void accept(self, Partition partition) noexcept nogil:
        pass

    cdef void reweigh(self) noexcept nogil:
        pass

    def __add__(self, Factor other not None):
        return Sum(self, other)


@cython.final
cdef class Sum(Factor):
    """Two factors as one. The second is not asked about a move that the first forbids."""

    cdef Factor left, right

    def __init__(self, Factor left not None, Factor right not None):
        if left.n_items != right.n_items:
            raise ValueError("the factors of a sum must have the same items")
        self.n_items, self.left, self.right = left.n_items, left, right

    cdef void prefetch_move(self, Partition partition) noexcept nogil:
        self.left.prefetch_move(partition)
        self.right.prefetch_move(partition)

    cdef double delta(self, Partition partition) noexcept nogil:
        cdef double change = self.left.delta(partition)
        return change if change == -INFINITY else change + self.right.delta(partition)

    cdef void add_gradient(self, Partition partition, Gradient gradient,
                           double sign) noexcept nogil:
        self.left.add_gradient(partition, gradient, sign)
        self.right.add_gradient(partition, gradient, sign)

    cdef void accept(self, Partition partition) noexcept nogil:
        self.left.accept(partition)
        self.right.accept(partition)

    cdef void reweigh(self) noexcept nogil:
        self.left.reweigh()
        self.right.reweigh()


@cython.final
cdef class Priced(Factor):
    """A factor without weights that counts things, times their price; -inf forbids them."""

    cdef Factor count
    cdef double price

    def __init__(self, Factor count not None, double price):
        self.n_items, self.count, self.price = count.n_items, count, price

    cdef double delta(self, Partition partition) noexcept nogil:
        cdef double change = self.count.delta(partition)
        return change * self.price if change != 0 else 0

    cdef void accept(self, Partition partition) noexcept nogil:
        self.count.accept(partition)


@cython.final
cdef class Scaled(Factor):
    """A factor whose features are all `scale` times as large, so that it learns more slowly."""

    cdef Factor factor
    cdef double scale

    def __init__(self, Factor factor not None, double scale):
        self.n_items = factor.n_items
        self.factor = factor
        self.scale = scale

    cdef void prefetch_move(self, Partition partition) noexcept nogil:
        self.factor.prefetch_move(partition)

    cdef double delta(self, Partition partition) noexcept nogil:
        return self.scale * self.factor.delta(partition)

    cdef void add_gradient(self, Partition partition, Gradient gradient,
                           double sign) noexcept nogil:
        self.factor.add_gradient(partition, gradient, self.scale * sign)

    cdef void accept(self, Partition partition) noexcept nogil:
        self.factor.accept(partition)

    cdef void reweigh(self) noexcept nogil:
        self.factor.reweigh()


@cython.final
cdef class DensePairSum(Factor):
    """The sum of `scores` over the pairs in one cluster. It is symmetric with a zero diagonal."""

    cdef readonly const float[:, ::1] scores

    def __init__(self, const float[:, ::1] scores not None):
        if scores.shape[0] != scores.shape[1]:
            raise ValueError("pair scores must be square")
        self.n_items, self.scores = <i32>scores.shape[0], scores

    cdef double delta(self, Partition partition) noexcept nogil:
        cdef Move move = partition.move
        cdef double change = 0
        cdef i32 index, item = partition.moved[0], other = partition.head[move.target]
        if move.count == 1:
            return self.pull(partition, item, move.target) - self.pull(partition, item, move.source)
        for index in range(move.count):
            change += self.pull(partition, partition.moved[index], move.target)
        if partition.empties_source():
            return change
        other = partition.head[move.source]
        while other != NONE:
            if partition.after[other] == move.source:
                for index in range(move.count):
                    change -= self.scores[other, partition.moved[index]]
            other = partition.next[other]
        return change

    cdef inline double pull(self, Partition partition, i32 item, i32 cluster) noexcept nogil:
        cdef double total = 0
        cdef i32 other = partition.head[cluster]
        while other != NONE:
            total += self.scores[item, other]
            other = partition.next[other]
        return total


@cython.final
cdef class SparsePairSum(Factor):
    """The sum of finite `scores`, given by slot, over a sparse graph's pairs in one cluster."""

    cdef PairGraph graph
    cdef const float[::1] scores

    def __init__(self, PairGraph graph not None, const float[::1] scores not None):
        if graph.complete or scores.shape[0] != 2 * graph.n_pairs:
            raise ValueError("there must be one score for each slot of a sparse graph")
        self.n_items, self.graph, self.scores = graph.n_items, graph, scores

    cdef double delta(self, Partition partition) noexcept nogil:
        cdef double change = 0
        cdef i32 index, item
        cdef i64 slot
        if partition.move.count == 1:
            return self.single_delta(partition)
        # The moved items may lie far apart in a large graph, so their cache misses are overlapped.
        for index in range(partition.move.count):
            self.prefetch_scores(partition.moved[index])
        for index in range(partition.move.count):
            item = partition.moved[index]
            for slot in range(self.graph.slots[item], self.graph.slots[item + 1]):
                change += self.scores[slot] * joining(partition, item, self.graph.neighbour[slot])
        return change

    cdef inline double single_delta(self, Partition partition) noexcept nogil:
        cdef Move move = partition.move
        cdef double change = 0
        cdef i32 label, item = partition.moved[0]
        cdef i64 slot
        # The guided proposer takes items in turn.
        self.prefetch_scores(min(item + 2, self.n_items - 1))
        for slot in range(self.graph.slots[item], self.graph.slots[item + 1]):
            # Arithmetic, as a branch on the label could not be predicted.
            label = partition.label[self.graph.neighbour[slot]]
            change += self.scores[slot] * ((label == move.target) - (label == move.source))
        return change

    cdef inline void prefetch_scores(self, i32 item) noexcept nogil:
        cdef i64 first = self.graph.slots[item], last = self.graph.slots[item + 1] - 1
        if first <= last:
            prefetch(&self.scores[first])
            prefetch(&self.scores[last])


cdef inline i32 joining(Partition partition, i32 item, i32 other) noexcept nogil:
    # 1 if the staged move brings the moved `item` to `other`, -1 if it parts them, or else 0.
    cdef i32 label = partition.label[other]
    # Outside the source `after` is of no interest, so the item's own, which is at hand, is read.
    cdef i32 after = partition.after[item + (label == partition.move.source) * (other - item)]
    return (label == partition.move.target) - (after == partition.move.source)


@cython.final
cdef class AbsentPairs(Factor):
    """Counts the pairs in one cluster that a sparse graph leaves out."""

    cdef PairGraph graph

    def __init__(self, PairGraph graph not None):
        if graph.complete:
            raise ValueError("only a sparse graph leaves pairs out")
        self.n_items, self.graph = graph.n_items, graph

    cdef double delta(self, Partition partition) noexcept nogil:
        cdef Move move = partition.move
        cdef i32 index, item
        cdef i64 slot, left_behind = partition.size[move.source] - move.count
        cdef i64 change = move.count * (partition.size[move.target] - left_behind)
        for index in range(move.count if move.count > 1 else 0):
            item = partition.moved[index]
            for slot in range(self.graph.slots[item], self.graph.slots[item + 1]):
                prefetch(&partition.label[self.graph.neighbour[slot]])
        for index in range(move.count):
            item = partition.moved[index]
            for slot in range(self.graph.slots[item], self.graph.slots[item + 1]):
                change -= joining(partition, item, self.graph.neighbour[slot])
        return change


@cython.final
cdef class Mass(Factor):
    """For items that each stand for `masses` records: a `score` for every two records of
    different items in one cluster, and a `limit` on a cluster's records."""

    cdef const i64[::1] masses
    cdef i64[::1] totals
    cdef double score
    cdef i64 limit, moved

    def __init__(self, const i64[::1] masses not None, double score, i64 limit):
        self.n_items, self.masses, self.totals = <i32>masses.shape[0], masses, np.array(masses)
        self.score, self.limit = score, limit

    cdef double delta(self, Partition partition) noexcept nogil:
        cdef Move move = partition.move
        cdef i32 index
        self.moved = 0
        for index in range(move.count):
            self.moved += self.masses[partition.moved[index]]
        if self.totals[move.target] + self.moved > self.limit:
            return -INFINITY
        cdef i64 left_behind = self.totals[move.source] - self.moved
        return self.score * self.moved * (self.totals[move.target] - left_behind)

    cdef void accept(self, Partition partition) noexcept nogil:
        self.totals[partition.move.source] -= self.moved
        self.totals[partition.move.target] += self.moved


@cython.final
cdef class OnePerSource(Factor):
    """Forbids two items with a source in common to share a cluster.

    The sources of each item are a CSR row, checked by the caller, of numbers below `n_sources`.
    """

    cdef const i64[::1] starts
    cdef const i32[::1] sources
    cdef i64[::1] seen      # the serial of the last move that took an item of each source

    def __init__(self, const i64[::1] starts not None, const i32[::1] sources not None,
                 i32 n_sources):
        self.n_items, self.starts, self.sources = <i32>starts.shape[0] - 1, starts, sources
        self.seen = np.zeros(n_sources, dtype=np.int64)

    cdef double delta(self, Partition partition) noexcept nogil:
        cdef i32 index, item
        cdef i64 entry
        for index in range(partition.move.count):
            item = partition.moved[index]
            for entry in range(self.starts[item], self.starts[item + 1]):
                self.seen[self.sources[entry]] = partition.serial
        item = partition.head[partition.move.target]
        while item != NONE:
            for entry in range(self.starts[item], self.starts[item + 1]):
                if self.seen[self.sources[entry]] == partition.serial:
                    return -INFINITY
            item = partition.next[item]
        return 0
