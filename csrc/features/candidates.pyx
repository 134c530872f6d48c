"""Candidate antecedents: a window, plus far mentions found in an inverted index of their words."""

cimport cython
from libc.string cimport memcpy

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


cdef struct Search:
    const u8* row
    i32 mention
    i32 near        # the first mention of its window
    i32 is_lasting
    i32* found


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
        cdef i64 room = 2, n_slots = 2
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
        self.heads = <Head*>scratch.filled(n_slots * sizeof(Head), 0)
        self.taken_by = <i32*>scratch.filled(n_mentions * sizeof(i32), 0)
        self.words = <u32*>scratch.take((self.lookups.shape[0] + 1) * BAG_ROOM * sizeof(u32))
        self.cursors = <Cursor*>scratch.take(
            (self.lookups.shape[0] + self.max_candidates + 1) * sizeof(Cursor))
        return 0

    cdef i32 find(self, i32 mention, i32* found) noexcept nogil:
        cdef const u8* row = self.row(mention)
        cdef bint is_pronoun = (<const Mention*>row).is_pronoun
        cdef i32 near = max(mention - (self.pronoun_window if is_pronoun else self.noun_window), 0)
        cdef Search search = Search(row, mention, near, lasts(<const Mention*>row), found)
        cdef i32 count = 0, candidate
        if self.mask > CACHED_SLOTS and mention + 2 < self.n_mentions:
            prefetch_words(self, mention + 2, False)
            prefetch_words(self, mention + 1, True)
        if near:
            count = look_up(self, &search)
        post(self, row, mention)
        sort_ascending(found, count)
        for candidate in range(near, mention):
            found[count] = candidate
            count += 1
        return count


cdef inline i32 visit(CandidateIndex index, const Search* search, i32 posting,
                      i32* count) noexcept nogil:
    # Takes a posting's mention if it may, and returns the next posting. It has no branch.
    cdef i32 candidate = index.postings[posting].mention
    cdef i32 is_close = search.mention - candidate <= index.horizon
    search.found[count[0]] = candidate
    count[0] += ((candidate < search.near) & (index.taken_by[candidate] != search.mention)
                 & (search.is_lasting | is_close))
    index.taken_by[candidate] = search.mention
    return index.postings[posting].previous & -is_close


cdef inline i32 look_up(CandidateIndex index, const Search* search) noexcept nogil:
    # Most lookups have no word or no posting. They are filtered out, since branches would fail.
    cdef Cursor* cursors = index.cursors
    cdef Cursor cursor
    cdef Words words
    cdef u32 single
    cdef i32 number, n_words = 0, n_queued = 0, done = 0, count = 0
    for number in range(index.lookups.shape[0]):
        words = words_of(search.row, index.lookups[number].later, &single)
        if words.size > 1:
            count = look_up_bag(index, number, search, count)
        index.words[n_words] = salted(words.items[0], number)
        cursors[n_words].left = index.lookups[number].limit
        n_words += words.size == 1
    for number in range(n_words):
        cursor = Cursor(head_of(index, index.words[number]).posting, cursors[number].left)
        cursors[n_queued] = cursor
        n_queued += (cursor.posting != 0) & (cursor.left != 0)
    # The chains take turns, so that their loads overlap.
    while done < n_queued:
        cursor = Cursor(visit(index, search, cursors[done].posting, &count), cursors[done].left - 1)
        cursors[n_queued] = cursor
        n_queued += (cursor.posting != 0) & (cursor.left != 0)
        done += 1
    return count


cdef inline i32 look_up_bag(CandidateIndex index, i32 number, const Search* search,
                            i32 count) noexcept nogil:
    cdef const Bag* bag = <const Bag*>(search.row + index.lookups[number].later.offset)
    cdef i32[BAG_ROOM] cursors  # each word's next posting
    cdef i32 left = index.lookups[number].limit, live = 0, place = 0, posting
    cdef bint goes_on
    for place in range(bag.size):
        cursors[live] = head_of(index, salted(bag.words[place], number)).posting
        live += cursors[live] != 0
    place = 0
    while live and left:
        posting = visit(index, search, cursors[place], &count)
        left -= 1
        goes_on = posting != 0
        live -= not goes_on
        cursors[place] = posting | cursors[live - goes_on] & (goes_on - 1)
        place += goes_on
        place &= -<i32>(place < live)
    return count


cdef inline void post(CandidateIndex index, const u8* row, i32 mention) noexcept nogil:
    cdef Words words
    cdef Head* head
    cdef u32 single
    cdef u32[BAG_ROOM] bag
    cdef i32 number, place, count = 0
    for number in range(index.lookups.shape[0]):
        words = words_of(row, index.lookups[number].earlier, &single)
        if words.items == &single:
            index.words[count] = salted(single, number)
        else:
            for place in range(BAG_ROOM):
                bag[place] = salted(words.items[place], number)
            memcpy(index.words + count, bag, sizeof(bag))
        count += words.size
    for place in range(count):
        head = head_of(index, index.words[place])
        index.postings[index.n_postings + place] = Posting(mention, head.posting)
        head[0] = Head(index.words[place], index.n_postings + place)
    index.n_postings += count


cdef inline bint lasts(const Mention* mention) noexcept nogil:
    return mention.kind == NAME_KIND or mention.speech.participant != 0


cdef inline u32 salted(u32 word, i32 lookup) noexcept nogil:
    return word + <u32>lookup * 0x9E3779B9U


cdef inline Head* head_of(CandidateIndex index, u32 word) noexcept nogil:
    cdef u32 slot = word & index.mask
    while (index.heads[slot].posting != 0) & (index.heads[slot].word != word):
        slot = (slot + 1) & index.mask
    return &index.heads[slot]


cdef inline void prefetch_words(CandidateIndex index, i32 mention, bint has_slots) noexcept nogil:
    # A book's index outgrows the cache. Slots are fetched a mention before their postings.
    cdef Words words
    cdef u32 single
    cdef Head* head
    cdef i32 number, place
    for number in range(index.lookups.shape[0]):
        words = words_of(index.row(mention), index.lookups[number].later, &single)
        for place in range(words.size):
            head = &index.heads[salted(words.items[place], number) & index.mask]
            prefetch(<void*>&index.postings[head.posting] if has_slots else <void*>head)


cdef inline Words words_of(const u8* row, Field field, u32* single) noexcept nogil:
    # A column counts as a bag of at most one word, which is kept in `single`.
    cdef const Bag* bag = <const Bag*>(row + field.offset)
    if field.width == sizeof(Bag):
        return Words(&bag.words[0], bag.size)
    single[0] = mixed(<u32>value_of(row, field))
    return Words(single, single[0] != 0)


cdef inline void sort_ascending(i32* values, i32 count) noexcept nogil:
    # Insertion sort by minima and maxima, which costs less than mispredicted branches.
    cdef i32 index, place, held, other
    for index in range(1, count):
        held = values[index]
        for place in range(index):
            other = values[place]
            values[place] = min(held, other)
            held = max(held, other)
        values[index] = held
