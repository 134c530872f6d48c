"""Counting pairs of words by a counting sort into rows, and a sparse accumulator for each row.

A batch of pairs is (words, window, passes). Markable j has `window[j] <= j` candidates, the
markables just before it. `passes` has a bit for each candidate of each markable in turn, from the
lowest bit up, and none beyond them. A row lists the anaphors of one antecedent word.
"""

cimport cython

from corefx._core.base.bits cimport lowest_bit
from corefx._core.base.types cimport i32, i64, u32, u64

import numpy as np


cdef struct Cursor:
    Py_ssize_t anaphor      # the markable of the last pair
    i64 end                 # the bit after its last candidate's


cdef inline Py_ssize_t antecedent_at(Cursor* cursor, const i32* window, i64 bit) noexcept nogil:
    while bit >= cursor.end:
        cursor.anaphor += 1
        cursor.end += window[cursor.anaphor]
    return cursor.anaphor - (cursor.end - bit)


def add_row_sizes(i64[::1] sizes, const i32[::1] words, const i32[::1] window,
                  const u64[::1] passes):
    """Count each pair for its antecedent's word."""
    cdef Cursor cursor = Cursor(-1, 0)
    cdef Py_ssize_t chunk
    cdef u64 bits
    with nogil:
        for chunk in range(passes.shape[0]):
            bits = passes[chunk]
            while bits:
                sizes[words[antecedent_at(&cursor, &window[0], 64 * chunk + lowest_bit(bits))]] += 1
                bits &= bits - 1


def fill_rows(u32[::1] anaphors, i64[::1] free, const i32[::1] words, const i32[::1] window,
              const u64[::1] passes):
    """Put each pair's anaphor at the next `free` place of its row."""
    cdef Cursor cursor = Cursor(-1, 0)
    cdef Py_ssize_t chunk
    cdef u64 bits
    cdef i32 row
    with nogil:
        for chunk in range(passes.shape[0]):
            bits = passes[chunk]
            while bits:
                row = words[antecedent_at(&cursor, &window[0], 64 * chunk + lowest_bit(bits))]
                anaphors[free[row]] = words[cursor.anaphor]
                free[row] += 1
                bits &= bits - 1


@cython.final
cdef class Accumulator:
    """A count for each word, and two levels of bits that list the counted ones in order.

    All are zero between rows.
    """

    cdef u32[::1] counts
    cdef u64[::1] words     # a bit for each count
    cdef u64[::1] chunks    # a bit for each 64 of those

    def __cinit__(self, Py_ssize_t n_words):
        self.counts = np.zeros(n_words, dtype=np.uint32)
        self.words = np.zeros(n_words // 64 + 1, dtype=np.uint64)
        self.chunks = np.zeros(n_words // 4096 + 1, dtype=np.uint64)

    def count(self, const u32[::1] anaphors, const i64[::1] starts, Py_ssize_t first,
              Py_ssize_t stop):
        """The rising keys of the distinct pairs in some rows, and their counts."""
        room = min(starts[stop] - starts[first], (stop - first) * self.counts.shape[0])
        distinct = np.empty(room + 1, dtype=np.uint64)
        sums = np.empty(room + 1, dtype=np.int64)
        cdef u64[::1] keys = distinct
        cdef i64[::1] counts = sums
        cdef Py_ssize_t row, size = 0
        with nogil:
            for row in range(first, stop):
                if starts[row] < starts[row + 1]:
                    self.add(&anaphors[starts[row]], starts[row + 1] - starts[row])
                    size += self.take(row, &keys[size], &counts[size])
        return distinct[:size], sums[:size]

    cdef void add(self, const u32* anaphors, i64 size) noexcept nogil:
        cdef i64 place
        cdef u32 word
        for place in range(size):
            word = anaphors[place]
            self.counts[word] += 1
            self.words[word >> 6] |= 1ULL << (word & 63)
            self.chunks[word >> 12] |= 1ULL << (word >> 6 & 63)

    cdef Py_ssize_t take(self, u64 row, u64* keys, i64* counts) noexcept nogil:
        cdef Py_ssize_t top, chunk, word, size = 0
        cdef u64 chunks, words
        for top in range(self.chunks.shape[0]):
            chunks = self.chunks[top]
            self.chunks[top] = 0
            while chunks:
                chunk = 64 * top + lowest_bit(chunks)
                chunks &= chunks - 1
                words = self.words[chunk]
                self.words[chunk] = 0
                while words:
                    word = 64 * chunk + lowest_bit(words)
                    words &= words - 1
                    keys[size] = row << 32 | word
                    counts[size] = self.counts[word]
                    self.counts[word] = 0
                    size += 1
        return size


def add_anaphors(i64[::1] totals, const u32[::1] anaphors):
    """Count each pair for its anaphor's word."""
    cdef Py_ssize_t place
    with nogil:
        for place in range(anaphors.shape[0]):
            totals[anaphors[place]] += 1
