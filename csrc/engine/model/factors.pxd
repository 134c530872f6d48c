from corefx._core.base.types cimport i32
from corefx._core.engine.model.partition cimport Partition
from corefx._core.learning.sparse cimport Gradient


cdef class Factor:
    # One term of a partition's score, measured from the partition in which all items are alone.
    # A factor starts there, follows one partition, and sees every move that is applied to it.
    cdef readonly i32 n_items

    # Starts fetching what `delta` will read. Optional, and only ever a matter of speed.
    cdef void prefetch_move(self, Partition partition) noexcept nogil
    # The staged move's change of score; -inf forbids it.
    cdef double delta(self, Partition partition) noexcept nogil
    # Adds `sign` times the move's change of features. Called only after `delta`.
    cdef void add_gradient(self, Partition partition, Gradient gradient,
                           double sign) noexcept nogil
    # The move is about to be applied. Called only after a finite `delta`.
    cdef void accept(self, Partition partition) noexcept nogil
    # The weights have changed, so cached scores are stale. May come between `delta` and `accept`.
    cdef void reweigh(self) noexcept nogil
