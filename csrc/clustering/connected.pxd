cimport cython

from corefx._core.base.types cimport i32, i64
from corefx._core.clustering.graph cimport ScoreGraph
from corefx._core.engine.model.factors cimport Factor
from corefx._core.engine.model.partition cimport Partition


@cython.final
cdef class Connected(Factor):
    cdef ScoreGraph graph
    cdef i32[::1] queue     # (n_items)
    cdef i64[::1] state     # (n_items) `stamp` if sought, `stamp + 1` if reached; else lower
    cdef i64 stamp

    cdef bint source_holds(self, Partition partition) noexcept nogil
    cdef bint target_holds(self, Partition partition) noexcept nogil
    cdef bint reaches(self, Partition partition, i32 cluster, i32 queued, i32 sought) noexcept nogil
