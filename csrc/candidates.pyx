"""Candidate antecedents: a window, plus far mentions found by their words."""

from corefx._core.bags cimport BAG_ROOM, Bags
from corefx._core.types cimport i32, i64, u32

import numpy as np


def find_sharers(Bags earlier not None, Bags later not None, i32 limit):
    """For each mention, up to `limit` earlier ones whose `earlier` bag shares a word with its
    `later` bag: the nearest for each word in turn, then the next nearest. -1 fills a row."""
    result = np.full((later.count, limit), -1, dtype=np.int32)
    cdef i32[:, ::1] found = result
    cdef i64 n_words = np.sum(earlier.sizes, dtype=np.int64)
    cdef Py_ssize_t mask = (2 << int(n_words).bit_length()) - 1, slot
    # A posting is mention * BAG_ROOM + place in its bag; those of a word are linked, latest first.
    cdef i64[::1] latest = np.full(mask + 1, -1, dtype=np.int64)
    cdef i64[::1] previous = np.empty(earlier.count * <i64>BAG_ROOM, dtype=np.int64)
    cdef i64[BAG_ROOM] cursors
    cdef i32 mention, count, candidate, place, size, seen
    cdef bint is_moving
    with nogil:
        for mention in range(later.count):
            size, count, is_moving = later.sizes[mention], 0, True
            for place in range(size):
                cursors[place] = latest[_slot(earlier, latest, later.words[mention, place])]
            while is_moving:
                is_moving = False
                for place in range(size):
                    if cursors[place] < 0 or count == limit:
                        continue
                    candidate, is_moving = cursors[place] // BAG_ROOM, True
                    cursors[place] = previous[cursors[place]]
                    seen = 0
                    while seen < count and found[mention, seen] != candidate:
                        seen += 1
                    if seen == count:
                        found[mention, count] = candidate
                        count += 1
            for place in range(earlier.sizes[mention]):
                slot = _slot(earlier, latest, earlier.words[mention, place])
                previous[mention * <i64>BAG_ROOM + place] = latest[slot]
                latest[slot] = mention * <i64>BAG_ROOM + place
    return result


cdef inline Py_ssize_t _slot(Bags bags, const i64[::1] latest, u32 word) noexcept nogil:
    cdef Py_ssize_t mask = latest.shape[0] - 1, slot = word & mask
    while (latest[slot] >= 0
           and bags.words[latest[slot] // BAG_ROOM, latest[slot] % BAG_ROOM] != word):
        slot = (slot + 1) & mask
    return slot


def gather_candidates(const i64[::1] window, const i32[:, ::1] far):
    """Each mention's `window` predecessors and its row of `far`, ascending and distinct.

    Returns where each mention's candidates start (and then their total), and the candidates.
    """
    cdef i32 count = window.shape[0], mention, near, column, candidate
    starts = np.zeros(count + 1, dtype=np.int64)
    room = np.minimum(window, np.arange(count)).sum() + np.count_nonzero(np.asarray(far) >= 0)
    result = np.empty(room, dtype=np.int32)
    cdef i64[::1] start = starts
    cdef i32[::1] out = result
    cdef i32[::1] taken_by = np.full(count, -1, dtype=np.int32)
    cdef i64 size = 0, place
    with nogil:
        for mention in range(count):
            near = max(mention - window[mention], 0)
            for column in range(far.shape[1]):
                candidate = far[mention, column]
                if 0 <= candidate < near and taken_by[candidate] != mention:
                    taken_by[candidate], place = mention, size
                    while place > start[mention] and out[place - 1] > candidate:
                        out[place] = out[place - 1]
                        place -= 1
                    out[place] = candidate
                    size += 1
            for candidate in range(near, mention):
                out[size] = candidate
                size += 1
            start[mention + 1] = size
    return starts, result[:size]
