cimport cython

from corefx._core.base.types cimport i32
from corefx._core.engine.model.factors cimport Factor
from corefx._core.engine.model.partition cimport Partition
from corefx._core.entities.census cimport Census
from corefx._core.learning.sparse cimport Gradient


cdef enum:
    MAX_SET = 32    # variants of one character


cdef struct NameModel:
    const Census* census
    const float* weights
    float* link_scores      # by tie: of the shorter name's standing for the fuller
    float* context_scores   # ... and of how the two are used


# Sets the scores of the ties from the weights.
cdef void score_ties(NameModel* model) noexcept nogil
# The score of some variants' being one character, which is 0 for one alone; -inf forbids it.
cdef double score_set(const NameModel* model, const i32* members, i32 count, Gradient gradient,
                      double sign) noexcept nogil


@cython.final
cdef class NameSets(Factor):
    cdef NameModel* model   # borrowed from an arena: NULL once that may have been reset
    cdef i32[::1] variants  # by item
    cdef double[::1] scores     # by cluster
    cdef double source_score, target_score
    cdef bint is_stale
    cdef readonly object items_of_mentions

    cdef double side(self, Partition partition, i32 cluster, bint is_after, Gradient gradient,
                     double sign) noexcept nogil
