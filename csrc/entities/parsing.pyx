"""Parsing a name into title, words and suffix, and telling whether it is a form of another.

It goes by capitals and tags, not by the parse, which often splits a name that it has not seen.
"""

from libc.string cimport memset

from corefx._core.document.lexicon cimport Entry, Lexicon
from corefx._core.entities.lists cimport (
    JOINER, LEGAL_FORM, QUALIFIER, SUFFIX, TITLE, UNMARRIED_TITLE, EntityWord
)
from corefx._core.features.shapes cimport mixed
from corefx._core.text cimport categories as c
from corefx._core.text.tokenfacts cimport WITH_DIGITS, StringFacts, Token

from corefx._core.document.lexicon import string_hash

cdef u32 OF = string_hash("of") & 0xFFFFFFFF, ONE = string_hash("i") & 0xFFFFFFFF

cdef enum:
    MAX_TOKENS = 12     # on each side of the head
    MIN_CLIPPING = 3    # letters of a clipped name, such as "Nat" for "Nathaniel"


cdef inline const StringFacts* spelling(TokenFacts facts, i32 token) noexcept nogil:
    return &facts.strings[facts.tokens[token].form_id]


cdef inline bint is_name_token(TokenFacts facts, EntityWords listed, i32 token) noexcept nogil:
    cdef const Token* own = &facts.tokens[token]
    if own.word_class == c.PROPN or spelling(facts, token).shape >= WITH_DIGITS:
        return True
    if spelling(facts, token).initial and listed.of_word(facts, token).name_word == QUALIFIER:
        return True
    # A capital says nothing at the start of a sentence.
    return (spelling(facts, token).initial != 0 and c.NOUN <= own.word_class <= c.X
            and (own.sentence == facts.tokens[token - 1].sentence or own.role == c.COMPOUND))


cdef inline bint joins(TokenFacts facts, EntityWords listed, i32 token) noexcept nogil:
    # "of", "van" or a hyphen.
    return listed.of_word(facts, token).name_word == JOINER


cdef i32 run_edge(const Mention* mention, TokenFacts facts, EntityWords listed,
                  i32 step) noexcept nogil:
    # The last token of the name, going from its head.
    cdef i32 edge = mention.head, token = mention.head + step
    while mention.start <= token < mention.end and step * (token - mention.head) <= MAX_TOKENS:
        if is_name_token(facts, listed, token):
            edge = token
        elif not joins(facts, listed, token) and not (
                step * (token - edge) == 2 and facts.tokens[token].word_class == c.DET):
            break
        token += step
    return edge


cdef inline bint follows_title(TokenFacts facts, EntityWords listed, i32 token) noexcept nogil:
    # An opening "Miss" is often tagged as a word, and may even be left out of the mention.
    return (token > 0 and TITLE <= listed.of_word(facts, token - 1).name_word <= UNMARRIED_TITLE
            and spelling(facts, token - 1).initial != 0
            and facts.tokens[token - 1].sentence == facts.tokens[token].sentence
            and (token == 1 or facts.tokens[token - 2].sentence != facts.tokens[token].sentence))


cdef inline bint is_the_first(const Token* token) noexcept nogil:
    return token.word == ONE and token.word_class == c.NUM


cdef bint may_be_name(const Mention* mention, TokenFacts facts) noexcept nogil:
    # A tagger takes the last word of "Dunlin Tools" for a common noun.
    return not mention.is_coordinated and (mention.kind == c.NAME_KIND or (
        mention.kind == c.NOUN_KIND and mention.head > mention.start
        and spelling(facts, mention.head).initial != 0
        and facts.tokens[mention.head - 1].word_class == c.PROPN))


cdef bint parse_name(const Mention* mention, TokenFacts facts, EntityWords listed,
                     Name* name) noexcept nogil:
    cdef const EntityWord* entry
    cdef const StringFacts* spelled
    cdef i32 token
    if not may_be_name(mention, facts):
        return False
    memset(name, 0, sizeof(Name))
    name.start = run_edge(mention, facts, listed, -1)
    name.start -= follows_title(facts, listed, name.start)
    name.end = run_edge(mention, facts, listed, 1) + 1
    for token in range(name.start, name.end):
        entry = listed.of_word(facts, token)
        spelled = spelling(facts, token)
        if TITLE <= entry.name_word <= UNMARRIED_TITLE and token + 1 < name.end and not (
                joins(facts, listed, token + 1)):
            # Whatever came before a title describes, as in "former Texas Governor Ann Lee".
            if entry.name_word >= name.title:
                name.address = entry.address
            name.rank = entry.rank
            name.title = max(name.title, entry.name_word)
            name.title_word = facts.tokens[token].word
            name.n_words = name.n_own_words = name.key = name.letters = name.initials = 0
        elif name.n_words and (entry.name_word == SUFFIX or is_the_first(&facts.tokens[token])):
            name.suffix = letters_of(facts, token, 0)
        elif entry.name_word == LEGAL_FORM and name.n_words and token + 1 == name.end:
            pass
        elif is_name_token(facts, listed, token) and name.n_words < MAX_WORDS:
            name.words[name.n_words] = Word(
                facts.tokens[token].word, facts.tokens[token].lemma, spelled.initial, token,
                entry.nickname_of, entry.also_nickname_of, entry.is_nickname,
                is_initial(facts, token), entry.name_word == QUALIFIER)
            name.n_own_words += name.n_own_words == name.n_words and not (
                name.n_words and facts.tokens[token - 1].word == OF)
            name.n_words += 1
            name.key += mixed(facts.tokens[token].word)
            name.letters = letters_of(facts, token, name.letters)
            if spelled.initial:
                name.initials = with_initial(facts, token, name.initials)
    if name.n_words and is_description(mention, name, facts, listed):
        return False
    if name.n_words == 1:
        name.initials = 0
        name.acronym = name.letters if spelling(facts, name.words[0].token).capitals else 0
    return name.n_words > 0


cdef inline bint is_description(const Mention* mention, const Name* name, TokenFacts facts,
                                EntityWords listed) noexcept nogil:
    # "The Prime Minister" and "a Methodist" have capitals, but may be anyone.
    cdef int kind = listed.of_word(facts, mention.core).name_word
    if TITLE <= kind <= UNMARRIED_TITLE and mention.core == mention.head:
        return True
    cdef i32 determiner = facts.tokens[mention.head].children[<int>c.DETERMINER]
    if mention.start <= determiner < name.start and not facts.features(determiner).is_definite:
        return True
    return mention.possessor and facts.tokens[mention.start].word_class == c.PRON


cdef inline Entry entry_of(TokenFacts facts, i32 token) noexcept nogil:
    return (<Lexicon>facts.lexicon).entries[facts.tokens[token].form_id]


cdef inline const u8* text_of(TokenFacts facts, i32 token) noexcept nogil:
    return (<Lexicon>facts.lexicon).text + entry_of(facts, token).offset


cdef inline bint is_initial(TokenFacts facts, i32 token) noexcept nogil:
    cdef Py_ssize_t length = entry_of(facts, token).length
    return spelling(facts, token).initial != 0 and (
        length == 1 or length <= 3 and text_of(facts, token)[length - 1] == c"." and (
            length == 2 or text_of(facts, token)[0] >= 0x80))


cdef u32 letters_of(TokenFacts facts, i32 token, u32 state) noexcept nogil:
    # A running hash that passes over ASCII case, full stops and underscores.
    cdef const u8* text = text_of(facts, token)
    cdef Py_ssize_t position
    for position in range(entry_of(facts, token).length):
        if text[position] != c"." and text[position] != c"_":
            state = mixed(state + (text[position] | 32))
    return state


cdef inline u32 with_initial(TokenFacts facts, i32 token, u32 state) noexcept nogil:
    # The same hash, of the first letter alone.
    cdef const u8* text = text_of(facts, token)
    cdef Py_ssize_t position
    for position in range(entry_of(facts, token).length):
        if position and text[position] & 0xC0 != 0x80:
            break
        state = mixed(state + (text[position] | 32))
    return state


cdef inline Py_ssize_t common_bytes(TokenFacts facts, i32 first, i32 second) noexcept nogil:
    cdef const u8* one = text_of(facts, first)
    cdef const u8* other = text_of(facts, second)
    cdef Py_ssize_t count = 0
    cdef Py_ssize_t limit = min(entry_of(facts, first).length, entry_of(facts, second).length)
    while count < limit and one[count] == other[count]:
        count += 1
    return count


cdef bint is_same_word(const Word* first, const Word* second, TokenFacts facts) noexcept nogil:
    if first.hash == second.hash or first.lemma == second.lemma:
        return True
    if first.initial != second.initial or text_of(facts, first.token)[0] < 0x80:
        return False
    # Languages in other alphabets inflect names, and a lemmatiser seldom knows them.
    cdef Py_ssize_t common = common_bytes(facts, first.token, second.token)
    return common >= max(6, min(entry_of(facts, first.token).length,
                                entry_of(facts, second.token).length) - 4)


cdef bint is_nickname(const Word* nick, const Word* given, bint may_clip, TokenFacts facts,
                      KnownWords known) noexcept nogil:
    if known is not None and known.is_nickname(nick.hash, given.hash):
        return True
    if nick.is_nickname and given.nickname_of and not given.is_nickname and (
            given.nickname_of == nick.nickname_of or given.nickname_of == nick.also_nickname_of):
        return True
    cdef Py_ssize_t length = entry_of(facts, nick.token).length
    return (may_clip and MIN_CLIPPING <= length <= entry_of(facts, given.token).length - 3
            and common_bytes(facts, nick.token, given.token) == length)


cdef int is_form_of(const Name* shorter, const Name* full, TokenFacts facts,
                    KnownWords known) noexcept nogil:
    cdef const Word* word
    cdef const Word* other
    cdef i32 own, place, n_abbreviated = 0, n_initials = 0
    cdef u32 used = 0
    if shorter.n_words > full.n_words:
        return 0
    if shorter.n_words == 1 and (
            shorter.letters == full.letters or shorter.acronym == full.initials != 0):
        return 1 if full.n_words == 1 else 2
    # Only a person's first name is clipped, and a person's name is flat.
    cdef bint may_clip = facts.tokens[full.words[0].token].children[<int>c.FLAT] >= 0
    for own in range(shorter.n_words):
        word = &shorter.words[own]
        for place in range(full.n_words):
            other = &full.words[place]
            if not used >> place & 1 and is_same_word(word, other, facts):
                break
        else:
            for place in range(full.n_words):
                other = &full.words[place]
                if used >> place & 1:
                    continue
                if word.is_initial and word.initial == other.initial:
                    n_initials += 1
                    break
                if own == place == 0 and is_nickname(word, other, may_clip, facts, known):
                    n_abbreviated += 1
                    break
            else:
                return 0
        used |= 1U << place
    # "Sudan" is not short for "South Sudan".
    if n_initials == shorter.n_words or used == 2 == full.n_words and full.words[0].is_qualifier:
        return 0
    return 2 if n_abbreviated else 1
