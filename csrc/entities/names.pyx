"""The table of a document's names.

Each distinct name is a variant. A variant that is a form of no other is a full name, and stated
aliases join full names by union-find. Every mention gets the full names that it may stand for, and
two mentions may corefer only if they have one in common. An inverted index of the variants' words
keeps the cost linear.
"""

from corefx._core.base.interrupts cimport allow_interrupt
from corefx._core.base.types cimport u8, u32
from corefx._core.entities.lists cimport ALIAS_CUE, FEMALE_TITLE, MALE_TITLE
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


cdef struct Variant:
    Name name
    i32[24] fuller      # MAX_FULLER: the variants that it is a form of
    i32 n_fuller
    u32 abbreviates     # a bit for each of those that it is a nickname or an acronym of
    i32 alias           # its parent in the union-find forest
    i32 seen_by         # the last variant that was compared with it
    u8 is_alias
    u8 stands_alone     # some mention of it is no part of a longer name, before any that is
    u8 is_part
    u8 is_personal
    u8 genders          # a bit for each that a mention of it has


cdef struct Posting:
    u32 key
    i32 variant
    i32 previous        # the posting before it with this key, or 0


cdef struct Table:
    Variant* variants
    i32 n_variants
    i32* variant_of     # by mention, or -1
    u8* title_of
    Posting* postings
    i32 n_postings
    i32* latest         # open addressing, from a key to its last posting
    u32 mask


cdef int resolve_names(Mention* mentions, i32 count, TokenFacts facts, EntityWords words,
                       KnownWords known, Arena scratch) except -1 nogil:
    cdef Table table
    cdef i32 index, n_names = 0
    for index in range(count):
        n_names += may_be_name(&mentions[index], facts)
    if not n_names:
        return 0
    table.mask = 15
    while table.mask < <u32>n_names * MAX_KEYS + <u32>n_names:
        table.mask = 2 * table.mask + 1
    table.variants = <Variant*>scratch.take((n_names + 1) * sizeof(Variant))
    table.variant_of = <i32*>scratch.take(count * sizeof(i32))
    table.title_of = <u8*>scratch.take(count)
    table.postings = <Posting*>scratch.take((<size_t>n_names * MAX_KEYS + 1) * sizeof(Posting))
    table.latest = <i32*>scratch.filled((<size_t>table.mask + 1) * sizeof(i32), 0)
    table.n_variants = 0
    table.n_postings = 1
    for index in range(count):
        allow_interrupt(index)
        add_mention(&table, mentions, index, facts, words, known)
    join_aliases(&table, mentions, count, facts, words)
    for index in range(count):
        if table.variant_of[index] >= 0:
            describe_name(&table, &mentions[index])
    for index in range(count):
        if table.variant_of[index] >= 0:
            share_gender(&table, &mentions[index])
    return 0


cdef inline u32 slot_of(const Table* table, u32 key) noexcept nogil:
    cdef u32 slot = key & table.mask
    while table.latest[slot] and table.postings[table.latest[slot]].key != key:
        slot = (slot + 1) & table.mask
    return slot


cdef inline void post(Table* table, u32 key, i32 variant) noexcept nogil:
    cdef u32 slot = slot_of(table, key)
    table.postings[table.n_postings] = Posting(key, variant, table.latest[slot])
    table.latest[slot] = table.n_postings
    table.n_postings += 1


cdef void add_mention(Table* table, Mention* mentions, i32 index, TokenFacts facts,
                      EntityWords words, KnownWords known) noexcept nogil:
    cdef Mention* mention = &mentions[index]
    cdef Variant* variant = &table.variants[table.n_variants]
    table.variant_of[index] = -1
    if not parse_name(mention, facts, words, &variant.name):
        return
    table.title_of[index] = variant.name.title
    mention.identity.name_suffix = variant.name.suffix
    mention.identity.title = variant.name.title_word
    mention.identity.own_name = variant.name.key
    cdef i32 posting = table.latest[slot_of(table, variant.name.key ^ KEY_SALT)]
    table.variant_of[index] = table.postings[posting].variant if posting else table.n_variants
    if not posting:
        add_variant(table, facts, known)
    variant = &table.variants[table.variant_of[index]]
    cdef i32 outer = enclosing_name(table, mentions, index)
    mention.identity.is_name_part = outer == table.variant_of[index] or outer >= 0 and not (
        variant.stands_alone or mention.referent == c.NAMED_THING)
    variant.is_personal |= mention.mined.animacy == ANIMATE or mention.referent in (
        c.MAN, c.WOMAN, c.NAMED_PERSON)
    variant.is_part |= mention.identity.is_name_part
    variant.stands_alone |= not variant.is_part


cdef inline i32 enclosing_name(const Table* table, const Mention* mentions,
                               i32 index) noexcept nogil:
    # The variant of a longer mention whose head it modifies, or -1.
    cdef const Mention* mention = &mentions[index]
    cdef i32 outer
    for outer in range(index - 1, max(index - 4, -1), -1):
        if (table.variant_of[outer] >= 0 and mentions[outer].end > mention.end
                and mention.head < mentions[outer].core
                and (mention.role == c.COMPOUND or mention.head == mentions[outer].head)):
            return table.variant_of[outer]
    return -1


cdef void add_variant(Table* table, TokenFacts facts, KnownWords known) noexcept nogil:
    cdef i32 own = table.n_variants, place, posting, n_keys = 0
    cdef Variant* variant = &table.variants[own]
    cdef const Name* name = &variant.name
    cdef const Word* first = &name.words[0]
    cdef u32[MAX_KEYS] keys
    variant.n_fuller = variant.abbreviates = variant.genders = 0
    variant.alias = variant.seen_by = own
    variant.is_alias = variant.stands_alone = variant.is_part = variant.is_personal = False
    table.n_variants += 1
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
            compare(table, own, table.postings[posting].variant, facts, known)
            posting = table.postings[posting].previous
        post(table, keys[place], own)
    post(table, name.key ^ KEY_SALT, own)


cdef inline void compare(Table* table, i32 new, i32 old, TokenFacts facts,
                         KnownWords known) noexcept nogil:
    # Of two that are forms of each other, the older is the fuller, so there is no circle.
    if table.variants[old].seen_by == new:
        return
    table.variants[old].seen_by = new
    if not note_form(&table.variants[new], table, old, facts, known):
        note_form(&table.variants[old], table, new, facts, known)


cdef inline bint note_form(Variant* variant, const Table* table, i32 fuller,
                           TokenFacts facts, KnownWords known) noexcept nogil:
    cdef int fit = is_form_of(&variant.name, &table.variants[fuller].name, facts, known)
    if fit and variant.n_fuller < MAX_FULLER:
        variant.abbreviates |= <u32>(fit == 2) << variant.n_fuller
        variant.fuller[variant.n_fuller] = fuller
        variant.n_fuller += 1
    return fit


cdef i32 root_of(Table* table, i32 variant) noexcept nogil:
    while table.variants[variant].alias != variant:
        table.variants[variant].alias = table.variants[table.variants[variant].alias].alias
        variant = table.variants[variant].alias
    return variant


cdef i32 list_full_names(const Table* table, i32 variant, i32* found, i32 count,
                         int depth) noexcept nogil:
    # Adds to `found` those above a variant. A count past BAG_ROOM means too many to tell.
    cdef const Variant* own = &table.variants[variant]
    cdef i32 place
    if own.n_fuller and depth:
        for place in range(own.n_fuller):
            if count <= BAG_ROOM:
                count = list_full_names(table, own.fuller[place], found, count, depth - 1)
        return count
    for place in range(count):
        if found[place] == variant:
            return count
    found[count] = variant
    return count + 1


cdef void join_aliases(Table* table, const Mention* mentions, i32 count, TokenFacts facts,
                       EntityWords words) noexcept nogil:
    cdef i32[BAG_ROOM + 1] first, second
    cdef i32 later, earlier
    for later in range(count):
        if table.variant_of[later] < 0:
            continue
        for earlier in range(later - 1, max(later - 8, -1), -1):
            if (table.variant_of[earlier] >= 0
                    and is_stated_alias(&mentions[earlier], &mentions[later], facts, words)):
                list_full_names(table, table.variant_of[earlier], first, 0, 3)
                list_full_names(table, table.variant_of[later], second, 0, 3)
                if root_of(table, first[0]) != root_of(table, second[0]):
                    table.variants[root_of(table, second[0])].alias = root_of(table, first[0])
                    table.variants[table.variant_of[later]].is_alias = (
                        mentions[later].apposed_at != mentions[earlier].head_at)
                break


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
        if words.of_word(facts, token).name_word == ALIAS_CUE:
            has_cue = True
        elif has_cue and facts.tokens[token].word_class not in (c.PUNCT, c.DET):
            # "Born in Lagos" names no one.
            has_cue = False
    return has_cue and facts.tokens[start].word_class == c.PUNCT


cdef void describe_name(Table* table, Mention* mention) noexcept nogil:
    cdef i32 own = table.variant_of[mention.index], place
    cdef Variant* variant = &table.variants[own]
    cdef i32[BAG_ROOM + 1] found
    cdef i32 count = list_full_names(table, own, found, 0, 3)
    cdef u8 title = table.title_of[mention.index]
    if title >= MALE_TITLE:
        mention.identity.stated_gender = c.MALE if title == MALE_TITLE else c.FEMALE
        mention.identity.marital_title = max(title - FEMALE_TITLE, 0)
    if title:
        # A surname tells no gender.
        set_gender(mention, mention.identity.stated_gender, variant.name.n_words == 1)
    elif variant.name.n_words > 1 or not variant.n_fuller:
        variant.genders |= 1 << gender_of(mention)
    if title and variant.name.n_words > 1:
        variant.genders |= 1 << gender_of(mention)
    for place in range(count if count <= BAG_ROOM else 0):
        put_in_bag(&mention.identity.full_names, 1 + root_of(table, found[place]))
    if mention.identity.full_names.size == 1:
        mention.identity.full_name = mention.identity.full_names.words[0]
        if variant.abbreviates or variant.is_alias or (
                variant.is_part and not mention.identity.is_name_part):
            mention.identity.short_for = mention.identity.full_name
        if not mention.identity.is_name_part:
            mention.identity.outer_name = mention.identity.full_name
            if table.variants[found[0]].is_personal:
                mention.identity.person_name = mention.identity.full_name


cdef void share_gender(const Table* table, Mention* mention) noexcept nogil:
    # "Lovelace" is as female as "Ada Lovelace", unless there is also a "William Lovelace".
    cdef const Variant* variant = &table.variants[table.variant_of[mention.index]]
    cdef i32[BAG_ROOM + 1] found
    cdef i32 place
    cdef u8 genders = 0
    if mention.identity.stated_gender or not variant.n_fuller or mention.number == c.PLURAL:
        return
    for place in range(min(list_full_names(table, table.variant_of[mention.index], found, 0, 3),
                           BAG_ROOM)):
        genders |= table.variants[found[place]].genders
    if genders == 1 << c.MALE or genders == 1 << c.FEMALE:
        set_gender(mention, genders >> 1, True)
    elif genders >> 1:
        set_gender(mention, 0, mention.referent != c.NAMED_THING)


cdef inline int gender_of(const Mention* mention) noexcept nogil:
    return c.MALE if mention.referent == c.MAN else c.FEMALE if mention.referent == c.WOMAN else 0


cdef inline void set_gender(Mention* mention, int gender, bint is_known) noexcept nogil:
    # Makes it a person. With no gender, a guess at one stays unless that `is_known` too.
    if gender or is_known or not gender_of(mention):
        mention.referent = (c.MAN if gender == c.MALE else c.WOMAN if gender else c.NAMED_PERSON)
        mention.likely_gender = mention.noun_gender = gender
