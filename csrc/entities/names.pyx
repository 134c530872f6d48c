"""The table of a document's names.

The words of each distinct name are a wording. One that is a form of no other is a full name, and
stated aliases join full names by union-find. Every mention gets the full names that it may stand
for, and two mentions may corefer only if they have one in common. An inverted index of the words
keeps the cost linear.
"""

from corefx._core.base.interrupts cimport allow_interrupt
from corefx._core.entities.lists cimport ALIAS_CUE, FEMALE_TITLE, LOOSE_CUE, MALE_TITLE
from corefx._core.entities.parsing cimport (
    MAX_WORDS, Name, Word, is_form_of, may_be_name, parse_name
)
from corefx._core.features.shapes cimport BAG_ROOM, mixed, put_in_bag
from corefx._core.knowledge.semantics cimport ANIMATE
from corefx._core.text cimport categories as c

cdef enum:
    MAX_KEYS = MAX_WORDS + 6
    MAX_POSTINGS = 48   # that are read for one key
    MAX_FULLER = 24
    MAX_ALIAS_GAP = 6   # tokens
    KEY_SALT = 0x51ED270B


cdef int resolve_names(Table* table, Mention* mentions, i32 count, TokenFacts facts,
                       EntityWords words, KnownWords known, Arena scratch) except -1 nogil:
    cdef i32 index, n_names = 0
    for index in range(count):
        n_names += may_be_name(&mentions[index], facts)
    table.n_names = n_names
    table.n_wordings = 0
    table.wording_of = <i32*>scratch.filled(count * sizeof(i32), 0xFF)
    if not n_names:
        return 0
    table.mask = 15
    while table.mask < <u32>n_names * MAX_KEYS + <u32>n_names:
        table.mask = 2 * table.mask + 1
    table.wordings = <Wording*>scratch.take((n_names + 1) * sizeof(Wording))
    table.titles = <Title*>scratch.take(count * sizeof(Title))
    table.postings = <Posting*>scratch.take((<size_t>n_names * MAX_KEYS + 1) * sizeof(Posting))
    table.latest = <i32*>scratch.filled((<size_t>table.mask + 1) * sizeof(i32), 0)
    table.n_postings = 1
    for index in range(count):
        allow_interrupt(index)
        add_mention(table, mentions, index, facts, words, known)
    join_aliases(table, mentions, count, facts, words)
    for index in range(count):
        if table.wording_of[index] >= 0:
            describe_name(table, &mentions[index])
    for index in range(count):
        if table.wording_of[index] >= 0:
            share_gender(table, &mentions[index])
    return 0


cdef inline u32 slot_of(const Table* table, u32 key) noexcept nogil:
    cdef u32 slot = key & table.mask
    while table.latest[slot] and table.postings[table.latest[slot]].key != key:
        slot = (slot + 1) & table.mask
    return slot


cdef inline void post(Table* table, u32 key, i32 wording) noexcept nogil:
    cdef u32 slot = slot_of(table, key)
    table.postings[table.n_postings] = Posting(key, wording, table.latest[slot])
    table.latest[slot] = table.n_postings
    table.n_postings += 1


cdef void add_mention(Table* table, Mention* mentions, i32 index, TokenFacts facts,
                      EntityWords words, KnownWords known) noexcept nogil:
    cdef Mention* mention = &mentions[index]
    cdef Wording* wording = &table.wordings[table.n_wordings]
    if not parse_name(mention, facts, words, &wording.name):
        return
    table.titles[index] = Title(wording.name.title, wording.name.address, wording.name.rank,
                                wording.name.end)
    mention.identity.name_suffix = wording.name.suffix
    mention.identity.title = wording.name.title_word
    mention.identity.own_name = wording.name.key
    cdef i32 posting = table.latest[slot_of(table, wording.name.key ^ KEY_SALT)]
    table.wording_of[index] = table.postings[posting].wording if posting else table.n_wordings
    if not posting:
        add_wording(table, facts, known)
    wording = &table.wordings[table.wording_of[index]]
    cdef i32 outer = enclosing_name(table, mentions, index)
    mention.identity.is_name_part = outer == table.wording_of[index] or outer >= 0 and not (
        wording.stands_alone or mention.referent == c.NAMED_THING)
    wording.is_personal |= mention.mined.animacy == ANIMATE or mention.referent in (
        c.MAN, c.WOMAN, c.NAMED_PERSON)
    wording.is_part |= mention.identity.is_name_part
    wording.stands_alone |= not wording.is_part


cdef inline i32 enclosing_name(const Table* table, const Mention* mentions,
                               i32 index) noexcept nogil:
    # The wording of a longer mention whose head it modifies, or -1.
    cdef const Mention* mention = &mentions[index]
    cdef i32 outer
    for outer in range(index - 1, max(index - 4, -1), -1):
        if (table.wording_of[outer] >= 0 and mentions[outer].end > mention.end
                and mention.head < mentions[outer].core
                and (mention.role == c.COMPOUND or mention.head == mentions[outer].head)):
            return table.wording_of[outer]
    return -1


cdef void add_wording(Table* table, TokenFacts facts, KnownWords known) noexcept nogil:
    cdef i32 own = table.n_wordings, place, posting, n_keys = 0
    cdef Wording* wording = &table.wordings[own]
    cdef const Name* name = &wording.name
    cdef const Word* first = &name.words[0]
    cdef u32[MAX_KEYS] keys
    wording.n_fuller = wording.abbreviates = wording.genders = 0
    wording.alias = wording.seen_by = own
    wording.alias_of = -1
    wording.is_alias = wording.stands_alone = wording.is_part = wording.is_personal = False
    table.n_wordings += 1
    for place in range(name.n_words):
        # Inflected forms share their first letters.
        keys[n_keys] = facts.strings[facts.tokens[name.words[place].token].form_id].prefix
        n_keys += not name.words[place].is_initial
    keys[n_keys] = name.letters
    keys[n_keys + 1] = mixed(name.initials | name.acronym)
    keys[n_keys + 2] = mixed(first.nickname_of)
    keys[n_keys + 3] = mixed(first.also_nickname_of)
    for place in range(n_keys + 4):
        if not keys[place]:
            continue
        posting = table.latest[slot_of(table, keys[place])]
        for _ in range(MAX_POSTINGS):
            if not posting:
                break
            compare(table, own, table.postings[posting].wording, facts, known)
            posting = table.postings[posting].previous
        post(table, keys[place], own)
    post(table, name.key ^ KEY_SALT, own)


cdef inline void compare(Table* table, i32 new, i32 old, TokenFacts facts,
                         KnownWords known) noexcept nogil:
    # Of two that are forms of each other, the older is the fuller, so there is no circle.
    if table.wordings[old].seen_by == new:
        return
    table.wordings[old].seen_by = new
    if not note_form(&table.wordings[new], table, old, facts, known):
        note_form(&table.wordings[old], table, new, facts, known)


cdef inline bint note_form(Wording* wording, const Table* table, i32 fuller,
                           TokenFacts facts, KnownWords known) noexcept nogil:
    cdef int fit = is_form_of(&wording.name, &table.wordings[fuller].name, facts, known)
    if fit and wording.n_fuller < MAX_FULLER:
        wording.abbreviates |= <u32>(fit == 2) << wording.n_fuller
        wording.fuller[wording.n_fuller] = fuller
        wording.n_fuller += 1
    return fit


cdef i32 root_of(Table* table, i32 wording) noexcept nogil:
    while table.wordings[wording].alias != wording:
        table.wordings[wording].alias = table.wordings[table.wordings[wording].alias].alias
        wording = table.wordings[wording].alias
    return wording


cdef i32 list_full_names(const Table* table, i32 wording, i32* found, i32 count,
                         int depth) noexcept nogil:
    # Adds to `found` those above a wording. A count past BAG_ROOM means too many to tell.
    cdef const Wording* own = &table.wordings[wording]
    cdef i32 place
    if own.n_fuller and depth:
        for place in range(own.n_fuller):
            if count <= BAG_ROOM:
                count = list_full_names(table, own.fuller[place], found, count, depth - 1)
        return count
    for place in range(count):
        if found[place] == wording:
            return count
    found[count] = wording
    return count + 1


cdef void join_aliases(Table* table, const Mention* mentions, i32 count, TokenFacts facts,
                       EntityWords words) noexcept nogil:
    cdef i32[BAG_ROOM + 1] first, second
    cdef i32 later, earlier
    for later in range(count):
        if table.wording_of[later] < 0:
            continue
        for earlier in range(later - 1, max(later - 8, -1), -1):
            if (table.wording_of[earlier] >= 0
                    and is_stated_alias(&mentions[earlier], &mentions[later], facts, words)):
                list_full_names(table, table.wording_of[earlier], first, 0, 3)
                list_full_names(table, table.wording_of[later], second, 0, 3)
                if root_of(table, first[0]) != root_of(table, second[0]):
                    table.wordings[root_of(table, second[0])].alias = root_of(table, first[0])
                    table.wordings[table.wording_of[later]].alias_of = table.wording_of[earlier]
                    table.wordings[table.wording_of[later]].is_sure_alias = has_sure_cue(
                        &mentions[earlier], &mentions[later], facts, words)
                    table.wordings[table.wording_of[later]].is_alias = (
                        mentions[later].apposed_at != mentions[earlier].head_at)
                break


cdef bint has_sure_cue(const Mention* earlier, const Mention* later, TokenFacts facts,
                       EntityWords words) noexcept nogil:
    cdef i32 token
    for token in range(max(earlier.core + 1, later.start - MAX_ALIAS_GAP), later.start):
        if words.of_word(facts, token).name_word == ALIAS_CUE:
            return True
    return False


cdef bint is_stated_alias(const Mention* earlier, const Mention* later, TokenFacts facts,
                          EntityWords words) noexcept nogil:
    cdef i32 token, start = min(earlier.end, earlier.core + 1)
    cdef bint has_cue = False
    if earlier.sentence != later.sentence or later.start < start:
        return False
    if later.described_at == earlier.head_at and not later.preposition:
        return True
    if later.apposed_at == earlier.head_at and earlier.end - later.start < 8 and (
            later.start - earlier.end <= 2):
        # A parser also takes the next item of a list or an address for an apposition.
        return facts.tokens[later.start - 1].word != facts.tokens[later.end].word or (
            later.determiner != earlier.determiner)
    if later.start - start > MAX_ALIAS_GAP:
        return False
    for token in range(start, later.start):
        if words.of_word(facts, token).name_word in (ALIAS_CUE, LOOSE_CUE):
            has_cue = True
        elif has_cue and facts.tokens[token].word_class not in (c.PUNCT, c.DET):
            # "Born in Lagos" names no one.
            has_cue = False
    return has_cue and facts.tokens[start].word_class == c.PUNCT


cdef void describe_name(Table* table, Mention* mention) noexcept nogil:
    cdef i32 own = table.wording_of[mention.index], place
    cdef Wording* wording = &table.wordings[own]
    cdef i32[BAG_ROOM + 1] found
    cdef i32 count = list_full_names(table, own, found, 0, 3)
    cdef u8 title = table.titles[mention.index].kind
    if title >= MALE_TITLE:
        mention.identity.stated_gender = c.MALE if title == MALE_TITLE else c.FEMALE
        mention.identity.marital_title = max(title - FEMALE_TITLE, 0)
    if title:
        # A surname tells no gender.
        set_gender(mention, mention.identity.stated_gender, wording.name.n_words == 1)
    elif wording.name.n_words > 1 or not wording.n_fuller:
        wording.genders |= 1 << gender_of(mention)
    if title and wording.name.n_words > 1:
        wording.genders |= 1 << gender_of(mention)
    for place in range(count if count <= BAG_ROOM else 0):
        put_in_bag(&mention.identity.full_names, 1 + root_of(table, found[place]))
    if mention.identity.full_names.size == 1:
        mention.identity.full_name = mention.identity.full_names.words[0]
        if wording.abbreviates or wording.is_alias or (
                wording.is_part and not mention.identity.is_name_part):
            mention.identity.short_for = mention.identity.full_name
        if not mention.identity.is_name_part:
            mention.identity.outer_name = mention.identity.full_name
            if table.wordings[found[0]].is_personal:
                mention.identity.person_name = mention.identity.full_name


cdef void share_gender(const Table* table, Mention* mention) noexcept nogil:
    # "Lovelace" is as female as "Ada Lovelace", unless there is also a "William Lovelace".
    cdef const Wording* wording = &table.wordings[table.wording_of[mention.index]]
    cdef i32[BAG_ROOM + 1] found
    cdef i32 place
    cdef u8 genders = 0
    if mention.identity.stated_gender or not wording.n_fuller or mention.number == c.PLURAL:
        return
    for place in range(min(list_full_names(table, table.wording_of[mention.index], found, 0, 3),
                           BAG_ROOM)):
        genders |= table.wordings[found[place]].genders
    if genders == 1 << c.MALE or genders == 1 << c.FEMALE:
        set_gender(mention, genders >> 1, True)
    elif genders >> 1:
        set_gender(mention, 0, mention.referent != c.NAMED_THING)


cdef inline int gender_of(const Mention* mention) noexcept nogil:
    return c.MALE if mention.referent == c.MAN else c.FEMALE if mention.referent == c.WOMAN else 0


cdef void set_gender(Mention* mention, int gender, bint is_known) noexcept nogil:
    # Makes it a person. With no gender, a guess at one stays unless that `is_known` too.
    if gender or is_known or not gender_of(mention):
        mention.referent = (c.MAN if gender == c.MALE else c.WOMAN if gender else c.NAMED_PERSON)
        mention.likely_gender = mention.noun_gender = gender
