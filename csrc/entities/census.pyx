"""The census of a document's names for people: each variant, and the evidence on pairs of them.

A mention is compared with a bounded number of neighbours, and a variant with the bounded number
that the table of names relates it to, so the cost is linear.
"""

from libc.string cimport memcpy, memset

from corefx._core.base.hashing cimport combine
from corefx._core.base.interrupts cimport allow_interrupt
from corefx._core.document.lexicon cimport Entry, Lexicon
from corefx._core.entities.counters cimport cell_of, open_counters
from corefx._core.entities.listed cimport SOME_PERSON, SOME_THING, Matches
from corefx._core.entities.lists cimport (
    EntityWord, FAMILIAR, MALE_TITLE, MISS, MISSUS, MISTER, PLAIN, RANK
)
from corefx._core.entities.names cimport Wording
from corefx._core.entities.parsing cimport Name, Word, is_nickname, is_same_word
from corefx._core.text cimport categories as c
from corefx._core.text.tokenfacts cimport Token

cdef enum:
    NEIGHBOURS = 6      # distinct variants
    MAX_LOOK_BACK = 16  # mentions of people
    SCENE = 200         # tokens
    REPLY = 120         # tokens between a call and the name of whoever is called
    PRONOUN_REACH = 6   # mentions
    TIES_A_VARIANT = 12
    MAX_LOOSE_ALIAS = 3     # mentions
    GIVEN_NAME_VOTES = 3
    MAX_WORD = 32       # bytes

cdef enum Role:
    AS_FIRST_WORD = 1
    AS_LAST_WORD
    AFTER_COURTESY_TITLE
    AFTER_FAMILIAR_TITLE


cdef int take_census(Census* census, const Doc* doc, const Mention* mentions, const Table* table,
                     TokenFacts facts, EntityWords words, KnownWords known,
                     Arena scratch) except -1 nogil:
    cdef i32 index, n_named = 0, n_formal = 0
    cdef Variant* variant
    count_variants(census, doc, mentions, table, facts, words, scratch)
    find_people(census, table, scratch)
    for index in range(census.n_variants):
        variant = &census.variants[index]
        n_named += variant.count * (variant.is_person | variant.listed != 0)
        n_formal += variant.count * (variant.is_person != 0 and MISTER <= variant.address <= MISS)
    if not n_named:
        census.n_variants = 0
        return 0
    census.is_formal = 10 * n_formal > n_named
    census.n_ties = 1
    census.max_ties = <i32>min(<size_t>census.n_variants * census.n_variants // 2,
                               <size_t>n_named * (NEIGHBOURS + 2)
                               + <size_t>census.n_variants * TIES_A_VARIANT) + 1
    census.ties = <Tie*>scratch.take(census.max_ties * sizeof(Tie))
    census.tie_numbers = open_counters(census.max_ties, scratch)
    split_names(census, table, facts, known, scratch)
    tie_by_words(census, doc, table, facts, words, known, scratch)
    tie_by_context(census, mentions, doc.n_mentions, facts.size, scratch)
    return 0


cdef int count_variants(Census* census, const Doc* doc, const Mention* mentions, const Table* table,
                        TokenFacts facts, EntityWords words, Arena scratch) except -1 nogil:
    cdef i32 index, count = doc.n_mentions, room = count if doc.listed != NULL else table.n_names
    cdef Counters numbers = open_counters(room, scratch)
    cdef const Mention* mention
    cdef Variant found
    cdef i32* number
    census.variants = <Variant*>scratch.take(room * sizeof(Variant))
    census.variant_of = <i32*>scratch.filled(count * sizeof(i32), 0xFF)
    census.vote_of = <u8*>scratch.take(count)
    census.n_variants = 0
    for index in range(count):
        mention = &mentions[index]
        if table.wording_of[index] < 0 and doc.listed == NULL:
            continue
        if not read_variant(&found, doc, mention, table, facts):
            continue
        number = cell_of(&numbers, 1 | combine(combine(combine(
            <u32>found.words, <u32>found.listed), found.suffix),
            found.address << 16 | found.rank << 8 | found.has_article << 4 | found.gender))
        if not number[0]:
            census.variants[census.n_variants] = found
            census.n_variants += 1
            number[0] = census.n_variants
        census.variant_of[index] = number[0] - 1
        census.vote_of[index] = following_gender(mentions, index, count)
        add_use(&census.variants[number[0] - 1], mention, census.vote_of[index], facts)
    for index in range(census.n_variants):
        weigh_gender(&census.variants[index])
    return 0


cdef bint read_variant(Variant* variant, const Doc* doc, const Mention* mention,
                       const Table* table, TokenFacts facts) noexcept nogil:
    cdef i32 row = 0 if doc.listed == NULL else (<Matches>doc.listed).row_of(doc, mention.index)
    cdef int sort
    memset(variant, 0, sizeof(Variant))
    variant.words = table.wording_of[mention.index]
    if not row and (variant.words < 0 or mention.identity.is_name_part
                    or mention.number == c.PLURAL and mention.determiner
                    or runs_on(mention, table.titles[mention.index].end, facts)):
        return False
    if variant.words >= 0:
        variant.n_words = table.wordings[variant.words].name.n_words
        variant.address = table.titles[mention.index].address
        variant.rank = table.titles[mention.index].rank
        variant.suffix = mention.identity.name_suffix
        variant.has_article = mention.determiner != 0 and not variant.address
        if table.titles[mention.index].kind >= MALE_TITLE:
            variant.gender = mention.identity.stated_gender
    if row:
        variant.listed = -row
        if (<Matches>doc.listed).gazetteer.n_bearers(row) == 1:
            variant.listed = 1 + (<Matches>doc.listed).gazetteer.bearer(row, 0)
            sort = (<Matches>doc.listed).gazetteer.sorts[variant.listed - 1]
            variant.gender = sort if c.MALE <= sort <= c.FEMALE else variant.gender
            variant.is_person = SOME_THING if sort == SOME_THING else c.MALE <= sort <= SOME_PERSON
    variant.certainty = STATED if variant.gender else 0
    return True


cdef inline bint runs_on(const Mention* mention, i32 name_end, TokenFacts facts) noexcept nogil:
    # Into a citation or the title of a work: "Li (2015)", "Li on Bees".
    if mention.end < name_end + 2:
        return False
    cdef const Token* after = &facts.tokens[name_end]
    if after.word_class == c.PUNCT:
        return after[1].word_class == c.NUM and mention.end <= name_end + 5
    return after.role == c.CASE and c.PROPN in (after[1].word_class, after[2].word_class)


cdef inline bint is_called(const Mention* mention) noexcept nogil:
    return mention.speech.part == c.ADDRESSED + c.QUOTED


cdef inline void add_use(Variant* variant, const Mention* mention, int vote,
                         TokenFacts facts) noexcept nogil:
    variant.count += 1
    variant.n_called += is_called(mention)
    if mention.role == c.SUBJECT:
        variant.n_speaking += facts.tokens[mention.governor].is_speech_verb
    variant.person_levels += mention.mined.person_level or (
        7 if c.MAN <= mention.referent <= c.NAMED_PERSON else 1)
    variant.votes[vote] += 1
    if variant.count == 1 and c.MALE <= mention.mined.name_gender <= c.FEMALE:
        variant.votes[mention.mined.name_gender] += GIVEN_NAME_VOTES


cdef int following_gender(const Mention* mentions, i32 index, i32 count) noexcept nogil:
    # Of the "his" in "Li shook his head", or the "she" in "Li said that she would".
    cdef const Mention* name = &mentions[index]
    cdef const Mention* later
    cdef i32 other
    if name.role != c.SUBJECT:
        return 0
    for other in range(index + 1, min(index + 1 + PRONOUN_REACH, count)):
        later = &mentions[other]
        if later.sentence != name.sentence or later.speech.is_quoted != name.speech.is_quoted:
            break
        if later.form == c.HE or later.form == c.SHE:
            if later.is_possessive or later.is_reflexive or later.role == c.SUBJECT:
                return later.gender
            break
        if later.start >= name.end and c.MAN <= later.referent <= c.PERSON:
            break
    return 0


cdef inline void weigh_gender(Variant* variant) noexcept nogil:
    cdef i32 more = max(variant.votes[1], variant.votes[2])
    cdef i32 fewer = min(variant.votes[1], variant.votes[2])
    if not variant.gender and more > 2 * fewer:
        variant.gender = c.MALE if variant.votes[1] == more else c.FEMALE
        variant.certainty = LIKELY if more >= 3 * fewer + 3 else GUESSED


cdef int find_people(Census* census, const Table* table, Arena scratch) except -1 nogil:
    # A name is a person's by its title, its words or its use, or if a person's name holds it.
    cdef u8* names_person = <u8*>scratch.filled(table.n_wordings, 0)
    cdef const Wording* wording
    cdef Variant* variant
    cdef i32 index, place, acts, level
    for index in range(census.n_variants):
        variant = &census.variants[index]
        if variant.is_person == SOME_THING:
            variant.is_person = False
            variant.person_levels = variant.gender = variant.certainty = 0
            continue
        acts = variant.n_called + variant.n_speaking + variant.votes[1] + variant.votes[2]
        variant.is_person |= (
            variant.certainty == STATED or 8 * acts >= variant.count + 24
            or not variant.has_article and (
                variant.person_levels >= (5 - (acts > 0)) * variant.count))
        if variant.words >= 0:
            names_person[variant.words] |= variant.is_person
    for index in range(census.n_variants):
        variant = &census.variants[index]
        if variant.words < 0 or variant.has_article or not variant.person_levels:
            continue
        wording = &table.wordings[variant.words]
        level = 3 if wording.name.words[0].is_nickname else variant.person_levels // variant.count
        variant.is_person |= names_person[variant.words] * (level >= 2)
        for place in range(wording.n_fuller if level >= 3 else 0):
            variant.is_person |= names_person[wording.fuller[place]]
    return 0


cdef inline u64 role_key(Role role, u32 word) noexcept nogil:
    return <u64>role << 32 | word


cdef int split_names(Census* census, const Table* table, TokenFacts facts, KnownWords known,
                     Arena scratch) except -1 nogil:
    # Sets `given` and `surname`. A single word is whichever the document's other names use it as.
    cdef Counters roles = open_counters(2 * <size_t>census.n_variants, scratch)
    cdef Variant* variant
    cdef const Name* name
    cdef i32 index, lead
    cdef u32 word
    for index in range(census.n_variants):
        variant = &census.variants[index]
        if variant.words < 0 or not variant.is_person:
            continue
        name = &table.wordings[variant.words].name
        word = name.words[0].hash
        if name.n_words == 1:
            if MISTER <= variant.address <= MISS or variant.address == RANK:
                cell_of(&roles, role_key(AFTER_COURTESY_TITLE, word))[0] += variant.count
            elif variant.address == FAMILIAR:
                cell_of(&roles, role_key(AFTER_FAMILIAR_TITLE, word))[0] += variant.count
        elif variant.address == PLAIN and variant.count < 4 and is_common_word(name, facts, known):
            variant.is_doubtful = True
        else:
            variant.given = word
            variant.surname = name.words[name.n_own_words - 1].hash if name.n_own_words > 1 else 0
            cell_of(&roles, role_key(AS_FIRST_WORD, word))[0] += variant.count
            cell_of(&roles, role_key(AS_LAST_WORD, variant.surname))[0] += variant.count
    for index in range(census.n_variants):
        variant = &census.variants[index]
        if variant.n_words != 1 or not variant.is_person:
            continue
        word = table.wordings[variant.words].name.words[0].hash
        lead = (3 * find_cell(&roles, role_key(AS_FIRST_WORD, word))
                - 3 * find_cell(&roles, role_key(AS_LAST_WORD, word))
                + min(find_cell(&roles, role_key(AFTER_FAMILIAR_TITLE, word)), 2)
                - min(find_cell(&roles, role_key(AFTER_COURTESY_TITLE, word)), 2))
        if known is not None and known.is_given_name(word) and not MISTER <= variant.address < MISS:
            lead += 2
        if MISTER <= variant.address <= MISSUS or variant.address == RANK:
            lead -= min(variant.count - 1, 10)
        if lead > 0 or lead == 0 and variant.address == PLAIN:
            variant.given = word
            if known is not None and known.given_name_gender(word) == c.FEMALE and (
                    not table.wordings[variant.words].n_fuller):
                # "Mary" is also a last name, as in "Queen Mary", but it is hardly a man's.
                variant.votes[<int>c.FEMALE] = max(variant.votes[<int>c.FEMALE], GIVEN_NAME_VOTES)
        else:
            variant.surname = word
    return 0


cdef bint is_common_word(const Name* name, TokenFacts facts, KnownWords known) noexcept nogil:
    # Whether the document also has the first word in lower case, like the "Poor" of "Poor Tom".
    cdef Entry entry = (<Lexicon>facts.lexicon).entries[facts.tokens[name.words[0].token].form_id]
    cdef u8[MAX_WORD] lowered
    if not 2 < entry.length <= MAX_WORD or known is None or known.is_given_name(name.words[0].hash):
        return False
    memcpy(lowered, (<Lexicon>facts.lexicon).text + entry.offset, entry.length)
    if not c"A" <= lowered[0] <= c"Z":
        return False
    lowered[0] += 32
    return (<Lexicon>facts.lexicon).look_up(lowered, entry.length) > 0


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


cdef int tie_by_context(Census* census, const Mention* mentions, i32 count, i32 n_tokens,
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
