"""Feature conjunctions: the first paper's extractors, binned and crossed with the mentions' forms.

Every feature is binary and hashed. Each outcome of a template has a block of weights: one of its
own, one for each form of the later mention, and one for each two forms. Columns have an entry for
each mention or token, and `matches` one for each pair of the graph.
"""

cimport cython

from corefx._core.base.hashing cimport combine
from corefx._core.base.interrupts cimport allow_interrupt
from corefx._core.base.types cimport i32, i64, u32, u64
from corefx._core.engine.model.pairs cimport PairFeatures, PairGraph
from corefx._core.resolvers.paths cimport Path, find_path

import numpy as np

from corefx._core.resolvers.extractors import MEASURES

# Stored weights depend on these numbers. TEMPLATES has their names.
cdef enum Template:
    FORMS, GENDERS, NUMBERS, TYPES, SAME_TYPE, STRING_MATCH, COSINE
    SENTENCES_APART, MENTIONS_APART, TOKENS_APART, NESTING
    EARLIER_HEAD, LATER_HEAD, HEADS, EARLIER_OPENING, LATER_OPENING, OPENINGS
    TYPE_AND_HEAD, TAGS, LATER_LENGTH, LENGTHS
    NODE_UP, NODE_DOWN, PATH, WORD_BETWEEN, WORDS_BETWEEN, EARLIER_NODE, LATER_NODE, NODES

TEMPLATES = (
    "forms", "genders", "numbers", "entity types", "entity types", "string match", "cosine",
    "sentence distance", "mention distance", "token distance", "nesting and c-command",
    *["head words"] * 3, *["first words"] * 3,
    "type and head", "parts of speech", "lengths", "lengths",
    *["parse nodes"] * 3, *["words between"] * 2, *["relations of the heads"] * 3,
)

cdef enum Crossing:
    ALONE = 1
    LATER_FORM = 2
    BOTH_FORMS = 4
    EVERY_WAY = 7

cdef enum:
    N_FORMS = 16
    BLOCK = 1 + N_FORMS + N_FORMS * N_FORMS
    MAX_BETWEEN = 3
    PATH_REACH = 3
    MAX_FEATURES = 3 * (NODES + 1) + 2 * PATH_REACH + MAX_BETWEEN
    # A pair's entry in `matches` has a bit for each measure that is 1, and then the cosine's bin.
    MAX_MEASURES = 24
    COSINE_BINS = 6


def _bits(*names):
    return sum(1 << MEASURES.index(name) for name in names)


cdef u32 SAME_HEAD = _bits("same head")
cdef u32 SAME_TEXT = _bits("same text")
cdef u32 STRING_BITS = _bits("same head", "same text", "acronym", "first is a substring",
                             "second is a substring", "closest overlap")
cdef u32 NESTING_BITS = _bits("nested", "c-command")
cdef i32 COSINE_MEASURE = MEASURES.index("cosine")


cdef struct Row:
    # One pair's features as they are written.
    i32* indices
    i32* templates  # of each index; may be NULL
    i32 count
    u32 n_blocks    # they overlap: one starts at every weight
    i32 later_form  # places in a block
    i32 both_forms


cdef inline void put(Row* row, Template template, u64 outcome, int crossings) noexcept nogil:
    cdef u64 key = combine(combine(1, template), outcome)
    cdef i32 entry, first = row.count, block = <i32>(((key >> 32) * row.n_blocks) >> 32)
    if crossings & ALONE:
        row.indices[row.count] = block
        row.count += 1
    if crossings & LATER_FORM:
        row.indices[row.count] = block + row.later_form
        row.count += 1
    if crossings & BOTH_FORMS:
        row.indices[row.count] = block + row.both_forms
        row.count += 1
    if row.templates != NULL:
        for entry in range(first, row.count):
            row.templates[entry] = template


cdef inline u64 joint(u64 one, u64 other, u64 third=0) noexcept nogil:
    return combine(combine(combine(1, one), other), third)


cdef inline u64 bin_of(i64 distance) noexcept nogil:
    # Exact up to 3, then two bins for each doubling. Overlapping mentions have bin 0.
    cdef u64 level = 1
    while distance > 3:
        distance >>= 1
        level += 2
    return level + distance if distance >= 0 else 0


@cython.final
cdef class ConjoinedFeatures(PairFeatures):
    """The features of a graph's pairs. Their measures are those of `paper`, the extractors."""

    cdef PairFeatures paper
    cdef u32[::1] matches
    cdef const i64[::1] start, end, head, core, sentence, form, gender, number, type, length
    cdef const i64[::1] word, tag, deprel
    cdef const i32[::1] parent

    def __init__(self, PairGraph graph not None, PairFeatures paper not None, mentions, tokens,
                 i32 n_weights):
        cdef i32 second
        cdef i64 pair
        if not (graph.n_items == paper.n_items == len(mentions) and n_weights > BLOCK
                and paper.n_measures == len(MEASURES) <= MAX_MEASURES):
            raise ValueError("the graph and the extractors must be those of these mentions")
        self.paper = paper
        self.start = mentions["start"]
        self.end = mentions["end"]
        self.head = mentions["head"]
        self.core = mentions["core"]
        self.sentence = mentions["sentence"]
        self.form = mentions["form"]
        self.gender = mentions["likely_gender"]
        self.number = mentions["number"]
        self.type = mentions["type"]
        self.length = mentions["length"]
        self.word = tokens["word"]
        self.tag = tokens["tag"]
        self.deprel = tokens["deprel"]
        self.parent = tokens["parent"]
        self.n_items = paper.n_items
        self.n_measures = paper.n_measures
        self.n_weights = n_weights
        self.max_features = MAX_FEATURES
        self.matches = np.empty(graph.n_pairs, dtype=np.uint32)
        with nogil:
            for second in range(graph.n_items):
                allow_interrupt(second)
                for pair in range(graph.starts[second], graph.starts[second + 1]):
                    self.matches[pair] = self.match(graph.first_of(pair, second), second)

    def of_pair(self, i32 first, i32 second):
        """The indices of any pair's features, and the number of the template of each."""
        if not 0 <= first < second < self.n_items:
            raise IndexError(f"no pair ({first}, {second}) among {self.n_items} mentions")
        cdef i32[:, ::1] rows = np.empty((2, MAX_FEATURES), dtype=np.int32)
        count = self.write(first, second, self.match(first, second), &rows[0, 0], &rows[1, 0])
        return tuple(np.asarray(rows)[:, :count])

    cdef void measures(self, i32 first, i32 second, i64 pair, float* values) noexcept nogil:
        self.paper.measures(first, second, pair, values)

    cdef i32 sparse(self, i32 first, i32 second, i64 pair, i32* indices,
                    float* values) noexcept nogil:
        cdef i32 entry, count = self.write(first, second, self.matches[pair], indices, NULL)
        for entry in range(count):
            values[entry] = 1
        return count

    cdef u32 match(self, i32 first, i32 second) noexcept nogil:
        cdef float[MAX_MEASURES] values
        cdef u32 bits = 0
        cdef i32 measure
        self.paper.measures(first, second, 0, values)
        for measure in range(self.n_measures):
            bits |= <u32>(values[measure] == 1) << measure
        if values[COSINE_MEASURE] <= 0:
            return bits
        return bits | min(1 + <u32>(values[COSINE_MEASURE] * COSINE_BINS),
                          <u32>COSINE_BINS) << MAX_MEASURES

    cdef i32 write(self, i32 first, i32 second, u32 matches, i32* indices,
                   i32* templates) noexcept nogil:
        cdef i32 later_form = <i32>self.form[second]
        cdef i32 both_forms = N_FORMS * <i32>self.form[first] + later_form
        cdef Row row = Row(indices, templates, 0, self.n_weights - BLOCK, 1 + later_form,
                           1 + N_FORMS + both_forms)
        self.put_measures(&row, first, second, matches)
        self.put_words(&row, first, second, matches)
        self.put_syntax(&row, first, second, matches)
        return row.count

    cdef inline void put_measures(self, Row* row, i32 i, i32 j, u32 matches) noexcept nogil:
        # What a distance or a mismatch means depends on whether the heads are the same.
        cdef u32 head = matches & SAME_HEAD, text = matches & (SAME_HEAD | SAME_TEXT)
        cdef u64 sentences = bin_of(self.sentence[j] - self.sentence[i])
        cdef u64 tokens = bin_of(self.start[j] - self.end[i])
        put(row, FORMS, 0, EVERY_WAY)
        put(row, GENDERS, joint(self.gender[i], self.gender[j]), ALONE | LATER_FORM)
        put(row, NUMBERS, joint(self.number[i], self.number[j], head), EVERY_WAY)
        put(row, TYPES, joint(self.type[i], self.type[j]), ALONE | LATER_FORM)
        put(row, SAME_TYPE, joint(self.type[i] == self.type[j], head), EVERY_WAY)
        put(row, STRING_MATCH, matches & STRING_BITS, EVERY_WAY)
        put(row, COSINE, joint(matches >> MAX_MEASURES, head), EVERY_WAY)
        put(row, SENTENCES_APART, joint(sentences, text), EVERY_WAY)
        put(row, MENTIONS_APART, joint(bin_of(j - i), head), EVERY_WAY)
        put(row, TOKENS_APART, joint(tokens, head), ALONE | LATER_FORM)
        put(row, NESTING, matches & NESTING_BITS, EVERY_WAY)

    cdef inline void put_words(self, Row* row, i32 i, i32 j, u32 matches) noexcept nogil:
        cdef u32 head = matches & SAME_HEAD, text = matches & (SAME_HEAD | SAME_TEXT)
        cdef u64 earlier_head = self.word[self.core[i]], later_head = self.word[self.core[j]]
        cdef u64 earlier_opening = self.word[self.start[i]]
        cdef u64 later_opening = self.word[self.start[j]]
        put(row, EARLIER_HEAD, earlier_head, ALONE | LATER_FORM)
        put(row, LATER_HEAD, joint(later_head, head), ALONE)
        put(row, HEADS, joint(earlier_head, later_head), ALONE)
        put(row, EARLIER_OPENING, joint(earlier_opening, head), LATER_FORM)
        put(row, LATER_OPENING, joint(later_opening, text), ALONE)
        put(row, OPENINGS, joint(earlier_opening, later_opening, head), ALONE)
        put(row, TYPE_AND_HEAD, joint(self.type[i], later_head), ALONE)
        put(row, TAGS, joint(self.tag[self.core[i]], self.tag[self.core[j]], head), ALONE)
        put(row, LATER_LENGTH, joint(self.length[j], text), ALONE | LATER_FORM)
        put(row, LENGTHS, joint(self.length[i], self.length[j], text), ALONE)

    cdef inline void put_syntax(self, Row* row, i32 i, i32 j, u32 matches) noexcept nogil:
        cdef u64 earlier = self.deprel[self.head[i]], later = self.deprel[self.head[j]]
        cdef i64 sentences = self.sentence[j] - self.sentence[i]
        put(row, EARLIER_NODE, earlier, ALONE | LATER_FORM)
        put(row, LATER_NODE, joint(later, matches & SAME_HEAD), ALONE | LATER_FORM)
        put(row, NODES, joint(earlier, later, min(sentences, 2)), ALONE)
        if sentences == 0:
            self.put_path(row, <i32>self.head[i], <i32>self.head[j])
            self.put_between(row, self.end[i], self.start[j])

    cdef inline void put_path(self, Row* row, i32 left, i32 right) noexcept nogil:
        cdef Path path = find_path(&self.parent[0], left, right, PATH_REACH)
        cdef u64 whole = joint(path.up, path.down)
        cdef i32 _step
        for _step in range(path.up):
            put(row, NODE_UP, self.deprel[left], LATER_FORM)
            whole = combine(whole, self.deprel[left])
            left = self.parent[left]
        for _step in range(path.down):
            put(row, NODE_DOWN, self.deprel[right], LATER_FORM)
            whole = combine(whole, self.deprel[right])
            right = self.parent[right]
        put(row, PATH, whole, ALONE | LATER_FORM)

    cdef inline void put_between(self, Row* row, i64 start, i64 end) noexcept nogil:
        cdef u64 whole = 1
        cdef i64 token
        if not 0 <= end - start <= MAX_BETWEEN:
            return
        for token in range(start, end):
            put(row, WORD_BETWEEN, self.word[token], ALONE)
            whole = combine(whole, self.word[token])
        put(row, WORDS_BETWEEN, whole, ALONE | LATER_FORM)
