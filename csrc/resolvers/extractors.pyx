"""The pair extractors of Wick & McCallum 2009, section 5.1, computed when a move needs them."""

cimport cython
from libc.string cimport memcmp

from corefx._core.base.hashing cimport combine
from corefx._core.base.types cimport i32, i64, u32, u64
from corefx._core.engine.model.pairs cimport PairFeatures
from corefx._core.resolvers.paths cimport Path, find_path
from corefx._core.text.categories cimport NAME_KIND

import numpy as np

MEASURES = (
    "same gender", "same number", "same head", "same text", "acronym", "first is a substring",
    "second is a substring", "cosine", "names: same type", "names: same head", "names: same text",
    "sentence distance", "token distance", "mention distance", "same sentence", "next sentence",
    "nested", "closest overlap", "c-command",
)

cdef enum:
    N_MEASURES = 19
    IRRELEVANT = -1
    # Limits that keep one pair's cost bounded.
    MAX_MEMORIZED = 4
    MAX_BETWEEN = 20
    PATH_REACH = 8
    MAX_SUBSTRING = 200

cdef enum Family:
    MENTION_TYPES = 1
    MEMORIZED_WORDS
    PARSE_NODE
    WORD_BETWEEN
    TYPE_AND_HEAD


cdef inline float agreement(i64 first, i64 second) noexcept nogil:
    return (first == second) if first and second else IRRELEVANT


cdef inline float squash(i64 distance, i64 half) noexcept nogil:
    return <float>max(distance, 0) / (max(distance, 0) + half)


@cython.final
cdef class PaperFeatures(PairFeatures):
    """Sparse index 0 is a bias, the measures follow, and lexical features hash into the rest."""

    cdef const i64[::1] start, end, head, core, sentence, gender, number, kind, type
    cdef const i64[::1] is_pronoun, head_word, text, initials, acronym, closest_overlap
    cdef const i64[::1] word, deprel, letter_start, term_start, terms
    cdef const i32[::1] parent
    cdef const u32[::1] letters
    cdef const float[::1] term_weights

    def __init__(self, mentions, closest_overlap, tokens, tfidf, i32 n_weights):
        self.start, self.end = mentions["start"], mentions["end"]
        self.head, self.core = mentions["head"], mentions["core"]
        self.sentence, self.kind = mentions["sentence"], mentions["kind"]
        self.gender, self.number = mentions["likely_gender"], mentions["number"]
        self.is_pronoun = mentions["is_pronoun"]
        self.head_word, self.text = tokens["word"][mentions["core"]], mentions["text"]
        self.initials, self.acronym = mentions["initials"], mentions["acronym"]
        self.type, self.closest_overlap = mentions["type"], closest_overlap
        self.word, self.deprel, self.parent = tokens["word"], tokens["deprel"], tokens["parent"]
        self.letters, self.letter_start = tokens["letters"], tokens["letter_start"]
        self.term_start, self.terms, self.term_weights = tfidf
        self.n_items, self.n_weights, self.n_measures = self.start.shape[0], n_weights, N_MEASURES
        self.max_features = (
            3 + N_MEASURES + MAX_MEMORIZED * MAX_MEMORIZED + MAX_BETWEEN + 2 * PATH_REACH
        )

    def of_pair(self, i32 first, i32 second):
        """One pair's sparse indices, their values, and its measures."""
        if not 0 <= first < second < self.n_items:
            raise IndexError(f"no pair ({first}, {second}) among {self.n_items} mentions")
        cdef i32[::1] indices = np.empty(self.max_features, dtype=np.int32)
        cdef float[::1] values = np.empty(self.max_features, dtype=np.float32)
        cdef float[::1] measured = np.empty(N_MEASURES, dtype=np.float32)
        cdef i32 count = self.sparse(first, second, 0, &indices[0], &values[0])
        self.measures(first, second, 0, &measured[0])
        return np.asarray(indices[:count]), np.asarray(values[:count]), np.asarray(measured)

    cdef void measures(self, i32 first, i32 second, i64 pair, float* values) noexcept nogil:
        cdef i64 sentences = self.sentence[second] - self.sentence[first]
        cdef int index
        for index in range(2, 11):
            values[index] = IRRELEVANT
        values[0] = agreement(self.gender[first], self.gender[second])
        values[1] = agreement(self.number[first], self.number[second])
        if not (self.is_pronoun[first] or self.is_pronoun[second]):
            values[2] = self.head_word[first] == self.head_word[second]
            values[3] = self.text[first] == self.text[second]
            values[4] = self.abbreviates(first, second) or self.abbreviates(second, first)
            values[5] = self.is_substring(first, second)
            values[6] = self.is_substring(second, first)
            values[7] = self.cosine(first, second)
        if self.kind[first] == self.kind[second] == NAME_KIND:
            values[8] = agreement(self.type[first], self.type[second])
            values[9], values[10] = values[2], values[3]
        values[11] = squash(sentences, 5)
        values[12] = squash(self.start[second] - self.end[first], 100)
        values[13] = squash(second - first - 1, 25)
        values[14], values[15] = sentences == 0, sentences == 1
        values[16] = self.end[second] <= self.end[first]
        values[17] = self.closest_overlap[second] == first
        values[18] = sentences == 0 and self.is_pronoun[first] and self.commands(first, second)

    cdef i32 sparse(self, i32 first, i32 second, i64 pair, i32* indices,
                    float* values) noexcept nogil:
        cdef float[N_MEASURES] measured
        cdef i32 count = 1, n_measured, index
        indices[0], values[0] = 0, 1
        self.measures(first, second, pair, measured)
        for index in range(N_MEASURES):
            if measured[index] > 0:
                indices[count], values[count] = 1 + index, measured[index]
                count += 1
        n_measured = count
        count += self.flags(first, second, pair, indices + count)
        for index in range(n_measured, count):
            values[index] = 1
        return count

    cdef i32 flags(self, i32 first, i32 second, i64 pair, i32* indices) noexcept nogil:
        # The lexical extractors.
        cdef i32 count = 1
        cdef i64 left, right
        indices[0] = self.index_of(MENTION_TYPES, self.kind[first], self.kind[second])
        for left in range(self.memorized_from(first), self.core[first] + 1):
            for right in range(self.memorized_from(second), self.core[second] + 1):
                indices[count] = self.index_of(MEMORIZED_WORDS, self.word[left], self.word[right])
                count += 1
        if self.kind[first] == NAME_KIND and self.type[first]:
            indices[count] = self.index_of(TYPE_AND_HEAD, self.type[first], self.head_word[second])
            count += 1
        if self.sentence[first] == self.sentence[second]:
            right = min(self.start[second], self.end[first] + MAX_BETWEEN)
            for left in range(self.end[first], right):
                indices[count] = self.index_of(WORD_BETWEEN, self.word[left], 0)
                count += 1
            count += self.parse_nodes(self.head[first], self.head[second], indices + count)
        return count

    cdef i32 parse_nodes(self, i32 left, i32 right, i32* indices) noexcept nogil:
        cdef Path path = find_path(&self.parent[0], left, right, PATH_REACH)
        cdef i32 step
        for step in range(path.up):
            indices[step] = self.index_of(PARSE_NODE, self.deprel[left], 0)
            left = self.parent[left]
        for step in range(path.down):
            indices[path.up + step] = self.index_of(PARSE_NODE, self.deprel[right], 0)
            right = self.parent[right]
        return max(path.up + path.down, 0)

    cdef inline i32 index_of(self, Family family, u64 left, u64 right) noexcept nogil:
        cdef u64 room = self.n_weights - 1 - N_MEASURES
        cdef u64 key = combine(combine(combine(0, family), left), right)
        return 1 + N_MEASURES + <i32>(((key >> 32) * room) >> 32)

    cdef inline i64 memorized_from(self, i32 mention) noexcept nogil:
        return max(self.start[mention], self.core[mention] + 1 - MAX_MEMORIZED)

    cdef inline bint abbreviates(self, i32 brief, i32 full) noexcept nogil:
        return self.acronym[brief] != 0 and self.acronym[brief] == self.initials[full]

    cdef bint commands(self, i32 first, i32 second) noexcept nogil:
        # The first one's governor stands above the second, and the first itself does not.
        return find_path(&self.parent[0], self.head[first], self.head[second], PATH_REACH).up == 1

    cdef bint is_substring(self, i32 part, i32 whole) noexcept nogil:
        cdef i64 begin = self.letter_start[self.start[part]], place
        cdef i64 length = self.letter_start[self.end[part]] - 1 - begin
        if length > MAX_SUBSTRING:
            return self.text[part] == self.text[whole]
        for place in range(self.letter_start[self.start[whole]],
                           self.letter_start[self.end[whole]] - length):
            if self.letters[place] == self.letters[begin] and memcmp(
                &self.letters[place], &self.letters[begin], length * sizeof(u32)
            ) == 0:
                return True
        return False

    cdef float cosine(self, i32 first, i32 second) noexcept nogil:
        cdef i64 left = self.term_start[first], right = self.term_start[second]
        cdef float total = 0
        while left < self.term_start[first + 1] and right < self.term_start[second + 1]:
            if self.terms[left] < self.terms[right]:
                left += 1
            else:
                if self.terms[left] == self.terms[right]:
                    total += self.term_weights[left] * self.term_weights[right]
                right += 1
        return min(total, 1)
