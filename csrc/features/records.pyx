"""Mention records as NumPy sees them."""

from corefx._core.base.prefetch cimport prefetch
from corefx._core.features.shapes cimport Field, value_of

import numpy as np


cdef enum:
    LOOK_AHEAD = 12     # mentions: a row is too long for the processor to guess the next

cdef Mention BLANK
cdef Field NO_FIELD
RECORD = np.asarray(<Mention[:1]>&BLANK).dtype
FIELD = np.asarray(<Field[:1]>&NO_FIELD).dtype


cdef inline Field field_at(const i32[::1] fields, Py_ssize_t column) noexcept nogil:
    # FIELD rows as plain numbers: a short text would feel the check of a struct's dtype.
    return Field(fields[2 * column], fields[2 * column + 1])


def read_columns(const u8[:, ::1] rows not None, const i32[::1] fields not None):
    """The values of some columns: a row a mention."""
    result = np.empty((rows.shape[0], fields.shape[0] // 2), dtype=np.int32)
    cdef i32[:, ::1] values = result
    cdef Py_ssize_t mention, column
    with nogil:
        for mention in range(rows.shape[0]):
            for column in range(fields.shape[0] // 2):
                prefetch(&rows[min(mention + LOOK_AHEAD, rows.shape[0] - 1), fields[2 * column]])
                values[mention, column] = value_of(&rows[mention, 0], field_at(fields, column))
    return result


def named_pairs(const u8[:, ::1] rows not None, const i32[::1] fields not None):
    """Each row's number beside those of the mentions whose ordinals it has in some columns."""
    result = np.empty((rows.shape[0] * (fields.shape[0] // 2) + 1, 2), dtype=np.int32)
    cdef i32[:, ::1] pairs = result
    cdef i32 mention, column, ordinal
    cdef Py_ssize_t count = 0
    with nogil:
        for mention in range(rows.shape[0]):
            for column in range(fields.shape[0] // 2):
                ordinal = value_of(&rows[mention, 0], field_at(fields, column))
                pairs[count, 0] = mention
                pairs[count, 1] = mention + ordinal - (<const Mention*>&rows[mention, 0]).ordinal
                count += ordinal > 0 and 0 <= pairs[count, 1] < rows.shape[0]
    return result[:count].copy()
