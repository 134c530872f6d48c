"""The user's entities: a hashed trie of their names, and where a document uses them.

A name's key is a running hash of its pieces, which are runs of letters, runs of digits, and
other symbols. Case, spaces and full stops only separate, so tokenisation hardly matters.
"""

cimport cython

from corefx._core.base.hashing cimport absorb, combine, scramble
from corefx._core.document.characters cimport (
    Py_UNICODE_ISALPHA, Py_UNICODE_ISDIGIT, Py_UNICODE_ISUPPER, folded
)
from corefx._core.document.lexicon cimport hash_folded, read_utf8

import numpy as np


cdef extern from "Python.h":
    bint Py_UNICODE_ISSPACE(Py_UCS4 character) noexcept nogil


cdef inline bint separates(Py_UCS4 character) noexcept nogil:
    return character == u"." or character == u"_" or Py_UNICODE_ISSPACE(character)


cdef u64 add_piece(u64 key, const u8* text, Py_ssize_t length, Py_ssize_t* position) noexcept nogil:
    # Steps past the next piece. Without one, the key stays as it is.
    cdef u64 piece = 0
    cdef Py_ssize_t before
    cdef Py_UCS4 character
    cdef bint is_letter, has_letters = False
    while position[0] < length:
        before = position[0]
        character = read_utf8(text, position)
        is_letter = Py_UNICODE_ISALPHA(character)
        if (is_letter or Py_UNICODE_ISDIGIT(character)) and (not piece or is_letter == has_letters):
            has_letters = is_letter
            piece = combine(piece, folded(<unsigned int>character))
        elif piece:
            position[0] = before
            break
        elif not separates(character):
            piece = absorb(folded(<unsigned int>character), 0)
            break
    return scramble(combine(key, piece)) if piece else key


cdef u64 extend_key(u64 key, const u8* text, Py_ssize_t length) noexcept nogil:
    cdef Py_ssize_t position = 0
    while position < length:
        key = add_piece(key, text, length, &position)
    return key


cdef u8 spelling_of(str name):
    cdef Py_UCS4 character
    if name.isupper() and len(name) > 1:
        return ALL_CAPITALS
    for character in name:
        if Py_UNICODE_ISUPPER(character):
            return WITH_CAPITAL
    return ANY_CASE


cdef int hash_ends(str name, u64* ends) except -1:
    # Only of a name whose words are in the usual order.
    cdef list words = name.split()
    cdef bytes word
    cdef Py_ssize_t end, last = len(words) - 1
    if last > 0 and words[0].isalpha() and words[last].isalpha():
        for end in range(2):
            word = words[end * last].encode()
            ends[end] = hash_folded(word, len(word))
    return 0


@cython.final
cdef class Gazetteer:
    """For each entity, `names` has its name and then others, and `sorts` a Gender, a Sort or 0."""

    def __init__(self, list names not None, const u8[::1] sorts not None):
        cdef dict row_of = {0: 0}
        cdef dict owner_of = {}
        cdef list pairs = []
        cdef u64[:, ::1] ends = np.zeros((len(names), 2), dtype=np.uint64)
        cdef bytes text
        cdef u64 key
        cdef Py_ssize_t entity, place, position
        if len(names) != sorts.shape[0]:
            raise ValueError("there must be a sort for each entity")
        for entity in range(len(names)):
            for place, name in enumerate(names[entity]):
                text = name.encode()
                key = position = 0
                while position < len(text):
                    key = add_piece(key, text, len(text), &position)
                    row_of.setdefault(key, len(row_of))
                if key:
                    pairs += row_of[key], entity, spelling_of(name)
                if key and not place:
                    owner_of[row_of[key]] = 0 if row_of[key] in owner_of else entity + 1
                    hash_ends(name, &ends[entity, 0])
        owners = np.zeros(len(row_of), dtype=np.int32)
        owners[list(owner_of)] = list(owner_of.values())
        rows, entities, spellings = np.array(pairs, dtype=np.int64).reshape(-1, 3).T
        least = np.full(len(row_of), ALL_CAPITALS, dtype=np.uint8)
        np.minimum.at(least, rows, spellings.astype(np.uint8))
        rows, entities = np.divmod(np.unique(rows << 32 | entities), 1 << 32)
        self.index = KeyIndex(np.fromiter(row_of, np.uint64, len(row_of)))
        self.starts = np.searchsorted(rows, np.arange(len(row_of) + 1)).astype(np.int32)
        self.bearers = entities.astype(np.int32)
        self.spellings = least
        self.owners = owners
        self.sorts = sorts
        self.ends = ends


@cython.final
cdef class Matches:
    def __cinit__(self, Gazetteer gazetteer not None, Py_ssize_t n_tokens):
        cdef i32[::1] memory = np.empty((n_tokens + 1) * sizeof(Match) // 4, dtype=np.int32)
        self.gazetteer = gazetteer
        self.match_at = np.zeros(n_tokens, dtype=np.int32)
        self.memory = memory.base
        self.matches = <Match*>&memory[0]

    cdef i32 row_of(self, const Doc* doc, i32 mention) noexcept nogil:
        if not self.match_at[doc.head[mention]]:
            return 0
        cdef const Match* match = self.match_of(doc, mention)
        if doc.start[mention] <= match.body and match.end <= doc.end[mention] <= match.limit:
            return match.row
        return 0
