"""The contract between feature extraction and the engine."""


cdef class PairFeatures:
    """Pairs without any feature; subclasses supply sparse features, measures or both."""

    cdef i32 sparse(self, i32 first, i32 second, i64 pair, i32* indices,
                    float* values) noexcept nogil:
        return 0

    cdef void measures(self, i32 first, i32 second, i64 pair, float* values) noexcept nogil:
        pass
