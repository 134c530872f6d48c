"""The entity table: what names, grammar and agreement say of who may be whom.

It is written into the mention records, from which the ranker takes features and the decoder
constraints.
"""

cimport cython

from corefx._core.base.arena cimport Arena
from corefx._core.base.interrupts cimport allow_interrupt
from corefx._core.base.types cimport i32, u32
from corefx._core.discourse.cues cimport word_hash
from corefx._core.document.batch cimport Doc
from corefx._core.entities.binding cimport bind
from corefx._core.entities.census cimport Census, take_census
from corefx._core.entities.characters cimport Characters, NameClusterer
from corefx._core.entities.dummies cimport is_dummy
from corefx._core.entities.lists cimport EntityWord, EntityWords
from corefx._core.entities.names cimport Table, resolve_names
from corefx._core.entities.staging cimport assign_characters
from corefx._core.entities.ties cimport find_ties
from corefx._core.features.mined cimport KnownWords
from corefx._core.features.passes cimport Pass
from corefx._core.features.records cimport Mention
from corefx._core.features.shapes cimport Bag, mixed
from corefx._core.knowledge cimport semantics as s
from corefx._core.text cimport categories as c
from corefx._core.text.tokenfacts cimport WITH_DIGITS, Token, TokenFacts

cdef enum:
    MAX_NAMESAKES = 6   # earlier mentions with one noun that are searched for a contrast
    MAX_MODIFIERS = 4
    PRONOUN_REACH = 24  # mentions
    MAX_RIVALS = 4

cdef u32 IN = word_hash("in")


cdef struct Modifiers:
    # What tells a mention apart from others with its noun.
    u32 sets            # a bit for each contrast set that it has a member of
    i32[4] members      # MAX_MODIFIERS of set << 8 | member
    u32 number
    u32 name            # a capitalised noun, whatever its tag: "the Paper division"
    bint has_digits     # "20" may be "twenty"


@cython.final
cdef class EntityTable(Pass):
    cdef EntityWords words
    cdef NameClusterer clusterer

    def __init__(self, EntityWords words not None, NameClusterer clusterer not None):
        self.words = words
        self.clusterer = clusterer

    cdef int run(self, const Doc* doc, Mention* mentions, TokenFacts facts, KnownWords known,
                 Arena scratch) except -1 nogil:
        cdef i32 count = doc.n_mentions
        cdef Modifiers* modifiers = <Modifiers*>scratch.filled(count * sizeof(Modifiers), 0)
        cdef Mention* mention
        cdef i32 index
        cdef Table names
        cdef Census census
        cdef Characters characters
        resolve_names(&names, mentions, count, facts, self.words, known, scratch)
        bind(mentions, count, facts, self.words, scratch)
        take_census(&census, doc, mentions, &names, facts, known, scratch)
        if census.n_variants:
            find_ties(&census, doc, mentions, &names, facts, self.words, known, scratch)
            self.clusterer.cluster(&characters, &census, count, scratch)
            assign_characters(&characters, doc, mentions, &names, facts, known, scratch)
        for index in range(count):
            allow_interrupt(index)
            mention = &mentions[index]
            add_agreement(mention, facts, self.words)
            add_handles(mention, facts)
            if mention.referent == c.UNKNOWN_NAME and mention.preposition == IN:
                mark_place(mentions, index)
            if mention.described_at:
                mark_cleft(mentions, index)
            if c.HE <= mention.form <= c.THEY:
                add_rivals(mentions, index)
            elif mention.kind == c.NOUN_KIND and (mention.key_previous or mention.key_after):
                read_modifiers(mention, facts, self.words, &modifiers[index])
                add_contrasts(mentions, index, modifiers)
        return 0


cdef void add_agreement(Mention* mention, TokenFacts facts, EntityWords words) noexcept nogil:
    # Only listed words are sure: other languages' pronouns and nouns have a grammatical gender.
    cdef int pronoun = facts.strings[facts.tokens[mention.head].form_id].listed.pronoun
    cdef int gender = facts.strings[facts.tokens[mention.head].lemma_id].listed.noun_gender
    if c.HE <= mention.form <= c.IT and pronoun == mention.form:
        mention.identity.pronoun_class = pronoun
        if pronoun != c.IT:
            mention.identity.stated_gender = c.MALE + pronoun - c.HE
        elif is_dummy(mention, facts, words):
            mention.identity.is_dummy = True
            mention.identity.binder_at = -1
            mention.identity.pronoun_class = -mention.ordinal
    elif mention.kind == c.NOUN_KIND and mention.number == c.SINGULAR:
        mention.identity.stated_gender = mention.identity.stated_gender or gender
    elif mention.kind == c.NOUN_KIND and mention.number == c.PLURAL and mention.mined.animacy:
        # Several people are not several things, though they may be several firms or groups.
        if not (mention.described_at
                or s.ORGANIZATION <= mention.mined.semantic_class <= s.INSTITUTION):
            mention.identity.pronoun_class = c.THEY + mention.mined.animacy
    mention.identity.entity_class = entity_class(mention, pronoun)


cdef inline void add_handles(Mention* mention, TokenFacts facts) noexcept nogil:
    cdef const Token* after = &facts.tokens[mention.head + 1]
    if mention.pronoun or mention.is_coordinated:
        return
    if mention.end > mention.head + 1 and after.word_class == c.NUM:
        if mention.start == mention.head:
            mention.identity.label = mention.head_word + mixed(after.word)
    elif mention.end <= mention.head + 1 + (mention.role == c.POSSESSOR):
        if mention.start + 1 == mention.head and mention.form in (c.DEFINITE, c.NAME):
            mention.identity.bare_noun = mention.head_word


cdef inline void mark_cleft(Mention* mentions, i32 index) noexcept nogil:
    # The "it" of "it was the cook" takes up no earlier thing.
    cdef const Mention* predicate = &mentions[index]
    cdef i32 other
    if predicate.mined.animacy != s.ANIMATE and not has_gender(predicate):
        return
    for other in range(max(index - 3, 0), index):
        if mentions[other].form == c.IT and mentions[other].head_at == predicate.described_at:
            mentions[other].identity.binder_at = -1


cdef inline void mark_place(Mention* mentions, i32 index) noexcept nogil:
    # "Paris" and "Berlin" name people too, but not in a text where things happen in them.
    cdef Mention* namesake = &mentions[index]
    if not s.SETTLEMENT <= namesake.mined.semantic_class <= s.LANDFORM:
        return
    for _ in range(MAX_NAMESAKES):
        if namesake.referent == c.UNKNOWN_NAME:
            namesake.mined.likely_animacy = s.INANIMATE
        if not namesake.key_previous:
            break
        namesake = &mentions[namesake.key_previous - 1]


cdef inline bint has_gender(const Mention* mention) noexcept nogil:
    return mention.referent == c.MAN or mention.referent == c.WOMAN


cdef inline int entity_class(const Mention* mention, int pronoun) noexcept nogil:
    if mention.identity.is_dummy or mention.described_at:
        return 0
    if mention.is_coordinated and mention.kind != c.OTHER_KIND:
        return c.COORDINATION
    if mention.pronoun:
        if pronoun == c.I or pronoun == c.HE or pronoun == c.SHE:
            return c.ONE_PERSON
        return c.ONE_THING if pronoun == c.IT else c.MANY if pronoun == c.THEY else 0
    if mention.number != c.SINGULAR:
        return 0
    if mention.identity.stated_gender or mention.mined.animacy == s.ANIMATE or (
            mention.kind == c.NAME_KIND and has_gender(mention)):
        return c.ONE_PERSON
    return 0


cdef inline bint agrees(const Mention* earlier, const Mention* pronoun) noexcept nogil:
    cdef int referent = earlier.referent
    if (earlier.person != 3 or earlier.identity.is_dummy or earlier.identity.is_name_part
            or earlier.described_at and not earlier.pronoun and earlier.kind == c.NOUN_KIND
            or earlier.ordinal in (pronoun.identity.coargument, pronoun.identity.container)):
        return False
    if earlier.pronoun or pronoun.form == c.THEY:
        return referent == pronoun.form or referent == c.SEVERAL and pronoun.form == c.THEY
    if pronoun.form == c.IT:
        return referent == c.THING or referent == c.NAMED_THING or referent == c.UNKNOWN_NAME
    return (referent == (c.MAN if pronoun.form == c.HE else c.WOMAN)
            or referent == c.NAMED_PERSON or referent == c.UNKNOWN_NAME or referent == c.PERSON)


cdef void add_rivals(Mention* mentions, i32 index) noexcept nogil:
    cdef Mention* pronoun = &mentions[index]
    cdef const Mention* earlier
    cdef u32[MAX_RIVALS] keys
    cdef i32 other, place, n_rivals = 0
    cdef u32 key
    for other in range(index - 1, max(index - PRONOUN_REACH, 0) - 1, -1):
        earlier = &mentions[other]
        if not agrees(earlier, pronoun):
            continue
        pronoun.identity.nearest_agreeing = pronoun.identity.nearest_agreeing or other + 1
        if earlier.role == c.SUBJECT and not pronoun.identity.agreeing_subject and not (
                earlier.identity.container and earlier.head == mentions[other - 1].head):
            pronoun.identity.agreeing_subject = other + 1
        if pronoun.sentence - earlier.sentence > 1:
            if pronoun.identity.agreeing_subject:
                break
        elif not earlier.pronoun and n_rivals < MAX_RIVALS:
            key = earlier.identity.full_name or earlier.key
            for place in range(n_rivals):
                if keys[place] == key:
                    break
            else:
                keys[n_rivals] = key
                n_rivals += 1
    pronoun.identity.rivals = 1 + n_rivals
    if pronoun.identity.agreeing_subject:
        earlier = &mentions[pronoun.identity.agreeing_subject - 1]
        if is_topic(earlier, pronoun):
            pronoun.identity.topic = earlier.ordinal
    if pronoun.form == c.THEY and n_rivals == 1 and not pronoun.identity.topic:
        # The only plural within reach needs no prominence.
        earlier = &mentions[pronoun.identity.nearest_agreeing - 1]
        if not earlier.pronoun:
            pronoun.identity.topic = earlier.ordinal


cdef inline bint is_topic(const Mention* subject, const Mention* pronoun) noexcept nogil:
    if subject.pronoun or subject.grandparent >= 0 or pronoun.sentence - subject.sentence > 1:
        return False
    if pronoun.form == c.THEY and subject.is_coordinated:
        return True
    return pronoun.identity.nearest_agreeing == subject.ordinal and (
        pronoun.form != c.IT or subject.sentence == pronoun.sentence)


cdef void read_modifiers(const Mention* mention, TokenFacts facts, EntityWords words,
                         Modifiers* found) noexcept nogil:
    cdef const EntityWord* entry
    cdef i32 token, count = 0
    for token in range(max(mention.start, mention.head - 6), min(mention.head + 2, mention.end)):
        if facts.tokens[token].parent != mention.head and token < mention.head - 1:
            continue
        if facts.tokens[token].word_class == c.NUM and token != mention.head:
            found.number = facts.tokens[token].word
            found.has_digits = facts.strings[facts.tokens[token].form_id].shape >= WITH_DIGITS
        elif token < mention.head and count < MAX_MODIFIERS:
            entry = words.of_word(facts, token)
            if token > mention.start and facts.tokens[token].role == c.COMPOUND and (
                    facts.strings[facts.tokens[token].form_id].initial):
                found.name = facts.tokens[token].word
            if entry.contrast_set:
                found.sets |= 1U << (entry.contrast_set & 31)
                found.members[count] = entry.contrast_set << 8 | entry.contrast_member
                count += 1


cdef inline bint contrasts(const Modifiers* first, const Modifiers* second) noexcept nogil:
    cdef i32 one, other, place, other_place
    cdef bint differs = False
    if first.number and second.number:
        return first.number != second.number and first.has_digits == second.has_digits
    if first.name and second.name and first.name != second.name:
        return True
    for place in range(MAX_MODIFIERS if first.sets & second.sets else 0):
        one = first.members[place]
        for other_place in range(MAX_MODIFIERS):
            other = second.members[other_place]
            if one and one == other and differs:
                return False
            differs |= one != other and one >> 8 == other >> 8
    return differs


cdef inline bint are_disjoint(const Bag* first, const Bag* second) noexcept nogil:
    return first.size and second.size and not first.signature & second.signature


cdef void add_contrasts(Mention* mentions, i32 index, const Modifiers* modifiers) noexcept nogil:
    cdef Mention* mention = &mentions[index]
    cdef i32 ordinal = mention.key_previous
    if mention.described_at or mention.apposed_at:
        return
    for _ in range(MAX_NAMESAKES):
        if not ordinal or mention.identity.second_contrast:
            break
        if (contrasts(&modifiers[ordinal - 1], &modifiers[index])
                or are_disjoint(&mentions[ordinal - 1].name_words, &mention.name_words)):
            mention.identity.second_contrast = mention.identity.contrast
            mention.identity.contrast = ordinal
        ordinal = mentions[ordinal - 1].key_previous
