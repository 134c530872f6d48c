cimport cython

from corefx._core.base.keyindex cimport KeyIndex
from corefx._core.base.types cimport i16, i32, u8
from corefx._core.text.tokenfacts cimport TokenFacts


cpdef enum NameWord:
    TITLE = 1       # "Dr.", "Senator"
    MALE_TITLE
    FEMALE_TITLE
    MARRIED_TITLE
    UNMARRIED_TITLE
    SUFFIX
    LEGAL_FORM
    JOINER          # "of", "&" and particles such as "van"
    ALIAS_CUE       # "born", "aka"
    QUALIFIER       # "New", "West": it makes another place of a name
    LOOSE_CUE       # "or", "now": it stands between the names of two people too

cpdef enum Address:
    # The sort of title before a name.
    PLAIN
    MISTER
    MISSUS
    MISS
    HONORIFIC       # "Lady", "Ms."
    FAMILIAR        # one that goes with a given name: "Aunt", "Sir"
    RANK            # or an office

cpdef enum Usage:
    # Bits.
    WEATHER_VERB = 1
    WEATHER_OR_TIME = 2     # a predicate
    CLAUSE_VERB = 4         # it seems that
    INFINITIVE_VERB = 8     # it takes time to
    OBJECT_VERB = 16        # find it odd that
    CLAUSE_OPENER = 32
    INFINITIVE_MARK = 64
    FREE_PREPOSITION = 128  # its object may be the subject: "she took it with her"
    SUBJECT_CONTROL = 256   # promise
    RELATIVE_PRONOUN = 512
    EQUATES = 1024          # "become", "as"
    MEASURE = 2048


cdef struct EntityWord:
    i16 usage
    i16 nickname_of     # a nickname's and its given names' group, from 1
    i16 also_nickname_of
    u8 is_nickname
    u8 name_word
    u8 address
    u8 rank             # from 1, for a rank that excludes the others
    u8 contrast_set     # modifiers of one set, but different members, tell things apart
    u8 contrast_member


@cython.final
cdef class EntityWords:
    cdef KeyIndex index
    cdef const EntityWord[::1] rows

    cdef inline const EntityWord* of_word(self, TokenFacts facts, i32 token) noexcept nogil:
        return &self.rows[self.index.find(facts.strings[facts.tokens[token].form_id].folded)]

    cdef inline const EntityWord* of_lemma(self, TokenFacts facts, i32 token) noexcept nogil:
        return &self.rows[self.index.find(facts.strings[facts.tokens[token].lemma_id].folded)]
