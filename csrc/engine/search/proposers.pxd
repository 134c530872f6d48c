from corefx._core.base.rng cimport Rng
from corefx._core.base.types cimport i32
from corefx._core.engine.model.partition cimport Partition


cdef class Proposer:
    cdef readonly i32 n_items   # the size of problem it was made for; 0 if it suits any
    cdef readonly bint adapts   # whether `observe` is worth calling

    # Stages a move on a partition of at least two items and returns 1, or returns 0 to let the
    # step pass.
    cdef int propose(self, Partition partition, Rng* rng) except -1 nogil
    # log q(back) - log q(forth) for the staged move. Asked for only by exact walks, which
    # refuse a proposer that does not define it.
    cdef double log_ratio(self, Partition partition, Rng* rng) except? -1e300 nogil
    # The model's verdict on the staged move, before it is applied or discarded. Returns 0.
    cdef int observe(self, Partition partition, double delta) except -1 nogil


cdef class SingleFlip(Proposer):
    pass
