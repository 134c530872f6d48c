cimport cython

from corefx._core.base.keyindex cimport KeyIndex
from corefx._core.base.types cimport i32, u8, u32


cdef extern from "base/rows.h" nogil:
    enum: ROW_WIDTH
    void add_rows(float* out, const float* table, const i32* rows, int count)
    void add_and_rectify(float* out, const float* table, const i32* rows, int count)
    void project(float* out, const float* inputs, int count, const float* table, int width)
    int find_nonzero(const float* values, int count, i32* rows, float* scales)

cdef enum:
    ROOM = 1152     # the most inputs of any layer
    MAX_ENCODED = 8


cdef struct Column:
    i32 number      # among the encoder's
    i32 offset      # in a mention
    u32 seed        # of its keys


@cython.final
cdef class Encoder:
    cdef KeyIndex index
    cdef i32 n_columns
    cdef const Column[::1] byte_columns, word_columns
    cdef const i32[:, ::1] row_of_byte  # for a column of bytes, the row of each value
    cdef const i32[:, ::1] vectors      # the offset, length and bytes an axis of each
    cdef const float[:, ::1] embeddings, mixer

    # Writes the ROW_WIDTH rectified units of each of up to MAX_ENCODED mentions.
    cdef void encode(self, const u8* mentions, Py_ssize_t row_size, i32 count,
                     float* units) noexcept nogil
    cdef void find_rows(self, const u8* mention, i32* rows) noexcept nogil
    cdef void read_vectors(self, const u8* mention, float* dense) noexcept nogil
