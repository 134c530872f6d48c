"""Fills in the Mention record of each span."""

from libc.string cimport memset

from corefx._core.base.arena cimport Arena
from corefx._core.base.interrupts cimport allow_interrupt
from corefx._core.base.types cimport i8, i32, u8, u32
from corefx._core.discourse.voices cimport Voices
from corefx._core.document.batch cimport Batch, Doc
from corefx._core.document.flags cimport EMPTY_NODE
from corefx._core.features.mined cimport KnownWords, add_knowledge, prefetch_knowledge
from corefx._core.features.passes cimport Pass
from corefx._core.features.records cimport Mention, plain_referent
from corefx._core.features.shapes cimport mixed, put_in_bag
from corefx._core.features.speakers cimport add_voices, identify_parties
from corefx._core.text cimport categories as c
from corefx._core.text.tokenfacts cimport Listed, StringFacts, Token, TokenFacts, WordLists

import numpy as np


cdef enum:
    # Bounds the work for a mention that spans a whole paragraph.
    MAX_SCAN = 60
    CLAUSE_REACH = 4
    LOOK_AHEAD = 2
    MAX_COUNT = 100

cdef struct Order:
    # Of the mentions so far.
    i32 furthest_end, subjects
    i32[4] nouns_of_gender

COUNT_EDGES = (1, 2, 3, 4, 5, 7, 10, 14, 20, 30, 50, MAX_COUNT)

cdef i8[MAX_COUNT + 1] BUCKETS
BUCKETS[:] = np.searchsorted(COUNT_EDGES, np.arange(MAX_COUNT + 1), side="right").tolist()


cdef inline i32 bucket(i32 count) noexcept nogil:
    return BUCKETS[min(max(count, 0), MAX_COUNT)]


def describe_batch(Batch batch not None, WordLists lists not None, KnownWords known,
                   Pass further):
    """The Mention records of all documents in order: a row of bytes each. Heads must be set."""
    cdef Py_ssize_t count = 0
    cdef i32 index
    for index in range(batch.n_docs):
        count += batch.docs[index].n_mentions
    cdef u8[:, ::1] rows = np.empty((count + 1, sizeof(Mention)), dtype=np.uint8)
    cdef Mention* mentions = <Mention*>&rows[0, 0]
    cdef Voices voices = Voices(TokenFacts(lists))
    with nogil:
        for index in range(batch.n_docs):
            if batch.docs[index].n_mentions:
                batch.scratch.reset()
                describe(&batch.docs[index], mentions, voices.facts, voices, known, further,
                         batch.scratch)
                mentions += batch.docs[index].n_mentions
    return rows.base[:count]


cdef int describe(const Doc* doc, Mention* mentions, TokenFacts facts, Voices voices,
                  KnownWords known, Pass further, Arena scratch) except -1 nogil:
    # A book's records do not fit in the cache, so there is just one pass each way.
    cdef i32 index, count = doc.n_mentions
    cdef u32 n_slots = 4
    cdef Mention* mention
    cdef Order order = Order(0, 0, [0, 0, 0, 0])
    while n_slots < 2 * <u32>count:
        n_slots *= 2
    cdef i32* latest = <i32*>scratch.filled(n_slots * sizeof(i32), 0xFF)
    cdef i32* mention_at = <i32*>scratch.filled((doc.n_tokens + 1) * sizeof(i32), 0xFF)
    facts.fill(doc, scratch)
    voices.find_turns(scratch)
    for index in range(-2 * LOOK_AHEAD, count):
        allow_interrupt(index + 2 * LOOK_AHEAD)
        # Mined knowledge lies outside the cache, so it is asked for some mentions ahead.
        if index + 2 * LOOK_AHEAD < count:
            mention = &mentions[index + 2 * LOOK_AHEAD]
            begin_record(mention, index + 2 * LOOK_AHEAD, doc, facts, voices)
            if known is not None:
                prefetch_knowledge(mention, facts, known, False)
        if known is not None and 0 <= index + LOOK_AHEAD < count:
            prefetch_knowledge(&mentions[index + LOOK_AHEAD], facts, known, True)
        if index < 0:
            continue
        mention = &mentions[index]
        if known is not None:
            add_knowledge(mention, facts, known)
        mention.referent = mention.referent or plain_referent(mention)
        add_history(mention, swap_latest(mentions, index, latest, n_slots - 1))
        add_order(mention, &order)
        mention.document_size = bucket(count)
        mention_at[mention.head_at] = index
    for index in range(count - 1, -1, -1):
        add_related_keys(mentions, index, facts.tokens, mention_at)
        count_repeats(mentions, index)
    if further is not None:
        further.run(doc, mentions, facts, known, scratch)
    identify_parties(mentions, count, mention_at, facts, voices)
    for index in range(count):
        add_sure_gender(&mentions[index])
    return 0


cdef inline void begin_record(Mention* mention, i32 index, const Doc* doc, TokenFacts facts,
                              Voices voices) noexcept nogil:
    # All that depends on no other mention.
    memset(mention, 0, sizeof(Mention))
    mention.index = index
    mention.ordinal = index + 1
    mention.start = doc.start[index]
    mention.end = doc.end[index]
    mention.head = doc.head[index]
    add_anatomy(mention, facts)
    add_grammar(mention, facts)
    add_context(mention, facts)
    add_words(mention, facts)
    add_voices(mention, facts, voices.at(mention.head))
    mention.key = mention.noun or mention.speech.voiced_pronoun or mention.text


cdef inline i32 child(const Token* token, c.Role role) noexcept nogil:
    return token.children[<int>role]


cdef inline i32 inner_child(const Mention* mention, const Token* tokens,
                            c.Role role) noexcept nogil:
    cdef i32 found = child(&tokens[mention.head], role)
    return found if mention.start <= found < mention.end else -1


cdef inline bint is_content(const Token* token) noexcept nogil:
    return c.NOUN <= token.word_class <= c.X


cdef void add_anatomy(Mention* mention, TokenFacts facts) noexcept nogil:
    cdef const Token* tokens = facts.tokens
    cdef const Token* head = &tokens[mention.head]
    mention.head_at = mention.head + 1
    mention.core = max(inner_child(mention, tokens, c.FLAT), mention.head)
    cdef const Token* core = &tokens[mention.core]
    cdef const StringFacts* spelling = &facts.strings[core.form_id]
    mention.head_word = head.word
    mention.head_lemma = head.lemma
    mention.core_word = core.word
    mention.core_lemma = core.lemma
    if mention.core > mention.head:
        mention.first_name = head.word
        mention.last_name = core.word
    mention.upos = head.upos
    mention.xpos = head.xpos
    mention.ending = spelling.ending
    mention.shape = spelling.shape
    mention.acronym = spelling.capitals
    mention.first_word = tokens[mention.start].word
    mention.first_tag = tokens[mention.start].upos
    mention.determiner = tokens[inner_child(mention, tokens, c.DETERMINER)].word
    mention.possessor = tokens[inner_child(mention, tokens, c.POSSESSOR)].word
    mention.compound = tokens[inner_child(mention, tokens, c.COMPOUND)].lemma
    mention.modifier = tokens[inner_child(mention, tokens, c.MODIFIER)].lemma
    mention.is_coordinated = inner_child(mention, tokens, c.CONJUNCT) >= 0
    mention.length = bucket(mention.end - mention.start)
    mention.tail_length = bucket(mention.end - mention.core - 1)


cdef void add_grammar(Mention* mention, TokenFacts facts) noexcept nogil:
    cdef const Token* head = &facts.tokens[mention.head]
    cdef const Listed* features = facts.features(mention.head)
    cdef int english = 0, form
    mention.is_pronoun = head.word_class == c.PRON or head.word_class == c.DET or (
        head.flags & EMPTY_NODE != 0 and head.word_class != c.VERB
    )
    if mention.is_pronoun:
        english = facts.strings[head.form_id].listed.pronoun
        form = c.OTHER_PRONOUN if mention.is_coordinated else english or pronoun_form(features)
        mention.kind = c.PRONOUN_KIND
    else:
        form = nominal_form(mention, facts)
        mention.kind = (c.NAME_KIND if form == c.NAME
                        else c.OTHER_KIND if form == c.CLAUSE else c.NOUN_KIND)
    mention.form = form
    mention.pronoun = form if form <= c.THEY else 0
    mention.person = 1 if form <= c.WE else 2 if form == c.YOU else 3
    mention.is_possessive = features.is_possessive
    mention.is_reflexive = features.is_reflexive
    if mention.is_coordinated or english == c.WE or english == c.THEY:
        mention.number = c.PLURAL
    elif english != c.YOU:
        mention.number = c.SINGULAR if english else features.number
    if c.HE <= form <= c.IT:
        mention.gender = c.MALE + form - c.HE
    else:
        mention.gender = features.gender or noun_gender(facts, mention.head)
    if form == c.NAME and not mention.gender:
        mention.gender = noun_gender(facts, inner_child(mention, facts.tokens, c.COMPOUND))
    mention.likely_gender = mention.gender
    if form == c.NAME:
        mention.name_shape = 1 + min(mention.core - mention.head, 2) + 3 * (mention.compound != 0)


cdef inline int noun_gender(TokenFacts facts, i32 token) noexcept nogil:
    return facts.strings[facts.tokens[token].lemma_id].listed.noun_gender


cdef int pronoun_form(const Listed* features) noexcept nogil:
    if features.is_demonstrative:
        return c.DEMONSTRATIVE
    if features.person == 1:
        return c.WE if features.number == c.PLURAL else c.I
    if features.person == 2:
        return c.YOU
    if features.person == 3 and features.number == c.PLURAL:
        return c.THEY
    if features.person == 3 and features.gender:
        return c.HE + features.gender - c.MALE
    return c.OTHER_PRONOUN


cdef int nominal_form(const Mention* mention, TokenFacts facts) noexcept nogil:
    cdef int word_class = facts.tokens[mention.head].word_class
    cdef i32 determiner = inner_child(mention, facts.tokens, c.DETERMINER)
    if word_class == c.PROPN:
        return c.NAME
    if word_class == c.NUM:
        return c.NUMBER
    if word_class != c.NOUN and determiner < 0:
        return c.CLAUSE
    if facts.features(determiner).is_definite or mention.possessor:
        return c.DEFINITE
    return c.BARE if determiner < 0 else c.INDEFINITE


cdef void add_context(Mention* mention, TokenFacts facts) noexcept nogil:
    cdef const Token* tokens = facts.tokens
    cdef const Token* head = &tokens[mention.head]
    cdef const Token* governor = &tokens[head.parent]
    mention.sentence = head.sentence
    mention.role = head.role
    mention.deprel = head.deprel
    mention.governor = head.parent
    mention.governor_at = head.parent + 1
    mention.grandparent = governor.parent
    mention.great_grandparent = tokens[governor.parent].parent
    mention.governor_lemma = governor.lemma
    mention.governor_deprel = governor.deprel
    mention.apposed_at = mention.governor_at if head.role == c.APPOSITION else 0
    mention.has_copula = child(head, c.COPULA) >= 0
    if mention.has_copula:
        mention.described_at = child(head, c.SUBJECT) + 1
    elif head.role == c.COMPLEMENT:
        # "They made her chair" is about the object; "she became chair" about the subject.
        mention.described_at = child(governor, c.OBJECT) + 1 or child(governor, c.SUBJECT) + 1
    mention.clause_subject_at = clause_subject(tokens, mention.head) + 1
    mention.preposition = tokens[child(head, c.CASE)].word
    mention.previous_word = tokens[mention.start - 1].word
    mention.next_word = tokens[mention.end].word
    mention.next_tag = tokens[mention.end].upos
    mention.place_in_document = bucket(head.sentence)


cdef i32 clause_subject(const Token* tokens, i32 head) noexcept nogil:
    cdef i32 ancestor = head, subject
    for _ in range(CLAUSE_REACH):
        ancestor = tokens[ancestor].parent
        subject = child(&tokens[ancestor], c.SUBJECT)
        if subject >= 0 and subject != head:
            return subject
    return -1


cdef void add_words(Mention* mention, TokenFacts facts) noexcept nogil:
    cdef const Token* token
    cdef i32 index
    for index in range(mention.start, min(mention.end, mention.start + MAX_SCAN)):
        token = &facts.tokens[index]
        if token.word_class != c.PUNCT:
            mention.text += token.word
        if not is_content(token):
            continue
        mention.content += token.lemma
        mention.phrase += token.lemma * (index <= mention.core)
        mention.initials += facts.strings[token.form_id].initial
        if index < mention.head:
            mention.modifiers += token.lemma
            put_in_bag(&mention.modifier_words, token.lemma)
        if token.word_class == c.NUM:
            mention.numbers += token.word
        if token.word_class == c.PROPN:
            mention.names += token.word
            put_in_bag(&mention.name_words, token.word * (index <= mention.core))
        put_in_bag(&mention.words, token.lemma)
        put_in_bag(&mention.phrase_words, token.lemma * (index <= mention.core))
        put_in_bag(&mention.stems, facts.strings[token.lemma_id].stem)
    if not mention.is_pronoun:
        # "Cats and dogs" is no match for "cats".
        mention.noun = mention.core_lemma ^ mention.is_coordinated
        mention.noun_stem = facts.strings[facts.tokens[mention.core].lemma_id].stem
        put_in_bag(&mention.heads, mention.head_lemma)
        put_in_bag(&mention.heads, mention.core_lemma)


cdef Mention* swap_latest(Mention* mentions, i32 index, i32* latest, u32 mask) noexcept nogil:
    # Notes the mention as the latest with its key, and returns the one that was, or NULL.
    cdef u32 key = mentions[index].key, slot = mixed(key) & mask
    while latest[slot] >= 0 and mentions[latest[slot]].key != key:
        slot = (slot + 1) & mask
    cdef i32 earlier = latest[slot]
    latest[slot] = index
    return &mentions[earlier] if earlier >= 0 and key else NULL


cdef void add_history(Mention* mention, const Mention* earlier) noexcept nogil:
    # What earlier mentions with the same key say: "Lovelace" is as female as "Ada Lovelace".
    mention.times_subject = mention.role == c.SUBJECT
    if earlier == NULL:
        return
    mention.key_previous = earlier.ordinal
    mention.key_before = min(earlier.key_before + 1, MAX_COUNT)
    mention.key_last_seen = bucket(mention.index - earlier.index)
    mention.times_subject = min(mention.times_subject + earlier.times_subject, 4)
    if mention.form == c.NAME and not (mention.gender or mention.first_name):
        mention.likely_gender = earlier.likely_gender or mention.likely_gender
        if c.MAN <= earlier.referent <= c.NAMED_PERSON and mention.number != c.PLURAL:
            mention.referent = earlier.referent


cdef void add_order(Mention* mention, Order* order) noexcept nogil:
    cdef i32 gender = mention.likely_gender
    if gender:
        mention.namesakes = 1 + min(order.nouns_of_gender[gender], 4)
    if not mention.is_pronoun:
        mention.noun_gender = gender
        order.nouns_of_gender[gender] += 1
    order.subjects += mention.role == c.SUBJECT
    mention.subjects_so_far = order.subjects
    mention.is_nested = order.furthest_end >= mention.end
    order.furthest_end = max(order.furthest_end, mention.end)


cdef void add_related_keys(Mention* mentions, i32 index, const Token* tokens,
                           const i32* mention_at) noexcept nogil:
    cdef Mention* mention = &mentions[index]
    cdef i32 subject = mention_at[mention.clause_subject_at]
    cdef i32 owner = inner_child(mention, tokens, c.POSSESSOR)
    if owner < 0:
        owner = inner_child(mention, tokens, c.NOUN_MODIFIER)
    if mention_at[owner + 1] >= 0:
        mention.owner_key = mentions[mention_at[owner + 1]].key
    if subject >= 0:
        mention.subject_key = mentions[subject].key
        mention.awaits_subject = subject > index
        mention.awaited_key = mention.subject_key * mention.awaits_subject


cdef inline void add_sure_gender(Mention* mention) noexcept nogil:
    mention.sure_gender = (c.MALE if mention.referent in (c.HE, c.MAN)
                           else c.FEMALE if mention.referent in (c.SHE, c.WOMAN) else 0)
    if mention.sure_gender and mention.person == 3:
        mention.speech.addressable_at = mention.head_at


cdef void count_repeats(Mention* mentions, i32 index) noexcept nogil:
    # Runs from the last mention to the first, and turns the counts into buckets.
    cdef Mention* mention = &mentions[index]
    if mention.key_previous:
        mentions[mention.key_previous - 1].key_after = min(mention.key_after + 1, MAX_COUNT)
    mention.key_before = bucket(mention.key_before)
    mention.key_after = bucket(mention.key_after)
