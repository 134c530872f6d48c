from corefx._core.features.mined cimport KnownWords
from corefx._core.features.records cimport Mention
from corefx._core.text.tokenfacts cimport Token


# Whether a word is the May of "in May" or "3 May".
cdef bint is_month(const Token* tokens, int token) noexcept nogil
# Whether a name of one word is a place's, and stands where a person's would not: "flew to Paris".
cdef bint is_place(const Mention* mention, KnownWords known) noexcept nogil
