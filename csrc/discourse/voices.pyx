"""Who is speaking, and to whom: from the input's speakers and from quotation marks."""

cimport cython
from libc.string cimport memset

from corefx._core.discourse.cast cimport Name, name_of
from corefx._core.discourse.cues cimport (
    CLOSING, GREETING, PERSONAL, SECOND_PERSON, TALK, cues_of, word_hash
)
from corefx._core.document.flags cimport NO_SPACE_AFTER, STARTS_PARAGRAPH
from corefx._core.document.lexicon cimport Lexicon
from corefx._core.text.categories cimport (
    ADJ, CLOSES, CLOSES_SINGLE, COMPOUND, CONJUNCT, FLAT, NOUN, OBJECT, OPENS, OPENS_SINGLE,
    POSSESSOR, PRON, PROPN, PUNCT, STRAIGHT, SUBJECT, VERB, VOCATIVE
)
from corefx._core.text.tokenfacts cimport CAPITALIZED, LOWER


cdef enum:
    # A mark that is never closed must not swallow the document.
    MAX_QUOTATION = 300
    MAX_CLOSED = 2000
    # A longer quotation is no title or scare quote.
    MAX_PHRASE = 8
    # Quotations closer than this are taken for one conversation.
    MAX_PAUSE = 60
    REPORT_REACH = 40

cdef Party NOBODY = Party(0, 0, 0)
cdef u32 COMMA = word_hash(","), FULL_STOP = word_hash("."), QUESTION = word_hash("?")
cdef u32 DASH = word_hash(b"\xe2\x80\x94"), HYPHENS = word_hash("--")
cdef u32 EXCLAMATION = word_hash("!"), CALL = word_hash("call"), BE = word_hash("be")
cdef u32 AND = word_hash("and"), OR = word_hash("or"), ACCORDING = word_hash("according")


cdef struct Conversation:
    Turn turn           # of the last quotation
    i32 ended           # where that quotation ended


@cython.final
cdef class Voices:
    """One thread's turns of one document after another."""

    def __cinit__(self, TokenFacts facts not None):
        self.facts = facts

    cdef int find_turns(self, Arena scratch) except -1 nogil:
        cdef Token* tokens = self.facts.tokens
        cdef Turn spoken
        cdef Conversation talk
        cdef i32 index, end, outer = 0, inner = 0
        cdef int mark
        cdef bint is_spaced = False
        self.turns = <Turn*>scratch.take(2 * <size_t>self.facts.size * sizeof(Turn))
        self.turn_of = <i32*>scratch.take(self.facts.size * sizeof(i32))
        self.is_nested = <u8*>scratch.filled(self.facts.size, 0)
        self.n_turns = 0
        memset(&spoken, 0, sizeof(Turn))
        spoken.reporter = spoken.actor = -1
        talk.turn = spoken
        talk.ended = -MAX_PAUSE - 1
        spoken.voice = speaker_at(self.facts, second_turn(self.facts))
        for index in range(self.facts.size):
            if index == 0 or tokens[index].speaker != tokens[index - 1].speaker:
                # Each turn answers the one before it; the first is spoken to the second.
                spoken.listener = spoken.voice
                spoken.voice = speaker_at(self.facts, index)
                spoken.voice.identity = spoken.voice.identity or NARRATOR
                outer = self.add(spoken)
            elif index == talk.ended:
                outer = self.add(spoken)
            is_spaced |= tokens[index].flags & NO_SPACE_AFTER
            self.turn_of[index] = inner if index < talk.ended else outer
            mark = mark_at(tokens, index, False)
            if index >= talk.ended and (mark == OPENS or mark == OPENS_SINGLE) and not (
                    faces_back(tokens, index)):
                # A mark that has just closed a quotation opens none.
                if index > talk.ended or mark_at(tokens, index, True) == mark and not (
                        is_spaced and is_adrift(tokens, index)):
                    end = quotation_end(self.facts, index, mark)
                    if mark == OPENS_SINGLE and not tokens[end].mark:
                        continue
                    take_turn(self.facts, &talk, index, end)
                    describe_quotation(&talk.turn, self.facts, self.is_nested)
                    spoken.exchange = talk.turn.exchange
                    inner = self.add(talk.turn)
        return 0


cdef i32 second_turn(TokenFacts facts) noexcept nogil:
    cdef i32 index = 0
    while index < facts.size and facts.tokens[index].speaker == facts.tokens[0].speaker:
        index += 1
    return index


cdef Party speaker_at(TokenFacts facts, i32 token) noexcept nogil:
    cdef i32 speaker = facts.tokens[token].speaker
    if not speaker:
        return NOBODY
    cdef Name name = name_of(<Lexicon>facts.lexicon, speaker)
    if not name.size:
        return Party(voice_of(speaker), name.title, name.title)
    return Party(voice_of(speaker), name.words[0], name.words[name.size - 1])


cdef inline int side_of(const Token* tokens, i32 index) noexcept nogil:
    # Which way a straight mark faces, by the spaces around it or else by its tag; 0 if unclear.
    cdef bint clings_left = tokens[index - 1].flags & NO_SPACE_AFTER
    cdef bint clings_right = tokens[index].flags & NO_SPACE_AFTER
    if clings_left and tokens[index + 1].mark and (
            tokens[index - 1].word in (COMMA, FULL_STOP, QUESTION, EXCLAMATION)):
        # The inner one of two closing marks.
        return CLOSES
    if clings_left == clings_right:
        return tokens[index].mark_tag
    return CLOSES if clings_left else OPENS


cdef inline bint is_adrift(const Token* tokens, i32 index) noexcept nogil:
    # The last mark of: "If only " She stopped.
    return tokens[index].mark == STRAIGHT and not (
        tokens[index].flags & (NO_SPACE_AFTER | STARTS_PARAGRAPH))


cdef inline bint faces_back(const Token* tokens, i32 index) noexcept nogil:
    # The last mark of „No,“ and of the misprint “No,“.
    return (tokens[index - 1].flags & NO_SPACE_AFTER and not tokens[index].flags & NO_SPACE_AFTER
            and tokens[index - 1].word in (COMMA, FULL_STOP, QUESTION, EXCLAMATION))


cdef inline int mark_at(const Token* tokens, i32 index, bint is_inside) noexcept nogil:
    # Taggers take some single marks for apostrophes, but none of those follows punctuation.
    cdef int mark = tokens[index].mark
    if mark == CLOSES_SINGLE and not (
            tokens[index].word_class == PUNCT or tokens[index - 1].word_class == PUNCT
            or side_of(tokens, index) == OPENS and tokens[index].flags & NO_SPACE_AFTER):
        return 0
    if mark == STRAIGHT and tokens[index].flags & STARTS_PARAGRAPH:
        return OPENS
    if mark == STRAIGHT:
        return side_of(tokens, index) or (CLOSES if is_inside else OPENS)
    if mark == CLOSES_SINGLE and side_of(tokens, index) == OPENS:
        return OPENS_SINGLE
    return mark


cdef i32 quotation_end(TokenFacts facts, i32 opening, int opening_mark) noexcept nogil:
    # The next mark of the same family. Without one, the end of the paragraph, or the limit.
    cdef const Token* tokens = facts.tokens
    cdef bint is_single = opening_mark == OPENS_SINGLE
    cdef i32 index, fallback = 0, limit = min(opening + MAX_CLOSED, facts.size)
    cdef int mark
    for index in range(opening + 1, limit):
        mark = mark_at(tokens, index, True)
        if tokens[index].flags & STARTS_PARAGRAPH and not fallback:
            fallback = index
        if fallback and index > fallback + MAX_QUOTATION:
            break
        if not mark or (mark >= OPENS_SINGLE) != is_single:
            continue
        if fallback and (mark == OPENS or mark == OPENS_SINGLE):
            break
        # The apostrophes of 'em and goin' close nothing.
        if is_single and tokens[index - 1].word_class != PUNCT and (
                mark == OPENS_SINGLE or index > opening + MAX_PHRASE
                and tokens[index + 1].word_class != PUNCT):
            continue
        return index
    return fallback or min(opening + MAX_QUOTATION, facts.size)


cdef void describe_quotation(Turn* turn, TokenFacts facts, u8* is_nested) noexcept nogil:
    cdef const Token* tokens = facts.tokens
    cdef bint is_single = tokens[turn.start].mark >= OPENS_SINGLE, has_verb = False
    cdef i32 index, inner = -1
    cdef int mark
    turn.cues = 0
    turn.asks = False
    for index in range(turn.start + 1, turn.end):
        turn.cues |= cues_of(tokens[index].word)
        turn.asks |= tokens[index].word == QUESTION
        has_verb |= tokens[index].word_class == VERB or tokens[index].role == SUBJECT
        mark = mark_at(tokens, index, inner >= 0)
        if mark and (mark >= OPENS_SINGLE) != is_single:
            if mark == OPENS or mark == OPENS_SINGLE:
                inner = index
            elif inner >= 0:
                memset(is_nested + inner, True, index - inner)
                inner = -1
    turn.is_closed = tokens[turn.end].mark and not tokens[turn.end].flags & STARTS_PARAGRAPH
    cdef const Token* before = &tokens[turn.start - 1]
    cdef bint is_punctuated = tokens[turn.end - 1].word_class == PUNCT
    if turn.end == turn.start + 1 or before.lemma == CALL and (before - 1).lemma == BE:
        turn.is_speech = False
    elif not (is_punctuated or before.is_speech_verb or is_broken_off(tokens, turn)) and (
            is_title_case(facts, turn)):
        turn.is_speech = False
    elif before.sentence != before[1].sentence or before.is_speech_verb and has_verb:
        turn.is_speech = is_punctuated or is_broken_off(tokens, turn) or has_verb and (
            turn.reporter >= 0 or turn.cues & PERSONAL
            or turn.is_closed and tokens[turn.end + 1].word_class == PUNCT)
    elif before.is_speech_verb and tokens[turn.end - 1].word in (QUESTION, EXCLAMATION):
        turn.is_speech = before.lemma != CALL
    elif before.word_class == PUNCT:
        turn.is_speech = is_punctuated and (has_verb or turn.reporter >= 0) or has_verb and (
            turn.reporter >= 0 or turn.end - turn.start > MAX_PHRASE)
    else:
        turn.is_speech = has_verb and (
            turn.reporter >= 0 and turn.cues & PERSONAL or turn.end - turn.start > MAX_PHRASE)


cdef bint is_title_case(TokenFacts facts, const Turn* turn) noexcept nogil:
    # “I'm Ready”, “Gone with the Wind”; but not a shout in capitals.
    cdef const Token* token
    cdef i32 index, n_capitalized = 0
    cdef int shape
    for index in range(turn.start + 2, turn.end):
        token = &facts.tokens[index]
        shape = facts.strings[token.form_id].shape
        n_capitalized += shape == CAPITALIZED and token.word_class != PRON
        if shape == LOWER and not token[-1].flags & NO_SPACE_AFTER and (
                token.word_class in (NOUN, VERB, ADJ, PRON) or token.parent < 0):
            return False
    return n_capitalized > 0 and turn.is_closed


cdef inline bint is_broken_off(const Token* tokens, const Turn* turn) noexcept nogil:
    # “Oh, well”—she stopped.
    return turn.is_closed and tokens[turn.start].flags & STARTS_PARAGRAPH and (
        tokens[turn.end + 1].word in (DASH, HYPHENS))


cdef void take_turn(TokenFacts facts, Conversation* talk, i32 opening, i32 end) noexcept nogil:
    # Two people answer each other, unless the text says who speaks.
    cdef Turn* turn = &talk.turn
    cdef i32 pause = opening - talk.ended, reporter = find_reporter(facts, talk.ended, opening, end)
    cdef u32 name = facts.tokens[reporter].word
    cdef Party answerer = turn.listener
    cdef bint goes_on = continues(facts.tokens, talk, opening, reporter)
    turn.start = opening
    turn.end = end
    turn.goes_on = goes_on
    turn.quotation += 1
    turn.exchange += not goes_on
    turn.actor = find_actor(facts.tokens, talk.ended, opening)
    if pause > MAX_PAUSE:
        turn.voice = turn.listener = answerer = NOBODY
    if not turn.voice.identity or not (goes_on or name == turn.voice.identity):
        turn.listener = turn.voice
        if name:
            turn.voice = Party(name, name, name)
        else:
            turn.voice = answerer if answerer.identity else Party(<u32>-turn.quotation, 0, 0)
    if reporter >= 0 or not goes_on:
        turn.reporter = reporter
    talk.ended = end


cdef bint continues(const Token* tokens, const Conversation* talk, i32 opening,
                    i32 reporter) noexcept nogil:
    cdef i32 pause = opening - talk.ended, sentence = tokens[opening].sentence
    if pause <= 1 or pause > MAX_PAUSE or tokens[opening].flags & STARTS_PARAGRAPH:
        # A speech of several paragraphs opens each of them, and closes only the last.
        return pause == 0
    # “Wait,” she said, “listen.” Or: “Wait,” she said. “Listen.”
    return sentence == tokens[talk.ended - 1].sentence or (
        talk.turn.reporter > talk.ended and reporter in (-1, talk.turn.reporter)
        and sentence <= tokens[talk.turn.reporter].sentence + 1
    )


cdef i32 find_actor(const Token* tokens, i32 earliest, i32 opening) noexcept nogil:
    # Ada frowned. “No.”
    cdef i32 index
    for index in range(opening - 1, max(earliest, opening - MAX_PAUSE, -1), -1):
        if tokens[index].parent < 0 and tokens[index].children[<int>SUBJECT] > max(earliest, -1):
            return tokens[index].children[<int>SUBJECT]
    return -1


cdef i32 find_reporter(TokenFacts facts, i32 earliest, i32 opening, i32 end) noexcept nogil:
    # The subject of the nearest speech verb in the sentence that opens or closes the quotation.
    cdef Token* tokens = facts.tokens
    cdef bint looks_back = True, looks_on = tokens[end].mark != 0
    # After a full stop, only a bare tag still belongs to the quotation: "He said.", not "He left."
    cdef bint is_complete = tokens[end - 1].word == FULL_STOP
    cdef i32 distance, verb
    for distance in range(1, REPORT_REACH):
        verb = end + distance
        looks_on = looks_on and verb < facts.size and not (
            mark_at(tokens, verb, False) == OPENS or tokens[verb].flags & STARTS_PARAGRAPH
        ) and (distance <= 3 and not (is_complete and tokens[verb + 1].word != FULL_STOP)
               or tokens[verb].sentence == tokens[end - 1].sentence)
        if looks_on and speaker_after(tokens, end, verb) > end:
            return speaker_after(tokens, end, verb)
        verb = opening - distance
        looks_back = looks_back and verb > max(earliest, -1) and (
            tokens[verb].sentence == tokens[opening].sentence
        )
        if looks_back and tokens[verb].word == ACCORDING:
            return phrase_head(tokens, verb + 2)
        if looks_on and tokens[end + distance].word == ACCORDING:
            return phrase_head(tokens, end + distance + 2)
        if looks_back and tokens[verb].is_speech_verb and subject_of(tokens, verb) >= 0:
            return subject_of(tokens, verb)
    return -1


cdef inline i32 speaker_after(const Token* tokens, i32 end, i32 verb) noexcept nogil:
    # Any verb reports in “No,” he growled; and parsers take Ada for an object in “No,” said Ada.
    cdef bint is_attached = (verb <= end + 3 and tokens[end - 1].word_class == PUNCT
                             and tokens[verb].sentence == tokens[end - 1].sentence)
    if not (tokens[verb].is_speech_verb or (is_attached and tokens[verb].word_class == VERB)):
        return -1
    if verb > end + 1:
        if subject_of(tokens, verb) < end and verb <= end + 4 and is_nominal(&tokens[verb - 1]):
            return name_head(tokens, verb - 1)
        return subject_of(tokens, verb)
    if phrase_head(tokens, verb + 1) >= 0:
        return phrase_head(tokens, verb + 1)
    return max(subject_of(tokens, verb), tokens[verb].children[<int>OBJECT])


cdef i32 phrase_head(const Token* tokens, i32 start) noexcept nogil:
    # Of a short noun phrase that starts here, by tags alone; or -1.
    cdef i32 token
    for token in range(start, start + 4):
        if tokens[token - 1].sentence < 0 or tokens[token].word_class == PUNCT or (
                tokens[token].sentence != tokens[start - 1].sentence):
            break
        if is_nominal(&tokens[token]) and tokens[token].role != POSSESSOR:
            return name_head(tokens, token)
    return -1


cdef inline bint is_nominal(const Token* token) noexcept nogil:
    return token.word_class == NOUN or token.word_class == PROPN or token.word_class == PRON


cdef inline i32 name_head(const Token* tokens, i32 token) noexcept nogil:
    cdef bint is_part = tokens[token].role == COMPOUND or tokens[token].role == FLAT
    return tokens[token].parent if is_part and is_nominal(&tokens[tokens[token].parent]) else token


cdef inline i32 subject_of(const Token* tokens, i32 verb) noexcept nogil:
    if tokens[verb].children[<int>SUBJECT] < 0 and tokens[verb].role == CONJUNCT:
        verb = tokens[verb].parent
    cdef i32 subject = tokens[verb].children[<int>SUBJECT]
    # A clause does not speak, so such a parse has missed the noun before the verb.
    if tokens[subject].word_class == VERB and is_nominal(&tokens[verb - 1]):
        return name_head(tokens, verb - 1)
    return subject


cdef bint is_vocative(const Token* tokens, i32 start, i32 end, i32 head) noexcept nogil:
    # Parsers miss most vocatives, but punctuation sets them off.
    cdef const Token* before = &tokens[start - 1]
    cdef const Token* after = &tokens[end]
    cdef bint is_first = before.sentence != tokens[head].sentence or before.mark
    cdef bint is_last = after.sentence != tokens[head].sentence or (
        after.word_class == PUNCT and (after[1].sentence != after.sentence or after[1].mark))
    if tokens[head].role == VOCATIVE:
        return True
    if not is_last and after.word_class != PUNCT:
        return False
    if is_first:
        # Not "Ada, the author, left" or "Ada, Tom and I left".
        return after.word == COMMA and not is_last and after[1].word_class != PROPN and (
            tokens[head].role != SUBJECT or cues_of(after[1].word) & (SECOND_PERSON | TALK)
            or tokens[head].parent <= end + 2
            or after[1].word_class != PRON and after[2].role == SUBJECT
            and cues_of(after[2].word) & PERSONAL)
    if before.word != COMMA:
        return cues_of(before.word) & (GREETING | CLOSING) and cues_of(before.word) & TALK
    if cues_of((before - 1).word) & (TALK | GREETING | SECOND_PERSON):
        return True
    # Not "Paris, France" or an item of a list.
    if (before - 1).word_class == PROPN:
        return is_last and after.word == QUESTION
    return is_last or after.word == COMMA and (before - 1).word_class != NOUN and not (
        after[1].word_class == PROPN or after[1].word == AND or after[1].word == OR)
