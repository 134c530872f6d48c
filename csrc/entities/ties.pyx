"""The evidence on pairs of a census's variants: how their words relate, and how they are used.

A pair has at most one tie. A mention is compared with a bounded number of neighbours, and a variant
with the bounded number that the table of names relates it to, so the cost is linear.
"""

from libc.string cimport memset

from corefx._core.base.interrupts cimport allow_interrupt
from corefx._core.base.types cimport i32, u32, u64
from corefx._core.entities.census cimport (
    ALIAS_OF, APPOSED_TO, EQUATED_WITH, GIVEN_OF, LISTED_WITH, NICKNAME_OF, PART_OF, PRONOUN_REACH,
    SAME_GIVEN, SAME_SURNAME, SAME_WORDS, SHORT_FOR, SURNAME_OF, UNRELATED, Relation, Tie, Variant,
    find_tie, is_called, is_common_word, pair_key
)
from corefx._core.entities.counters cimport Counters, cell_of, open_counters
from corefx._core.entities.listed cimport Matches
from corefx._core.entities.lists cimport PLAIN, EntityWord
from corefx._core.entities.names cimport Wording
from corefx._core.entities.parsing cimport Name, Word, is_nickname, is_same_word
from corefx._core.text cimport categories as c

cdef enum:
    NEIGHBOURS = 6          # distinct variants
    MAX_LOOK_BACK = 16      # mentions of people
    SCENE = 200             # tokens
    REPLY = 120             # tokens between a call and the name of whoever is called
    TIES_A_VARIANT = 12
    MAX_LOOSE_ALIAS = 3     # mentions


cdef int find_ties(Census* census, const Doc* doc, const Mention* mentions, const Table* table,
                   TokenFacts facts, EntityWords words, KnownWords known,
                   Arena scratch) except -1 nogil:
    census.n_ties = 1
    census.max_ties = <i32>min(<size_t>census.n_variants * census.n_variants // 2,
                               <size_t>census.n_named * (NEIGHBOURS + 2)
                               + <size_t>census.n_variants * TIES_A_VARIANT) + 1
    census.ties = <Tie*>scratch.take(census.max_ties * sizeof(Tie))
    census.tie_numbers = open_counters(census.max_ties, scratch)
    tie_by_words(census, doc, table, facts, words, known, scratch)
    return tie_by_context(census, mentions, doc.n_mentions, scratch)


cdef Tie* tie_of(Census* census, i32 one, i32 other) noexcept nogil:
    # Once there is no room, new pairs share tie 0, which nothing reads.
    cdef i32 number = find_tie(census, one, other)
    if not number and census.n_ties < census.max_ties:
        number = census.n_ties
        census.n_ties += 1
        cell_of(&census.tie_numbers, pair_key(one, other))[0] = number
        census.ties[number] = Tie(one, other, UNRELATED, False, False, 0, 0, 0, 0, 0, 0)
    return &census.ties[number]


cdef Tie* relate(Census* census, i32 shorter, i32 fuller, Relation relation) noexcept nogil:
    cdef Tie* tie = tie_of(census, shorter, fuller)
    tie.shorter = shorter
    tie.fuller = fuller
    tie.relation = relation
    tie.joins_given = tie.joins_surname = relation >= APPOSED_TO
    return tie


cdef int tie_by_words(Census* census, const Doc* doc, const Table* table, TokenFacts facts,
                      EntityWords words, KnownWords known, Arena scratch) except -1 nogil:
    cdef i32* first = <i32*>scratch.filled(table.n_wordings * sizeof(i32), 0xFF)
    cdef i32* counts = <i32*>scratch.filled(table.n_wordings * sizeof(i32), 0)
    cdef Counters listed = open_counters(census.n_variants, scratch)
    cdef const Wording* wording
    cdef Variant* variant
    cdef i32 index, place
    cdef i32* namesake
    memset(census.ties, 0, sizeof(Tie))
    for index in range(census.n_variants):
        variant = &census.variants[index]
        if variant.is_person and variant.words >= 0:
            variant.next = first[variant.words]
            first[variant.words] = index
            counts[variant.words] += variant.count
    for index in range(census.n_variants):
        allow_interrupt(index)
        variant = &census.variants[index]
        if variant.is_person and variant.words >= 0:
            wording = &table.wordings[variant.words]
            variant.with_words = counts[variant.words]
            tie_to_all(census, index, variant.next, table, facts, known)
            for place in range(wording.n_fuller):
                if not is_namesake(variant, &table.wordings[wording.fuller[place]].name, doc, table,
                                   facts, words, known):
                    tie_to_all(census, index, first[wording.fuller[place]], table, facts, known)
            if wording.alias_of >= 0:
                tie_alias(census, index, first[wording.alias_of], wording)
    for index in range(census.n_variants):
        if census.variants[index].listed > 0:
            namesake = cell_of(&listed, census.variants[index].listed)
            if namesake[0]:
                relate(census, index, namesake[0] - 1, LISTED_WITH)
            namesake[0] = namesake[0] or index + 1
    return 0


cdef bint is_namesake(const Variant* own, const Name* full, const Doc* doc, const Table* table,
                      TokenFacts facts, EntityWords words, KnownWords known) noexcept nogil:
    # Whether a full name is not the listed one: "Tom Li", where "Li" is listed for "Ada Li".
    if own.listed <= 0 or own.n_words != 1 or full.n_own_words < 2:
        return False
    cdef const u64* ends = &(<Matches>doc.listed).gazetteer.ends[own.listed - 1, 0]
    cdef const Word* first = &full.words[0]
    cdef u32 last = full.words[full.n_own_words - 1].hash
    cdef const EntityWord* given = &words.rows[words.index.find(ends[0])]
    if not ends[0] or given.name_word or words.rows[words.index.find(ends[1])].name_word:
        return False
    if table.wordings[own.words].name.words[0].hash != <u32>ends[1]:
        return last != <u32>ends[1] and last != table.wordings[own.words].name.words[0].hash
    return not (first.hash == <u32>ends[0] or first.is_initial or is_common_word(full, facts, known)
                or first.nickname_of and first.nickname_of == given.nickname_of
                or known is not None and (known.is_nickname(first.hash, ends[0])
                                          or known.is_nickname(ends[0], first.hash)))


cdef void tie_alias(Census* census, i32 own, i32 other, const Wording* wording) noexcept nogil:
    if other < 0 or other == own or find_tie(census, own, other):
        return
    if wording.is_sure_alias:
        relate(census, own, other, ALIAS_OF)
    elif not census.variants[own].address and (
            min(census.variants[own].count, census.variants[other].count) <= MAX_LOOSE_ALIAS):
        # Among the many uses of two frequent names, some sentence is bound to be misread.
        relate(census, own, other, EQUATED_WITH if wording.is_alias else APPOSED_TO)


cdef void tie_to_all(Census* census, i32 own, i32 other, const Table* table, TokenFacts facts,
                     KnownWords known) noexcept nogil:
    # To a variant and the later ones of its list.
    cdef i32 shorter, fuller
    while other >= 0:
        shorter, fuller = own, other
        if census.variants[own].words == census.variants[other].words and (
                is_fuller(&census.variants[own], &census.variants[other])):
            shorter, fuller = other, own
        tie_names(census, shorter, fuller, table, facts, known)
        other = census.variants[other].next


cdef inline bint is_fuller(const Variant* one, const Variant* other) noexcept nogil:
    # Of two with the same words.
    if (one.address == PLAIN) != (other.address == PLAIN):
        return other.address == PLAIN
    return one.count > other.count


cdef void tie_names(Census* census, i32 shorter, i32 fuller, const Table* table, TokenFacts facts,
                    KnownWords known) noexcept nogil:
    cdef Variant* own = &census.variants[shorter]
    cdef const Variant* full = &census.variants[fuller]
    cdef const Name* name = &table.wordings[own.words].name
    cdef const Name* full_name = &table.wordings[full.words].name
    cdef bint is_first = is_same_word(&name.words[0], &full_name.words[0], facts)
    cdef bint is_last = is_same_word(&name.words[name.n_own_words - 1],
                                     &full_name.words[full_name.n_own_words - 1], facts)
    cdef Relation relation = PART_OF
    if full.is_doubtful and is_last:
        shorter, fuller, relation = fuller, shorter, SAME_GIVEN
    elif name.n_words > 1:
        relation = SAME_WORDS if own.words == full.words else SHORT_FOR
    elif full_name.n_words == 1 and is_first:
        relation = SAME_GIVEN if own.given and full.given else SAME_SURNAME
    elif is_first:
        relation = GIVEN_OF if own.given else PART_OF
    elif is_last:
        relation = SURNAME_OF if own.surname else PART_OF
    elif is_nickname(&name.words[0], &full_name.words[0], True, facts, known):
        relation = NICKNAME_OF if own.given and full.given else PART_OF
    cdef Tie* tie = relate(census, shorter, fuller, relation)
    tie.joins_given = is_first or relation != PART_OF or not is_last
    tie.joins_surname = is_last or relation != PART_OF or not is_first
    if relation == SURNAME_OF or relation == GIVEN_OF:
        if not (own.gender and full.gender and own.gender != full.gender):
            own.namesakes += full.count


cdef int tie_by_context(Census* census, const Mention* mentions, i32 count,
                        Arena scratch) except -1 nogil:
    cdef i32* named = <i32*>scratch.take(count * sizeof(i32))
    cdef i32 index, n_named = 0
    for index in range(count):
        if census.variant_of[index] >= 0 and census.variants[census.variant_of[index]].is_person:
            named[n_named] = index
            n_named += 1
    for index in range(n_named):
        allow_interrupt(index)
        tie_to_neighbours(census, mentions, named, index)
        if is_called(&mentions[named[index]]):
            tie_to_listener(census, mentions, named, index, n_named)
    return 0


cdef void tie_to_neighbours(Census* census, const Mention* mentions, const i32* named,
                            i32 place) noexcept nogil:
    cdef const Mention* later = &mentions[named[place]]
    cdef const Mention* earlier
    cdef i32[NEIGHBOURS] seen
    cdef i32 own = census.variant_of[later.index], other, back, each, n_seen = 0
    cdef Tie* tie
    for back in range(place - 1, max(place - MAX_LOOK_BACK, 0) - 1, -1):
        earlier = &mentions[named[back]]
        other = census.variant_of[earlier.index]
        if other == own or later.head - earlier.head > SCENE or n_seen == NEIGHBOURS:
            break
        for each in range(n_seen):
            if seen[each] == other:
                break
        else:
            seen[n_seen] = other
            n_seen += 1
            tie = tie_of(census, own, other)
            tie.near += 1
            tie.alike += earlier.speech.is_quoted == later.speech.is_quoted
            tie.narrated += not (earlier.speech.is_quoted or later.speech.is_quoted)
            if are_two(earlier, later):
                tie.apart += 1
            elif (earlier.sentence == later.sentence and later.start >= earlier.end
                  and earlier.speech.is_quoted == later.speech.is_quoted
                  and earlier.head_at not in (later.apposed_at, later.described_at)):
                tie.in_sentence += 1


cdef inline bint are_two(const Mention* earlier, const Mention* later) noexcept nogil:
    return (later.identity.coargument == earlier.ordinal
            or earlier.identity.coargument == later.ordinal
            or later.identity.conjunct == earlier.ordinal
            or later.speech.reporter_at == earlier.head_at and not later.described_at
            or earlier.speech.reporter_at == later.head_at and not earlier.described_at)


cdef bint narrator_is_near(const Mention* mentions, i32 one, i32 other) noexcept nogil:
    # A narrator who is called has no name in the narration.
    cdef i32 index
    for index in range(max(min(one, other) - PRONOUN_REACH, 0), max(one, other)):
        if mentions[index].form == c.I and not mentions[index].speech.is_quoted:
            return True
    return False


cdef void tie_to_listener(Census* census, const Mention* mentions, const i32* named, i32 place,
                          i32 n_named) noexcept nogil:
    # Whoever is called is likely the narration's next or last name, other than the speaker's.
    cdef const Mention* call = &mentions[named[place]]
    cdef const Mention* other
    cdef i32 own = census.variant_of[call.index], speaker = -1, step, at, found, gender
    for at in range(max(place - 4, 0), min(place + 5, n_named)):
        if mentions[named[at]].head_at == call.speech.reporter_at:
            speaker = census.variant_of[named[at]]
    for step in range(1, -2, -2):
        at = place + step
        while 0 <= at < n_named and step * (at - place) <= MAX_LOOK_BACK:
            other = &mentions[named[at]]
            found = census.variant_of[other.index]
            gender = census.variants[found].gender | census.variants[own].gender
            if step * (other.head - call.head) > REPLY:
                break
            if not (other.speech.is_quoted or found == speaker or gender == c.MALE | c.FEMALE):
                if found != own and not narrator_is_near(mentions, call.index, other.index):
                    tie_of(census, own, found).answered += 1
                return
            at += step
