cimport cython

from corefx._core.base.types cimport i32, i64


cdef class PairFeatures:
    # What a model sees of two items, first < second. `pair` is their number in the problem's
    # pair graph: stored features are found by it, computed ones by the items.
    cdef readonly i32 n_items
    cdef readonly i32 max_features     # the room that `sparse` needs
    cdef readonly i32 n_weights         # every index from `sparse` is below this
    cdef readonly i32 n_measures

    # Writes the pair's weighted features and returns how many. An index may repeat.
    cdef i32 sparse(self, i32 first, i32 second, i64 pair, i32* indices,
                    float* values) noexcept nogil
    # Writes the indices of the features whose presence in a cluster counts, and returns how many.
    cdef i32 flags(self, i32 first, i32 second, i64 pair, i32* indices) noexcept nogil
    # Writes the n_measures values that set-wise factors aggregate: each in [0, 1], or
    # negative where the measure is not relevant to this pair.
    cdef void measures(self, i32 first, i32 second, i64 pair, float* values) noexcept nogil
    # A hint that `measures` will soon be asked for this pair.
    cdef void prefetch_measures(self, i64 pair) noexcept nogil


@cython.final
cdef class FeatureRows:
    # Sparse features in CSR form, checked on construction.
    cdef readonly i64 n_rows
    cdef readonly i32 n_weights
    cdef readonly i32 longest
    cdef bint binary    # every value is 1, so none need be read
    cdef const i64[::1] starts
    cdef const i32[::1] indices
    cdef const float[::1] values


@cython.final
cdef class StoredPairs(PairFeatures):
    cdef readonly FeatureRows rows
    cdef const float[:, ::1] table


@cython.final
cdef class PairGraph:
    # The pairs that a model looks at. Those of `item` with earlier items are numbered from
    # starts[item] to starts[item + 1]. A complete graph stores nothing else.
    cdef readonly i32 n_items
    cdef readonly i64 n_pairs
    cdef readonly bint complete
    cdef const i64[::1] starts
    cdef const i32[::1] candidates
    # A sparse graph lists each pair under both its items: `item` has the slots from
    # slots[item] to slots[item + 1], with its earlier neighbours first.
    cdef i64[::1] slots
    cdef i32[::1] neighbour
    cdef i32[::1] pair

    cdef inline i32 first_of(self, i64 pair, i32 second) noexcept nogil:
        return <i32>(pair - self.starts[second]) if self.complete else self.candidates[pair]

    cdef inline i64 later_slots(self, i32 item) noexcept nogil:
        return self.slots[item] + self.starts[item + 1] - self.starts[item]

    cdef bint count_slots(self) noexcept nogil
    cdef bint fill_slots(self, i64[::1] cursor) noexcept nogil
