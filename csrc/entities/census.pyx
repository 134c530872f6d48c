"""The census of a document's names for people: its variants, and which of them are people's.

`variant_of` and `vote_of` have a cell a mention. Mentions share a variant if their words, title,
suffix, article and listed entity are the same. A document that names nobody has no variants.
"""

from libc.string cimport memcpy, memset

from corefx._core.base.hashing cimport combine
from corefx._core.document.lexicon cimport Entry, Lexicon
from corefx._core.entities.counters cimport cell_of, open_counters
from corefx._core.entities.listed cimport SOME_PERSON, SOME_THING, Matches
from corefx._core.entities.lists cimport FAMILIAR, MALE_TITLE, MISS, MISSUS, MISTER, PLAIN, RANK
from corefx._core.entities.names cimport Wording
from corefx._core.text cimport categories as c
from corefx._core.text.tokenfacts cimport Token

cdef enum:
    GIVEN_NAME_VOTES = 3
    MAX_WORD = 32       # bytes

cdef enum Role:
    AS_FIRST_WORD = 1
    AS_LAST_WORD
    AFTER_COURTESY_TITLE
    AFTER_FAMILIAR_TITLE


cdef int take_census(Census* census, const Doc* doc, const Mention* mentions, const Table* table,
                     TokenFacts facts, KnownWords known, Arena scratch) except -1 nogil:
    cdef i32 index, n_formal = 0
    cdef Variant* variant
    count_variants(census, doc, mentions, table, facts, scratch)
    find_people(census, table, scratch)
    census.n_named = 0
    for index in range(census.n_variants):
        variant = &census.variants[index]
        census.n_named += variant.count * (variant.is_person | variant.listed != 0)
        n_formal += variant.count * (variant.is_person != 0 and MISTER <= variant.address <= MISS)
    if not census.n_named:
        census.n_variants = 0
        return 0
    census.is_formal = 10 * n_formal > census.n_named
    split_names(census, table, facts, known, scratch)
    return 0


cdef int count_variants(Census* census, const Doc* doc, const Mention* mentions, const Table* table,
                        TokenFacts facts, Arena scratch) except -1 nogil:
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
