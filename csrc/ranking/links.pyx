"""The link ranker at work, and what the engine sees of its links."""

cimport cython
from libc.math cimport exp, log
from libc.string cimport memset

from corefx._core.base.arena cimport Arena
from corefx._core.base.interrupts cimport allow_interrupt
from corefx._core.base.prefetch cimport prefetch_span
from corefx._core.base.types cimport i16, i32, i64, u8, u32
from corefx._core.engine.model.pairs cimport PairFeatures
from corefx._core.features.candidates cimport CandidateIndex
from corefx._core.features.comparisons cimport MAX_EARLIER, MAX_KEYS, Comparer, Outcomes, Side
from corefx._core.features.records cimport Mention
from corefx._core.ranking.layers cimport MAX_ENCODED, ROW_WIDTH, Encoder, project

import numpy as np


cdef extern from "ranking/links.h" nogil:
    enum: BONUS_UNITS
    void exponentiate(float* odds, const float* log_odds, int count)
    float score_link(const float* weights, const float* left, const float* right, const i16* table,
                     const i32* bonuses, const i32* rows, int count)


cdef enum:
    N_FORMS = 16
    N_MEASURES = 5
    MAX_SCORE = 40
    CACHED_MENTIONS = 400
    LOG_ODDS_LIMIT = 8

LINK_WEIGHTS = 3 * N_FORMS
BONUS_SCALE = BONUS_UNITS
N_CALIBRATIONS = 2 * N_FORMS
MAX_LOG_ODDS = LOG_ODDS_LIMIT


cdef struct Antecedents:
    # What each mention of a document brings to its pairs as the earlier one.
    float* parts    # ROW_WIDTH each: its part of the hidden layer's sum
    i32* keys       # the comparer's n_keys each


@cython.final
cdef class LinkScorer:
    """A mention-ranking network: see corefx.ranking.ranker.Ranker for its tables.

    `outcomes` and `bonuses` have a row for each of the comparer's outcomes. Row 0 is zero, and no
    pair's rows of `outcomes` can add up to more than 16 bits. Bonuses are times BONUS_SCALE.
    """

    cdef Encoder encoder
    cdef Comparer comparer
    cdef const i16[:, ::1] outcomes
    cdef const i32[::1] bonuses
    cdef const float[:, ::1] outputs
    cdef const float[:, :, ::1] projections

    def __init__(self, Encoder encoder not None, Comparer comparer not None, outcomes, bonuses,
                 projections, outputs):
        self.encoder = encoder
        self.comparer = comparer
        self.outcomes = outcomes
        self.bonuses = bonuses
        self.projections = projections
        self.outputs = outputs

    def rank(self, const u8[:, ::1] rows not None, CandidateIndex index not None,
             float min_probability, Arena scratch not None):
        """Score each mention's candidates, and keep those with more than `min_probability`.

        The rows are those of whole documents, and the links count through all of them.
        """
        cdef Links links = Links(rows, index.max_candidates)
        cdef i32 start = 0, end
        with nogil:
            while start < rows.shape[0]:
                end = start + 1
                while end < rows.shape[0] and (<const Mention*>&rows[end, 0]).index:
                    end += 1
                scratch.reset()
                index.begin(&rows[start, 0], rows.shape[1], end - start, scratch)
                self.rank_document(index, start, min_probability, links, scratch)
                start = end
        links.trim()
        return links

    cdef int rank_document(self, CandidateIndex index, i32 offset, float min_probability,
                           Links links, Arena scratch) except -1 nogil:
        cdef size_t count = index.n_mentions
        cdef Antecedents earlier = Antecedents(
            <float*>scratch.take(count * ROW_WIDTH * sizeof(float)),
            <i32*>scratch.take(count * self.comparer.n_keys * sizeof(i32)))
        cdef float[MAX_ENCODED][ROW_WIDTH] units
        cdef size_t room = (index.max_candidates + 8) * sizeof(float)
        cdef i32* candidates = <i32*>scratch.take(room)
        cdef float* scores = <float*>scratch.filled(room, 0)
        cdef float* odds = <float*>scratch.take(room)
        cdef i32 mention, found, place
        cdef i64 size = links.begins[offset]
        cdef float total, belief
        for mention in range(index.n_mentions):
            allow_interrupt(mention)
            if mention + 2 * MAX_ENCODED < index.n_mentions:
                prefetch_span(index.row(mention + 2 * MAX_ENCODED), sizeof(Mention))
            if mention % MAX_ENCODED == 0:
                self.encoder.encode(index.row(mention), index.row_size,
                                    min(index.n_mentions - mention, <int>MAX_ENCODED), units[0])
            links.note(offset + mention, <const Mention*>index.row(mention))
            found = index.find(mention, candidates)
            self.score(index, earlier, mention, units[mention % MAX_ENCODED], candidates, found,
                       scores)
            exponentiate(odds, scores, found)
            total = 1
            for place in range(found):
                total += odds[place]
            for place in range(found):
                belief = odds[place] / total
                links.earlier[size] = offset + candidates[place]
                links.log_odds[size] = scores[place]
                links.beliefs[size] = belief
                size += belief > min_probability
            links.begins[offset + mention + 1] = size
        return 0

    cdef void score(self, CandidateIndex index, Antecedents earlier, i32 mention,
                    const float* units, const i32* candidates, i32 count,
                    float* scores) noexcept nogil:
        cdef float[ROW_WIDTH] as_later
        cdef i32[MAX_KEYS] keys
        cdef Side[MAX_EARLIER] sides
        cdef Outcomes[MAX_EARLIER] found
        cdef const u8* row = index.row(mention)
        cdef Py_ssize_t candidate, n_keys = self.comparer.n_keys
        cdef float newness = dot(units, &self.outputs[1, 0])
        cdef i32 place, first = 0, size
        cdef i32* rows
        for place in range(count):
            # In a book, far candidates have left the cache.
            candidate = candidates[place]
            if candidate < mention - CACHED_MENTIONS:
                prefetch_span(index.row(<i32>candidate), sizeof(Mention))
                prefetch_span(earlier.parts + candidate * ROW_WIDTH, sizeof(as_later))
                prefetch_span(earlier.keys + candidate * n_keys, n_keys * sizeof(i32))
        project(earlier.parts + <Py_ssize_t>mention * ROW_WIDTH, units, ROW_WIDTH,
                &self.projections[0, 0, 0], ROW_WIDTH)
        project(as_later, units, ROW_WIDTH, &self.projections[1, 0, 0], ROW_WIDTH)
        self.comparer.pack(row, 0, earlier.keys + mention * n_keys)
        self.comparer.pack(row, 1, keys)
        while first < count:
            size = min(count - first, <int>MAX_EARLIER)
            for place in range(size):
                candidate = candidates[first + place]
                sides[place] = Side(index.row(<i32>candidate), earlier.keys + candidate * n_keys)
            self.comparer.compare(sides, size, Side(row, &keys[0]), found)
            for place in range(size):
                rows = found[place].numbers
                memset(rows + found[place].count, 0, 4 * sizeof(i32))
                candidate = candidates[first + place]
                scores[first + place] = min(<float>MAX_SCORE, score_link(
                    &self.outputs[0, 0], earlier.parts + candidate * ROW_WIDTH, as_later,
                    &self.outcomes[0, 0], &self.bonuses[0], rows, found[place].count) - newness)
            first += size


cdef inline float dot(const float* left, const float* right) noexcept nogil:
    # Four sums, which fit one vector.
    cdef float[4] sums = [0, 0, 0, 0]
    cdef int lane
    for _ in range(ROW_WIDTH // 4):
        for lane in range(4):
            sums[lane] += left[lane] * right[lane]
        left += 4
        right += 4
    return (sums[0] + sums[1]) + (sums[2] + sums[3])


cdef struct Summary:
    # What the walk reads of a mention. Whole records would not stay in the cache.
    u32 form
    u32 noun
    u32 names
    u32 modifiers
    u32 participant


@cython.final
cdef class Links(PairFeatures):
    """The likely links of some documents, as the pairs of a sparse graph, and their features.

    The features are the later mention's form, alone and times the link's probability, and the
    earlier one's form. The measures are that probability, and whether the two differ in noun,
    names, modifiers and participant.
    """

    cdef Summary* summaries
    cdef object summary_memory
    cdef i64[::1] begins
    cdef i32[::1] earlier
    cdef float[::1] log_odds, beliefs
    cdef readonly object starts, first, scores
    cdef object probabilities

    def __init__(self, const u8[:, ::1] rows not None, i32 max_candidates):
        cdef i64 room = rows.shape[0] * max_candidates + 1
        self.summary_memory = np.empty(rows.shape[0] * sizeof(Summary) + 1, dtype=np.uint8)
        cdef u8[::1] memory = self.summary_memory
        self.summaries = <Summary*>&memory[0]
        self.n_items = rows.shape[0]
        self.max_features = 3
        self.n_weights = 3 * N_FORMS
        self.n_measures = N_MEASURES
        self.begins = self.starts = np.zeros(self.n_items + 1, dtype=np.int64)
        self.earlier = self.first = np.empty(room, dtype=np.int32)
        self.log_odds = self.scores = np.empty(room, dtype=np.float32)
        self.beliefs = self.probabilities = np.empty(room, dtype=np.float32)

    @staticmethod
    def scored(const u8[:, ::1] rows not None, starts, first, scores, probabilities):
        """Links that were ranked elsewhere. Their `starts` and `first` must make a PairGraph."""
        cdef Links links = Links(rows, 0)
        cdef i32 mention
        for mention in range(links.n_items):
            links.note(mention, <const Mention*>&rows[mention, 0])
        links.begins = links.starts = starts
        links.earlier = links.first = first
        links.log_odds = links.scores = scores
        links.beliefs = links.probabilities = probabilities
        return links

    cdef inline void note(self, i32 index, const Mention* mention) noexcept nogil:
        self.summaries[index] = Summary(mention.form, mention.noun, mention.names,
                                        mention.modifiers, mention.speech.participant)

    cdef trim(self):
        cdef i64 size = self.begins[self.n_items]
        self.earlier = self.first = self.first[:size].copy()
        self.log_odds = self.scores = self.scores[:size].copy()
        self.beliefs = self.probabilities = self.probabilities[:size].copy()

    def confidence(self, const i32[::1] labels, double bias, const float[::1] changes,
                   const float[:, ::1] calibration not None):
        """The share of each mention's odds, less `bias`, that agrees with canonical labels.

        A link that its cluster counts against, by its entry in `changes`, is that much less likely.
        The log-odds then go through row 2 * form + is_linked of `calibration`: slope and intercept.
        """
        result = np.empty(self.n_items, dtype=np.float32)
        cdef float[::1] shares = result
        cdef i32 mention, kind, n_entities = 0
        cdef i64 pair
        cdef double total, agreeing, odds, change
        with nogil:
            for mention in range(self.n_items):
                total = 1
                agreeing = labels[mention] == n_entities
                kind = 2 * self.summaries[mention].form + (labels[mention] != n_entities)
                n_entities += labels[mention] == n_entities
                for pair in range(self.begins[mention], self.begins[mention + 1]):
                    change = 0 if changes is None else min(changes[pair], 0)
                    odds = exp(self.log_odds[pair] - bias + change)
                    total += odds
                    agreeing += odds * (labels[self.earlier[pair]] == labels[mention])
                odds = log((agreeing + 1e-30) / (max(total - agreeing, 0) + 1e-30))
                odds = max(-<double>LOG_ODDS_LIMIT, min(odds, <double>LOG_ODDS_LIMIT))
                shares[mention] = 1 / (1 + exp(-calibration[kind, 0] * odds - calibration[kind, 1]))
        return result

    cdef i32 sparse(self, i32 first, i32 second, i64 pair, i32* indices,
                    float* values) noexcept nogil:
        cdef i32 later = self.summaries[second].form
        indices[0] = later
        values[0] = 1
        indices[1] = N_FORMS + later
        values[1] = self.beliefs[pair]
        indices[2] = 2 * N_FORMS + self.summaries[first].form
        values[2] = 1
        return 3

    cdef void measures(self, i32 first, i32 second, i64 pair, float* values) noexcept nogil:
        cdef const Summary* earlier = &self.summaries[first]
        cdef const Summary* later = &self.summaries[second]
        values[0] = self.beliefs[pair]
        values[1] = clash(earlier.noun, later.noun)
        values[2] = clash(earlier.names, later.names)
        values[3] = clash(earlier.modifiers, later.modifiers)
        values[4] = clash(earlier.participant, later.participant)


cdef inline float clash(u32 first, u32 second) noexcept nogil:
    return (first != second) if first and second else -1
