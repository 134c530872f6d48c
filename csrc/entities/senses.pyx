"""Telling when a word that names a person of the document is used for a month or a place."""

from corefx._core.base.hashing cimport scramble
from corefx._core.base.types cimport i8, u32, u64
from corefx._core.discourse.cues cimport word_hash
from corefx._core.features.mined_usages cimport MAX_CONTEXT_KEYS, context_keys
from corefx._core.knowledge cimport semantics as s
from corefx._core.text cimport categories as c

cdef enum:
    # Log2 odds of a place against a person, in eighths.
    MIN_CONTEXT_LEAD = 4
    MIN_LEAD = 16       # with the name's own

cdef u32 APRIL = word_hash("april"), MAY = word_hash("may"), JUNE = word_hash("june")
cdef u32 AUGUST = word_hash("august"), IN = word_hash("in"), SINCE = word_hash("since")
cdef u32 UNTIL = word_hash("until"), DURING = word_hash("during"), LAST = word_hash("last")
cdef u32 NEXT = word_hash("next"), EARLY = word_hash("early"), LATE = word_hash("late")


cdef bint is_month(const Token* tokens, int token) noexcept nogil:
    cdef const Token* own = &tokens[token]
    if own.word not in (APRIL, MAY, JUNE, AUGUST) or own.role in (c.SUBJECT, c.POSSESSOR):
        return False
    if own[-1].word_class == c.NUM or own[1].word_class == c.NUM and own.role != c.OBJECT:
        return True
    return own[-1].word in (IN, SINCE, UNTIL, DURING, LAST, NEXT, EARLY, LATE)


cdef inline int place_lead(KnownWords known, u64 key) noexcept nogil:
    cdef const i8* weights = &known.weights[known.usages.find(scramble(key)), 0]
    return max(weights[<int>s.SETTLEMENT], weights[<int>s.REGION]) - weights[<int>s.HUMAN]


cdef bint is_place(const Mention* mention, KnownWords known) noexcept nogil:
    cdef u64[MAX_CONTEXT_KEYS] keys
    cdef int index, lead = 0
    if known is None or not known.has_semantics or not mention.preposition:
        return False
    for index in range(context_keys(mention, keys)):
        lead += place_lead(known, keys[index])
    return lead >= MIN_CONTEXT_LEAD and (
        lead + place_lead(known, s.joined(s.AS_NAME, mention.core_word)) >= MIN_LEAD)
