"""String interning, and the string hashes that features are made of."""

cimport cython
from libc.stdlib cimport free, malloc, realloc
from libc.string cimport memcmp, memcpy, memset

from corefx._core.base.hashing cimport absorb, hash_bytes, scramble

import numpy as np


cdef extern from "Python.h":
    Py_UCS4 Py_UNICODE_TOLOWER(Py_UCS4 character) noexcept nogil


cdef enum:
    FIRST_CAPACITY = 256
    MOST_ENTRIES = 1 << 29


cdef inline Py_UCS4 fold_character(Py_UCS4 character) noexcept nogil:
    if character < 0x80:
        return <Py_UCS4>(<unsigned int>character + 32 * (u"A" <= character <= u"Z"))
    if character == 0x2019:
        return 0x27
    return Py_UNICODE_TOLOWER(character)


cdef u64 hash_folded(const u8* data, Py_ssize_t length) noexcept nogil:
    cdef u64 state = 0
    cdef Py_ssize_t position = 0
    cdef u8[4] encoded
    cdef int index
    while position < length:
        for index in range(write_utf8(fold_character(read_utf8(data, &position)), encoded)):
            state = absorb(state, encoded[index])
    return scramble(state)


cdef inline bytes encode(str string):
    # Python strings may hold lone surrogates, and must come back as they went in.
    return string.encode("utf-8", "surrogatepass")


def fold(str string not None):
    """Lower-case a string one code point at a time, and straighten its apostrophes."""
    return "".join([fold_character(character) for character in string])


def string_hash(str string not None):
    """The stable 64-bit hash of a string; 0 for the empty one."""
    cdef bytes data = encode(string)
    return hash_bytes(data, len(data))


@cython.final
cdef class Lexicon:
    """The strings of one document. It is not locked: copy a shared lexicon before adding."""

    def __cinit__(self, strings=()):
        self._reserve(FIRST_CAPACITY, 8 * FIRST_CAPACITY)
        self.intern(b"", 0)
        for string in strings:
            self.add(string)

    def __dealloc__(self):
        free(self.text)
        free(self.entries)
        free(self.slots)

    def __len__(self):
        return self.size

    def __getitem__(self, Py_ssize_t index):
        if not 0 <= index < self.size:
            raise IndexError(f"no string {index} in a lexicon of {self.size}")
        cdef Entry entry = self.entries[index]
        return (<char*>self.text + entry.offset)[:entry.length].decode("utf-8", "surrogatepass")

    def __reduce__(self):
        return Lexicon, (self.strings(),)

    def add(self, str string not None):
        """The id of a string, which is added if new."""
        cdef bytes data = encode(string)
        return self.intern(data, len(data))

    def add_all(self, strings):
        """The ids of many strings, as an array."""
        return np.array([self.add(string) for string in strings], dtype=np.int32)

    def find(self, str string not None):
        """The id of a string, or -1."""
        cdef bytes data = encode(string)
        return self.slots[self._slot(hash_bytes(data, len(data)), data, len(data))]

    def strings(self):
        """Every string, in id order."""
        return [self[index] for index in range(self.size)]

    def hashes(self, bint folded=False):
        """The hash of every string, or of its folded form, in id order."""
        result = np.empty(self.size, dtype=np.uint64)
        cdef u64[::1] out = result
        cdef i32 index
        for index in range(self.size):
            out[index] = self.entries[index].folded_hash if folded else self.entries[index].hash
        return result

    def copy(self):
        """An independent lexicon with the same ids."""
        cdef Lexicon twin = Lexicon()
        twin._reserve(self.capacity, self.text_size)
        memcpy(twin.text, self.text, self.text_size)
        memcpy(twin.entries, self.entries, self.size * sizeof(Entry))
        memcpy(twin.slots, self.slots, 2 * <size_t>self.capacity * sizeof(i32))
        twin.size, twin.text_size = self.size, self.text_size
        return twin

    cdef i32 intern(self, const u8* data, Py_ssize_t length) except -1 nogil:
        cdef u64 hash = hash_bytes(data, length)
        cdef Py_ssize_t slot = self._slot(hash, data, length)
        if self.slots[slot] >= 0:
            return self.slots[slot]
        if self.size == self.capacity or self.text_size + length > self.text_capacity:
            self._reserve(self.size + 1, self.text_size + length)
            slot = self._slot(hash, data, length)
        memcpy(self.text + self.text_size, data, length)
        self.entries[self.size] = Entry(self.text_size, length, hash, hash_folded(data, length))
        self.slots[slot] = self.size
        self.text_size += length
        self.size += 1
        return self.size - 1

    cdef Py_ssize_t _slot(self, u64 hash, const u8* data, Py_ssize_t length) noexcept nogil:
        cdef Py_ssize_t mask = 2 * <Py_ssize_t>self.capacity - 1
        cdef Py_ssize_t slot = hash & mask
        cdef Entry* entry
        while self.slots[slot] >= 0:
            entry = &self.entries[self.slots[slot]]
            if (entry.hash == hash and entry.length == length
                    and memcmp(self.text + entry.offset, data, length) == 0):
                break
            slot = (slot + 1) & mask
        return slot

    cdef int _reserve(self, i64 n_entries, i64 n_bytes) except -1 nogil:
        cdef void* grown
        cdef Entry* entry
        cdef i32 index
        cdef i64 capacity = FIRST_CAPACITY
        if n_bytes > self.text_capacity:
            grown = realloc(self.text, 2 * n_bytes)
            if grown == NULL:
                raise MemoryError()
            self.text, self.text_capacity = <u8*>grown, 2 * n_bytes
        if n_entries <= self.capacity:
            return 0
        while capacity < n_entries:
            capacity *= 2
        if capacity > MOST_ENTRIES:
            raise MemoryError()
        grown = realloc(self.entries, capacity * sizeof(Entry))
        if grown == NULL:
            raise MemoryError()
        self.entries = <Entry*>grown
        grown = malloc(2 * capacity * sizeof(i32))
        if grown == NULL:
            raise MemoryError()
        free(self.slots)
        self.slots, self.capacity = <i32*>grown, <i32>capacity
        memset(self.slots, 0xFF, 2 * capacity * sizeof(i32))
        for index in range(self.size):
            entry = &self.entries[index]
            self.slots[self._slot(entry.hash, self.text + entry.offset, entry.length)] = index
        return 0
