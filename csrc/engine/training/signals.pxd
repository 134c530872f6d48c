from corefx._core.base.types cimport i32
from corefx._core.engine.model.partition cimport Partition


cdef class Signal:
    # How well a partition agrees with the gold one, for training only. Like a factor, a signal
    # starts with every item alone and sees each move that is applied.
    cdef readonly i32 n_items

    # The staged move's gain in agreement: exactly 0 for a tie.
    cdef double delta(self, Partition partition) except? -1e300 nogil
    # The move is about to be applied. Called only after `delta`. Returns 0.
    cdef int accept(self, Partition partition) except -1 nogil
