"""The constraint that a sparse graph's edges connect each cluster, by breadth-first search.

Every cluster is connected before a move, so only the ends of the edges that it cuts are sought.
"""

cimport cython
from libc.math cimport INFINITY

from corefx._core.clustering.graph cimport Row

import numpy as np


@cython.final
cdef class Connected(Factor):
    """Forbids the moves that would leave a cluster in pieces."""

    def __init__(self, ScoreGraph graph not None):
        self.n_items = graph.n_items
        self.graph = graph
        self.queue = np.empty(graph.n_items, dtype=np.int32)
        self.state = np.zeros(graph.n_items, dtype=np.int64)

    cdef double delta(self, Partition partition) noexcept nogil:
        return 0 if self.target_holds(partition) and self.source_holds(partition) else -INFINITY

    cdef bint source_holds(self, Partition partition) noexcept nogil:
        cdef i32 index, other, sought = 0
        cdef i64 edge
        cdef Row row
        self.stamp += 2
        for index in range(partition.move.count):
            row = self.graph.row(partition.moved[index])
            for edge in range(row.length):
                other = row.others[edge]
                if (partition.after[other] == partition.move.source
                        and self.state[other] < self.stamp):
                    self.state[other] = self.stamp
                    self.queue[0] = other
                    sought += 1
        if sought < 2:
            return True
        self.state[self.queue[0]] = self.stamp + 1
        return self.reaches(partition, partition.move.source, 1, sought - 1)

    cdef bint target_holds(self, Partition partition) noexcept nogil:
        # The search starts from the moved items that touch the target, or any one if it is empty.
        cdef i32 index, item, queued = 0
        cdef bint touches
        cdef i64 edge
        cdef Row row
        self.stamp += 2
        for index in range(partition.move.count):
            item = partition.moved[index]
            row = self.graph.row(item)
            touches = index == 0 and partition.opens_target()
            for edge in range(row.length):
                touches |= partition.label[row.others[edge]] == partition.move.target
            self.state[item] = self.stamp + touches
            self.queue[queued] = item
            queued += touches
        return self.reaches(partition, partition.move.target, queued, partition.move.count - queued)

    cdef bint reaches(self, Partition partition, i32 cluster, i32 queued,
                      i32 sought) noexcept nogil:
        cdef i32 other, index = 0
        cdef i64 edge
        cdef Row row
        while sought and index < queued:
            row = self.graph.row(self.queue[index])
            for edge in range(row.length):
                other = row.others[edge]
                if partition.after[other] == cluster and self.state[other] <= self.stamp:
                    sought -= self.state[other] == self.stamp
                    self.state[other] = self.stamp + 1
                    self.queue[queued] = other
                    queued += 1
            index += 1
        return sought == 0
