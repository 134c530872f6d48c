"""The attributes that say who speaks a mention, and whom "I" and "you" stand for."""

from corefx._core.discourse.cues cimport SECOND_PERSON
from corefx._core.discourse.voices cimport MAX_REPLY, Party
from corefx._core.features.parties cimport add_parties
from corefx._core.features.sections cimport add_sections
from corefx._core.features.shapes cimport put_in_bag
from corefx._core.text cimport categories as c
from corefx._core.text.tokenfacts cimport Token


cdef void add_voices(Mention* mention, TokenFacts facts, const Turn* turn) noexcept nogil:
    cdef const Party* party
    mention.speech.has_speaker = facts.tokens[mention.head].speaker > 0
    mention.speech.is_quoted = turn.quotation > 0
    mention.speech.reporter_at = turn.reporter + 1
    mention.speech.voice = turn.voice.identity
    mention.speech.exchange = turn.exchange
    mention.speech.actor_at = turn.actor + 1
    mention.speech.part = find_part(mention, facts.tokens)
    if mention.speech.is_quoted:
        if mention.speech.part <= c.ADDRESSED:
            mention.speech.side = 1 + (turn.exchange + (mention.speech.part != c.SPEAKER)) % 2
        mention.speech.part += c.QUOTED
    if mention.form == c.I or mention.form == c.YOU or mention.role == c.VOCATIVE:
        party = &turn.voice if mention.form == c.I else &turn.listener
        mention.speech.participant = party.identity
        put_in_bag(&mention.speech.participant_names, party.first_name)
        put_in_bag(&mention.speech.participant_names, party.last_name)
    if mention.form == c.I and mention.speech.has_speaker and not mention.speech.is_quoted:
        mention.speech.given_voice = mention.speech.party = mention.speech.voice
    if mention.form == c.YOU:
        mention.speech.addresser_at = mention.speech.reporter_at
    mention.speech.voiced_pronoun = mention.pronoun
    if mention.person < 3:
        mention.speech.voiced_pronoun += mention.speech.voice << 4


cdef c.Part find_part(const Mention* mention, const Token* tokens) noexcept nogil:
    if mention.form <= c.SHE:
        return (c.SPEAKER if mention.form == c.I else c.SPEAKERS if mention.form == c.WE
                else c.LISTENER if mention.form == c.YOU else c.THIRD_PERSON)
    # Parsers miss most vocatives, but punctuation sets them off.
    cdef bint is_set_off = (tokens[mention.start - 1].word_class == c.PUNCT
                            and tokens[mention.end].word_class == c.PUNCT)
    cdef bint could_address = mention.form == c.NAME or mention.form == c.BARE or mention.possessor
    if mention.role == c.VOCATIVE or (
        mention.speech.is_quoted and is_set_off and could_address and mention.role != c.SUBJECT
    ):
        return c.ADDRESSED
    return c.NO_PART


cdef int identify_parties(Mention* mentions, i32 count, const i32* mention_at, TokenFacts facts,
                          Voices voices) except -1 nogil:
    cdef i32 index, reporter
    for index in range(count):
        # The "I" of “I know,” she said is a woman.
        reporter = mention_at[mentions[index].speech.reporter_at]
        if mentions[index].form == c.I and reporter >= 0:
            mentions[index].referent = mentions[reporter].referent
            mentions[index].likely_gender = mentions[reporter].likely_gender
    add_turns(mentions, mention_at, voices)
    add_parties(mentions, count, mention_at, facts)
    add_sections(mentions, count, facts)
    return 0


cdef void add_turns(Mention* mentions, const i32* mention_at, Voices voices) noexcept nogil:
    # Whoever answers a question or a "you" is not the one who said it.
    cdef const Turn* previous = NULL
    cdef const Turn* turn
    cdef i32 index, mention
    for index in range(voices.n_turns):
        turn = &voices.turns[index]
        if not turn.is_speech:
            continue
        mention = mention_at[1 + (turn.reporter if turn.reporter >= 0 else turn.actor)]
        if mention >= 0 and not mentions[mention].speech.turn_taken:
            mentions[mention].speech.turn_taken = turn.exchange
            if previous != NULL and not turn.goes_on and turn.start - previous.end < MAX_REPLY and (
                    previous.asks or previous.cues & SECOND_PERSON):
                mentions[mention].speech.turn_answered = previous.exchange
        previous = turn
