"""Giving each use of a name to a character. A name that several may bear goes to who is on stage.

A variant's presence rises by one at each use and fades with distance. A bearer's score is what the
name would add to its set, plus the logarithm of its other variants' presence.
"""

from libc.math cimport INFINITY, expf, logf

from corefx._core.base.interrupts cimport allow_interrupt
from corefx._core.base.types cimport i32, u8, u32
from corefx._core.document.lexicon cimport Entry, Lexicon, hash_folded
from corefx._core.entities.census cimport APPOSED_TO, STATED, Census, Tie, Variant
from corefx._core.entities.characters cimport list_variants
from corefx._core.entities.counters cimport Counters, cell_of, find_cell, open_counters
from corefx._core.entities.listed cimport MAX_WEIGHED, SOME_THING, Gazetteer, Matches
from corefx._core.entities.lists cimport MISS
from corefx._core.entities.names cimport Wording, root_of, set_gender
from corefx._core.entities.namesets cimport MAX_SET, score_set
from corefx._core.entities.senses cimport is_month, is_place
from corefx._core.features.shapes cimport Bag, put_in_bag
from corefx._core.knowledge.semantics cimport INANIMATE
from corefx._core.text cimport categories as c

cdef enum:
    MAX_BEARERS = 6
    SURE_VOTES = 10

cdef float FADING = 250     # tokens over which presence falls by a factor of e
cdef float OFF_STAGE = 0.1  # the presence of someone who has not been named for long
cdef float CLASH = 3        # for the wrong gender, or for being another person of the clause
cdef float CLAIM = 2        # what the use of a shared name must add, for one bearer to own it
cdef float HABIT = 0.5      # the more a name is used, the likelier it has one bearer


cdef struct Bearers:
    # Of a variant, and how it stands.
    i32[6] characters   # MAX_BEARERS
    float[6] gains
    i32 count
    bint is_open        # its own character has no better claim than the others
    float presence
    i32 seen_at         # the token where that was so


cdef struct Character:
    i32 same_as         # the first character of its listed entity, or itself
    u32 full_name
    u32 suffix
    i32 latest          # the ordinal of its last name so far
    i32 listed          # the user's entity from 1, or 0
    i32[3] votes        # by Gender
    u8 gender
    u8 is_sure
    u8 is_person
    u8 is_thing
    u8 has_long_name


cdef int assign_characters(const Characters* found, const Doc* doc, Mention* mentions, Table* table,
                           TokenFacts facts, KnownWords known, Arena scratch) except -1 nogil:
    cdef const Census* census = found.model.census
    cdef Counters listed = open_counters(census.n_variants, scratch)
    cdef Character* cast = describe_characters(found, doc, table, &listed, scratch)
    cdef Bearers* bearers = find_bearers(found, doc, &listed, scratch)
    cdef i32* assigned = <i32*>scratch.filled((doc.n_mentions + 1) * sizeof(i32), 0xFF)
    cdef Counters surnames = index_surnames(census, scratch)
    cdef i32 index, variant, character, family
    cdef Mention* mention
    for index in range(doc.n_mentions):
        allow_interrupt(index)
        variant = census.variant_of[index]
        mention = &mentions[index]
        family = find_family(mention, &surnames, facts)
        if family and (variant < 0 or not census.variants[variant].listed):
            set_full_name(mention, table.n_wordings + 2 * census.n_variants + family, False)
            continue
        if variant < 0:
            continue
        character = found.character_of[variant]
        if bearers[variant].count > (census.variants[variant].listed >= 0):
            character = choose_bearer(found, cast, bearers, mention, assigned)
        character = cast[character].same_as
        if has_other_sense(mention, &census.variants[variant], &cast[character], facts, known):
            name_thing(mention, 1 + table.n_wordings + census.n_variants + variant)
            if census.variants[variant].listed < 0:
                (<Matches>doc.listed).match_of(doc, index).bearer = listed_thing(
                    (<Matches>doc.listed).gazetteer, -census.variants[variant].listed)
            continue
        if census.variants[variant].listed < 0:
            (<Matches>doc.listed).match_of(doc, index).bearer = cast[character].listed
        bearers[variant].presence = 1 + presence(&bearers[variant], mention.head)
        bearers[variant].seen_at = mention.head
        if cast[character].is_person or cast[character].listed:
            assigned[mention.ordinal] = character
            name_character(mention, &cast[character])
    for index in range(doc.n_mentions):
        if assigned[index + 1] >= 0:
            allow_namesakes(&mentions[index], assigned)
    return 0


cdef Counters index_surnames(const Census* census, Arena scratch) except * nogil:
    # A variant, from 1, for each.
    cdef Counters surnames = open_counters(census.n_variants, scratch)
    cdef const Variant* variant
    cdef i32 index
    cdef u32 word
    for index in range(census.n_variants):
        variant = &census.variants[index]
        # The word after "Miss" may have been taken for a given name.
        word = variant.surname or (variant.given if variant.address else 0)
        if word and not variant.has_article:
            cell_of(&surnames, word)[0] = index + 1
    return surnames


cdef i32 find_family(const Mention* mention, const Counters* surnames,
                     TokenFacts facts) noexcept nogil:
    # Of "the Hales" and "the Miss Hales", which the tagger often takes for one person; or 0.
    cdef Entry entry = (<Lexicon>facts.lexicon).entries[facts.tokens[mention.core].form_id]
    cdef const u8* text = (<Lexicon>facts.lexicon).text + entry.offset
    if not mention.determiner or mention.is_coordinated or entry.length < 3 or (
            text[entry.length - 1] != c"s"
            or not facts.strings[facts.tokens[mention.core].form_id].initial):
        return 0
    return find_cell(surnames, <u32>hash_folded(text, entry.length - 1))


cdef inline bint has_other_sense(const Mention* mention, const Variant* variant,
                                 const Character* character, TokenFacts facts,
                                 KnownWords known) noexcept nogil:
    # A person's name, in "June left in June" and "Paris Hilton flew to Paris".
    if not character.is_person or variant.n_words != 1 or variant.address or variant.listed > 0:
        return False
    if is_month(facts.tokens, mention.head) or is_eponymous(mention):
        return True
    # A frequent name that has shown no gender may be a place's throughout.
    return (character.has_long_name or character.listed) and (
        character.gender or variant.count <= SURE_VOTES) and is_place(mention, known)


cdef inline bint is_eponymous(const Mention* mention) noexcept nogil:
    # The firm in "Henry Ford founded Ford": nobody is their own object by name.
    cdef i32 subject = mention.identity.coargument
    return mention.role == c.OBJECT and subject and (
        (mention + subject - mention.ordinal).last_name == mention.core_word)


cdef i32 listed_thing(Gazetteer gazetteer, i32 row) noexcept nogil:
    # The bearer of a shared name, from 1, that may be a place; or 0.
    cdef i32 place
    for place in range(min(gazetteer.n_bearers(row), <i32>MAX_WEIGHED)):
        if gazetteer.sorts[gazetteer.bearer(row, place)] == SOME_THING:
            return 1 + gazetteer.bearer(row, place)
    return gazetteer.owners[row]


cdef Character* describe_characters(const Characters* found, const Doc* doc, Table* table,
                                    Counters* listed, Arena scratch) except NULL nogil:
    cdef const Census* census = found.model.census
    cdef Character* cast = <Character*>scratch.filled(census.n_variants * sizeof(Character), 0)
    cdef u8* is_taken = <u8*>scratch.filled(table.n_wordings, 0)
    cdef const Variant* variant
    cdef Character* character
    cdef i32 index, own, root, n_fuller
    cdef const Wording* wording
    cdef i32* first
    for index in range(census.n_variants):
        cast[index].same_as = index
    for index in range(census.n_variants):
        if census.variants[index].listed > 0:
            own = found.character_of[index]
            first = cell_of(listed, census.variants[index].listed)
            first[0] = first[0] or own + 1
            cast[own].same_as = first[0] - 1
    for index in range(census.n_variants):
        variant = &census.variants[index]
        character = &cast[cast[found.character_of[index]].same_as]
        character.is_person |= variant.is_person != 0 and variant.listed >= 0
        character.has_long_name |= variant.n_words > 1
        if variant.listed > 0:
            character.listed = variant.listed
            character.is_thing = (
                (<Matches>doc.listed).gazetteer.sorts[variant.listed - 1] == SOME_THING)
        character.suffix = character.suffix or variant.suffix
        character.votes[1] += variant.votes[1]
        character.votes[2] += variant.votes[2]
        if variant.certainty == STATED:
            character.gender = variant.gender
            character.is_sure = True
    # Names that are not assigned, such as parts of longer ones, know it by its full name's number.
    for n_fuller in range(2):
        for index in range(census.n_variants):
            variant = &census.variants[index]
            character = &cast[cast[found.character_of[index]].same_as]
            if character.full_name or variant.words < 0 or not (
                    variant.is_person or variant.listed > 0):
                continue
            wording = &table.wordings[variant.words]
            if wording.n_fuller == n_fuller:
                root = root_of(table, wording.fuller[0] if n_fuller else variant.words)
                character.full_name = 0 if is_taken[root] else 1 + root
                is_taken[root] = True
    for index in range(census.n_variants):
        cast[index].full_name = cast[index].full_name or 1 + table.n_wordings + index
        if cast[index].is_person and not cast[index].gender:
            count_votes(&cast[index])
    return cast


cdef inline void count_votes(Character* character) noexcept nogil:
    cdef i32 more = max(character.votes[1], character.votes[2])
    cdef i32 fewer = min(character.votes[1], character.votes[2])
    if more >= 3 * fewer + 3:
        character.gender = c.MALE if character.votes[1] == more else c.FEMALE
        character.is_sure = more >= 4 * fewer + SURE_VOTES


cdef Bearers* find_bearers(const Characters* found, const Doc* doc, const Counters* listed,
                           Arena scratch) except NULL nogil:
    cdef const Census* census = found.model.census
    cdef Bearers* bearers = <Bearers*>scratch.filled(census.n_variants * sizeof(Bearers), 0)
    cdef const Variant* variant
    cdef const Tie* tie
    cdef i32 index, place, character
    cdef Characters by_words = found[0]
    by_words.model.context_scores = <float*>scratch.filled(census.n_ties * sizeof(float), 0)
    for index in range(1, census.n_ties):
        tie = &census.ties[index]
        variant = &census.variants[tie.shorter]
        character = found.character_of[tie.fuller]
        if (0 < tie.relation < APPOSED_TO and variant.n_words == 1 and not variant.listed
                and character != found.character_of[tie.shorter]):
            add_rival(found, &by_words, &bearers[tie.shorter], tie.shorter, character)
    for index in range(census.n_variants):
        variant = &census.variants[index]
        if variant.listed >= 0 or (
                (<Matches>doc.listed).gazetteer.n_bearers(-variant.listed) > MAX_WEIGHED):
            continue
        for place in range((<Matches>doc.listed).gazetteer.n_bearers(-variant.listed)):
            character = find_cell(
                listed, 1 + (<Matches>doc.listed).gazetteer.bearer(-variant.listed, place)) - 1
            if character >= 0 and bearers[index].count == MAX_BEARERS:
                # With more than can be compared, it is left to go to the nearest.
                bearers[index].count = 0
                break
            if character >= 0:
                add_bearer(&bearers[index], character, 0)
    return bearers


cdef void add_rival(const Characters* found, const Characters* by_words, Bearers* bearers,
                    i32 variant, i32 rival) noexcept nogil:
    # The search leaves "Miss Hale" with whichever sister the text says least against. If little
    # speaks for that one either, all are judged by their names alone, and the stage decides.
    cdef const Variant* own = &found.model.census.variants[variant]
    cdef i32 character = found.character_of[variant]
    if not bearers.count:
        bearers.is_open = own.address == MISS and own.surname and (
            gain(found, variant, character) < gain(by_words, variant, character) + CLAIM)
    if bearers.is_open:
        found = by_words
    if not bearers.count:
        add_bearer(bearers, character, gain(found, variant, character))
    if gain(found, variant, rival) > 0:
        add_bearer(bearers, rival, gain(found, variant, rival))


cdef float gain(const Characters* found, i32 variant, i32 character) noexcept nogil:
    cdef i32[MAX_SET + 1] members
    cdef i32 count = list_variants(found, character, variant, members)
    members[count] = variant
    return (score_set(&found.model, members, count + 1, None, 0)
            - score_set(&found.model, members, count, None, 0))


cdef inline void add_bearer(Bearers* bearers, i32 character, float gain) noexcept nogil:
    cdef i32 place
    for place in range(bearers.count):
        if bearers.characters[place] == character:
            return
    if bearers.count < MAX_BEARERS:
        bearers.characters[bearers.count] = character
        bearers.gains[bearers.count] = gain
        bearers.count += 1


cdef inline float presence(const Bearers* variant, i32 token) noexcept nogil:
    return variant.presence * expf(min(variant.seen_at - token, 0) / FADING)


cdef i32 choose_bearer(const Characters* found, const Character* cast, const Bearers* bearers,
                       const Mention* mention, const i32* assigned) noexcept nogil:
    cdef i32 own = found.model.census.variant_of[mention.index]
    cdef i32 vote = found.model.census.vote_of[mention.index]
    cdef i32[MAX_SET + 1] members
    cdef i32 place, member, character, best = bearers[own].characters[0]
    cdef float score, total, highest = -INFINITY
    for place in range(bearers[own].count):
        character = bearers[own].characters[place]
        total = OFF_STAGE
        for member in range(list_variants(found, character, own, members)):
            total += presence(&bearers[members[member]], mention.head)
        score = bearers[own].gains[place] + logf(total)
        if character == found.character_of[own] and not bearers[own].is_open:
            score += HABIT * logf(found.model.census.variants[own].count)
        character = cast[character].same_as
        if vote | cast[character].gender == c.MALE | c.FEMALE or character in (
                assigned[mention.identity.coargument], assigned[mention.identity.conjunct]):
            score -= CLASH
        if score > highest:
            highest = score
            best = character
    return best


cdef void set_full_name(Mention* mention, u32 full_name, bint is_person) noexcept nogil:
    cdef Bag* names = &mention.identity.full_names
    names[0] = Bag([0, 0, 0, 0, 0, 0, 0, 0], 0, 0)
    put_in_bag(names, full_name)
    mention.identity.full_name = mention.identity.outer_name = names.words[0]
    mention.identity.short_for = mention.identity.short_for and names.words[0]
    mention.identity.person_name = names.words[0] * is_person


cdef void make_thing(Mention* mention) noexcept nogil:
    if mention.number != c.PLURAL:
        mention.referent = c.NAMED_THING
    mention.likely_gender = mention.noun_gender = mention.mined.name_gender = 0
    mention.mined.animacy = mention.mined.likely_animacy = INANIMATE
    mention.mined.person_level = 1


cdef void name_thing(Mention* mention, u32 full_name) noexcept nogil:
    set_full_name(mention, full_name, False)
    make_thing(mention)


cdef void name_character(Mention* mention, Character* character) noexcept nogil:
    set_full_name(mention, character.full_name, character.is_person)
    mention.identity.name_suffix = character.suffix
    mention.identity.marital_title = 0
    mention.identity.last_naming = character.latest
    mention.identity.is_name_part = False
    character.latest = mention.ordinal
    if character.is_thing and mention.referent not in (c.MAN, c.WOMAN):
        make_thing(mention)
    elif character.is_person:
        mention.identity.stated_gender = character.gender * character.is_sure
        set_gender(mention, character.gender, False)


cdef inline void allow_namesakes(Mention* mention, const i32* assigned) noexcept nogil:
    # A misread clause must not part two names of one character.
    cdef i32* excluded = &mention.identity.coargument
    cdef i32 place
    for place in range(4):
        if assigned[excluded[place]] == assigned[mention.ordinal]:
            excluded[place] = 0
