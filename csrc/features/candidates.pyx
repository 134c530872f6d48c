"""Candidate antecedents: a window, plus far mentions found in an inverted index of their words."""

cimport cython

from corefx._core.base.prefetch cimport prefetch
from corefx._core.base.types cimport i64
from corefx._core.features.records cimport Mention
from corefx._core.features.shapes cimport BAG_ROOM, Bag, mixed, value_of
from corefx._core.text.categories cimport NAME_KIND

import numpy as np

cdef Lookup BLANK
LOOKUP = np.asarray(<Lookup[:1]>&BLANK).dtype

cdef enum:
    CACHED_SLOTS = 1 << 17


cdef struct Words:
    const u32* items
    i32 size


@cython.final
cdef class CandidateIndex:
    """One thread's search, in one document after another.

    Each lookup adds up to `limit` earlier mentions that share a word with the later one: the
    nearest for each of its words in turn, then the next nearest. Beyond the `horizon`, a word
    finds only its nearest mention, and only for a name or a speaker.
    """

    def __cinit__(self, const Lookup[::1] lookups not None, i32 noun_window, i32 pronoun_window,
                  i32 horizon):
        cdef Py_ssize_t number
        self.lookups = lookups
        self.noun_window = noun_window
        self.pronoun_window = pronoun_window
        self.horizon = horizon
        self.max_candidates = max(noun_window, pronoun_window)
        for number in range(lookups.shape[0]):
            self.max_candidates += lookups[number].limit

    def find_all(self, const u8[:, ::1] rows not None):
        """For one document: where each mention's candidates start, and the candidates."""
        cdef i32 count = rows.shape[0], mention
        cdef i64[::1] starts = np.zeros(count + 1, dtype=np.int64)
        cdef i32[::1] found = np.empty(<i64>count * self.max_candidates + 1, dtype=np.int32)
        cdef Arena scratch = Arena()
        with nogil:
            self.begin(&rows[0, 0] if count else NULL, rows.shape[1], count, scratch)
            for mention in range(count):
                starts[mention + 1] = starts[mention] + self.find(mention, &found[starts[mention]])
        return starts.base, found.base[:starts[count]].copy()

    cdef int begin(self, const u8* rows, Py_ssize_t row_size, i32 n_mentions,
                   Arena scratch) except -1 nogil:
        cdef i64 room = 1, n_slots = 2
        cdef i32 mention, number
        cdef u32 single
        self.rows = rows
        self.row_size = row_size
        self.n_mentions = n_mentions
        for mention in range(n_mentions):
            for number in range(self.lookups.shape[0]):
                room += words_of(self.row(mention), self.lookups[number].earlier, &single).size
        if room >= 1 << 30:
            raise MemoryError()
        while n_slots < room + room // 2:
            n_slots *= 2
        self.mask = n_slots - 1
        self.n_postings = 1
        self.postings = <Posting*>scratch.take(room * sizeof(Posting))
        self.latest = <i32*>scratch.filled(n_slots * sizeof(i32), 0)
        self.taken_by = <i32*>scratch.filled(n_mentions * sizeof(i32), 0)
        return 0

    cdef i32 find(self, i32 mention, i32* found) noexcept nogil:
        cdef bint is_pronoun = (<const Mention*>self.row(mention)).is_pronoun
        cdef i32 near = max(mention - (self.pronoun_window if is_pronoun else self.noun_window), 0)
        cdef i32 count = 0, number, candidate
        if self.mask > CACHED_SLOTS and mention + 2 < self.n_mentions:
            prefetch_words(self, mention + 2, False)
            prefetch_words(self, mention + 1, True)
        for number in range(self.lookups.shape[0]):
            if near:
                count = look_up(self, number, mention, near, found, count)
            post(self, number, mention)
        for candidate in range(near, mention):
            found[count] = candidate
            count += 1
        return count


cdef inline i32 look_up(CandidateIndex index, i32 number, i32 mention, i32 near, i32* found,
                        i32 count) noexcept nogil:
    cdef u32 single
    cdef Words words = words_of(index.row(mention), index.lookups[number].later, &single)
    cdef i32[BAG_ROOM] cursors
    cdef i32 left = index.lookups[number].limit, live = 0, place, candidate
    cdef bint is_far, is_lasting = lasts(<const Mention*>index.row(mention))
    for place in range(words.size):
        cursors[live] = index.latest[slot_of(index, salted(words.items[place], number))]
        live += cursors[live] != 0
    while live and left:
        place = 0
        while place < live and left:
            candidate = index.postings[cursors[place]].mention
            cursors[place] = index.postings[cursors[place]].previous
            is_far = mention - candidate > index.horizon
            left -= 1
            if (candidate < near and index.taken_by[candidate] != mention
                    and (is_lasting or not is_far)):
                index.taken_by[candidate] = mention
                insert(found, count, candidate)
                count += 1
            if cursors[place] and not is_far:
                place += 1
            else:
                live -= 1
                cursors[place] = cursors[live]
    return count


cdef inline void post(CandidateIndex index, i32 number, i32 mention) noexcept nogil:
    cdef u32 single, word, slot
    cdef Words words = words_of(index.row(mention), index.lookups[number].earlier, &single)
    cdef i32 place
    for place in range(words.size):
        word = salted(words.items[place], number)
        slot = slot_of(index, word)
        index.postings[index.n_postings] = Posting(word, mention, index.latest[slot])
        index.latest[slot] = index.n_postings
        index.n_postings += 1


cdef inline bint lasts(const Mention* mention) noexcept nogil:
    return mention.kind == NAME_KIND or mention.speech.participant != 0


cdef inline u32 salted(u32 word, i32 lookup) noexcept nogil:
    return word + <u32>lookup * 0x9E3779B9U


cdef inline u32 slot_of(CandidateIndex index, u32 word) noexcept nogil:
    cdef u32 slot = word & index.mask
    while index.latest[slot] and index.postings[index.latest[slot]].word != word:
        slot = (slot + 1) & index.mask
    return slot


cdef inline void prefetch_words(CandidateIndex index, i32 mention, bint has_slots) noexcept nogil:
    # A book's index outgrows the cache. Slots are fetched a mention before their postings.
    cdef Words words
    cdef u32 single
    cdef i32* slot
    cdef i32 number, place
    for number in range(index.lookups.shape[0]):
        words = words_of(index.row(mention), index.lookups[number].later, &single)
        for place in range(words.size):
            slot = &index.latest[salted(words.items[place], number) & index.mask]
            prefetch(<void*>&index.postings[slot[0]] if has_slots else <void*>slot)


cdef inline Words words_of(const u8* row, Field field, u32* single) noexcept nogil:
    # A column counts as a bag of at most one word, which is kept in `single`.
    cdef const Bag* bag = <const Bag*>(row + field.offset)
    if field.width == sizeof(Bag):
        return Words(&bag.words[0], bag.size)
    single[0] = mixed(<u32>value_of(row, field))
    return Words(single, single[0] != 0)


cdef inline void insert(i32* ascending, i32 count, i32 value) noexcept nogil:
    while count and ascending[count - 1] > value:
        ascending[count] = ascending[count - 1]
        count -= 1
    ascending[count] = value
