"""Self-training on the text at hand: a naive Bayes model of the words that each person uses.

It counts each word once a speech, over the speeches whose speaker is sure. A speech is scored with
its own counts left out, by the log likelihood ratio of a person's words, with Dirichlet smoothing,
against everyone's. Words are not independent, so the ratio is divided by the root of their number.
"""

from libc.math cimport log, sqrt

from corefx._core.base.hashing cimport scramble
from corefx._core.base.types cimport i32, u32, u64
from corefx._core.discourse.chain cimport N_SLOTS
from corefx._core.discourse.evidence cimport N_UNKNOWN


cdef enum:
    EVERYONE = -1
    MAX_WORDS = 40      # of a speech, that are scored
    SMOOTHING = 2000    # words

cdef double MIN_PROBABILITY = 0.8


cdef struct Cell:
    u32 word
    i32 entity
    i32 count           # 0 in a free cell
    i32 last_speech


cdef struct Counts:
    Cell* cells         # open addressing
    u64 mask
    i32* total          # by entity, from EVERYONE


cdef int add_styles(Step* scores, const Step* marginals, Speeches speeches,
                    Arena scratch) except -1 nogil:
    cdef i32* owner = <i32*>scratch.filled(speeches.size * sizeof(i32), 0xFF)
    cdef i32* first_word = <i32*>scratch.filled((speeches.size + 1) * sizeof(i32), 0)
    cdef u32* words = <u32*>scratch.take(speeches.doc.n_tokens * sizeof(u32))
    cdef i32 index, slot, token, size = 0
    cdef u64 n_tokens = 0
    cdef Counts counts
    for index in range(speeches.size):
        n_tokens += speeches.items[index].end - speeches.items[index].start
    counts.mask = 1
    while counts.mask < 2 * n_tokens:
        counts.mask = 2 * counts.mask + 1
    counts.cells = <Cell*>scratch.filled((counts.mask + 1) * sizeof(Cell), 0)
    counts.total = <i32*>scratch.filled((speeches.doc.n_mentions + 2) * sizeof(i32), 0) + 1
    for index in range(speeches.size):
        for slot in range(<int>N_UNKNOWN, <int>N_SLOTS):
            if marginals[index].speaker[slot] > MIN_PROBABILITY:
                owner[index] = marginals[index].entity[slot]
        for token in range(speeches.items[index].start + 1, speeches.items[index].end):
            if speeches.speech_at(token) == index and (
                    count(&counts, EVERYONE, speeches.tokens[token].word, index)):
                words[size] = speeches.tokens[token].word
                size += 1
                if owner[index] >= 0:
                    count(&counts, owner[index], speeches.tokens[token].word, index)
        first_word[index + 1] = size
    for index in range(speeches.size):
        if marginals[index].speaker[<int>N_UNKNOWN] < 1:
            score(&scores[index], &counts, words + first_word[index],
                  first_word[index + 1] - first_word[index], owner[index])
    return 0


cdef inline Cell* find(const Counts* counts, i32 entity, u32 word) noexcept nogil:
    cdef u64 at = scramble(<u64><u32>entity << 32 | word) & counts.mask
    while counts.cells[at].count and (
            counts.cells[at].word != word or counts.cells[at].entity != entity):
        at = (at + 1) & counts.mask
    return &counts.cells[at]


cdef inline bint count(Counts* counts, i32 entity, u32 word, i32 speech) noexcept nogil:
    # Returns whether the word is new to the speech.
    cdef Cell* cell = find(counts, entity, word)
    if cell.count and cell.last_speech == speech:
        return False
    cell[0] = Cell(word, entity, cell.count + 1, speech)
    counts.total[entity] += 1
    return True


cdef void score(Step* step, const Counts* counts, const u32* words, i32 n_words,
                i32 owner) noexcept nogil:
    cdef u32[MAX_WORDS] shared
    cdef double[MAX_WORDS] rarity
    cdef i32 at, slot, entity, elsewhere, size = 0
    cdef double ratio, scale
    cdef bint is_own
    for at in range(n_words):
        elsewhere = find(counts, EVERYONE, words[at]).count - 1
        if elsewhere and size < MAX_WORDS:
            shared[size] = words[at]
            rarity[size] = counts.total[<int>EVERYONE] / <double>elsewhere
            size += 1
    for slot in range(<int>N_UNKNOWN, <int>N_SLOTS if size else 0):
        entity = step.entity[slot]
        if entity < 0 or not counts.total[entity]:
            continue
        is_own = entity == owner
        scale = 1.0 / (counts.total[entity] - is_own * n_words + SMOOTHING)
        ratio = 1
        for at in range(size):
            ratio *= scale * ((find(counts, entity, shared[at]).count - is_own) * rarity[at]
                              + SMOOTHING)
        step.speaker[slot] += log(ratio) / sqrt(size)
