"""Mention records as NumPy sees them."""

from corefx._core.features.shapes cimport Field, value_of

import numpy as np

cdef Mention BLANK
cdef Field NO_FIELD
RECORD = np.asarray(<Mention[:1]>&BLANK).dtype
FIELD = np.asarray(<Field[:1]>&NO_FIELD).dtype


def read_columns(const u8[:, ::1] rows not None, const Field[::1] fields not None):
    """The values of some columns: a row a mention."""
    cdef i32[:, ::1] values = np.empty((rows.shape[0], fields.shape[0]), dtype=np.int32)
    cdef Py_ssize_t mention, column
    with nogil:
        for mention in range(rows.shape[0]):
            for column in range(fields.shape[0]):
                values[mention, column] = value_of(&rows[mention, 0], fields[column])
    return values.base


def named_pairs(const u8[:, ::1] rows not None, const Field[::1] fields not None):
    """Each row's number beside those of the mentions whose ordinals it has in some columns."""
    cdef i32[:, ::1] pairs = np.empty((rows.shape[0] * fields.shape[0] + 1, 2), dtype=np.int32)
    cdef i32 mention, column, ordinal
    cdef Py_ssize_t count = 0
    with nogil:
        for mention in range(rows.shape[0]):
            for column in range(fields.shape[0]):
                ordinal = value_of(&rows[mention, 0], fields[column])
                pairs[count, 0] = mention
                pairs[count, 1] = mention + ordinal - (<const Mention*>&rows[mention, 0]).ordinal
                count += ordinal > 0 and 0 <= pairs[count, 1] < rows.shape[0]
    return pairs.base[:count].copy()
