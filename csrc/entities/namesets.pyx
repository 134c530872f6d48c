"""A linear model of whole sets of name variants, as a factor of the engine.

A set scores each variant's best link to a fuller one, the way that each pair is used, and what only
the whole set shows: its genders, given names, surnames and titles, and whether it hangs together.
"""

cimport cython
from libc.math cimport INFINITY, log1pf, logf

from corefx._core.base.types cimport u32
from corefx._core.engine.model.partition cimport NONE
from corefx._core.entities.census cimport (
    APPOSED_TO, GIVEN_OF, LISTED_WITH, N_RELATIONS, SAME_SURNAME, SAME_WORDS, SHORT_FOR, STATED,
    SURNAME_OF, Tie, Variant, find_tie
)
from corefx._core.entities.lists cimport MISS, MISSUS, MISTER, PLAIN, RANK
from corefx._core.text cimport categories as c

import numpy as np

# The names of the weights, in the order of Feature.
FEATURES = (
    *(f"link: {name}" for name in (
        "none", "same given name", "same surname", "same words", "given name", "surname",
        "nickname", "inner word", "shorter full name", "apposition", "predicate", "stated alias",
        "listed")),
    *(f"surname with {name}" for name in (
        "no title", "Mr.", "Mrs.", "Miss", "an honorific", "a familiar title", "a rank")),
    "bare surname of a woman", "bare surname of a woman, in a formal text",
    "titles differ", "title differs from the full name's",
    "titled given name is frequent", "main bearer of the given name", "main bearer of the surname",
    "one has an article", "one has a suffix",
    "excess meetings in a sentence", "share of meetings in a sentence",
    "fewer meetings than two people have", "both narrated", "both narrated, one as Mrs.",
    "two people of a clause", "ever two people of a clause", "answers to it",
    "across pieces: answers to it", "across pieces: near, but not in one sentence",
    "pieces beyond one", "a given name beside a surname", "given names beyond one",
    "surnames beyond one", "ranks beyond one", "a surname with two sorts of title",
    "Mrs. and Miss",
    "a guessed gender differs", "a likely gender differs",
)

cdef enum Feature:
    LINK = 0
    SURNAME_WITH = N_RELATIONS
    WOMAN_BY_SURNAME = SURNAME_WITH + RANK + 1
    FORMAL_WOMAN_BY_SURNAME
    TITLES_DIFFER
    FULL_TITLE_DIFFERS
    JUNIOR
    MAIN_BEARER
    MAIN_SURNAME_BEARER
    ONE_ARTICLE
    ONE_SUFFIX
    MEETINGS
    MEETING_SHARE
    FEW_MEETINGS
    BOTH_NARRATED
    BOTH_NARRATED_MISSUS
    APART
    EVER_APART
    ANSWERS
    BRIDGING_ANSWERS
    BRIDGING_NEARNESS
    EXTRA_PIECES
    COMPLEMENTARY
    EXTRA_GIVEN
    EXTRA_SURNAMES
    EXTRA_RANKS
    EXTRA_TITLES
    MISSUS_AND_MISS
    GENDERS_DIFFER

cdef enum:
    MAX_PAIRS = 496     # of MAX_SET members
    MIN_ANSWERS = 2

# Holds the names of a listed entity together against any learned weight.
cdef float LISTED_BONUS = 1000


cdef inline double term(const NameModel* model, i32 feature, float value, Gradient gradient,
                        double sign) noexcept nogil:
    if gradient is not None and value:
        gradient.add(feature, sign * value)
    return model.weights[feature] * value


cdef inline bint is_telling(const Variant* variant) noexcept nogil:
    # Whether it has a title that tells relatives apart. A senator is a "Mr." or a "Ms." too.
    return variant.rank or PLAIN < variant.address < RANK


cdef inline bint is_main_bearer(const Variant* own, const Variant* full,
                                const Tie* tie) noexcept nogil:
    return (tie.relation == GIVEN_OF or tie.relation == SURNAME_OF and own.address <= MISTER) and (
        4 * full.with_words >= 3 * own.namesakes)


cdef double link_terms(const NameModel* model, const Tie* tie, Gradient gradient,
                       double sign) noexcept nogil:
    cdef const Variant* own = &model.census.variants[tie.shorter]
    cdef const Variant* full = &model.census.variants[tie.fuller]
    cdef double total = term(model, LINK + tie.relation, 1, gradient, sign)
    cdef bint by_surname = tie.relation == SURNAME_OF or tie.relation == SAME_SURNAME
    if tie.relation == LISTED_WITH:
        return LISTED_BONUS
    if by_surname:
        total += term(model, SURNAME_WITH + own.address, 1, gradient, sign)
        if own.address == PLAIN and full.gender == c.FEMALE:
            total += term(model, WOMAN_BY_SURNAME + model.census.is_formal, 1, gradient, sign)
    if is_main_bearer(own, full, tie):
        total += term(model, MAIN_BEARER + by_surname, 1, gradient, sign)
    if by_surname and is_telling(own) and is_telling(full):
        if own.rank and full.rank:
            total += term(model, TITLES_DIFFER, own.rank != full.rank, gradient, sign)
        elif own.address != full.address and tie.relation == SAME_SURNAME:
            total += term(model, TITLES_DIFFER, 1, gradient, sign)
        elif own.address != full.address:
            # "Dr. Ada Li" may be called "Ms. Li" once, but hardly all the time.
            total += term(model, FULL_TITLE_DIFFERS, logf(own.count), gradient, sign)
    total += term(model, ONE_ARTICLE, own.has_article != full.has_article, gradient, sign)
    return total + term(model, ONE_SUFFIX, own.n_words > 1 and own.suffix != full.suffix,
                        gradient, sign)


cdef inline float answer_share(const NameModel* model, const Tie* tie) noexcept nogil:
    cdef i32 calls = max(model.census.variants[tie.shorter].n_called,
                         model.census.variants[tie.fuller].n_called)
    return min(tie.answered / (calls + 2.0), 1)


cdef double context_terms(const NameModel* model, const Tie* tie, Gradient gradient,
                          double sign) noexcept nogil:
    # Two names of one person are used near each other, but seldom in one sentence.
    cdef const Variant* own = &model.census.variants[tie.shorter]
    cdef const Variant* full = &model.census.variants[tie.fuller]
    cdef float meetings = tie.in_sentence + tie.apart
    if is_main_bearer(own, full, tie) or tie.relation == SHORT_FOR or tie.relation == SAME_WORDS:
        # A full name often brings in its own short form.
        return 0
    # The eldest is "Miss Li", and her sister is "Miss Ada Li" to tell them apart.
    cdef bint has_junior = (tie.relation == SURNAME_OF and MISTER <= own.address <= MISS
                            and own.address == full.address and full.count > 1)
    cdef bint differ = not (own.given and full.given or own.surname and full.surname)
    return (term(model, JUNIOR, has_junior * log1pf(tie.near), gradient, sign)
            + term(model, MEETINGS, log1pf(max(meetings - 0.04 * tie.near - 0.7, 0)),
                   gradient, sign)
            + term(model, MEETING_SHARE, meetings / (tie.near + 4), gradient, sign)
            + term(model, FEW_MEETINGS, log1pf(max(0.1 * tie.alike - meetings, 0)) * differ,
                   gradient, sign)
            + term(model, BOTH_NARRATED + (MISSUS in (own.address, full.address)),
                   log1pf(tie.narrated) * differ, gradient, sign)
            + term(model, APART, log1pf(max(tie.apart - 0.015 * tie.near - 0.7, 0)), gradient, sign)
            + term(model, EVER_APART, 8 * tie.apart > tie.near, gradient, sign))


cdef void score_ties(NameModel* model) noexcept nogil:
    cdef const Tie* tie
    cdef i32 number
    for number in range(1, model.census.n_ties):
        tie = &model.census.ties[number]
        model.link_scores[number] = link_terms(model, tie, None, 0) if tie.relation else 0
        model.context_scores[number] = context_terms(model, tie, None, 0)


cdef struct Pieces:
    # For each member, a bit for every member that it is joined to, directly or not.
    u32[32] related     # MAX_SET
    u32[32] given
    u32[32] surnames


cdef struct Used:
    # A tie between two members.
    i32 tie
    i32 first
    i32 second


cdef inline void join(u32* pieces, i32 count, i32 one, i32 other) noexcept nogil:
    cdef u32 both = pieces[one] | pieces[other]
    cdef i32 member
    for member in range(count if both != pieces[one] else 0):
        if both >> member & 1:
            pieces[member] = both


cdef inline i32 count_pieces(const u32* pieces, i32 count, u32 wanted) noexcept nogil:
    # Of those that hold one of the wanted members.
    cdef i32 member, found = 0
    for member in range(count):
        found += pieces[member] & wanted != 0
        wanted &= ~pieces[member]
    return found


cdef inline bint are_exclusive(const Variant* one, const Variant* other) noexcept nogil:
    if one.listed > 0 and other.listed > 0:
        return one.listed != other.listed
    return (one.certainty == other.certainty == STATED and one.gender != other.gender
            or one.suffix and other.suffix and one.suffix != other.suffix)


cdef double score_set(const NameModel* model, const i32* members, i32 count, Gradient gradient,
                      double sign) noexcept nogil:
    if count < 2 or count > MAX_SET:
        return 0 if count < 2 else -INFINITY
    cdef const Census* census = model.census
    cdef const Variant* one
    cdef const Variant* other
    cdef const Tie* tie
    cdef Pieces pieces
    cdef i32[MAX_SET] link
    cdef Used[MAX_PAIRS] used
    cdef i32 first, second, number, shorter, n_used = 0
    cdef double total = 0
    for first in range(count):
        link[first] = 0
        pieces.related[first] = pieces.given[first] = pieces.surnames[first] = 1U << first
    for second in range(count):
        other = &census.variants[members[second]]
        for first in range(second):
            one = &census.variants[members[first]]
            if are_exclusive(one, other):
                return -INFINITY
            number = find_tie(census, members[first], members[second])
            tie = &census.ties[number]
            if one.given and other.given and one.given == other.given or number and (
                    tie.joins_given and (one.given and other.given or tie.relation >= APPOSED_TO)):
                join(pieces.given, count, first, second)
            if one.surname and other.surname and one.surname == other.surname or number and (
                    tie.joins_surname and (one.surname and other.surname
                                           or tie.relation >= APPOSED_TO)):
                join(pieces.surnames, count, first, second)
            if not number:
                continue
            used[n_used] = Used(number, first, second)
            n_used += 1
            total += model.context_scores[number]
            if gradient is not None:
                context_terms(model, tie, gradient, sign)
            if tie.relation:
                join(pieces.related, count, first, second)
                shorter = first if tie.shorter == members[first] else second
                if not link[shorter] or (
                        model.link_scores[number] > model.link_scores[link[shorter]]):
                    link[shorter] = number
    for first in range(count):
        if link[first]:
            total += model.link_scores[link[first]]
            if gradient is not None:
                link_terms(model, &census.ties[link[first]], gradient, sign)
    return total + set_terms(model, members, count, &pieces, used, n_used, gradient, sign)


cdef double answer_terms(const NameModel* model, const Used* used, i32 n_used, const u32* pieces,
                         bint may_bridge, Gradient gradient, double sign) noexcept nogil:
    # Being called by a name is all that speaks for two that share no word, so it takes more there.
    cdef const Tie* tie
    cdef i32 index
    cdef float within = 0, across = 0, near = 0, meetings = 0
    for index in range(n_used):
        tie = &model.census.ties[used[index].tie]
        if pieces[used[index].first] >> used[index].second & 1:
            if tie.answered and 8 * (tie.in_sentence + tie.apart) <= tie.near:
                within += answer_share(model, tie) * log1pf(tie.answered)
            continue
        if tie.answered > MIN_ANSWERS and may_bridge:
            across = max(across, answer_share(model, tie) * log1pf(tie.answered - MIN_ANSWERS))
        near += tie.near
        meetings += tie.in_sentence + 2 * tie.apart
    return (term(model, ANSWERS, within, gradient, sign)
            + term(model, BRIDGING_ANSWERS, across * (8 * meetings <= near), gradient, sign)
            + term(model, BRIDGING_NEARNESS, log1pf(max(near - 20 * meetings - 8, 0)),
                   gradient, sign))


cdef double set_terms(const NameModel* model, const i32* members, i32 count, const Pieces* pieces,
                      const Used* used, i32 n_used, Gradient gradient, double sign) noexcept nogil:
    cdef const Variant* variant
    cdef u32 with_given = 0, with_surname = 0, addresses = 0, titles = 0
    cdef u32 everyone = 0xFFFFFFFFU >> 32 - count
    cdef i32[3] certainty = [0, 0, 0]
    cdef i32 member, rank = 0
    cdef bint has_two_ranks = False
    for member in range(count):
        variant = &model.census.variants[members[member]]
        with_given |= <u32>(variant.given != 0) << member
        with_surname |= <u32>(variant.surname != 0) << member
        addresses |= 1U << variant.address
        if is_telling(variant) and not variant.given:
            titles |= 1U << variant.address
        certainty[variant.gender] = max(certainty[variant.gender], variant.certainty)
        if variant.rank and not variant.given:
            has_two_ranks |= rank != 0 and rank != variant.rank
            rank = variant.rank
    cdef i32 n_pieces = count_pieces(pieces.related, count, everyone)
    cdef i32 n_given = count_pieces(pieces.given, count, with_given)
    cdef i32 n_surnames = count_pieces(pieces.surnames, count, with_surname)
    cdef i32 clash = min(certainty[1], certainty[2], STATED - 1)
    cdef bint completes = n_pieces == 2 and not with_given & with_surname and (
        n_given == n_surnames == 1)
    return (answer_terms(model, used, n_used, pieces.related, n_given < 2 and n_surnames < 2,
                         gradient, sign)
            + term(model, EXTRA_PIECES, n_pieces - 1, gradient, sign)
            + term(model, COMPLEMENTARY, completes, gradient, sign)
            + term(model, EXTRA_GIVEN, max(n_given - 1, 0), gradient, sign)
            + term(model, EXTRA_SURNAMES, max(n_surnames - 1, 0), gradient, sign)
            + term(model, EXTRA_RANKS, has_two_ranks, gradient, sign)
            + term(model, EXTRA_TITLES, (titles & titles - 1) != 0, gradient, sign)
            + term(model, MISSUS_AND_MISS, addresses >> MISSUS & addresses >> MISS & 1,
                   gradient, sign)
            + term(model, GENDERS_DIFFER + max(clash - 1, 0), clash > 0, gradient, sign))


@cython.final
cdef class NameSets(Factor):
    """The score of a partition of some variants. It lasts only for the call that it is given to."""

    def pair_scores(self):
        """Of each two items' being a character by themselves; -inf for two that are not tied."""
        result = np.full((self.n_items, self.n_items), -np.inf, dtype=np.float32)
        cdef float[:, ::1] scores = result
        cdef i32[2] pair
        cdef i32 first, second
        for second in range(self.n_items if self.model != NULL else 0):
            for first in range(second):
                pair = [self.variants[first], self.variants[second]]
                if find_tie(self.model.census, pair[0], pair[1]):
                    scores[first, second] = score_set(self.model, pair, 2, None, 0)
                    scores[second, first] = scores[first, second]
        return result

    def census(self):
        """All that the score reads: the items' variants, their ties, and if the text is formal."""
        if self.model == NULL:
            raise ValueError("the factor has outlived its call")
        cdef const Census* census = self.model.census
        item_of, ties = {variant: item for item, variant in enumerate(self.variants)}, {}
        for number in range(1, census.n_ties):
            tie = <object>census.ties[number]
            ends = {end: item_of.get(tie[end]) for end in ("shorter", "fuller")}
            if None not in ends.values():
                ties[min(ends.values()), max(ends.values())] = tie | ends
        return [census.variants[variant] for variant in item_of], ties, census.is_formal

    def restart(self):
        """Make ready for a new walk."""
        self.scores[:] = 0
        self.reweigh()

    cdef double side(self, Partition partition, i32 cluster, bint is_after, Gradient gradient,
                     double sign) noexcept nogil:
        # The score of the move's source or target, before it or after.
        cdef i32[2 * MAX_SET] members
        cdef i32 index, count = 0, item = partition.head[cluster]
        while item != NONE:
            members[count] = self.variants[item]
            count += not is_after or partition.after[item] == cluster
            item = partition.next[item]
        if is_after and cluster == partition.move.target:
            for index in range(partition.move.count):
                members[count] = self.variants[partition.moved[index]]
                count += 1
        return score_set(self.model, members, count, gradient, sign)

    cdef double delta(self, Partition partition) noexcept nogil:
        cdef i32 source = partition.move.source, target = partition.move.target
        if self.model == NULL:
            return -INFINITY
        self.target_score = self.side(partition, target, True, None, 0)
        if self.target_score == -INFINITY:
            return -INFINITY
        self.source_score = self.side(partition, source, True, None, 0)
        if self.is_stale:
            self.scores[source] = self.side(partition, source, False, None, 0)
            self.scores[target] = self.side(partition, target, False, None, 0)
        return self.source_score + self.target_score - self.scores[source] - self.scores[target]

    cdef void add_gradient(self, Partition partition, Gradient gradient,
                           double sign) noexcept nogil:
        self.side(partition, partition.move.source, True, gradient, sign)
        self.side(partition, partition.move.target, True, gradient, sign)
        self.side(partition, partition.move.source, False, gradient, -sign)
        self.side(partition, partition.move.target, False, gradient, -sign)

    cdef void accept(self, Partition partition) noexcept nogil:
        self.scores[partition.move.source] = self.source_score
        self.scores[partition.move.target] = self.target_score

    cdef void reweigh(self) noexcept nogil:
        self.is_stale = True
        if self.model != NULL:
            score_ties(self.model)
