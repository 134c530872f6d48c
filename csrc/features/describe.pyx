"""Fills in the Mention record of each span."""

cimport cython
from libc.string cimport memcpy, memset

from corefx._core.base.arena cimport Arena
from corefx._core.base.interrupts cimport allow_interrupt
from corefx._core.base.keyindex cimport KeyIndex
from corefx._core.base.types cimport i8, i16, i32, u8, u32
from corefx._core.discourse.voices cimport Party, Turn, Voices
from corefx._core.document.batch cimport Batch, Doc
from corefx._core.document.flags cimport EMPTY_NODE
from corefx._core.features.records cimport DIMENSIONS, Mention, Vector, mixed, put_in_bag
from corefx._core.text cimport categories as c
from corefx._core.text.tokenfacts cimport Listed, StringFacts, Token, TokenFacts, WordLists

import numpy as np


cdef enum:
    # Bounds the work for a mention that spans a whole paragraph.
    MAX_SCAN = 60
    CLAUSE_REACH = 4
    MAX_COUNT = 100
    # One bit of evidence, in the steps of WordKnowledge.traits.
    GENDER_MARGIN = 24
    # Surnames lean to "he" in mined text, though less than men's first names do.
    SURNAME_MARGIN = 45

cdef struct Order:
    # Of the mentions so far.
    i32 furthest_end, subjects
    i32[4] nouns_of_gender

COUNT_EDGES = (1, 2, 3, 4, 5, 7, 10, 14, 20, 30, 50, MAX_COUNT)

cdef i8[MAX_COUNT + 1] BUCKETS
BUCKETS[:] = np.searchsorted(COUNT_EDGES, np.arange(MAX_COUNT + 1), side="right").tolist()


cdef inline i32 bucket(i32 count) noexcept nogil:
    return BUCKETS[min(max(count, 0), MAX_COUNT)]


@cython.final
cdef class KnownWords:
    """A WordKnowledge, indexed for the kernels."""

    cdef KeyIndex index
    cdef const i8[:, ::1] vectors, traits
    cdef const i16[:, ::1] classes

    def __init__(self, words):
        self.index = KeyIndex(words.hashes)
        self.vectors, self.traits, self.classes = words.vectors, words.traits, words.classes
        if self.vectors.shape[1] != DIMENSIONS:
            raise ValueError(f"word vectors must have {DIMENSIONS} dimensions")


def describe_batch(Batch batch not None, WordLists lists not None, KnownWords known):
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
                describe(&batch.docs[index], mentions, voices.facts, voices, known, batch.scratch)
                mentions += batch.docs[index].n_mentions
    return rows.base[:count]


cdef int describe(const Doc* doc, Mention* mentions, TokenFacts facts, Voices voices,
                  KnownWords known, Arena scratch) except -1 nogil:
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
    for index in range(count):
        allow_interrupt(index)
        mention = &mentions[index]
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
        if known is not None:
            add_knowledge(mention, facts, known)
        mention.referent = mention.referent or plain_referent(mention)
        add_history(mention, swap_latest(mentions, index, latest, n_slots - 1))
        add_order(mention, &order)
        mention.document_size = bucket(count)
        mention_at[mention.head_at] = index
    for index in range(count - 1, -1, -1):
        add_related_keys(mentions, index, facts.tokens, mention_at)
        take_after_reporter(mentions, index, mention_at)
        count_repeats(mentions, index)
    return 0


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
    mention.head_word, mention.head_lemma = head.word, head.lemma
    mention.core_word, mention.core_lemma = core.word, core.lemma
    if mention.core > mention.head:
        mention.first_name, mention.last_name = head.word, core.word
    mention.upos, mention.xpos = head.upos, head.xpos
    mention.ending, mention.shape = spelling.ending, spelling.shape
    mention.acronym = spelling.capitals
    mention.first_word, mention.first_tag = tokens[mention.start].word, tokens[mention.start].upos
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
    mention.form, mention.pronoun = form, form if form <= c.THEY else 0
    mention.person = 1 if form <= c.WE else 2 if form == c.YOU else 3
    mention.is_possessive, mention.is_reflexive = features.is_possessive, features.is_reflexive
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
    mention.sentence, mention.role, mention.deprel = head.sentence, head.role, head.deprel
    mention.governor, mention.governor_at = head.parent, head.parent + 1
    mention.grandparent = governor.parent
    mention.great_grandparent = tokens[governor.parent].parent
    mention.governor_lemma, mention.governor_deprel = governor.lemma, governor.deprel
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
    mention.next_word, mention.next_tag = tokens[mention.end].word, tokens[mention.end].upos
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


cdef void add_voices(Mention* mention, TokenFacts facts, const Turn* turn) noexcept nogil:
    cdef const Party* party
    mention.has_speaker = facts.tokens[mention.head].speaker > 0
    mention.is_quoted, mention.reporter_at = turn.quotation > 0, turn.reporter + 1
    mention.voice, mention.exchange = turn.voice.identity, turn.exchange
    mention.actor_at, mention.part = turn.actor + 1, find_part(mention, facts.tokens)
    if mention.is_quoted:
        if mention.part <= c.ADDRESSED:
            mention.side = 1 + (turn.exchange + (mention.part != c.SPEAKER)) % 2
        mention.part += c.QUOTED
    if mention.form == c.I or mention.form == c.YOU or mention.role == c.VOCATIVE:
        party = &turn.voice if mention.form == c.I else &turn.listener
        mention.participant = party.identity
        put_in_bag(&mention.participant_names, party.first_name)
        put_in_bag(&mention.participant_names, party.last_name)
    if mention.form == c.I and mention.has_speaker and not mention.is_quoted:
        mention.given_voice = mention.voice
    if mention.form == c.YOU:
        mention.addresser_at = mention.reporter_at
    mention.voiced_pronoun = mention.pronoun
    if mention.person < 3:
        mention.voiced_pronoun += mention.voice << 4
    mention.key = mention.noun or mention.voiced_pronoun or mention.text


cdef c.Part find_part(const Mention* mention, const Token* tokens) noexcept nogil:
    if mention.form <= c.SHE:
        return (c.SPEAKER if mention.form == c.I else c.SPEAKERS if mention.form == c.WE
                else c.LISTENER if mention.form == c.YOU else c.THIRD_PERSON)
    # Parsers miss most vocatives, but punctuation sets them off.
    cdef bint is_set_off = (tokens[mention.start - 1].word_class == c.PUNCT
                            and tokens[mention.end].word_class == c.PUNCT)
    cdef bint could_address = mention.form == c.NAME or mention.form == c.BARE or mention.possessor
    if mention.role == c.VOCATIVE or (
        mention.is_quoted and is_set_off and could_address and mention.role != c.SUBJECT
    ):
        return c.ADDRESSED
    return c.NO_PART


cdef inline i32 word_row(KnownWords known, TokenFacts facts, i32 token) noexcept nogil:
    return known.index.find(facts.strings[facts.tokens[token].form_id].folded)


cdef void add_knowledge(Mention* mention, TokenFacts facts, KnownWords known) noexcept nogil:
    cdef i32 head = word_row(known, facts, mention.head)
    cdef i32 core = word_row(known, facts, mention.core)
    cdef i32 governor = word_row(known, facts, mention.governor)
    # The head of "Ada Lovelace" is the first name, which tells the gender.
    cdef int he = known.traits[head, 0], she = known.traits[head, 1], it = known.traits[head, 2]
    mention.coarse_class, mention.middle_class = known.classes[core, 0], known.classes[core, 1]
    mention.fine_class, mention.head_class = known.classes[core, 2], known.classes[head, 1]
    mention.governor_class = known.classes[governor, 1]
    mention.he_level, mention.she_level = (he + 128) >> 4, (she + 128) >> 4
    mention.it_level, mention.they_level = (it + 128) >> 4, (known.traits[head, 3] + 128) >> 4
    if mention.form == c.NAME and not mention.gender:
        mention.likely_gender = (c.MALE if he > max(she, it) + GENDER_MARGIN
                                 else c.FEMALE if she > max(he, it) + GENDER_MARGIN else 0)
    memcpy(&mention.core_vector, &known.vectors[core, 0], sizeof(Vector))
    if head and plain_referent(mention) == c.UNKNOWN_NAME:
        mention.referent = (c.NAMED_THING if it > max(he, she)
                            else c.WOMAN if she > he + GENDER_MARGIN
                            else c.MAN if he > she + SURNAME_MARGIN else c.NAMED_PERSON)
    elif plain_referent(mention) == c.THING and max(he, she) > it:
        mention.referent = c.PERSON


cdef inline i32 plain_referent(const Mention* mention) noexcept nogil:
    # What can be said without word knowledge.
    if mention.pronoun or mention.number == c.PLURAL:
        return mention.pronoun or c.SEVERAL
    if mention.gender == c.MALE or mention.gender == c.FEMALE:
        return c.MAN if mention.gender == c.MALE else c.WOMAN
    return c.UNKNOWN_NAME if mention.form == c.NAME else c.THING if mention.kind == c.NOUN_KIND else 0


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
    mention.subjects_so_far, mention.is_nested = order.subjects, order.furthest_end >= mention.end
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


cdef void take_after_reporter(Mention* mentions, i32 index, const i32* mention_at) noexcept nogil:
    # The "I" of “I know,” she said is a woman.
    cdef Mention* mention = &mentions[index]
    cdef i32 reporter = mention_at[mention.reporter_at]
    if mention.form == c.I and reporter >= 0:
        mention.referent = mentions[reporter].referent
        mention.likely_gender = mentions[reporter].likely_gender
    mention.sure_gender = (c.MALE if mention.referent in (c.HE, c.MAN)
                           else c.FEMALE if mention.referent in (c.SHE, c.WOMAN) else 0)
    if mention.sure_gender and mention.person == 3:
        mention.addressable_at = mention.head_at


cdef void count_repeats(Mention* mentions, i32 index) noexcept nogil:
    # Runs from the last mention to the first, and turns the counts into buckets.
    cdef Mention* mention = &mentions[index]
    if mention.key_previous:
        mentions[mention.key_previous - 1].key_after = min(mention.key_after + 1, MAX_COUNT)
    mention.key_before, mention.key_after = bucket(mention.key_before), bucket(mention.key_after)
