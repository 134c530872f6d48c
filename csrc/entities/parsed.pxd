cimport cython

from corefx._core.base.types cimport i32, i64, u8
from corefx._core.document.batch cimport Doc


@cython.final
cdef class ParsedText:
    cdef Doc doc                    # only its columns, flags and three counts are set
    cdef object owner               # keeps the columns alive
    cdef const char* characters     # all strings, as UTF-8
    cdef i64* edges                 # where each starts in those, and the last one ends
    cdef readonly str text
    cdef tuple type_names
    cdef object parts               # the discontinuous mentions
    cdef list strings               # by id, None until first needed
    cdef list lowered               # likewise: in lower case, with straight apostrophes
    cdef list base_relations        # likewise: without the subtype
    cdef set inner_forms            # the spellings within sentences, once a name needs them
    cdef i32* first_child           # by token, or -1
    cdef i32* next_sibling
    cdef i32* headed                # the narrowest mention that a token heads, or -1
    cdef u8* opens_sentence         # n_tokens + 1 of them

    # Each string is "" for a token outside the text.
    cdef str form(self, i32 token)
    cdef str word(self, i32 token)
    cdef str tag(self, i32 token)
    cdef str full_relation(self, i32 token)
    cpdef str relation(self, i32 token)
    cpdef str lemma(self, i32 token)
    cpdef str space_before(self, i32 token)
    cpdef str quote(self, i32 start, i32 stop)
    cpdef bint is_plural(self, i32 token) except -1
    cpdef bint starts_sentence(self, i32 token) noexcept
    cpdef i32 mention_at(self, i32 token) noexcept
    cpdef str type(self, i32 mention)
    cdef list dependents(self, i32 token, str relation)
    # Whether a token is these ASCII letters, in any case. It makes no string.
    cdef bint is_word(self, i32 token, const char* word) noexcept
    cdef bint opens_in_lower_case(self, i32 token) noexcept     # likewise
    cdef str string(self, i32 index)
    cdef i32 checked(self, i32 mention) except -1
    cdef int index(self, const i32* lengths, i32 n_strings) except -1
