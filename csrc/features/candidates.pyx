"""Candidate antecedents: a window, plus far mentions found by their words."""

cimport cython

from corefx._core.base.prefetch cimport prefetch
from corefx._core.features.records cimport BAG_ROOM, Bag, Mention, put_in_bag
from corefx._core.text.categories cimport NAME_KIND

import numpy as np

cdef Lookup BLANK
LOOKUP = np.asarray(<Lookup[:1]>&BLANK).dtype
cdef object POSTING = np.dtype([("word", "u4"), ("mention", "i4"), ("previous", "i4")])

cdef enum:
    CACHED_SLOTS = 1 << 17


@cython.final
cdef class Finder:
    """Each lookup adds up to `limit` earlier mentions that share a word with the later one: the
    nearest for each of its words in turn, then the next nearest. Beyond the `horizon`, a word
    finds only its nearest mention, and only for a name or a speaker."""

    def __cinit__(self, const i64[:, ::1] mentions not None, const Lookup[::1] lookups not None,
                  i32 noun_window, i32 pronoun_window, i32 horizon):
        cdef i64 room = 1, count = mentions.shape[0], slots = 2, mention
        cdef Lookup lookup
        cdef const i64* attribute
        self.mentions, self.lookups = mentions, lookups
        self.noun_window, self.pronoun_window = noun_window, pronoun_window
        self.horizon = horizon
        self.most = max(noun_window, pronoun_window)
        for number in range(lookups.shape[0]):
            lookup = lookups[number]
            self.most += lookup.limit
            for mention in range(count):
                attribute = &mentions[mention, lookup.earlier]
                room += (<Bag*>attribute).size if lookup.earlier_is_bag else 1
        if room >= 1 << 30:
            raise MemoryError()
        while slots < room + room // 2:
            slots *= 2
        self.mask, self.n_postings = slots - 1, 1
        # Unlike zeros, empty and full arrays get huge pages from any NumPy.
        self.postings = np.empty(room, dtype=POSTING)
        self.latest = np.full(slots, 0, dtype=np.int32)
        self.taken_by = np.zeros(count + 1, dtype=np.int32)

    def find_all(self):
        """Where each mention's candidates start (and then their total), and the candidates."""
        cdef i32 count = self.mentions.shape[0], mention
        if self.n_postings > 1:
            raise ValueError("a Finder serves once")
        starts = np.zeros(count + 1, dtype=np.int64)
        found = np.empty(<i64>count * self.most + 1, dtype=np.int32)
        cdef i64[::1] start = starts
        cdef i32[::1] out = found
        with nogil:
            for mention in range(count):
                start[mention + 1] = start[mention] + self.find(mention, &out[start[mention]])
        return starts, found[:start[count]].copy()

    cdef i32 find(self, i32 mention, i32* found) noexcept nogil:
        cdef bint is_pronoun = (<Mention*>&self.mentions[mention, 0]).is_pronoun
        cdef i32 near = max(mention - (self.pronoun_window if is_pronoun else self.noun_window), 0)
        cdef i32 count = 0, number, candidate
        if self.mask > CACHED_SLOTS and mention + 2 < self.mentions.shape[0]:
            expect_words(self, mention + 2, False)
            expect_words(self, mention + 1, True)
        for number in range(self.lookups.shape[0]):
            count = self.look_up(number, mention, near, found, count)
            self.post(number, mention)
        for candidate in range(near, mention):
            found[count] = candidate
            count += 1
        return count

    cdef i32 look_up(self, i32 number, i32 mention, i32 near, i32* found, i32 count) noexcept nogil:
        cdef const Lookup* lookup = &self.lookups[number]
        cdef Bag single
        cdef const Bag* bag = as_bag(&self.mentions[mention, lookup.later], lookup.later_is_bag,
                                     &single)
        cdef i32[BAG_ROOM] cursors
        cdef i32 left = lookup.limit, live = 0, place, candidate
        cdef bint is_far, is_lasting = lasts(<Mention*>&self.mentions[mention, 0])
        for place in range(bag.size):
            cursors[live] = self.latest[slot_of(self, salted(bag.words[place], number))]
            live += cursors[live] != 0
        while live and left:
            place = 0
            while place < live and left:
                candidate = self.postings[cursors[place]].mention
                cursors[place] = self.postings[cursors[place]].previous
                is_far = mention - candidate > self.horizon
                left -= 1
                if (candidate < near and self.taken_by[candidate] != mention
                        and (is_lasting or not is_far)):
                    self.taken_by[candidate] = mention
                    insert(found, count, candidate)
                    count += 1
                if cursors[place] and not is_far:
                    place += 1
                else:
                    live -= 1
                    cursors[place] = cursors[live]
        return count

    cdef void post(self, i32 number, i32 mention) noexcept nogil:
        cdef const Lookup* lookup = &self.lookups[number]
        cdef Bag single
        cdef const Bag* bag = as_bag(&self.mentions[mention, lookup.earlier],
                                     lookup.earlier_is_bag, &single)
        cdef u32 word, slot
        for place in range(bag.size):
            word = salted(bag.words[place], number)
            slot = slot_of(self, word)
            self.postings[self.n_postings] = Posting(word, mention, self.latest[slot])
            self.latest[slot] = self.n_postings
            self.n_postings += 1


cdef inline bint lasts(const Mention* mention) noexcept nogil:
    return mention.kind == NAME_KIND or mention.participant != 0


cdef inline u32 salted(u32 word, i32 lookup) noexcept nogil:
    return word + <u32>lookup * 0x9E3779B9U


cdef inline u32 slot_of(Finder finder, u32 word) noexcept nogil:
    cdef u32 slot = word & finder.mask
    while finder.latest[slot] and finder.postings[finder.latest[slot]].word != word:
        slot = (slot + 1) & finder.mask
    return slot


cdef inline void expect_words(Finder finder, i32 mention, bint has_slots) noexcept nogil:
    # A book's index outgrows the cache. Slots are fetched a mention before their postings.
    cdef const Lookup* lookup
    cdef const Bag* bag
    cdef Bag single
    cdef i32* slot
    cdef i32 number, place
    for number in range(finder.lookups.shape[0]):
        lookup = &finder.lookups[number]
        bag = as_bag(&finder.mentions[mention, lookup.later], lookup.later_is_bag, &single)
        for place in range(bag.size):
            slot = &finder.latest[salted(bag.words[place], number) & finder.mask]
            prefetch(<void*>&finder.postings[slot[0]] if has_slots else <void*>slot)


cdef inline const Bag* as_bag(const i64* attribute, bint is_bag, Bag* single) noexcept nogil:
    if is_bag:
        return <const Bag*>attribute
    single.size = single.signature = 0
    put_in_bag(single, attribute[0])
    return single


cdef inline void insert(i32* ascending, i32 count, i32 value) noexcept nogil:
    while count and ascending[count - 1] > value:
        ascending[count] = ascending[count - 1]
        count -= 1
    ascending[count] = value
