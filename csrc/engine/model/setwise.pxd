from corefx._core.base.types cimport i32, i64
from corefx._core.engine.model.factors cimport Factor
from corefx._core.engine.model.partition cimport Partition
from corefx._core.learning.sparse cimport Gradient


cdef class ClusterFactor(Factor):
    cdef const float[::1] weights
    cdef i32 offset
    cdef double[::1] scores     # of each row
    cdef i64[::1] scored_in     # the epoch of each score
    cdef i64 epoch

    cdef void summarize(self, Partition partition) noexcept nogil
    cdef double describe(self, i32 row, Gradient gradient, double sign) noexcept nogil
    cdef void copy_row(self, i32 origin, i32 destination) noexcept nogil


cdef inline double term(ClusterFactor factor, i32 index, double value, Gradient gradient,
                        double sign) noexcept nogil:
    if gradient is not None:
        gradient.add(factor.offset + index, sign * value)
    return factor.weights[factor.offset + index] * value
