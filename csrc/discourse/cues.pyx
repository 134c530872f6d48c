"""The word lists of the discourse stage, in one table with open addressing."""

from libc.string cimport strlen

from corefx._core.base.types cimport u8
from corefx._core.document.lexicon cimport hash_folded

from corefx.text.english import discourse as english

cdef enum:
    N_SLOTS = 4096

cdef u32[N_SLOTS] WORDS, CUES


cdef inline u32 slot_of(u32 word) noexcept nogil:
    cdef u32 slot = word % N_SLOTS
    while CUES[slot] and WORDS[slot] != word:
        slot = (slot + 1) % N_SLOTS
    return slot


cdef u32 cues_of(u32 word) noexcept nogil:
    return CUES[slot_of(word)]


cdef u32 word_hash(const char* word) noexcept nogil:
    return <u32>hash_folded(<const u8*>word, strlen(word))


cdef add(u32 cue, str words):
    cdef u32 key, slot
    if cue & TITLE:
        words += " " + ". ".join(words.split()) + "."
    for word in words.encode().split():
        key = word_hash(word)
        slot = slot_of(key)
        WORDS[slot] = key
        CUES[slot] |= cue


add(FIELD, english.FIELDS)
add(SENDER_KEY, english.SENDER_KEYS)
add(RECIPIENT_KEY, english.RECIPIENT_KEYS)
add(COPY_KEY, english.COPY_KEYS)
add(OTHER_KEY, english.OTHER_KEYS)
add(GREETING, english.GREETINGS)
add(CLOSING, english.CLOSINGS)
add(COURTESY, english.COURTESIES)
add(MALE_TITLE, english.MALE_TITLES)
add(FEMALE_TITLE, english.FEMALE_TITLES)
add(OTHER_TITLE, english.OTHER_TITLES)
add(ROLE, english.ROLES)
add(PARTICLE, english.PARTICLES)
add(GROUP, english.GROUPS)
add(DAY_PART, english.DAY_PARTS)
add(DATE, english.DATES)
add(FIRST_PERSON, english.FIRST_PERSON)
add(SECOND_PERSON, english.SECOND_PERSON)
add(TALK, english.TALK)
add(FUNCTION_WORD, english.FUNCTION_WORDS)
add(ASPECT, english.ASPECTS)
add(ABSTRACT_ENDING, english.ABSTRACT_ENDINGS)
add(CLASS, english.CLASSES)
add(ADDRESSING_VERB, english.ADDRESSING_VERBS)
add(FACING_VERB, english.FACING_VERBS)
add(TOWARDS, english.TOWARDS)
add(REPLYING_VERB, english.REPLYING_VERBS)
add(CONTINUING_VERB, english.CONTINUING_VERBS)
add(THINKING_VERB, english.THINKING_VERBS)
add(RELATIVE, english.RELATIVES)
add(VOICE, english.VOICES)
