from libc.stdlib cimport qsort

from corefx._core.base.types cimport u64


cdef inline int compare_keys(const void* first, const void* second) noexcept nogil:
    cdef u64 left = (<const u64*>first)[0]
    cdef u64 right = (<const u64*>second)[0]
    return (left > right) - (left < right)


cdef inline void sort_keys(u64* keys, Py_ssize_t count) noexcept nogil:
    # Ascending. Insertion sort, as most calls have the few items of one sentence.
    cdef Py_ssize_t index, place
    cdef u64 key
    if count > 32:
        qsort(keys, count, sizeof(u64), compare_keys)
        return
    for index in range(1, count):
        key = keys[index]
        place = index
        while place and keys[place - 1] > key:
            keys[place] = keys[place - 1]
            place -= 1
        keys[place] = key
