"""String interning, and the string hashes that features are made of."""

cimport cython
from libc.stdlib cimport free, malloc, realloc
from libc.string cimport memcmp, memcpy, memset

from corefx._core.base.hashing cimport absorb, hash_bytes, scramble
from corefx._core.base.types cimport u32
from corefx._core.document.characters cimport folded as fold_point

import numpy as np


cdef enum:
    FIRST_CAPACITY = 256
    MAX_ENTRIES = 1 << 29


cdef u64 hash_folded(const u8* data, Py_ssize_t length) noexcept nogil:
    cdef u64 state = 0
    cdef Py_ssize_t position = 0
    cdef u8[4] encoded
    cdef u32 point
    cdef int index
    while position < length:
        point = fold_point(<u32>read_utf8(data, &position))
        for index in range(write_utf8(<Py_UCS4>point, encoded)):
            state = absorb(state, encoded[index])
    return scramble(state)


cdef inline bint is_folded_ascii(const u8* data, Py_ssize_t length) noexcept nogil:
    cdef Py_ssize_t position
    cdef bint changes = False
    for position in range(length):
        changes |= (data[position] >= 0x80) | (<u8>(data[position] - c"A") < 26)
    return not changes


cdef inline bytes encode(str string):
    # Python strings may hold lone surrogates, and must come back as they went in.
    return string.encode("utf-8", "surrogatepass")


def fold(str string not None):
    """Lower-case a string one code point at a time, and straighten its apostrophes."""
    return "".join([chr(fold_point(ord(character))) for character in string])


def intern_all(Lexicon lexicon not None, Lexicon source not None, const i32[::1] ids):
    """The ids in `lexicon`, which is extended, of strings of another lexicon."""
    cdef i32[::1] result = np.empty(ids.shape[0], dtype=np.int32)
    cdef Py_ssize_t index
    for index in range(ids.shape[0]):
        result[index] = lexicon.adopt(source, ids[index])
    return result.base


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
        return self.look_up(data, len(data))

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
        twin.assign(self)
        return twin

    cdef int assign(self, Lexicon source) except -1:
        self.clear()
        self._reserve(source.size, source.text_size)
        memcpy(self.text, source.text, source.text_size)
        memcpy(self.entries, source.entries, source.size * sizeof(Entry))
        self.size = source.size
        self.text_size = source.text_size
        self._index()
        return 0

    cdef void clear(self) noexcept nogil:
        self.size = 1
        self.text_size = 0
        self._index()

    cdef void _index(self) noexcept nogil:
        cdef Entry* entry
        cdef i32 index
        memset(self.slots, 0xFF, 2 * <size_t>self.capacity * sizeof(i32))
        for index in range(self.size):
            entry = &self.entries[index]
            self.slots[self._slot(entry.hash, self.text + entry.offset, entry.length)] = index

    cdef i32 look_up(self, const u8* data, Py_ssize_t length) noexcept nogil:
        return self.slots[self._slot(hash_bytes(data, length), data, length)]

    cdef i32 intern(self, const u8* data, Py_ssize_t length) except -1 nogil:
        cdef u64 hash = hash_bytes(data, length)
        cdef Py_ssize_t slot = self._slot(hash, data, length)
        if self.slots[slot] >= 0:
            return self.slots[slot]
        cdef u64 folded_hash = hash if is_folded_ascii(data, length) else hash_folded(data, length)
        return self._append(slot, data, Entry(0, length, hash, folded_hash))

    cdef i32 adopt(self, Lexicon source, i32 index) except -1 nogil:
        cdef Entry entry = source.entries[index]
        cdef Py_ssize_t slot = self._slot(entry.hash, source.text + entry.offset, entry.length)
        if self.slots[slot] >= 0:
            return self.slots[slot]
        return self._append(slot, source.text + entry.offset, entry)

    cdef i32 _append(self, Py_ssize_t slot, const u8* data, Entry entry) except -1 nogil:
        if self.size == self.capacity or self.text_size + entry.length > self.text_capacity:
            self._reserve(self.size + 1, self.text_size + entry.length)
            slot = self._slot(entry.hash, data, entry.length)
        memcpy(self.text + self.text_size, data, entry.length)
        entry.offset = self.text_size
        self.entries[self.size] = entry
        self.slots[slot] = self.size
        self.text_size += entry.length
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
        if capacity > MAX_ENTRIES:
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
        self._index()
        return 0
