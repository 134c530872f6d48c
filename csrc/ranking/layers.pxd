cimport cython

from corefx._core.base.keyindex cimport KeyIndex
from corefx._core.base.types cimport i32, u8
from corefx._core.features.shapes cimport Field


cdef extern from "base/rows.h" nogil:
    enum: ROW_WIDTH
    void add_rows(float* out, const float* table, const i32* rows, int count)
    void add_scaled_rows(float* out, const float* table, const i32* rows, const float* scales,
                         int count)
    void add_to_rows(float* table, const i32* rows, const float* scales, int count,
                     const float* values)
    float rectified_dot(const float* weights, const float* left, const float* right,
                        const float* table, const i32* rows, int count)

cdef enum:
    ROOM = 1152     # the most inputs of any layer


@cython.final
cdef class Encoder:
    cdef KeyIndex index
    cdef const Field[::1] columns
    cdef const i32[:, ::1] row_of_byte  # for a column of bytes, the row of each value
    cdef const i32[:, ::1] vectors      # the offset, length and bytes an axis of each
    cdef const float[:, ::1] embeddings, mixer

    # Writes the ROW_WIDTH rectified units of a mention.
    cdef void encode(self, const u8* mention, float* units) noexcept nogil
    cdef void find_rows(self, const u8* mention, i32* rows) noexcept nogil
    cdef void read_vectors(self, const u8* mention, float* dense) noexcept nogil


# out = inputs @ table, skipping zeros.
cdef void project(const float* inputs, int count, const float* table, float* out) noexcept nogil


cdef inline int find_nonzero(const float* values, int count, i32* rows,
                             float* scales) noexcept nogil:
    cdef int found = 0, index
    for index in range(count):
        rows[found], scales[found] = index, values[index]
        found += values[index] != 0
    return found


cdef inline int outcome_rows(const u8* codes, const i32* bases, int count,
                             i32* rows) noexcept nogil:
    # The table row of each comparison's outcome; code 0 has none.
    cdef int found = 0, index
    for index in range(count):
        rows[found] = bases[index] + codes[index]
        found += codes[index] != 0
    return found
