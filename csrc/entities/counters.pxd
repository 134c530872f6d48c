# A map from keys other than 0 to numbers that start at 0, with open addressing in an arena.

from corefx._core.base.arena cimport Arena
from corefx._core.base.types cimport i32, u64


cdef struct Cell:
    u64 key
    i32 value


cdef struct Counters:
    Cell* cells
    size_t mask


cdef inline Counters open_counters(size_t max_keys, Arena scratch) except * nogil:
    cdef size_t size = 8
    while size < max_keys + max_keys // 2 + 1:
        size *= 2
    return Counters(<Cell*>scratch.filled(size * sizeof(Cell), 0), size - 1)


cdef inline Cell* probe(const Counters* counters, u64 key) noexcept nogil:
    cdef size_t slot = (key * 0x9E3779B97F4A7C15ULL) >> 32 & counters.mask
    while counters.cells[slot].key and counters.cells[slot].key != key:
        slot = (slot + 1) & counters.mask
    return &counters.cells[slot]


cdef inline i32* cell_of(Counters* counters, u64 key) noexcept nogil:
    # Adds the key if it is new.
    cdef Cell* cell = probe(counters, key)
    cell.key = key
    return &cell.value


cdef inline i32 find_cell(const Counters* counters, u64 key) noexcept nogil:
    return probe(counters, key).value
