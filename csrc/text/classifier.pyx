"""The multi-class linear model behind the tagger, the parser and the mention detector.

Each atom is hashed once, with its own multiplier, and a feature is a sum of atoms' hashes.
"""

cimport cython
from libc.math cimport sqrtf
from libc.string cimport memcpy, memset

from corefx._core.base.bits cimport padded
from corefx._core.base.hashing cimport scramble
from corefx._core.base.prefetch cimport prefetch
from corefx._core.base.types cimport u64
from corefx._core.learning.sparse cimport Sparse
from corefx._core.text.words cimport Atoms

import numpy as np


cdef extern from "text/classifier.h" nogil:
    ctypedef u32[64] BlockRow
    u32 hash_atom(u32 value, u64 multiplier) noexcept
    void hash_atoms(u32* hashes, const void* base, const u32* offsets, u64 multiplier,
                    int count) noexcept
    void word_offsets(u32* out, const void* base, const u32* offsets, u32 size, int count) noexcept
    void find_runs(BlockRow* runs, const BlockRow* atoms, const u8* templates, int n_features,
                   int shift, int count) noexcept
    void sum_narrow(float* scores, const i8* weights, const BlockRow* runs, int n_features,
                    float scale, int count) noexcept
    void sum_wide(float* scores, const i8* weights, const u32* runs, int n_features,
                  int n_classes, float scale) noexcept
    void add_floats(float* totals, const float* run, int length) noexcept


cdef enum:
    LOOK_AHEAD = 2  # decisions between asking for wide runs and adding them

cdef u64[MAX_ATOMS] multipliers = [scramble(atom + 1) | 1 for atom in range(MAX_ATOMS)]
cdef BlockRow view_offsets = [lane * sizeof(View) for lane in range(BLOCK)]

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
        else:
            self.frozen, size = weights, len(weights)
        self.shift = 33 - (size - MAX_CLASSES).bit_length()
        self.places = sum(1 << place for place in set(bytes(reads)[::2]))
        self.measures = sum(1 << atom for atom in set(bytes(templates))) >> 1 & 0xFF

    cdef void score_block(self, Tokens tokens, const View* views, i32 count,
                          float* scores) noexcept nogil:
        cdef BlockRow[MAX_ATOMS] atoms
        cdef BlockRow[MAX_FEATURES] runs
        cdef const i8* weights = &self.frozen[0]
        cdef Py_ssize_t lane, feature
        memset(atoms[0], 0, sizeof(BlockRow))
        read_atoms(self, tokens, views, count, atoms)
        find_runs(runs, atoms, &self.templates[0, 0], self.n_features, self.shift, padded(count))
        if self.n_classes <= NARROW:
            sum_narrow(scores, weights, runs, self.n_features, self.scale, padded(count))
            return
        for lane in range(count + LOOK_AHEAD):
            for feature in range(self.n_features if lane < count else 0):
                prefetch(weights + runs[feature][lane])
                prefetch(weights + runs[feature][lane] + self.n_classes - 1)
            if lane >= LOOK_AHEAD:
                sum_wide(scores + (lane - LOOK_AHEAD) * MAX_CLASSES, weights,
                         &runs[0][lane - LOOK_AHEAD], self.n_features, self.n_classes, self.scale)

    cdef int check_mode(self, bint learns) except -1:
        if learns != (self.rule is not None):
            raise ValueError("only a frozen model predicts, and only another learns")
        return 0

    cdef void extract(self, Tokens tokens, const View* view, i32* runs) noexcept nogil:
        cdef u32[MAX_ATOMS] atoms
        cdef const u8* parts = &self.reads[0, 0]
        cdef const float* weights = &self.weights.values[0]
        cdef Py_ssize_t index, n_features = self.n_features
        cdef int shift = self.shift
        cdef u32 run
        atoms[0] = 0
        for index in range(MAX_MEASURES):
            atoms[1 + index] = hash_atom(view.measure[index], multipliers[1 + index])
        for index in range(1 + MAX_MEASURES, 1 + MAX_MEASURES + self.reads.shape[0]):
            atoms[index] = hash_atom(tokens._atoms[view.place[parts[0]]][parts[1]],
                                     multipliers[index])
            parts += 2
        parts = &self.templates[0, 0]
        for index in range(n_features):
            run = (atoms[parts[0]] + atoms[parts[1]] + atoms[parts[2]] + atoms[parts[3]]) >> shift
            runs[index] = run
            prefetch(weights + run)
            parts += 4
        if self.n_classes > NARROW:
            for index in range(n_features):
                prefetch(weights + runs[index] + self.n_classes - 1)

    cdef void score(self, const i32* runs, float* scores) noexcept nogil:
        cdef float[NARROW] few = [0, 0, 0, 0]
        cdef const float* weights = &self.weights.values[0]
        cdef Py_ssize_t feature, label
        if self.n_classes > NARROW:
            memset(scores, 0, self.n_classes * sizeof(float))
            for feature in range(self.n_features):
                add_floats(scores, weights + runs[feature], self.n_classes)
            return
        for feature in range(self.n_features):
            for label in range(NARROW):
                few[label] += weights[runs[feature] + label]
        memcpy(scores, few, sizeof(few))

    cdef void add(self, const i32* runs, i32 label, double amount) noexcept nogil:
        cdef i32 feature
        for feature in range(self.n_features):
            self.gradient.add(runs[feature] + label, amount)

    cdef void step(self, double margin) noexcept nogil:
        self.rule.update(self.gradient.merged(), margin)
        self.gradient.clear()
        self.weights.tick()


cdef inline void read_atoms(Linear model, Tokens tokens, const View* views, i32 count,
                            BlockRow* atoms) noexcept nogil:
    cdef BlockRow[MAX_PLACES] offsets   # in bytes, from the row of "no word"
    cdef Py_ssize_t index, atom
    for index in range(MAX_MEASURES):
        if model.measures >> index & 1:
            hash_atoms(atoms[1 + index], &views.measure[index], view_offsets,
                       multipliers[1 + index], padded(count))
    for index in range(MAX_PLACES):
        if model.places >> index & 1:
            word_offsets(offsets[index], &views.place[index], view_offsets, sizeof(Atoms),
                         padded(count))
    for index in range(model.reads.shape[0]):
        atom = 1 + MAX_MEASURES + index
        hash_atoms(atoms[atom], &tokens._atoms[-1][model.reads[index, 1]],
                   offsets[model.reads[index, 0]], multipliers[atom], padded(count))
