"""The multi-class linear model behind the tagger, the parser and the mention detector."""

cimport cython
from libc.math cimport sqrtf
from libc.string cimport memcpy, memset

from corefx._core.base.hashing cimport scramble
from corefx._core.base.prefetch cimport prefetch
from corefx._core.base.types cimport i16, u64
from corefx._core.learning.sparse cimport Sparse

import numpy as np


cdef extern from "base/classifier_sums.h" nogil:
    void sum_bytes(i16* totals, const i8* weights, const i32* runs, int n_runs, int length) noexcept
    void add_floats(float* totals, const float* run, int length) noexcept


cdef u64[MAX_ATOMS] multipliers = [scramble(atom + 1) | 1 for atom in range(MAX_ATOMS)]


cdef inline u32 hash_atom(u32 value, Py_ssize_t atom) noexcept nogil:
    return (value + 1ULL) * multipliers[atom] >> 32


LIMITS = {"measures": MAX_MEASURES, "atoms": MAX_ATOMS, "features": MAX_FEATURES,
          "classes": MAX_CLASSES}


cdef class AdaGrad(UpdateRule):
    """Steps along every gradient, more slowly for weights that have moved much."""

    cdef float rate
    cdef float[::1] travelled

    def __init__(self, Weights weights not None, float rate, float inertia):
        super().__init__(weights)
        self.rate = rate
        self.travelled = np.full(weights.size, inertia, dtype=np.float32)

    cdef bint may_update(self, double margin) noexcept nogil:
        return True

    cdef bint update(self, Sparse gradient, double margin) noexcept nogil:
        cdef i32 entry, index
        cdef float value
        for entry in range(gradient.count):
            index, value = gradient.indices[entry], <float>gradient.values[entry]
            self.travelled[index] += value * value
            self.weights.add(index, self.rate * value / sqrtf(self.travelled[index]))
        return True


@cython.final
cdef class Linear:
    """`weights` are bytes to multiply by `scale`, or the update rule of weights to learn.

    There are a power of two of them, and then LIMITS["classes"] more. The caller has checked
    that, and the templates.
    """

    def __cinit__(self, const u8[:, ::1] reads not None, const u8[:, ::1] templates not None,
                  i32 n_classes, weights, float scale=1):
        self.reads, self.templates, self.scale = reads, templates, scale
        self.n_classes, self.n_features = n_classes, templates.shape[0]
        if isinstance(weights, UpdateRule):
            self.rule, self.weights = weights, weights.weights
            size = self.weights.size
            self.gradient = Gradient(size)
            self.first_weight = <const char*>&self.weights.values[0]
        else:
            self.frozen, size = weights, len(weights)
            self.first_weight = <const char*>&self.frozen[0]
        self.shift = 33 - (size - MAX_CLASSES).bit_length()

    cdef void extract(self, Tokens tokens, const View* view, i32* runs) noexcept nogil:
        # Each atom is hashed once, with its own multiplier, and a feature is a sum of hashes.
        cdef u32[MAX_ATOMS] atoms
        cdef const u8* parts = &self.reads[0, 0]
        cdef const char* weights = self.first_weight
        cdef Py_ssize_t index, stride = 1 if self.rule is None else sizeof(float)
        cdef Py_ssize_t last = stride * (self.n_classes - 1), n_features = self.n_features
        cdef int shift = self.shift
        cdef u32 run
        atoms[0] = 0
        for index in range(MAX_MEASURES):
            atoms[1 + index] = hash_atom(view.measure[index], 1 + index)
        for index in range(1 + MAX_MEASURES, 1 + MAX_MEASURES + self.reads.shape[0]):
            atoms[index] = hash_atom(tokens._atoms[view.place[parts[0]]][parts[1]], index)
            parts += 2
        parts = &self.templates[0, 0]
        for index in range(n_features):
            run = (atoms[parts[0]] + atoms[parts[1]] + atoms[parts[2]] + atoms[parts[3]]) >> shift
            runs[index] = run
            prefetch(weights + stride * run)
            parts += 4
        if self.n_classes > NARROW:
            for index in range(n_features):
                prefetch(weights + stride * runs[index] + last)

    cdef void score(self, const i32* runs, float* scores) noexcept nogil:
        if self.rule is not None:
            sum_floats(&self.weights.values[0], runs, self.n_features, self.n_classes, scores)
        elif self.n_classes <= NARROW:
            sum_narrow(&self.frozen[0], runs, self.n_features, self.scale, scores)
        else:
            sum_wide(&self.frozen[0], runs, self.n_features, self.n_classes, self.scale, scores)

    cdef void add(self, const i32* runs, i32 label, double amount) noexcept nogil:
        cdef i32 feature
        for feature in range(self.n_features):
            self.gradient.add(runs[feature] + label, amount)

    cdef void step(self, double margin) noexcept nogil:
        self.rule.update(self.gradient.merged(), margin)
        self.gradient.clear()
        self.weights.tick()


cdef void sum_floats(const float* weights, const i32* runs, i32 n_runs, i32 n_classes,
                     float* scores) noexcept nogil:
    cdef float[4] few = [0, 0, 0, 0]
    cdef Py_ssize_t feature, label
    cdef const float* run
    if n_classes > NARROW:
        memset(scores, 0, n_classes * sizeof(float))
        for feature in range(n_runs):
            add_floats(scores, weights + runs[feature], n_classes)
        return
    for feature in range(n_runs):
        run = weights + runs[feature]
        for label in range(4):
            few[label] += run[label]
    memcpy(scores, few, NARROW * sizeof(float))


cdef inline void sum_narrow(const i8* weights, const i32* runs, i32 n_runs, float scale,
                            float* scores) noexcept nogil:
    cdef i32 first = 0, second = 0, third = 0
    cdef Py_ssize_t feature
    cdef const i8* run
    for feature in range(n_runs):
        run = weights + runs[feature]
        first += run[0]
        second += run[1]
        third += run[2]
    scores[0], scores[1], scores[2] = scale * first, scale * second, scale * third


cdef void sum_wide(const i8* weights, const i32* runs, i32 n_runs, i32 n_classes, float scale,
                   float* scores) noexcept nogil:
    cdef i16[MAX_CLASSES] totals
    cdef Py_ssize_t label
    sum_bytes(totals, weights, runs, n_runs, n_classes)
    for label in range(n_classes):
        scores[label] = scale * totals[label]
