cimport cython

from corefx._core.base.types cimport i8, i32, u8, u32
from corefx._core.learning.sparse cimport Gradient
from corefx._core.learning.updates cimport UpdateRule
from corefx._core.learning.weights cimport Weights
from corefx._core.text.words cimport Tokens


cdef extern from "text/classifier.h" nogil:
    enum: BLOCK     # the most decisions that are scored together
    int best_of(const float* scores, int count) noexcept


cdef enum:
    MAX_PLACES = 16
    MAX_MEASURES = 8
    MAX_ATOMS = 128
    MAX_FEATURES = 128
    MAX_CLASSES = 96
    NARROW = 4      # up to so many classes are summed across decisions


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
    cdef u32 places, measures           # a bit for each that a template reads
    cdef int shift
    cdef const i8[::1] frozen
    cdef float scale
    cdef UpdateRule rule
    cdef Weights weights
    cdef Gradient gradient

    # A frozen model's scores for up to BLOCK decisions: rows of NARROW or, if there are more
    # classes, of MAX_CLASSES. Up to a multiple of 8, it reads stale views and writes their rows.
    cdef void score_block(self, Tokens tokens, const View* views, i32 count,
                          float* scores) noexcept nogil
    cdef int check_mode(self, bint learns) except -1

    # Learning, one decision at a time. `extract` writes where each of the n_features runs starts,
    # and `score` one such row. Then `add` terms, and `step` along their sum, of score `margin`.
    cdef void extract(self, Tokens tokens, const View* view, i32* runs) noexcept nogil
    cdef void score(self, const i32* runs, float* scores) noexcept nogil
    cdef void add(self, const i32* runs, i32 label, double amount) noexcept nogil
    cdef void step(self, double margin) noexcept nogil


cdef inline i32 within(i32 token, i32 start, i32 end) noexcept nogil:
    # The token, or -1; without a branch.
    return token | -<i32>(<u32>(token - start) >= <u32>(end - start))


cdef inline u32 bucket(i32 count) noexcept nogil:
    # Exact up to 4, then ever coarser.
    return min(count, 5) + (count > 6) + (count > 9) + (count > 14) + (count > 24) + (count > 99)
