# What the tokenizer and the word shapes need to know of a code point.

from corefx._core.base.types cimport u32


cdef extern from "Python.h":
    bint Py_UNICODE_ISALPHA(Py_UCS4 character) noexcept nogil
    bint Py_UNICODE_ISDIGIT(Py_UCS4 character) noexcept nogil
    bint Py_UNICODE_ISUPPER(Py_UCS4 character) noexcept nogil
    Py_UCS4 Py_UNICODE_TOLOWER(Py_UCS4 character) noexcept nogil


cdef inline u32 folded(u32 point) noexcept nogil:
    # Lower case, with a straight apostrophe.
    if point < 0x80:
        return point + 32 if c'A' <= point <= c'Z' else point
    return c"'" if point == 0x2019 else <u32>Py_UNICODE_TOLOWER(<Py_UCS4>point)
