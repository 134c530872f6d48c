# The shapes that an attribute of a mention can have.

from corefx._core.base.types cimport i8, i32, u8, u32


cdef enum:
    BAG_ROOM = 8
    DIMENSIONS = 48


cdef struct Bag:
    # A small set of words.
    u32[BAG_ROOM] words     # mixed, and 0 past `size`
    u32 signature           # one bit a word: bags with no common bit share no word
    i32 size


cdef struct Vector:
    i8[DIMENSIONS] axes     # of length 127, or all zero


cdef struct Field:
    # Where a column lies in a row.
    i32 offset
    i32 width               # 1 or 4 bytes


cdef inline i32 value_of(const u8* row, Field field) noexcept nogil:
    return row[field.offset] if field.width == 1 else (<const i32*>(row + field.offset))[0]


cdef inline u32 mixed(u32 value) noexcept nogil:
    # One to one, and 0 only for 0.
    value *= 0x9E3779B1U
    return value ^ value >> 15


cdef inline void put_in_bag(Bag* bag, u32 value) noexcept nogil:
    # Zero, a repeat and whatever does not fit are left out.
    cdef u32 word = mixed(value), bit = 1U << (word >> 27)
    cdef i32 place
    if value == 0 or bag.size == BAG_ROOM:
        return
    if bag.signature & bit:
        for place in range(bag.size):
            if bag.words[place] == word:
                return
    bag.words[bag.size] = word
    bag.signature |= bit
    bag.size += 1
