from corefx._core.base.arena cimport Arena
from corefx._core.base.types cimport i32, u8, u32, u64
from corefx._core.document.batch cimport Doc
from corefx._core.entities.counters cimport Counters, find_cell
from corefx._core.entities.names cimport Table
from corefx._core.entities.parsing cimport Name
from corefx._core.features.mined cimport KnownWords
from corefx._core.features.records cimport Mention
from corefx._core.text cimport categories as c
from corefx._core.text.tokenfacts cimport TokenFacts


cdef enum:
    PRONOUN_REACH = 6   # mentions

cdef enum Certainty:
    GUESSED = 1
    LIKELY
    STATED

cdef enum Relation:
    # What the shorter of two names is to the fuller.
    UNRELATED
    SAME_GIVEN          # "Ada" to "Aunt Ada"
    SAME_SURNAME        # "Li" to "Dr. Li"
    SAME_WORDS          # "Ada Li" to "Dr. Ada Li"
    GIVEN_OF
    SURNAME_OF
    NICKNAME_OF
    PART_OF             # a middle name, or a word that is a surname in one and given in the other
    SHORT_FOR           # "Ada Li" to "Ada M. Li"
    APPOSED_TO
    EQUATED_WITH        # "Ada Li is Nightjar"
    ALIAS_OF
    LISTED_WITH
    N_RELATIONS


cdef struct Variant:
    # One way in which a document names someone: a title and some words.
    i32 words           # its entry in the table of names, or -1 for a listed description
    i32 next            # the next variant with those words, or -1
    i32 listed          # the user's entity from 1; minus the gazetteer's row if it has several
    u32 given           # 0 if it has none
    u32 surname
    u32 suffix
    u8 n_words
    u8 address          # an Address
    u8 rank             # the same for forms of one rank
    u8 has_article
    u8 is_person
    u8 is_doubtful      # its first word may be a common one that opens a sentence
    u8 gender
    u8 certainty        # of the gender

    # Counts of its mentions
    i32 count
    i32 n_called        # as a vocative
    i32 n_speaking      # as the subject of a quotation's tag
    i32 person_levels   # the sum of theirs
    i32[3] votes        # by Gender: the pronouns that follow it
    i32 with_words      # of all people's variants with its words
    i32 namesakes       # of the longer names that it may stand for


cdef struct Tie:
    # What is known of two variants. If they are related, `shorter` may stand for `fuller`.
    i32 shorter
    i32 fuller
    u8 relation
    u8 joins_given      # they have the same given name, or forms of it
    u8 joins_surname
    i32 near            # times that one is named soon after the other
    i32 alike           # ... and both or neither are in quotations
    i32 narrated        # ... and neither is
    i32 in_sentence     # ... in its sentence
    i32 apart           # ... as another person of its clause, or in its speech
    i32 answered        # times that one is called and the other is the narration's nearest name


cdef struct Census:
    Variant* variants
    i32 n_variants
    i32 n_named         # mentions of people and of listed entities
    i32* variant_of     # by mention, or -1
    u8* vote_of         # by mention: the Gender of the pronoun that follows it
    Tie* ties           # from 1; ties.pyx sets them
    i32 n_ties
    i32 max_ties
    Counters tie_numbers
    bint is_formal      # many of its names have "Mr.", "Mrs." or "Miss"


cdef int take_census(Census* census, const Doc* doc, const Mention* mentions, const Table* table,
                     TokenFacts facts, KnownWords known, Arena scratch) except -1 nogil
cdef bint is_common_word(const Name* name, TokenFacts facts, KnownWords known) noexcept nogil


cdef inline bint is_called(const Mention* mention) noexcept nogil:
    return mention.speech.part == c.ADDRESSED + c.QUOTED


cdef inline u64 pair_key(i32 one, i32 other) noexcept nogil:
    return <u64>max(one, other) << 32 | <u64>min(one, other)


cdef inline i32 find_tie(const Census* census, i32 one, i32 other) noexcept nogil:
    return find_cell(&census.tie_numbers, pair_key(one, other))
