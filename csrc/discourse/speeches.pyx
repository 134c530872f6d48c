"""A document's speeches, and the mentions around each that may show who speaks and to whom.

Nothing here depends on the mentions' entities.
"""

cimport cython
from libc.string cimport memset

from corefx._core.discourse.cues cimport (
    ADDRESSING_VERB, FACING_VERB, FIRST_PERSON, RELATIVE, SECOND_PERSON, TOWARDS, VOICE, cues_of,
    word_hash
)
from corefx._core.discourse.voices cimport Turn, is_vocative
from corefx._core.document.flags cimport STARTS_PARAGRAPH
from corefx._core.text.tokenfacts cimport StringFacts, TokenFacts, WordLists


cdef enum:
    MAX_BEAT = 150      # how far narration is searched, in tokens
    MAX_VOCATIVE = 5    # tokens
    MAX_SOURCE = 20     # tokens
    MAX_CLIMB = 4       # from a verb without a subject to one that has it

cdef u32 COLON = word_hash(":"), COMMA = word_hash(","), BE = word_hash("be")
cdef u32 THE = word_hash("the"), WORDS = word_hash("words"), OF = word_hash("of")
cdef u32 DASH = word_hash(b"\xe2\x80\x94"), HYPHENS = word_hash("--")


@cython.final
cdef class Speeches:
    """One thread's speeches of one document after another."""

    def __cinit__(self, WordLists lists not None, i32 person_type):
        self.voices = Voices(TokenFacts(lists))
        self.person_type = person_type

    cdef int read(self, const Doc* doc, Arena scratch) except -1 nogil:
        self.doc = doc
        self.voices.facts.fill(doc, scratch)
        self.voices.find_turns(scratch)
        self.tokens = self.voices.facts.tokens
        return 0

    cdef int find(self, Arena scratch) except -1 nogil:
        cdef i32 index
        index_mentions(self, scratch)
        self.items = <Speech*>scratch.take(self.voices.n_turns * sizeof(Speech))
        self.speech_of = <i32*>scratch.filled(self.voices.n_turns * sizeof(i32), 0xFF)
        self.size = 0
        for index in range(self.voices.n_turns):
            if self.voices.turns[index].is_speech:
                add_quotation(self, &self.voices.turns[index])
                self.speech_of[index] = self.size - 1
        for index in range(self.size):
            find_beats(self, index)
        return 0

    cdef bint is_person(self, i32 mention) noexcept nogil:
        cdef const Token* head = self.head(mention)
        if head.word_class == c.PRON:
            return self.pronoun(mention) == c.I or self.is_he_or_she(mention)
        if head.word_class != c.PROPN and head.word_class != c.NOUN and head.word_class != c.ADJ:
            return False
        if self.voices.facts.features(self.doc.head[mention]).number == c.PLURAL or (
                self.doc.start[mention] < head.children[<int>c.CONJUNCT] < self.doc.end[mention]):
            return False
        return (self.doc.type[mention] == self.person_type >= 0
                or self.voices.facts.strings[head.lemma_id].listed.noun_gender != 0
                or head.word_class == c.PROPN and head.children[<int>c.DETERMINER] < 0
                and (head.role == c.SUBJECT or self.person_type < 0))

    cdef bint is_called(self, i32 mention) noexcept nogil:
        cdef const Token* head = self.head(mention)
        cdef i32 start = self.doc.start[mention], end = self.doc.end[mention]
        if end - start > MAX_VOCATIVE or head.children[<int>c.CASE] >= 0:
            return False
        if head.word_class == c.PROPN:
            if not (self.is_person(mention) or self.voices.at(start).cues & SECOND_PERSON):
                return False
        elif not (head.word_class == c.NOUN and head.children[<int>c.DETERMINER] < 0
                  and self.is_person(mention)):
            return False
        return is_vocative(self.tokens, start, end, self.doc.head[mention])

    cdef int gender_of(self, i32 mention) noexcept nogil:
        cdef const StringFacts* strings = self.voices.facts.strings
        cdef const Token* head = self.head(mention)
        cdef const Token* first = &self.tokens[self.doc.start[mention]]
        if self.is_he_or_she(mention):
            return c.MALE if self.pronoun(mention) == c.HE else c.FEMALE
        if head.word_class == c.PROPN and first.role != c.POSSESSOR and (
                head - first <= 2 and strings[first.form_id].listed.noun_gender):
            return strings[first.form_id].listed.noun_gender
        return strings[head.form_id].listed.noun_gender


cdef int index_mentions(Speeches self, Arena scratch) except -1 nogil:
    cdef const Doc* doc = self.doc
    cdef i32 token, mention, paragraph = 0
    self.mention_at = <i32*>scratch.filled((doc.n_tokens + 2) * sizeof(i32), 0xFF) + 1
    self.first_from = <i32*>scratch.take((doc.n_tokens + 1) * sizeof(i32))
    self.paragraph_of = <i32*>scratch.take((doc.n_tokens + 1) * sizeof(i32))
    for mention in range(doc.n_mentions):
        for token in range(doc.start[mention], min(doc.end[mention], doc.start[mention] + 5)):
            self.mention_at[token] = mention
    for mention in range(doc.n_mentions):
        self.mention_at[doc.head[mention]] = mention
    mention = 0
    for token in range(doc.n_tokens + 1):
        while mention < doc.n_mentions and doc.start[mention] < token:
            mention += 1
        self.first_from[token] = mention
        if self.tokens[token].flags & STARTS_PARAGRAPH:
            paragraph = token
        self.paragraph_of[token] = paragraph
    self.has_paragraphs = paragraph > 0
    return 0


cdef void add_quotation(Speeches self, const Turn* turn) noexcept nogil:
    # It starts a speech or goes on with the last.
    cdef Speech* speech = &self.items[self.size - 1] if self.size else NULL
    cdef i32 ended = speech.end if speech else -1, tag = find_tag(self, turn, ended)
    cdef bint goes_on = speech != NULL and (
        turn.goes_on and (tag < 0 or speech.tag < 0 or tag == speech.tag)
        or self.paragraph_of[turn.start] < ended < turn.start - 1 and turn.start - ended < MAX_BEAT
        and tag < 0 and find_actor(self, ended + 1, turn.start, False) in (-1, speech.tag))
    if not goes_on:
        speech = &self.items[self.size]
        self.size += 1
        memset(speech, 0xFF, sizeof(Speech))
        speech.start = turn.start
        speech.cues = 0
        speech.verb_cues = 0
        speech.asks = False
    speech.end = turn.end
    speech.cues |= turn.cues
    speech.asks |= turn.asks
    find_called(self, turn, speech)
    if tag >= 0 and speech.tag < 0:
        speech.tag = tag
        speech.verb_cues = cues_of(self.tokens[self.head(tag).parent].lemma) | (
            cues_of(self.tokens[self.doc.start[tag] - 1].lemma))
        speech.addressee = find_addressee(self, tag)


cdef i32 find_tag(Speeches self, const Turn* turn, i32 ended) noexcept nogil:
    cdef i32 subject = turn.reporter, tag
    cdef i32 earliest = max(ended + 1, self.paragraph_of[turn.start], turn.start - MAX_BEAT)
    if subject >= 0 and self.voices.at(subject).is_speech:
        # The next paragraph of a speech has no tag for this one.
        subject = -1
    if subject < 0:
        subject = source_of_words(self, turn, earliest)
    if subject < 0:
        subject = owner_of_reply(self, turn)
    if subject < 0:
        subject = subject_of_participle(self, turn, earliest)
    if subject >= 0 and cues_of(self.tokens[subject].word) & RELATIVE:
        return person_before(self, subject)
    tag = self.mention_at[subject]
    if tag < 0 or self.is_person(tag) or self.is_name(tag):
        return tag
    # "her voice said"
    subject = self.mention_at[self.head(tag).children[<int>c.POSSESSOR]]
    if subject >= 0 and self.is_person(subject) and cues_of(self.head(tag).lemma) & VOICE:
        return subject
    if turn.cues & FIRST_PERSON and find_actor(self, earliest, turn.start, False) >= 0:
        # Ada wrote to him. “I am well,” the card said.
        return -1
    return tag


cdef i32 source_of_words(Speeches self, const Turn* turn, i32 earliest) noexcept nogil:
    # Ada, in: In the words of Ada, “No.”
    cdef i32 token, mention
    for token in range(turn.start - 3, max(turn.start - MAX_SOURCE, earliest + 1), -1):
        if self.tokens[token].sentence != self.tokens[turn.start - 1].sentence:
            break
        if self.tokens[token].word == OF and self.tokens[token - 1].word == WORDS and (
                self.tokens[token - 2].word == THE):
            mention = self.first_from[token + 1]
            if mention < self.first_from[turn.start]:
                return self.doc.head[mention]
    return -1


cdef i32 owner_of_reply(Speeches self, const Turn* turn) noexcept nogil:
    # Ada, in: “No,” was Ada's reply.
    cdef i32 token
    if not turn.is_closed or self.tokens[turn.end + 1].lemma != BE or (
            self.tokens[turn.end - 1].word_class != c.PUNCT):
        return -1
    for token in range(turn.end + 2, min(turn.end + 5, self.doc.n_tokens)):
        if self.tokens[token].role == c.POSSESSOR and self.mention_at[token] >= 0 and (
                cues_of(self.tokens[self.tokens[token].parent].lemma) & VOICE):
            return token
    return -1


cdef i32 subject_of_participle(Speeches self, const Turn* turn, i32 earliest) noexcept nogil:
    # Ada, in: Ada left, saying, “No.”
    cdef i32 token, verb
    for token in range(turn.start - 1, max(turn.start - 6, earliest - 1), -1):
        if self.tokens[token].sentence != self.tokens[turn.start - 1].sentence or (
                self.tokens[turn.start - 1].word not in (COLON, COMMA)
                and not self.tokens[turn.start - 1].is_speech_verb):
            break
        verb = token if self.tokens[token].is_speech_verb else -1
        for _ in range(MAX_CLIMB):
            if earliest <= self.tokens[verb].children[<int>c.SUBJECT] < turn.start:
                return self.tokens[verb].children[<int>c.SUBJECT]
            verb = self.tokens[verb].parent
    return -1


cdef i32 person_before(Speeches self, i32 pronoun) noexcept nogil:
    # Whom a relative pronoun stands for.
    cdef i32 mention
    for mention in range(self.first_from[pronoun] - 1, max(self.first_from[pronoun] - 5, -1), -1):
        if self.head(mention).sentence == self.tokens[pronoun].sentence and (
                self.is_person(mention) and self.head(mention).role != c.POSSESSOR):
            return mention
    return -1


cdef void find_called(Speeches self, const Turn* turn, Speech* speech) noexcept nogil:
    # The first name in the vocative, or else the first such noun.
    cdef i32 mention
    for mention in range(self.first_from[turn.start], self.first_from[turn.end]):
        if self.is_name(speech.called):
            break
        if (speech.called < 0 or self.is_name(mention)) and self.is_called(mention) and (
                not self.voices.is_nested[self.doc.head[mention]]):
            speech.called = mention


cdef void find_beats(Speeches self, i32 index) noexcept nogil:
    cdef Speech* speech = &self.items[index]
    cdef i32 ended = self.items[index - 1].end if index else -1
    cdef i32 resumes = self.items[index + 1].start if index + 1 < self.size else self.doc.n_tokens
    cdef i32 start = max(ended + 1, speech.start - MAX_BEAT)
    cdef i32 end = min(resumes, speech.end + MAX_BEAT // 2)
    cdef i32 paragraph = max(self.paragraph_of[speech.start], start), next_paragraph = speech.end
    cdef const Token* before = &self.tokens[speech.start - 1]
    cdef i32 actor = find_actor(self, start, speech.start, False)
    cdef Beat beat
    if actor >= 0 and actor != speech.tag:
        if self.head(actor).sentence == before.sentence and (
                before.word in (COLON, COMMA, DASH, HYPHENS) or before.word_class != c.PUNCT):
            beat = LEADS_IN
        elif not self.has_paragraphs:
            beat = SOMEWHERE_BEFORE
        else:
            beat = BEFORE if self.doc.head[actor] >= paragraph else PARAGRAPH_BEFORE
        if not (index and actor == self.items[index - 1].tag):
            speech.actor[<int>beat] = actor
            if speech.addressee < 0 and beat != PARAGRAPH_BEFORE:
                speech.addressee = find_addressee(self, actor)
    while next_paragraph < end and (
            self.paragraph_of[next_paragraph] == self.paragraph_of[speech.end - 1]):
        next_paragraph += 1
    actor = find_actor(self, speech.end, end, True)
    if actor >= 0 and actor != speech.tag and not (
            index + 1 < self.size and actor == self.items[index + 1].tag):
        if not self.has_paragraphs:
            beat = SOMEWHERE_AFTER
        else:
            beat = AFTER if self.doc.head[actor] < next_paragraph else PARAGRAPH_AFTER
        speech.actor[<int>beat] = actor


cdef i32 find_actor(Speeches self, i32 start, i32 end, bint is_first) noexcept nogil:
    # The first or last person in some narration who is the subject of a sentence, or owns it.
    cdef i32 mention, found = -1, subject
    cdef const Token* head
    if start >= end:
        return -1
    for mention in range(self.first_from[start], self.first_from[end]):
        subject = self.doc.head[mention]
        if self.tokens[subject].role == c.POSSESSOR:
            subject = self.tokens[subject].parent
            if self.mention_at[subject] >= 0 and self.is_person(self.mention_at[subject]):
                continue
        head = &self.tokens[self.tokens[subject].parent]
        if self.tokens[subject].role == c.SUBJECT and self.is_person(mention) and (
                head.parent < 0 or head.role == c.CONJUNCT or not start <= head.parent < end
        ) and not self.is_quoted(mention):
            found = mention
            if is_first:
                break
    return found


cdef i32 find_addressee(Speeches self, i32 speaker) noexcept nogil:
    # Tom, in "Ada told Tom", "Ada said to Tom" and "Ada turned to Tom".
    cdef i32 subject = self.doc.head[speaker], mention, verb = self.tokens[subject].parent
    cdef const Token* head
    cdef const Token* governor
    cdef u32 cues
    for mention in range(speaker + 1, min(speaker + 6, self.doc.n_mentions)):
        head = self.head(mention)
        if head.sentence != self.tokens[subject].sentence or self.is_quoted(mention):
            break
        if head.role in (c.POSSESSOR, c.SUBJECT) or (
                self.voices.facts.features(self.doc.head[mention]).is_reflexive
                or not (self.is_person(mention) or self.is_name(mention))):
            continue
        governor = &self.tokens[self.doc.start[mention] - 1]
        if cues_of(governor.lemma) & ADDRESSING_VERB:
            return mention
        if cues_of(governor.word) & TOWARDS:
            cues = cues_of((governor - 1).lemma) | cues_of(self.tokens[head.parent].lemma)
            if cues & FACING_VERB or self.tokens[verb].is_speech_verb or (
                    (governor - 1).is_speech_verb
                    or head.parent == verb and self.is_person(mention)):
                return mention
    return -1
