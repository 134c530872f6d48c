"""The attribute `party`: which mentions surely stand for one who speaks or is spoken to.

A party is a number. A speaker's is that of its voice; anyone else's comes from the place where
they are first addressed. The cast holds each party's names, so that one person keeps one number.
"""

from libc.string cimport memset

from corefx._core.base.types cimport u32
from corefx._core.discourse.cast cimport Cast, Name, add_name, extend_name, find_party, name_of
from corefx._core.discourse.cues cimport FEMALE_TITLE, GROUP, MALE_TITLE, ROLE, cues_of, word_hash
from corefx._core.discourse.voices cimport is_vocative, voice_of
from corefx._core.document.flags cimport (
    AUTHOR, COPIED, GREETED, RECIPIENT, STARTS_PARAGRAPH, layout_of, names_party
)
from corefx._core.document.lexicon cimport Lexicon
from corefx._core.text cimport categories as c
from corefx._core.text.tokenfacts cimport Token


cdef enum:
    FIRST_SILENT = 1 << 30      # above the number of any voice
    SEVERAL = FIRST_SILENT - 1  # as a listener
    MAX_LETTER = 3000           # tokens for which a greeting holds

cdef u32 KNOW = word_hash("know"), NAME = word_hash("name"), MY = word_hash("my")


cdef struct Turn:
    i32 first                   # mentions, half-open
    i32 end
    i32 speaker                 # in the lexicon, or 0
    i32 other                   # the last other speaker, or else the next; or 0


cdef void add_parties(Mention* mentions, i32 count, const i32* mention_at,
                      TokenFacts facts) noexcept nogil:
    cdef Cast cast
    cdef Name name
    cdef Turn turn = Turn(0, 0, 0, 0)
    cdef i32 index
    cdef bint has_parties = False
    # Transcribed speech is full of a generic "you"; only written turns are taken at their word.
    if not facts.tokens[0].flags & STARTS_PARAGRAPH:
        return
    for index in range(count):
        has_parties |= mentions[index].speech.has_speaker != 0 or (
            names_party(facts.tokens[mentions[index].head].flags))
    if not has_parties:
        return
    cast.size = 0
    while next_turn(&turn, mentions, count, facts.tokens):
        if turn.speaker:
            name = name_of(<Lexicon>facts.lexicon, turn.speaker)
            add_name(&cast, &name, voice_of(turn.speaker))
    cdef bint is_pair = cast.size == 2
    turn = Turn(0, 0, 0, 0)
    while next_turn(&turn, mentions, count, facts.tokens):
        add_labels(&cast, &turn, mentions, facts)
        add_introductions(&cast, &turn, mentions, mention_at, facts, is_pair)
    for index in range(count):
        if not mentions[index].speech.party:
            mentions[index].speech.party = named_party(&cast, &mentions[index], facts)
    turn = Turn(0, 0, 0, 0)
    while next_turn(&turn, mentions, count, facts.tokens):
        add_listeners(&turn, mentions, facts.tokens, is_pair)
    for index in range(count):
        mentions[index].speech.is_party = mentions[index].speech.party != 0
        mentions[index].speech.is_outsider = not (
            mentions[index].speech.party or mentions[index].speech.is_quoted)


cdef bint next_turn(Turn* turn, const Mention* mentions, i32 count,
                    const Token* tokens) noexcept nogil:
    if turn.end == count:
        return False
    cdef i32 speaker = tokens[mentions[turn.end].head].speaker
    if turn.speaker and turn.speaker != speaker:
        turn.other = turn.speaker
    turn.speaker = speaker
    turn.first = turn.end
    while turn.end < count and tokens[mentions[turn.end].head].speaker == speaker:
        turn.end += 1
    if (not turn.other or turn.other == speaker) and turn.end < count:
        turn.other = tokens[mentions[turn.end].head].speaker
    return True


cdef Name name_in(const Mention* mention, TokenFacts facts) noexcept nogil:
    cdef Name name
    cdef i32 token
    cdef bint is_label = names_party(facts.tokens[mention.head].flags)
    memset(&name, 0, sizeof(Name))
    for token in range(mention.start, mention.end if is_label else mention.core + 1):
        extend_name(&name, <Lexicon>facts.lexicon, facts.tokens[token].form_id)
    return name


cdef inline bint is_name(const Mention* mention, TokenFacts facts) noexcept nogil:
    # The tagger takes some surnames for nouns, but a capital inside a sentence gives them away.
    cdef const Token* core = &facts.tokens[mention.core]
    return not mention.is_coordinated and (
        mention.form == c.NAME or mention.form == c.BARE and facts.strings[core.form_id].initial
        and (core - 1).sentence == core.sentence and not core.flags & STARTS_PARAGRAPH)


cdef inline int label_of(const Mention* mention, const Token* tokens) noexcept nogil:
    # The layout of a mention that is one party's name in a label, or 0.
    cdef int layout = layout_of(tokens[mention.start].flags)
    cdef i32 token
    if not AUTHOR <= layout <= COPIED:
        return 0
    for token in range(mention.start, mention.end):
        if layout_of(tokens[token].flags) != layout:
            return 0
    return layout


cdef void add_labels(Cast* cast, const Turn* turn, Mention* mentions,
                     TokenFacts facts) noexcept nogil:
    cdef Mention* mention
    cdef Name name
    cdef i32 index
    cdef int layout
    cdef u32 party, recipient = 0
    for index in range(turn.first, turn.end):
        mention = &mentions[index]
        layout = label_of(mention, facts.tokens)
        if not layout:
            if layout_of(facts.tokens[mention.start].flags) == GREETED:
                mention.speech.party = SEVERAL - mention.head
            continue
        name = name_in(mention, facts)
        if layout == AUTHOR:
            party = voice_of(turn.speaker) if turn.speaker else 0
        else:
            party = find_party(cast, &name, True)
            if turn.speaker and party == voice_of(turn.speaker):
                party = 0
            # "Hi Bob" greets the Robert of the header.
            if not party and layout == GREETED and recipient != SEVERAL:
                party = recipient
            party = party or FIRST_SILENT + mention.head
            if layout != COPIED:
                recipient = SEVERAL if recipient or layout == GREETED else party
        mention.speech.party = party
        if party:
            add_name(cast, &name, party)


cdef void add_introductions(Cast* cast, const Turn* turn, Mention* mentions, const i32* mention_at,
                            TokenFacts facts, bint is_pair) noexcept nogil:
    # New names: "I am Ada", "my name is Ada" and "Thanks, Ada".
    cdef Mention* mention
    cdef Name name
    cdef i32 index, subject
    cdef u32 party
    for index in range(turn.first, turn.end if turn.speaker else 0):
        mention = &mentions[index]
        if not is_name(mention, facts) or mention.speech.party or mention.speech.is_quoted:
            continue
        subject = mention_at[mention.described_at]
        if subject >= 0 and not mention.preposition and (
                mentions[subject].form == c.I
                or mentions[subject].head_word == NAME and mentions[subject].possessor == MY):
            party = voice_of(turn.speaker) if is_nameless(facts, turn.speaker) else 0
        elif is_vocative(facts.tokens, mention.start, mention.end, mention.head):
            party = FIRST_SILENT + mention.head
            if is_pair and is_nameless(facts, turn.other):
                party = voice_of(turn.other)
        else:
            add_full_name(cast, mention, facts)
            continue
        name = name_in(mention, facts)
        party = find_party(cast, &name, True) or party
        if party:
            mention.speech.party = party
            add_name(cast, &name, party)


cdef void add_full_name(Cast* cast, const Mention* mention, TokenFacts facts) noexcept nogil:
    # "Ada Li" is the speaker whose label is "LI".
    cdef Name name = name_in(mention, facts)
    cdef i32 index
    if name.size != 2 or not mention.last_name or find_party(cast, &name, False):
        return
    for index in range(cast.size):
        if cast.names[index].size == 1 and cast.names[index].words[0] == name.words[1] and (
                not cast.names[index].title) and count_names(cast, cast.parties[index]) == 1:
            add_name(cast, &name, cast.parties[index])
            return


cdef i32 count_names(const Cast* cast, u32 party) noexcept nogil:
    cdef i32 index, count = 0
    for index in range(cast.size):
        count += cast.parties[index] == party
    return count


cdef inline bint is_nameless(TokenFacts facts, i32 speaker) noexcept nogil:
    return speaker and name_of(<Lexicon>facts.lexicon, speaker).cues & ROLE


cdef u32 named_party(const Cast* cast, const Mention* mention, TokenFacts facts) noexcept nogil:
    if not is_name(mention, facts) or mention.number == c.PLURAL or (
            mention.role == c.COMPOUND or mention.role == c.FLAT or mention.determiner):
        return 0
    cdef Name name = name_in(mention, facts)
    cdef u32 party = find_party(cast, &name, False) if name.size and not name.cues & ROLE else 0
    cdef i32 index
    if not name.cues & (MALE_TITLE | FEMALE_TITLE):
        return party
    # "Mrs. Li" may be the wife of the Tom Li who speaks.
    for index in range(cast.size):
        if cast.parties[index] == party and cast.names[index].title == name.title:
            return party
    return 0


cdef void add_listeners(const Turn* turn, Mention* mentions, const Token* tokens,
                        bint is_pair) noexcept nogil:
    # "You" is the one last called by name, or else the addressee, or else the other speaker.
    cdef u32 speaker = voice_of(turn.speaker) if turn.speaker else 0
    cdef u32 addressee = voice_of(turn.other) if turn.other and turn.speaker else 0
    cdef u32 called = 0, listener
    cdef i32 index, ahead = turn.first, addressed_at = -1
    cdef int layout, last_layout = 0
    cdef Mention* mention
    for index in range(turn.first, turn.end):
        mention = &mentions[index]
        layout = label_of(mention, tokens)
        if layout == RECIPIENT or layout == GREETED:
            addressee = SEVERAL if layout == last_layout else mention.speech.party
            addressed_at = mention.head
        if layout:
            called = 0
        last_layout = layout
        while ahead < turn.end and mentions[ahead].sentence <= mention.sentence:
            # A name that ends a sentence counts for all of it; any other from its own place.
            if is_called(&mentions[ahead], tokens, speaker):
                if ahead > index and called and (
                        tokens[mentions[ahead].end].sentence == mention.sentence
                        and tokens[mentions[ahead].end + 1].sentence == mention.sentence):
                    break
                called = mentions[ahead].speech.party
            ahead += 1
        if addressed_at >= 0 and mention.head - addressed_at > MAX_LETTER:
            addressee = 0
        listener = called or addressee
        if mention.speech.is_quoted or listener == SEVERAL:
            listener = 0
        if mention.form == c.YOU and is_one_listener(mention, tokens):
            mention.speech.party = listener
        elif mention.person == 3 and not mention.speech.party and not mention.speech.is_quoted and (
                mention.is_pronoun or not mention.has_copula):
            mention.speech.said_by = speaker
            if called or is_pair or addressed_at >= 0:
                mention.speech.said_to = listener


cdef inline bint is_called(const Mention* mention, const Token* tokens, u32 speaker) noexcept nogil:
    return (not mention.is_pronoun and mention.speech.party and mention.speech.party != speaker
            and not mention.speech.is_quoted and not names_party(tokens[mention.head].flags)
            and is_vocative(tokens, mention.start, mention.end, mention.head))


cdef inline bint is_one_listener(const Mention* mention, const Token* tokens) noexcept nogil:
    # Not "you two", nor the filler "you know,".
    cdef const Token* after = &tokens[mention.head + 1]
    if mention.is_possessive:
        return True
    return not (cues_of(after.word) & GROUP and after.word_class != c.PRON and (
        after.parent == mention.head or after.word_class == c.NOUN or after.word_class == c.DET
    ) or after.word == KNOW and after[1].word_class == c.PUNCT
        and (tokens[mention.head - 1].word_class == c.PUNCT))
