cimport cython
from libc.stdint cimport uint16_t

from corefx._core.base.types cimport i32, i64
from corefx._core.engine.model.factors cimport Factor
from corefx._core.engine.model.pairs cimport FeatureRows, PairFeatures, PairGraph
from corefx._core.engine.model.partition cimport ChangedPairs, Partition
from corefx._core.learning.sparse cimport Gradient


cdef struct Cached:
    double score
    i64 epoch


@cython.final
cdef class LinearScores:
    # Features times weights, plus a fixed prior, for each pair.
    # A pair is scored when it is first asked for, and again only after `epoch` has changed.
    cdef readonly PairGraph graph
    cdef PairFeatures features
    cdef FeatureRows stored     # the pair features' rows, if they can be read in place
    cdef const uint16_t[:, ::1] packed  # ... and their packed form, if they have one
    cdef bint is_packed
    cdef const float[::1] pair_prior
    cdef bint has_pair_prior
    cdef const float[::1] weights
    cdef i32 offset             # where these features' weights start
    cdef Cached* cached
    cdef i64[::1] cache_memory
    cdef i64 epoch
    cdef i32[::1] indices
    cdef float[::1] values

    cdef inline double of_pair(self, i32 first, i32 second, i64 pair) noexcept nogil:
        if self.cached[pair].epoch != self.epoch:
            self.cached[pair] = Cached(self.compute(first, second, pair), self.epoch)
        return self.cached[pair].score

    cdef double compute(self, i32 first, i32 second, i64 pair) noexcept nogil
    cdef double of_packed(self, i64 pair) noexcept nogil
    cdef double of_row(self, FeatureRows rows, i64 row) noexcept nogil
    cdef void prefetch_pair(self, i64 pair) noexcept nogil
    cdef void add_pair(self, i32 first, i32 second, i64 pair, Gradient gradient,
                       double sign) noexcept nogil


cdef class BestLinks(Factor):
    # Each item's link: its best pair with an earlier item of its cluster, or NONE if it is new.
    cdef PairGraph graph
    cdef ChangedPairs changed
    cdef const float[::1] pair_scores   # fixed; they choose the links
    cdef double stray_penalty
    cdef i64[::1] link
    # What `delta` found: relinked[:n_relinked] would take the links new_link[:n_relinked].
    cdef i32[::1] relinked
    cdef i64[::1] new_link
    cdef i32 n_relinked
    cdef i64[::1] seen

    # What it is worth for `item` to have `link`.
    cdef double value(self, i32 item, i64 link) noexcept nogil
    cdef i64 link_after(self, Partition partition, i32 item) noexcept nogil
    # Stages the move to `target` of `item` and all that link to it, directly or not. Returns
    # False, with nothing staged, if that is no change or the branch is very large.
    cdef bint stage_branch(self, Partition partition, i32 item, i32 target) noexcept nogil
    cdef void take_children(self, Partition partition, i32 item) noexcept nogil
