from corefx._core.base.arena cimport Arena
from corefx._core.base.types cimport i32, u8, u32
from corefx._core.entities.lists cimport EntityWords
from corefx._core.entities.parsing cimport Name
from corefx._core.features.mined cimport KnownWords
from corefx._core.features.records cimport Mention
from corefx._core.text.tokenfacts cimport TokenFacts


cdef struct Title:
    # See Name.
    u8 kind
    u8 address
    u8 rank
    i32 end


cdef struct Wording:
    # The words of a name, under any title.
    Name name
    i32[24] fuller      # MAX_FULLER: the wordings that it is a form of
    i32 n_fuller
    u32 abbreviates     # a bit for each of those that it is a nickname or an acronym of
    i32 alias           # its parent in the union-find forest
    i32 alias_of        # the wording that the text gives it as an alias of, or -1
    i32 seen_by         # the last wording that was compared with it
    u8 is_alias
    u8 is_sure_alias    # by a word such as "born"
    u8 stands_alone     # some mention of it is no part of a longer name, before any that is
    u8 is_part
    u8 is_personal
    u8 genders          # a bit for each that a mention of it has


cdef struct Posting:
    u32 key
    i32 wording
    i32 previous        # the posting before it with this key, or 0


cdef struct Table:
    i32 n_names         # mentions that may be names
    Wording* wordings
    i32 n_wordings
    i32* wording_of     # by mention, or -1
    Title* titles       # by mention
    Posting* postings
    i32 n_postings
    i32* latest         # open addressing, from a key to its last posting
    u32 mask


# Sets the attributes of names, and gives each name what its fuller forms say of its gender.
cdef int resolve_names(Table* table, Mention* mentions, i32 count, TokenFacts facts,
                       EntityWords words, KnownWords known, Arena scratch) except -1 nogil
# The wording that stands for one and its stated aliases.
cdef i32 root_of(Table* table, i32 wording) noexcept nogil
cdef void set_gender(Mention* mention, int gender, bint is_known) noexcept nogil
