from corefx._core.types cimport i32, i64


cdef class PairFeatures:
    # What a model sees of two items, first < second. `pair` is their number in the problem's
    # pair graph: stored features are found by it, computed ones by the items.
    cdef readonly i32 n_items
    cdef readonly i32 most_features     # the room that `sparse` needs
    cdef readonly i32 n_weights         # every index from `sparse` is below this
    cdef readonly i32 n_measures

    # Writes the pair's weighted features and returns how many. An index may repeat.
    cdef i32 sparse(self, i32 first, i32 second, i64 pair, i32* indices,
                    float* values) noexcept nogil
    # Writes the n_measures values that set-wise factors aggregate: each in [0, 1], or
    # negative where the measure is not relevant to this pair.
    cdef void measures(self, i32 first, i32 second, i64 pair, float* values) noexcept nogil
