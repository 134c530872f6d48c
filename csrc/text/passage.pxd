cimport cython

from corefx._core.base.types cimport i32, u8, u32
from corefx._core.document.characters cimport folded
from corefx._core.document.lexicon cimport Lexicon


cdef enum:  # kinds of character
    SPACE = 1
    NEWLINE = 2
    LOWER = 4
    UPPER = 8
    CASELESS = 16
    DIGIT = 32
    MARK = 64  # belongs to the character before it
    SYMBOL = 128
    BLANK = SPACE | NEWLINE
    LETTER = LOWER | UPPER | CASELESS
    ALPHANUMERIC = LETTER | DIGIT

cdef enum:
    MAX_LISTED_LENGTH = 10
    MAX_PARTS = 3

cdef enum:  # roles of a listed word
    TITLE = 1
    ABBREVIATION = 2
    NUMBERED = 4
    OPENER = 8
    PREFIX = 16
    CLITIC = 32
    SAYING = 64


@cython.final
cdef class TokenLists:
    cdef Lexicon words
    cdef u8[::1] roles
    cdef u8[::1] first_part  # the length of a fused word's first part
    cdef u8[::1] last_part   # the length of the enclitic in a word's listed end
    cdef Lexicon contractions
    cdef Lexicon contracted  # their words
    cdef i32[:, ::1] parts   # of each contraction: ids in `contracted`, then 0
    cdef bint has_enclitics, joins_hyphens, has_decimal_comma


cdef class Passage:
    # Outside the text there are line ends.
    cdef const u32* text
    cdef Py_ssize_t size
    cdef TokenLists lists
    cdef u8* kinds      # by code point; 0 until `classify` has met it

    cdef u8 classify(self, Py_UCS4 character) noexcept with gil
    # The id in the word lists, or 0.
    cdef i32 listed(self, Py_ssize_t start, Py_ssize_t end) noexcept nogil

    @cython.final
    cdef inline u8 kind_of(self, u32 point) noexcept nogil:
        if point > 0x10FFFF:
            return SYMBOL
        if not self.kinds[point]:
            self.kinds[point] = self.classify(<Py_UCS4>point)
        return self.kinds[point]

    @cython.final
    cdef inline Py_UCS4 at(self, Py_ssize_t position) noexcept nogil:
        return <Py_UCS4>(self.text[position] if 0 <= position < self.size else 10)

    @cython.final
    cdef inline u8 kind(self, Py_ssize_t position) noexcept nogil:
        return self.kind_of(<u32>self.at(position))

    @cython.final
    cdef inline Py_ssize_t skip(self, Py_ssize_t position, u8 wanted) noexcept nogil:
        while position < self.size and self.kind_of(self.text[position]) & wanted:
            position += 1
        return position

    @cython.final
    cdef inline bint reads(self, Py_ssize_t position, const char* expected) noexcept nogil:
        while expected[0] and folded(<u32>self.at(position)) == <u32>expected[0]:
            position += 1
            expected += 1
        return not expected[0]

    @cython.final
    cdef inline Py_ssize_t count_lines(self, Py_ssize_t start, Py_ssize_t end) noexcept nogil:
        cdef Py_ssize_t position, count = 0
        for position in range(start, end):
            if self.kind(position) == NEWLINE and not self.reads(position, b"\r\n"):
                count += 1 + (self.at(position) in "\f\u2029")
        return count

    @cython.final
    cdef inline u8 role(self, Py_ssize_t start, Py_ssize_t end) noexcept nogil:
        return self.lists.roles[self.listed(start, end)]


cdef inline bint is_terminal(Py_UCS4 character) noexcept nogil:
    return character in ".!?…。！？।؟"
