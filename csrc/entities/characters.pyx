"""Clustering a document's name variants into characters: greedy merging, then the engine's walk.

Merging goes through the likely ties, best first, until none gains. A group of tied variants that
merging has left in pieces is then searched, since an early merge may have blocked a better one.
"""

cimport cython
from libc.math cimport INFINITY

from corefx._core.base.interrupts cimport allow_interrupt
from corefx._core.base.sorting cimport sort_keys
from corefx._core.base.types cimport u32, u64
from corefx._core.base.unionfind cimport find_root
from corefx._core.entities.census cimport Tie
from corefx._core.entities.namesets cimport MAX_SET, NameSets, score_set, score_ties

import numpy as np

from corefx._core.entities.namesets import FEATURES

cdef enum:
    MAX_ROUNDS = 4
    MAX_GROUP = 400     # variants; the proposer's matrix is dense


@cython.final
cdef class NameClusterer:
    """`search(factor, labels)` gives better labels than the greedy ones, or is None.

    It is asked about the groups that have `min_mentions`; with 0, even those in one piece.
    """

    def __init__(self, const float[::1] weights not None, search, i32 min_mentions):
        if weights.shape[0] != len(FEATURES):
            raise ValueError(f"there must be {len(FEATURES)} weights")
        self.weights = weights
        self.search = search
        self.min_mentions = min_mentions

    cdef int cluster(self, Characters* found, const Census* census, i32 n_mentions,
                     Arena scratch) except -1 nogil:
        cdef i32 variant
        found.model = NameModel(census, &self.weights[0],
                                <float*>scratch.take(census.n_ties * sizeof(float)),
                                <float*>scratch.take(census.n_ties * sizeof(float)))
        found.character_of = <i32*>scratch.take(census.n_variants * sizeof(i32))
        found.next = <i32*>scratch.take(census.n_variants * sizeof(i32))
        found.scores = <float*>scratch.filled(census.n_variants * sizeof(float), 0)
        for variant in range(census.n_variants):
            found.character_of[variant] = found.next[variant] = variant
        score_ties(&found.model)
        merge_greedily(found, scratch)
        return 0 if self.search is None else self.search_groups(found, n_mentions, scratch)

    cdef int search_groups(self, Characters* found, i32 n_mentions, Arena scratch) except -1 nogil:
        cdef const Census* census = found.model.census
        cdef i32 size = census.n_variants, index, variant, start = 0, mass = 0, n_pieces = 0
        cdef i32* parent = <i32*>scratch.take(size * sizeof(i32))
        cdef i32* members = <i32*>scratch.take(size * sizeof(i32))
        cdef u64* keys = <u64*>scratch.take(size * sizeof(u64))
        cdef const Tie* tie
        for variant in range(size):
            parent[variant] = variant
        for index in range(1, census.n_ties):
            tie = &census.ties[index]
            if is_likely(census, tie):
                parent[find_root(parent, tie.shorter)] = find_root(parent, tie.fuller)
        for variant in range(size):
            keys[variant] = <u64>find_root(parent, variant) << 32 | <u64>variant
        sort_keys(keys, size)
        for index in range(size):
            variant = members[index] = <i32><u32>keys[index]
            mass += census.variants[variant].count
            n_pieces += found.character_of[variant] == variant
            if index + 1 < size and keys[index + 1] >> 32 == keys[index] >> 32:
                continue
            if 0 < index - start < MAX_GROUP and (not self.min_mentions or (
                    mass >= self.min_mentions and n_pieces > 1 and index - start > 1)):
                self.search_group(found, members + start, index + 1 - start, n_mentions)
            start = index + 1
            mass = n_pieces = 0
        return 0

    cdef int search_group(self, Characters* found, const i32* members, i32 count,
                          i32 n_mentions) except -1 with gil:
        cdef NameSets factor = NameSets(count)
        cdef i32 item
        variants = np.array(<i32[:count]>members)
        factor.model = &found.model
        factor.variants = variants
        factor.scores = np.zeros(count)
        if not self.min_mentions:
            named = np.asarray(<i32[:n_mentions]>found.model.census.variant_of)
            factor.items_of_mentions = np.where(
                np.isin(named, variants), np.searchsorted(variants, named), -1)
        greedy = np.asarray(<i32[:found.model.census.n_variants]>found.character_of)[variants]
        try:
            labels = self.search(factor, np.searchsorted(variants, greedy).astype(np.int32))
        finally:
            factor.model = NULL
        cdef const i32[::1] label_of = labels
        cdef i32[::1] first = np.full(count, -1, dtype=np.int32)
        if label_of.shape[0] != count or not 0 <= labels.min() <= labels.max() < count or (
                np.bincount(labels).max() > MAX_SET):
            raise ValueError("the search must give a partition that the factor allows")
        for item in range(count):
            found.character_of[members[item]] = found.next[members[item]] = members[item]
            if first[label_of[item]] < 0:
                first[label_of[item]] = members[item]
            else:
                merge(found, members[item], first[label_of[item]])
        return 0


cdef inline bint is_likely(const Census* census, const Tie* tie) noexcept nogil:
    # Related by their words; or else a given name and a surname that are often near.
    if census.variants[tie.shorter].listed < 0 or census.variants[tie.fuller].listed < 0:
        return False
    return tie.relation or tie.near >= 4 and 8 * (tie.apart + tie.in_sentence) <= tie.near and (
        census.variants[tie.shorter].gender | census.variants[tie.fuller].gender != 3) and (
        (census.variants[tie.shorter].given == 0) != (census.variants[tie.fuller].given == 0))


cdef i32 list_variants(const Characters* found, i32 character, i32 left_out,
                       i32* members) noexcept nogil:
    cdef i32 count = 0, variant = character
    while True:
        members[count] = variant
        count += variant != left_out
        variant = found.next[variant]
        if variant == character:
            return count


cdef void merge(Characters* found, i32 one, i32 other) noexcept nogil:
    cdef i32 variant = one
    while found.character_of[variant] != other:
        found.character_of[variant] = other
        variant = found.next[variant]
    found.next[one], found.next[other] = found.next[other], found.next[one]


cdef union Bits:
    float value
    u32 pattern


cdef int merge_greedily(Characters* found, Arena scratch) except -1 nogil:
    cdef const Census* census = found.model.census
    cdef u64* order = <u64*>scratch.take(census.n_ties * sizeof(u64))
    cdef i32[2 * MAX_SET + 1] members
    cdef i32 number, index, count = 0, one, other, size
    cdef bint has_merged = True
    cdef const Tie* tie
    cdef double score
    cdef Bits shortfall
    for number in range(1, census.n_ties):
        tie = &census.ties[number]
        if is_likely(census, tie):
            members[0], members[1] = tie.shorter, tie.fuller
            # Positive floats sort as their bits do.
            shortfall.value = max(2000 - score_set(&found.model, members, 2, None, 0), 0)
            order[count] = <u64>shortfall.pattern << 32 | <u64>number
            count += shortfall.value < INFINITY
    sort_keys(order, count)
    for _ in range(MAX_ROUNDS):
        if not has_merged:
            break
        has_merged = False
        for index in range(count):
            allow_interrupt(index)
            tie = &census.ties[<u32>order[index]]
            one = found.character_of[tie.shorter]
            other = found.character_of[tie.fuller]
            if one == other:
                continue
            size = list_variants(found, one, -1, members)
            size += list_variants(found, other, -1, members + size)
            score = score_set(&found.model, members, size, None, 0)
            if score > found.scores[one] + found.scores[other]:
                merge(found, one, other)
                found.scores[other] = score
                has_merged = True
    return 0
