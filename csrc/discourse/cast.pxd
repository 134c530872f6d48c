from corefx._core.base.types cimport i32, u32
from corefx._core.document.lexicon cimport Lexicon


cdef enum:
    MAX_NAME_WORDS = 6
    MAX_CAST = 96


cdef struct Name:
    u32[MAX_NAME_WORDS] words   # folded hashes, without titles
    i32 size
    u32 title                   # the last one
    u32 cues                    # of all its words together


cdef struct Cast:
    # The names of the parties to a talk. One party may have several.
    Name[MAX_CAST] names
    u32[MAX_CAST] parties
    i32 size


# Adds the words of a string of the lexicon to a name, which starts as zeros.
cdef void extend_name(Name* name, Lexicon lexicon, i32 string) noexcept nogil
cdef Name name_of(Lexicon lexicon, i32 string) noexcept nogil
# Whether `part` may be short for `whole`, as "Dr. Li" and "Ada" are for "Ada Li".
cdef bint is_short_for(const Name* part, const Name* whole) noexcept nogil
# The one party with a name that this is short for or, if `may_be_longer`, the reverse. Or 0.
cdef u32 find_party(const Cast* cast, const Name* name, bint may_be_longer) noexcept nogil
# Does nothing if the cast is full or has the entry.
cdef void add_name(Cast* cast, const Name* name, u32 party) noexcept nogil
