# cython: language_level=3, boundscheck=False, wraparound=False, initializedcheck=False
"""The proposer and signal of plugins.py, compiled against corefx's .pxd files.

That interface is unstable: compile again for each release. Nothing checks a compiled move.
Build with: cythonize -i compiled_plugins.pyx
"""

from libc.math cimport log

from corefx._core.base.rng cimport Rng, next_below
from corefx._core.base.types cimport i32
from corefx._core.engine.model.partition cimport NONE, Partition
from corefx._core.engine.search.proposers cimport Proposer
from corefx._core.engine.training.signals cimport Signal


cdef class Follow(Proposer):
    """A random item follows another into its cluster or, if it draws itself, leaves."""

    cdef int propose(self, Partition partition, Rng* rng) except -1 nogil:
        cdef i32 item = next_below(rng, partition.n_items)
        cdef i32 leader = next_below(rng, partition.n_items)
        cdef i32 source = partition.label[item], target = partition.label[leader]
        if leader == item and partition.size[source] > 1:
            target = partition.empty_cluster()
        if target == source:    # a staged move must change the partition
            return 0
        partition.begin(source, target)
        partition.take(item)
        return 1

    cdef double log_ratio(self, Partition partition, Rng* rng) except? -1e300 nogil:
        cdef double forth = max(partition.size[partition.move.target], 1)
        cdef double back = max(partition.size[partition.move.source] - 1, 1)
        return log(back) - log(forth)


cdef class Cautious(Signal):
    """Each rightly joined pair earns 1, and each wrongly joined one loses `cost`."""

    cdef const i32[::1] gold
    cdef double cost

    def __init__(self, const i32[::1] gold not None, double cost=3.0):
        self.n_items, self.gold, self.cost = <i32>gold.shape[0], gold, cost

    cdef double delta(self, Partition partition) except? -1e300 nogil:
        return (self.worth(partition, partition.move.target)
                - self.worth(partition, partition.move.source))

    cdef double worth(self, Partition partition, i32 cluster) noexcept nogil:
        # Of the pairs between the moved items and those that stay in `cluster`.
        cdef double total = 0
        cdef bint right
        cdef i32 index, other = partition.head[cluster]
        while other != NONE:
            if partition.after[other] == cluster:
                for index in range(partition.move.count):
                    right = self.gold[partition.moved[index]] == self.gold[other]
                    total += 1 if right else -self.cost
            other = partition.next[other]
        return total
