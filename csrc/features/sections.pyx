"""The attributes that come from headings: sections, and the topics that they open with."""

from libc.string cimport memset

from corefx._core.base.types cimport u32
from corefx._core.discourse.cues cimport ABSTRACT_ENDING, ASPECT, CLASS, FIELD, cues_of, word_hash
from corefx._core.document.flags cimport HEADING, layout_of
from corefx._core.document.lexicon cimport Entry, Lexicon, hash_folded
from corefx._core.text cimport categories as c
from corefx._core.text.tokenfacts cimport Token


cdef enum:
    N_LEVELS = 6
    MAX_OPENING = 12    # mentions

cdef u32 THIS = word_hash("this")


cdef struct Outline:
    i32[N_LEVELS] topics    # the mention that each heading above names, or -1
    i32 level               # of the last heading, from 0
    i32 section
    i32 first               # the section's first mention after its heading


cdef void add_sections(Mention* mentions, i32 count, TokenFacts facts) noexcept nogil:
    cdef const Token* tokens = facts.tokens
    cdef Outline outline
    cdef Mention* mention
    cdef i32 index, token = 0, sentence = -1
    memset(&outline, 0xFF, sizeof(Outline))
    outline.section = 0
    for index in range(count):
        mention = &mentions[index]
        while token <= mention.start:
            if layout_of(tokens[token].flags) >= HEADING and tokens[token].sentence != sentence:
                sentence = tokens[token].sentence
                open_section(&outline, mentions, layout_of(tokens[token].flags) - HEADING, index)
            token += 1
        if not outline.section:
            continue
        mention.speech.section = outline.section
        mention.speech.home_section = outline.section
        if mention.sentence != sentence:
            add_topic(&outline, mentions, index, facts)
            continue
        outline.first = index + 1
        if outline.topics[outline.level] < 0 and names_topic(mention, tokens):
            mention.speech.is_heading = True
            if not is_aspect(&outline, mention, facts):
                outline.topics[outline.level] = index
                mention.speech.topic = mention.text
    if outline.section:
        # What stands above the first heading is a section too.
        for index in range(count):
            mentions[index].speech.home_section = mentions[index].speech.home_section or (
                -1 if not mentions[index].speech.section else 0)


cdef void open_section(Outline* outline, Mention* mentions, i32 level, i32 first) noexcept nogil:
    cdef i32 lower
    level = min(level, N_LEVELS - 1)
    if 0 <= outline.level < level and outline.topics[outline.level] >= 0:
        mentions[outline.topics[outline.level]].speech.home_section = 0
    for lower in range(level, N_LEVELS):
        outline.topics[lower] = -1
    outline.level = level
    outline.section += 1
    outline.first = first


cdef inline bint names_topic(const Mention* mention, const Token* tokens) noexcept nogil:
    return not mention.is_pronoun and layout_of(tokens[mention.head].flags) >= HEADING


cdef bint is_aspect(const Outline* outline, const Mention* heading,
                    TokenFacts facts) noexcept nogil:
    # Whether it names a side of the topic above it: "History", or an abstract noun like "Pricing".
    cdef i32 level
    if heading.form == c.NAME and heading.core > heading.head:
        return False
    if cues_of(heading.core_word) & (ASPECT | FIELD):
        return True
    for level in range(outline.level):
        if outline.topics[level] >= 0:
            return has_abstract_ending(<Lexicon>facts.lexicon, facts.tokens[heading.core].form_id)
    return False


cdef bint has_abstract_ending(Lexicon lexicon, i32 string) noexcept nogil:
    cdef Py_ssize_t length = lexicon.entries[string].length
    return length > 6 and cues_of(<u32>hash_folded(
        lexicon.text + lexicon.entries[string].offset + length - 3, 3)) & ABSTRACT_ENDING


cdef bint agrees(const Mention* noun, const Mention* anaphor) noexcept nogil:
    cdef bint is_gendered = noun.referent in (c.MAN, c.WOMAN, c.HE, c.SHE)
    if noun.person != 3 or (noun.number == c.PLURAL) != (anaphor.number == c.PLURAL):
        return False
    if anaphor.form == c.HE or anaphor.form == c.SHE:
        if is_gendered:
            return (noun.referent in (c.MAN, c.HE)) == (anaphor.form == c.HE)
        return noun.referent in (c.NAMED_PERSON, c.UNKNOWN_NAME, c.PERSON)
    # Products are given people's names, so only a title or the like keeps "it" from a heading.
    return anaphor.form != c.IT or not is_gendered or noun.speech.is_heading and not noun.gender


cdef inline bint is_capitalized(const Mention* heading, TokenFacts facts) noexcept nogil:
    # Beyond its first word.
    return heading.core > heading.start and (
        facts.strings[facts.tokens[heading.core].form_id].initial)


cdef inline bint ends_in_s(TokenFacts facts, i32 token) noexcept nogil:
    # The tagger takes many a plural in a heading for a name.
    cdef const Entry* entry = &(<Lexicon>facts.lexicon).entries[facts.tokens[token].form_id]
    return entry.length and (<Lexicon>facts.lexicon).text[entry.offset + entry.length - 1] == c"s"


cdef void add_topic(const Outline* outline, Mention* mentions, i32 index,
                    TokenFacts facts) noexcept nogil:
    cdef Mention* mention = &mentions[index]
    cdef bint is_pronoun = c.HE <= mention.form <= c.THEY
    cdef i32 level, earlier, topic = -1
    if not is_pronoun and not (mention.form == c.DEFINITE and cues_of(mention.core_lemma) & CLASS
                               and mention.end == mention.start + 2 and not mention.possessor):
        return
    for level in range(outline.level, -1, -1):
        if outline.topics[level] >= 0 and (
                agrees(&mentions[outline.topics[level]], mention) or mention.form == c.THEY
                and ends_in_s(facts, mentions[outline.topics[level]].core)):
            topic = outline.topics[level]
            break
    # Under "Early life", with no name above it, "she" has to come from an earlier section.
    if is_pronoun and (topic >= 0 or outline.topics[outline.level] >= 0):
        mention.speech.confined_to = outline.section
    if topic < 0 or index - outline.first > MAX_OPENING:
        return
    for earlier in range(outline.first, index):
        if mentions[earlier].key == mentions[topic].key:
            continue
        if agrees(&mentions[earlier], mention) and (
                mentions[earlier].role == c.SUBJECT
                or mentions[earlier].role == c.OBJECT and is_pronoun):
            return
    if is_pronoun or mention.determiner == THIS:
        mention.speech.topic_at = mentions[topic].head_at
    elif mentions[topic].names or is_capitalized(&mentions[topic], facts):
        mention.speech.likely_topic_at = mentions[topic].head_at
        if topic == outline.topics[outline.level]:
            mention.speech.confined_to = outline.section
