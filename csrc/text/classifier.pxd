cimport cython

from corefx._core.base.types cimport i8, i32, u8, u32
from corefx._core.learning.sparse cimport Gradient
from corefx._core.learning.updates cimport UpdateRule
from corefx._core.learning.weights cimport Weights
from corefx._core.text.words cimport Tokens


cdef enum:
    MAX_PLACES = 24
    MAX_MEASURES = 8
    MAX_ATOMS = 128
    MAX_FEATURES = 128
    MAX_CLASSES = 96
    NARROW = 3      # up to so many classes are summed without a loop over them


cdef struct View:
    # What one decision may look at: tokens (-1 for none) and numbers.
    i32[MAX_PLACES] place
    u32[MAX_MEASURES] measure


@cython.final
cdef class Linear:
    # Hashed features, each with a run of weights, one for each class. Runs start anywhere and may
    # overlap, so the many zeros in one feature's run leave room for other features.
    # It is frozen (bytes, safe to share) or learning (the engine's weights, for one thread).
    cdef readonly i32 n_classes, n_features
    cdef const u8[:, ::1] reads         # the (place, attribute) of each atom after the measures
    cdef const u8[:, ::1] templates     # four atoms each; atom 0 is always zero
    cdef int shift
    cdef const i8[::1] frozen
    cdef float scale
    cdef const char* first_weight       # of either kind, for prefetching
    cdef UpdateRule rule
    cdef Weights weights
    cdef Gradient gradient

    # Writes where each of the n_features runs starts.
    cdef void extract(self, Tokens tokens, const View* view, i32* runs) noexcept nogil
    # Writes max(n_classes, NARROW) scores.
    cdef void score(self, const i32* runs, float* scores) noexcept nogil

    # Learning: `add` terms, then `step` along their sum, whose score is `margin`.
    cdef void add(self, const i32* runs, i32 label, double amount) noexcept nogil
    cdef void step(self, double margin) noexcept nogil


cdef inline i32 within(i32 token, i32 start, i32 end) noexcept nogil:
    return token if start <= token < end else -1


cdef inline u32 bucket(i32 count) noexcept nogil:
    # Exact up to 4, then ever coarser.
    if count < 5:
        return count
    return 5 + (count > 6) + (count > 9) + (count > 14) + (count > 24) + (count > 99)
