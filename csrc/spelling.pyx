"""What the letters of each string in a lexicon say about it."""

from corefx._core.hashing cimport combine, scramble
from corefx._core.lexicon cimport Lexicon, read_utf8
from corefx._core.types cimport i32, i64, u8, u64

import numpy as np


cdef extern from "Python.h":
    Py_UCS4 Py_UNICODE_TOLOWER(Py_UCS4 character) noexcept nogil
    bint Py_UNICODE_ISUPPER(Py_UCS4 character) noexcept nogil
    bint Py_UNICODE_ISDIGIT(Py_UCS4 character) noexcept nogil


cdef enum:
    STEM_LENGTH = 5


def spell(Lexicon lexicon not None):
    """Five rows with a column a string: stem, ending, shape, initial and capitals.

    The initial is a hash of a capital first letter. Capitals is the sum of such hashes over an
    upper-case word, so it equals the sum of the initials of the words that it abbreviates.
    """
    result = np.zeros((5, lexicon.size), dtype=np.uint64)
    cdef u64[:, ::1] out = result
    cdef i32 index
    cdef i64 length, n_capitals, n_digits, n_dots
    cdef Py_ssize_t position
    cdef const u8* text
    cdef Py_UCS4 character
    cdef u64 letter, stem, ending, capitals
    for index in range(1, lexicon.size):
        text = lexicon.text + lexicon.entries[index].offset
        position = length = n_capitals = n_digits = n_dots = stem = ending = capitals = 0
        while position < lexicon.entries[index].length:
            character = read_utf8(text, &position)
            letter = <u64>Py_UNICODE_TOLOWER(character)
            if length < STEM_LENGTH:
                stem = combine(stem, letter)
            # Three code points of 21 bits each.
            ending = ((ending << 21) | letter) & 0x7FFFFFFFFFFFFFFFULL
            if Py_UNICODE_ISUPPER(character):
                capitals += scramble(letter)
                n_capitals += 1
                if length == 0:
                    out[3, index] = scramble(letter)
            n_digits += Py_UNICODE_ISDIGIT(character)
            n_dots += character == u"."
            length += 1
        out[0, index], out[1, index] = stem, ending
        if n_digits:
            out[2, index] = 4 + min(length, 5) if n_digits == length else 4
        elif n_capitals > 1 and n_capitals + n_dots == length:
            out[2, index], out[4, index] = 3, capitals
        else:
            out[2, index] = 2 if out[3, index] else 1
    return result.view(np.int64)
