"""Who says each quotation, and to whom: sieves in falling order of precision.

After Muzny et al. (2017), "A two-stage sieve approach for quote attribution". Speakers are
mentions, and two are the same person if the resolver gave them one entity.
"""

cimport cython

from corefx._core.discourse.cues cimport (
    ADDRESSING_VERB, FACING_VERB, FIRST_PERSON, PERSONAL, SECOND_PERSON, TOWARDS, cues_of, word_hash
)
from corefx._core.discourse.voices cimport MAX_REPLY, Turn, is_vocative
from corefx._core.document.batch cimport Batch
from corefx._core.document.flags cimport STARTS_PARAGRAPH
from corefx._core.text cimport categories as c
from corefx._core.text.tokenfacts cimport TokenFacts, WordLists


cdef enum:
    MAX_PAUSE = 120     # tokens between two turns of one conversation
    MAX_BEAT = 150      # how far narration is searched

# About the share of each sieve's answers that are right.
cdef float BY_TAG = 0.9, BY_BEAT = 0.7, BY_VOCATIVE = 0.7, BY_TURN = 0.55, BY_NARRATION = 0.35
# A pronoun or a description must also have been linked to the right person.
cdef float BY_LINK = 0.65

cdef u32 COLON = word_hash(":"), COMMA = word_hash(",")


@cython.final
cdef class Attribution:
    """One thread's speeches of one document after another."""

    def __cinit__(self, WordLists lists not None, i32 person_type):
        self.voices = Voices(TokenFacts(lists))
        self.person_type = person_type

    def quotations(self, Batch batch not None, Py_ssize_t index):
        """A resolved document's: first and end token, marks included; speaker or -1; confidence."""
        cdef const Turn* turn
        cdef const Speech* speech
        cdef i32 number
        batch.scratch.reset()
        self.read(batch.checked(index), batch.scratch)
        self.attribute(batch.scratch)
        found = []
        for number in range(self.voices.n_turns):
            if self.speech_of[number] >= 0:
                turn = &self.voices.turns[number]
                speech = &self.speeches[self.speech_of[number]]
                found.append((turn.start, turn.end + turn.is_closed, speech.speaker,
                              round(speech.confidence, 2)))
        return found

    cdef int read(self, const Doc* doc, Arena scratch) except -1 nogil:
        self.doc = doc
        self.voices.facts.fill(doc, scratch)
        self.voices.find_turns(scratch)
        self.tokens = self.voices.facts.tokens
        return 0

    cdef int attribute(self, Arena scratch) except -1 nogil:
        cdef i32 index
        index_mentions(self, scratch)
        self.speeches = <Speech*>scratch.take(self.voices.n_turns * sizeof(Speech))
        self.speech_of = <i32*>scratch.filled(self.voices.n_turns * sizeof(i32), 0xFF)
        self.n_speeches = 0
        for index in range(self.voices.n_turns):
            if self.voices.turns[index].is_speech:
                add_quotation(self, &self.voices.turns[index])
                self.speech_of[index] = self.n_speeches - 1
        for index in range(self.n_speeches):
            use_following_beat(self, index)
        for index in range(self.n_speeches):
            use_neighbour(self, index, -1)
        for index in range(self.n_speeches - 1, -1, -1):
            use_neighbour(self, index, 1)
        for index in range(self.n_speeches):
            use_neighbour(self, index, -1)
            use_narration(self, index)
        for index in range(self.n_speeches):
            if not is_name(self, self.speeches[index].speaker):
                self.speeches[index].confidence *= BY_LINK
        return 0


cdef int index_mentions(Attribution self, Arena scratch) except -1 nogil:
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
    return 0


cdef inline bint is_same(Attribution self, i32 first, i32 second) noexcept nogil:
    return first >= 0 and second >= 0 and self.doc.entity[first] == self.doc.entity[second]


cdef inline const Token* head_of(Attribution self, i32 mention) noexcept nogil:
    return &self.tokens[self.doc.head[mention]]


cdef inline bint is_name(Attribution self, i32 mention) noexcept nogil:
    return mention >= 0 and head_of(self, mention).word_class == c.PROPN


cdef bint is_person(Attribution self, i32 mention) noexcept nogil:
    cdef const Token* head = head_of(self, mention)
    cdef int pronoun = self.voices.facts.strings[head.form_id].listed.pronoun
    if head.word_class == c.PRON:
        return pronoun == c.I or pronoun == c.HE or pronoun == c.SHE
    if self.voices.facts.features(self.doc.head[mention]).number == c.PLURAL:
        return False
    return (self.doc.type[mention] == self.person_type >= 0
            or self.voices.facts.strings[head.lemma_id].listed.noun_gender != 0
            or head.word_class == c.PROPN and head.children[<int>c.DETERMINER] < 0
            and (head.role == c.SUBJECT or self.person_type < 0))


cdef i32 find_actor(Attribution self, i32 start, i32 end, bint is_first) noexcept nogil:
    # The first or last person in some narration who is the subject of a sentence, or owns it.
    cdef i32 mention, found = -1, subject
    cdef const Token* head
    if start >= end:
        return -1
    for mention in range(self.first_from[start], self.first_from[end]):
        subject = self.doc.head[mention]
        if self.tokens[subject].role == c.POSSESSOR:
            subject = self.tokens[subject].parent
            if self.mention_at[subject] >= 0 and is_person(self, self.mention_at[subject]):
                continue
        head = &self.tokens[self.tokens[subject].parent]
        if self.tokens[subject].role == c.SUBJECT and is_person(self, mention) and (
                head.parent < 0 or head.role == c.CONJUNCT
        ) and not self.voices.at(self.doc.head[mention]).quotation:
            found = mention
            if is_first:
                break
    return found


cdef i32 find_addressee(Attribution self, i32 speaker) noexcept nogil:
    # Tom, in "Ada told Tom", "Ada said to Tom" and "Ada turned to Tom".
    cdef i32 subject = self.doc.head[speaker], mention, verb = self.tokens[subject].parent
    cdef const Token* head
    cdef const Token* governor
    cdef u32 cues
    for mention in range(speaker + 1, min(speaker + 6, self.doc.n_mentions)):
        head = head_of(self, mention)
        if head.sentence != self.tokens[subject].sentence or (
                self.voices.at(self.doc.head[mention]).quotation):
            break
        if is_same(self, mention, speaker) or head.role in (c.POSSESSOR, c.SUBJECT) or (
                not (is_person(self, mention) or is_name(self, mention))):
            continue
        governor = &self.tokens[self.doc.start[mention] - 1]
        if cues_of(governor.lemma) & ADDRESSING_VERB:
            return mention
        if cues_of(governor.word) & TOWARDS:
            cues = cues_of((governor - 1).lemma) | cues_of(self.tokens[head.parent].lemma)
            if cues & FACING_VERB or self.tokens[verb].is_speech_verb or (
                    (governor - 1).is_speech_verb
                    or head.parent == verb and is_person(self, mention)):
                return mention
    return -1


cdef i32 find_called(Attribution self, const Turn* turn) noexcept nogil:
    # The first name in the vocative, or else the first such noun.
    cdef const Doc* doc = self.doc
    cdef i32 mention, found = -1
    for mention in range(self.first_from[turn.start], self.first_from[turn.end]):
        if doc.end[mention] - doc.start[mention] > 5 or not (
                is_name(self, mention) or head_of(self, mention).word_class == c.NOUN
                and head_of(self, mention).children[<int>c.DETERMINER] < 0
                and is_person(self, mention)):
            continue
        if head_of(self, mention).children[<int>c.CASE] < 0 and is_vocative(
                self.tokens, doc.start[mention], doc.end[mention], doc.head[mention]):
            if is_name(self, mention) and (is_person(self, mention) or turn.cues & SECOND_PERSON):
                return mention
            if found < 0 and not is_name(self, mention):
                found = mention
    return found


cdef void add_quotation(Attribution self, const Turn* turn) noexcept nogil:
    # It starts a speech or goes on with the last. Tags and the beats before it name the speaker.
    cdef Speech* speech = &self.speeches[self.n_speeches - 1] if self.n_speeches else NULL
    cdef i32 ended = speech.end if speech else -1, called
    cdef i32 paragraph = self.paragraph_of[turn.start], reporter = self.mention_at[turn.reporter]
    cdef i32 earliest = max(ended + 1, paragraph, turn.start - MAX_BEAT)
    if reporter >= 0 and turn.cues & FIRST_PERSON and not (
            is_person(self, reporter) or is_name(self, reporter)
    ) and find_actor(self, earliest, turn.start, False) >= 0:
        # “I am well,” the card said.
        reporter = -1
    if paragraph == turn.start and self.tokens[turn.start - 1].word in (COLON, COMMA):
        earliest = max(ended + 1, self.paragraph_of[turn.start - 1], turn.start - MAX_BEAT)
    cdef i32 actor = find_actor(self, earliest, turn.start, False)
    cdef i32 named = reporter if reporter >= 0 else actor
    cdef bint goes_on = speech != NULL and (
        turn.goes_on and (reporter < 0 or not speech.is_tagged or reporter == speech.speaker)
        or paragraph < ended < turn.start - 1 and turn.start - ended < MAX_BEAT and (
            named < 0 or is_same(self, named, speech.speaker)
            or speech.speaker < 0 and not speech.asks and self.paragraph_of[ended] > 0))
    if not goes_on:
        speech = &self.speeches[self.n_speeches]
        speech[0] = Speech(turn.start, 0, -1, -1, -1, 0, 0, False, False)
        self.n_speeches += 1
    speech.end = turn.end
    speech.cues |= turn.cues
    speech.asks |= turn.asks
    if not is_name(self, speech.called):
        called = find_called(self, turn)
        speech.called = called if called >= 0 else speech.called
    if reporter >= 0 and not speech.is_tagged:
        set_speaker(speech, reporter, BY_TAG)
        speech.is_tagged = True
    elif speech.speaker < 0 and actor >= 0 and not is_same(self, actor, speech.called):
        set_speaker(speech, actor, BY_BEAT)
    if is_name(self, speech.called) and not is_same(self, speech.called, speech.speaker):
        speech.listener = speech.called
    if speech.listener < 0 and reporter >= 0:
        speech.listener = find_addressee(self, reporter)
    if speech.listener < 0 and is_same(self, actor, speech.speaker):
        speech.listener = find_addressee(self, actor)


cdef inline void set_speaker(Speech* speech, i32 speaker, float confidence) noexcept nogil:
    speech.speaker = speaker
    speech.confidence = confidence


cdef void use_following_beat(Attribution self, i32 index) noexcept nogil:
    # “No.” Ada shook her head.
    cdef Speech* speech = &self.speeches[index]
    cdef i32 end = speech.end + 1, paragraph = self.paragraph_of[speech.end - 1]
    cdef i32 limit = speech[1].start if index + 1 < self.n_speeches else self.doc.n_tokens
    if speech.speaker >= 0:
        return
    while end < min(limit, speech.end + MAX_REPLY) and self.paragraph_of[end] == paragraph:
        end += 1
    cdef i32 actor = find_actor(self, speech.end + 1, end, True)
    if actor >= 0 and not is_same(self, actor, speech.called) and not (
            end == limit < self.doc.n_tokens and self.paragraph_of[limit] == paragraph):
        set_speaker(speech, actor, BY_BEAT)


cdef const Speech* neighbour(Attribution self, i32 index, i32 step) noexcept nogil:
    # The speech before or after, if both may belong to one conversation.
    if not 0 <= index + step < self.n_speeches:
        return NULL
    cdef const Speech* first = &self.speeches[min(index, index + step)]
    cdef const Speech* second = first + 1
    cdef i32 pause = second.start - first.end
    if first.is_tagged and second.is_tagged and not (
            first.asks or second.asks or first.called >= 0 or second.called >= 0
            or first.cues & second.cues & PERSONAL and pause < MAX_REPLY):
        return NULL
    return &self.speeches[index + step] if pause < MAX_PAUSE else NULL


cdef void use_neighbour(Attribution self, i32 index, i32 step) noexcept nogil:
    # Two people take turns, so each speaks to the speaker of a neighbouring turn.
    cdef Speech* speech = &self.speeches[index]
    cdef const Speech* other = neighbour(self, index, step)
    cdef const Speech* beyond
    if other == NULL:
        return
    if speech.speaker < 0:
        beyond = neighbour(self, index + step, step)
        if other.listener >= 0 and not is_same(self, other.listener, speech.called):
            set_speaker(speech, other.listener,
                        BY_VOCATIVE if other.listener == other.called else BY_TURN)
        elif beyond != NULL and beyond.speaker >= 0 and not (
                is_same(self, beyond.speaker, other.speaker)
                or is_same(self, beyond.speaker, speech.called)):
            set_speaker(speech, beyond.speaker, BY_TURN)
    if speech.listener < 0:
        if not is_same(self, other.speaker, speech.speaker):
            speech.listener = other.speaker
        elif not is_same(self, other.listener, speech.speaker):
            speech.listener = other.listener


cdef void use_narration(Attribution self, i32 index) noexcept nogil:
    # The last resort: whoever the narration before it was about.
    cdef Speech* speech = &self.speeches[index]
    cdef i32 start = max(speech.start - MAX_BEAT, 0), end = speech.start, actor
    while speech.speaker < 0:
        actor = find_actor(self, start, end, False)
        if actor < 0:
            break
        if not is_same(self, actor, speech.listener):
            set_speaker(speech, actor, BY_NARRATION)
        end = self.doc.start[actor]
    if speech.listener < 0 and not is_same(self, speech.called, speech.speaker):
        speech.listener = speech.called
    if speech.listener < 0 and speech.cues & SECOND_PERSON and (
            speech.asks or speech.end - speech.start < MAX_REPLY):
        speech.listener = find_bystander(self, speech)


cdef i32 find_bystander(Attribution self, const Speech* speech) noexcept nogil:
    # The last other person in the narration just before a speech, or else the first after it.
    cdef i32 mention, found = -1
    for mention in range(self.first_from[max(speech.start - MAX_REPLY, 0)],
                         self.first_from[min(speech.end + MAX_REPLY // 2, self.doc.n_tokens)]):
        if found >= 0 and self.doc.start[mention] > speech.end:
            break
        if is_person(self, mention) and not (
                is_same(self, mention, speech.speaker)
                or head_of(self, mention).role == c.APPOSITION
                or self.voices.at(self.doc.head[mention]).quotation):
            found = mention
    return found if speech.speaker >= 0 else -1
