cimport cython

from corefx._core.base.types cimport i32, i64, u8, u64


cdef struct Entry:
    i64 offset          # of the UTF-8 bytes in Lexicon.text
    i64 length
    u64 hash            # the same in every lexicon and on every machine
    u64 folded_hash     # the hash of fold(string)


@cython.final
cdef class Lexicon:
    # The strings of one document, numbered as they come. Id 0 is "", which means "missing".
    cdef u8* text
    cdef i64 text_size, text_capacity
    cdef Entry* entries
    cdef i32 size, capacity
    cdef i32* slots     # open addressing over 2 * capacity slots; -1 is free

    # The id of a valid UTF-8 string, added if new. `data` must not point into `text`.
    cdef i32 intern(self, const u8* data, Py_ssize_t length) except -1 nogil
    # The same for a string of another lexicon, whose hashes are known.
    cdef i32 adopt(self, Lexicon source, i32 index) except -1 nogil
    # The id of a string, or -1.
    cdef i32 look_up(self, const u8* data, Py_ssize_t length) noexcept nogil
    cdef void clear(self) noexcept nogil
    cdef int assign(self, Lexicon source) except -1
    cdef i32 _append(self, Py_ssize_t slot, const u8* data, Entry entry) except -1 nogil
    cdef void _index(self) noexcept nogil
    cdef int _reserve(self, i64 n_entries, i64 n_bytes) except -1 nogil
    cdef Py_ssize_t _slot(self, u64 hash, const u8* data, Py_ssize_t length) noexcept nogil


# The hash of the folded form of valid UTF-8.
cdef u64 hash_folded(const u8* data, Py_ssize_t length) noexcept nogil


cdef inline Py_UCS4 read_utf8(const u8* data, Py_ssize_t* position) noexcept nogil:
    # Decodes the code point at `position` in valid UTF-8 and steps past it.
    cdef unsigned int point = data[position[0]]
    cdef int extra
    position[0] += 1
    if point >= 0x80:
        extra = 1 if point < 0xE0 else 2 if point < 0xF0 else 3
        point &= 0x3F >> extra
        for _ in range(extra):
            point = (point << 6) | (data[position[0]] & 0x3F)
            position[0] += 1
    return <Py_UCS4>point


cdef inline int write_utf8(Py_UCS4 character, u8* out) noexcept nogil:
    # Encodes one code point into `out`, which has room for 4 bytes; returns the length.
    cdef unsigned int point = <unsigned int>character
    cdef int length, index
    if point < 0x80:
        out[0] = point
        return 1
    length = 2 if point < 0x800 else 3 if point < 0x10000 else 4
    for index in range(length - 1, 0, -1):
        out[index] = 0x80 | (point & 0x3F)
        point >>= 6
    out[0] = <u8>(0xF00 >> length) | point
    return length
