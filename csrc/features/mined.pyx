"""The attributes that come from mined word knowledge."""

cimport cython
from libc.string cimport memcpy

from corefx._core.base.types cimport i32
from corefx._core.features.records cimport plain_referent
from corefx._core.features.shapes cimport DIMENSIONS, Vector
from corefx._core.text cimport categories as c


cdef enum:
    # One bit of evidence, in the steps of WordKnowledge.traits.
    GENDER_MARGIN = 24
    # Surnames lean to "he" in mined text, though less than men's first names do.
    SURNAME_MARGIN = 45


@cython.final
cdef class KnownWords:
    """A WordKnowledge, indexed for the kernels."""

    def __init__(self, words):
        self.index = KeyIndex(words.hashes)
        self.vectors = words.vectors
        self.traits = words.traits
        self.classes = words.classes
        if self.vectors.shape[1] != DIMENSIONS:
            raise ValueError(f"word vectors must have {DIMENSIONS} dimensions")


cdef inline i32 word_row(KnownWords known, TokenFacts facts, i32 token) noexcept nogil:
    return known.index.find(facts.strings[facts.tokens[token].form_id].folded)


cdef void add_knowledge(Mention* mention, TokenFacts facts, KnownWords known) noexcept nogil:
    cdef i32 head = word_row(known, facts, mention.head)
    cdef i32 core = word_row(known, facts, mention.core)
    cdef i32 governor = word_row(known, facts, mention.governor)
    # The head of "Ada Lovelace" is the first name, which tells the gender.
    cdef int he = known.traits[head, 0], she = known.traits[head, 1], it = known.traits[head, 2]
    mention.mined.coarse_class = known.classes[core, 0]
    mention.mined.middle_class = known.classes[core, 1]
    mention.mined.fine_class = known.classes[core, 2]
    mention.mined.head_class = known.classes[head, 1]
    mention.mined.governor_class = known.classes[governor, 1]
    mention.mined.he_level = (he + 128) >> 4
    mention.mined.she_level = (she + 128) >> 4
    mention.mined.it_level = (it + 128) >> 4
    mention.mined.they_level = (known.traits[head, 3] + 128) >> 4
    if mention.form == c.NAME and not mention.gender:
        mention.likely_gender = (c.MALE if he > max(she, it) + GENDER_MARGIN
                                 else c.FEMALE if she > max(he, it) + GENDER_MARGIN else 0)
    memcpy(&mention.mined.core_vector, &known.vectors[core, 0], sizeof(Vector))
    if head and plain_referent(mention) == c.UNKNOWN_NAME:
        mention.referent = (c.NAMED_THING if it > max(he, she)
                            else c.WOMAN if she > he + GENDER_MARGIN
                            else c.MAN if he > she + SURNAME_MARGIN else c.NAMED_PERSON)
    elif plain_referent(mention) == c.THING and max(he, she) > it:
        mention.referent = c.PERSON
