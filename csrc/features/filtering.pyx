"""Hard filters on pairs of mentions: corefx/features/filters.py declares them."""

cimport cython

from corefx._core.base.types cimport i32, i64, u8, u64
from corefx._core.features.comparisons cimport Comparer, Outcomes, Side

import numpy as np

MAX_FILTERS = 64


@cython.final
cdef class Sieve:
    """Filter f is the comparer's comparison f, and `rejects[f, code]` says what fails it.

    It applies to a pair if bit f is set in `scopes[first, 0]` and in `scopes[second, 1]`.
    """

    cdef const u8[:, ::1] mentions
    cdef Comparer comparer
    cdef const u8[:, ::1] rejects
    cdef const u64[:, ::1] scopes
    cdef u64 reject_zero        # the filters that code 0 fails
    cdef i32[:, :, ::1] keys    # by mention and side

    def __init__(self, mentions, Comparer comparer not None, rejects, scopes):
        cdef i32 mention, side
        self.mentions = mentions
        self.comparer = comparer
        self.rejects = rejects
        self.scopes = scopes
        self.reject_zero = sum(1 << int(place) for place in np.flatnonzero(rejects[:, 0]))
        self.keys = np.empty((len(mentions), 2, comparer.n_keys), dtype=np.int32)
        with nogil:
            for mention in range(self.mentions.shape[0] if comparer.count else 0):
                for side in range(2):
                    comparer.pack(&self.mentions[mention, 0], side, &self.keys[mention, side, 0])

    cdef inline bint admits(self, i32 first, i32 second) noexcept nogil:
        cdef u64 failed = self.reject_zero, flips
        cdef u64 applying = self.scopes[first, 0] & self.scopes[second, 1]
        cdef Side earlier = Side(&self.mentions[first, 0], &self.keys[first, 0, 0])
        cdef Side later = Side(&self.mentions[second, 0], &self.keys[second, 1, 0])
        cdef Outcomes found
        cdef i32 each, number, place
        if applying:
            self.comparer.compare(&earlier, 1, later, &found)
            for each in range(found.count):
                number = found.numbers[each]
                place = self.comparer.owners[number]
                flips = (self.rejects[place, number - self.comparer.bases[place]]
                         != self.rejects[place, 0])
                failed ^= flips << place
        return failed & applying == 0

    def passes(self, const i32[::1] first, const i32[::1] second):
        """Whether each pair of an earlier and a later mention passes every filter."""
        result = np.empty(first.shape[0], dtype=np.uint8)
        cdef u8[::1] passes = result
        cdef Py_ssize_t pair
        with nogil:
            for pair in range(first.shape[0]):
                passes[pair] = self.admits(first[pair], second[pair])
        return result.view(bool)

    def window_passes(self, const i32[::1] window, const i64[::1] heads, const u8[::1] is_exempt):
        """The same for each mention and its `window` predecessors, the farthest first.

        A mention that is not exempt, and passes with one of the same head, keeps only the nearest.
        """
        result = np.zeros(np.sum(window, dtype=np.int64), dtype=np.uint8)
        cdef u8[::1] passes = result
        cdef Py_ssize_t end = 0
        cdef i32 first, second
        with nogil:
            for second in range(window.shape[0]):
                end += window[second]
                for first in range(second - 1, second - window[second] - 1, -1):
                    if (heads[first] == heads[second] and not is_exempt[second]
                            and self.admits(first, second)):
                        passes[end + first - second] = True
                        break
                else:
                    for first in range(second - window[second], second):
                        passes[end + first - second] = self.admits(first, second)
        return result.view(bool)
