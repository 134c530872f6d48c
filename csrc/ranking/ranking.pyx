"""The trained networks at work, and what the engine sees of their links."""

cimport cython
from libc.math cimport exp, expf, sqrtf

from corefx._core.base.interrupts cimport allow_interrupt
from corefx._core.base.prefetch cimport prefetch_span
from corefx._core.base.types cimport i8, i32, i64, u8
from corefx._core.engine.model.pairs cimport PairFeatures
from corefx._core.features.candidates cimport Finder
from corefx._core.features.comparisons cimport MOST_COMPARISONS, Comparer
from corefx._core.features.records cimport Mention
from corefx._core.ranking.layers cimport ROW_WIDTH, Encoder, outcome_rows, project, rectified_dot
from corefx._core.text.categories cimport DEMONSTRATIVE, I, IT, YOU

import numpy as np


cdef enum:
    N_FORMS = 16
    N_MEASURES = 5
    LARGEST_SCORE = 40
    CACHED_MENTIONS = 400
    LISTENER_BONUS = 2

LINK_WEIGHTS = 3 * N_FORMS
LINK_MEASURES = N_MEASURES


cdef inline void expect_mention(const i64[:, ::1] mentions, Py_ssize_t index) noexcept nogil:
    if CACHED_MENTIONS < index < mentions.shape[0]:
        prefetch_span(&mentions[index, 0], sizeof(Mention))


def assign_types(i64[:, ::1] mentions, Encoder encoder not None, const float[:, ::1] output,
                 int n_types):
    """Set each mention's likeliest type, from 1, and the vector of its beliefs."""
    cdef float[ROW_WIDTH] units, odds
    cdef Py_ssize_t index
    cdef int kind, best
    cdef float total, top
    cdef Mention* mention
    with nogil:
        for index in range(mentions.shape[0]):
            allow_interrupt(index)
            expect_mention(mentions, index + 2)
            encoder.encode(&mentions[index, 0], units)
            project(units, ROW_WIDTH, &output[0, 0], odds)
            best, total = 0, 0
            for kind in range(n_types):
                best = kind if odds[kind] > odds[best] else best
            top = odds[best]
            for kind in range(n_types):
                odds[kind] = expf(odds[kind] - top)
                total += odds[kind]
            mention = <Mention*>&mentions[index, 0]
            mention.type = best + 1
            # Roots of probabilities have length 1, so that dot products are similarities.
            for kind in range(n_types):
                mention.type_vector.axes[kind] = <i8>(127 * sqrtf(odds[kind] / total))
            mention.sort = 4 * mention.type + mention.number
            mention.noun_sort = 0 if mention.is_pronoun else mention.sort


def vote_on_types(const i64[:, ::1] mentions, const i32[::1] labels, int n_types):
    """For each mention, the type from 0 that the mentions of its entity believe in most."""
    result = np.empty(labels.shape[0], dtype=np.int32)
    cdef i32[::1] types = result
    cdef i64[:, ::1] totals = np.zeros((labels.shape[0], n_types), dtype=np.int64)
    cdef const Mention* mention
    cdef Py_ssize_t index
    cdef int kind, votes
    with nogil:
        for index in range(labels.shape[0]):
            mention = <Mention*>&mentions[index, 0]
            # "It", "they" and "this" say little about a type.
            votes = 1 if IT <= mention.form <= DEMONSTRATIVE else 4
            for kind in range(n_types):
                totals[labels[index], kind] += votes * mention.type_vector.axes[kind] ** 2
        for index in range(labels.shape[0]):
            types[index] = 0
            for kind in range(n_types):
                if totals[labels[index], kind] > totals[labels[index], types[index]]:
                    types[index] = kind
    return result


@cython.final
cdef class LinkScorer:
    """The link ranker: see corefx.ranking.ranker.Ranker for its tables."""

    cdef Encoder encoder
    cdef Comparer comparer
    cdef const i32[::1] bases
    cdef const float[:, ::1] outcomes, outputs
    cdef const float[:, :, ::1] projections

    def __init__(self, Encoder encoder not None, Comparer comparer not None, bases, outcomes,
                 projections, outputs):
        self.encoder, self.comparer, self.bases = encoder, comparer, bases
        self.outcomes, self.projections, self.outputs = outcomes, projections, outputs

    def rank(self, Finder finder not None, const i32[::1] parent, float[:, ::1] as_earlier,
             float faintest):
        """Score each mention's candidates, and keep those with a probability above `faintest`.

        `as_earlier` is room for a row a mention.
        """
        cdef const i64[:, ::1] mentions = finder.mentions
        cdef i32 count = mentions.shape[0], mention, found, place
        cdef Links links = Links(mentions, finder.most)
        cdef i64 size = 0, begin
        cdef double total
        with nogil:
            for mention in range(count):
                allow_interrupt(mention)
                expect_mention(mentions, mention + 3)
                begin = size
                links.note(mention, <Mention*>&mentions[mention, 0])
                found = finder.find(mention, &links.earlier[begin])
                self.score(mentions, &parent[0], mention, &links.earlier[begin], found,
                           &as_earlier[0, 0], &links.log_odds[begin])
                total = 1
                for place in range(found):
                    links.beliefs[begin + place] = expf(links.log_odds[begin + place])
                    total += links.beliefs[begin + place]
                for place in range(found):
                    links.earlier[size] = links.earlier[begin + place]
                    links.log_odds[size] = links.log_odds[begin + place]
                    links.beliefs[size] = links.beliefs[begin + place] / total
                    size += links.beliefs[size] > faintest
                links.begins[mention + 1] = size
        links.trim(size)
        return links

    cdef void score(self, const i64[:, ::1] mentions, const i32* parent, i32 mention,
                    const i32* candidates, i32 count, float* as_earlier,
                    float* scores) noexcept nogil:
        cdef float[ROW_WIDTH] units, as_later
        cdef u8[MOST_COMPARISONS] codes
        cdef i32[MOST_COMPARISONS] rows
        cdef const Mention* later = <const Mention*>&mentions[mention, 0]
        cdef const Mention* earlier
        cdef float newness = 0
        cdef i32 place, lane
        for place in range(count):
            # In a book, far candidates have left the cache.
            if candidates[place] < mention - CACHED_MENTIONS:
                prefetch_span(&mentions[candidates[place], 0], sizeof(Mention))
                prefetch_span(as_earlier + <i64>candidates[place] * ROW_WIDTH, sizeof(units))
        self.encoder.encode(&mentions[mention, 0], units)
        project(units, ROW_WIDTH, &self.projections[0, 0, 0], as_earlier + <i64>mention * ROW_WIDTH)
        project(units, ROW_WIDTH, &self.projections[1, 0, 0], as_later)
        for lane in range(ROW_WIDTH):
            newness += units[lane] * self.outputs[1, lane]
        for place in range(count):
            self.comparer.compare(&mentions[candidates[place], 0], &mentions[mention, 0], parent,
                                  codes)
            scores[place] = min(<float>LARGEST_SCORE, rectified_dot(
                &self.outputs[0, 0], as_earlier + <i64>candidates[place] * ROW_WIDTH, as_later,
                &self.outcomes[0, 0], rows,
                outcome_rows(codes, &self.bases[0], self.comparer.count, rows),
            ) - newness)
            earlier = <const Mention*>&mentions[candidates[place], 0]
            if are_two_speakers(earlier, later):
                scores[place] = -LARGEST_SCORE
            elif may_be_addressed(earlier, later):
                scores[place] += LISTENER_BONUS


cdef inline bint are_two_speakers(const Mention* first, const Mention* second) noexcept nogil:
    # What the user said about speakers outranks anything learned.
    return (first.form == I and second.form == I and first.voice != second.voice
            and first.has_speaker and second.has_speaker
            and not first.is_quoted and not second.is_quoted)


cdef inline bint may_be_addressed(const Mention* first, const Mention* second) noexcept nogil:
    # Corpora are full of a generic "you", but in “I like you,” he said, it is someone else present.
    return (second.form == YOU and second.reporter_at and first.sure_gender and first.person == 3
            and first.head_at != second.reporter_at)


cdef struct Gist:
    # What the walk reads of a mention. Whole records would not stay in the cache.
    i64 form, noun, names, modifiers, participant


cdef Gist BLANK
GIST = np.asarray(<Gist[:1]>&BLANK).dtype


@cython.final
cdef class Links(PairFeatures):
    """A document's likely links, as the pairs of a sparse graph, and their features.

    The features are the later mention's form, alone and times the link's probability, and the
    earlier one's form. The measures are that probability, and whether the two differ in noun,
    names, modifiers and participant.
    """

    cdef Gist[::1] gists
    cdef i64[::1] begins
    cdef i32[::1] earlier
    cdef float[::1] log_odds, beliefs
    cdef readonly object starts, first, scores

    def __init__(self, const i64[:, ::1] mentions not None, i32 most_candidates):
        cdef i64 room = mentions.shape[0] * most_candidates + 1
        self.gists, self.n_items = np.empty(mentions.shape[0], dtype=GIST), mentions.shape[0]
        self.most_features, self.n_weights, self.n_measures = 3, 3 * N_FORMS, N_MEASURES
        self.begins = self.starts = np.zeros(self.n_items + 1, dtype=np.int64)
        self.earlier = self.first = np.empty(room, dtype=np.int32)
        self.log_odds = self.scores = np.empty(room, dtype=np.float32)
        self.beliefs = np.empty(room, dtype=np.float32)

    cdef inline void note(self, i32 index, const Mention* mention) noexcept nogil:
        self.gists[index] = Gist(mention.form, mention.noun, mention.names, mention.modifiers,
                                 mention.participant)

    cdef trim(self, i64 size):
        self.earlier = self.first = self.first[:size].copy()
        self.log_odds = self.scores = self.scores[:size].copy()
        self.beliefs = self.beliefs[:size + 1].copy()

    def confidence(self, const i32[::1] labels, double bias):
        """The share of each mention's odds, less `bias`, that agrees with canonical labels."""
        result = np.empty(self.n_items, dtype=np.float32)
        cdef float[::1] shares = result
        cdef i32 mention, n_entities = 0
        cdef i64 pair
        cdef double total, agreeing, odds
        for mention in range(self.n_items):
            total, agreeing = 1, labels[mention] == n_entities
            n_entities += labels[mention] == n_entities
            for pair in range(self.begins[mention], self.begins[mention + 1]):
                odds = exp(self.log_odds[pair] - bias)
                total += odds
                agreeing += odds * (labels[self.earlier[pair]] == labels[mention])
            shares[mention] = agreeing / total
        return result

    cdef i32 sparse(self, i32 first, i32 second, i64 pair, i32* indices,
                    float* values) noexcept nogil:
        cdef i32 later = self.gists[second].form
        indices[0], values[0] = later, 1
        indices[1], values[1] = N_FORMS + later, self.beliefs[pair]
        indices[2], values[2] = 2 * N_FORMS + self.gists[first].form, 1
        return 3

    cdef void measures(self, i32 first, i32 second, i64 pair, float* values) noexcept nogil:
        cdef const Gist* earlier = &self.gists[first]
        cdef const Gist* later = &self.gists[second]
        values[0] = self.beliefs[pair]
        values[1] = clash(earlier.noun, later.noun)
        values[2] = clash(earlier.names, later.names)
        values[3] = clash(earlier.modifiers, later.modifiers)
        values[4] = clash(earlier.participant, later.participant)


cdef inline float clash(i64 first, i64 second) noexcept nogil:
    return (first != second) if first and second else -1
