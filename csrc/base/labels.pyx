"""Short loops over arrays of labels and indices, where NumPy's overhead would dominate."""

from libc.math cimport isfinite
from libc.stdint cimport uint16_t
from libc.string cimport memcpy

from corefx._core.base.types cimport i32, u8, u32

import numpy as np


def renumber_small(const i32[::1] labels):
    """Labels from 0 to below their number, renumbered in order of first appearance."""
    result = np.empty(labels.shape[0], dtype=np.int32)
    cdef i32[::1] numbers = result, number_of = np.zeros(labels.shape[0], dtype=np.int32)
    cdef i32 item, count = 0
    for item in range(labels.shape[0]):
        if not number_of[labels[item]]:
            count += 1
            number_of[labels[item]] = count
        numbers[item] = number_of[labels[item]] - 1
    return result


def all_within(const i32[::1] values, Py_ssize_t low, Py_ssize_t high):
    """Whether every value is in [low, high)."""
    cdef Py_ssize_t index
    cdef i32 lowest = 0x7FFFFFFF, highest = -0x7FFFFFFF
    for index in range(values.shape[0]):
        lowest = min(lowest, values[index])
        highest = max(highest, values[index])
    return values.shape[0] == 0 or (low <= lowest and highest < high)


def group(items, const i32[:] labels, Py_ssize_t min_size):
    """The items of each label that has at least `min_size`, in order. Labels count from 0."""
    cdef list values = list(items)
    cdef Py_ssize_t index, count = labels.shape[0]
    cdef i32[::1] sizes = np.zeros(count, dtype=np.int32)
    if len(values) != count:
        raise ValueError("each item needs one label")
    for index in range(count):
        if not 0 <= labels[index] < count:
            raise ValueError("a label is out of range")
        sizes[labels[index]] += 1
    cdef list groups = [[] if sizes[index] >= min_size else None for index in range(count)]
    for index in range(count):
        if sizes[labels[index]] >= min_size:
            (<list>groups[labels[index]]).append(values[index])
    return [members for members in groups if members]


def columns_within(const u8[:, :] table, const i32[::1] highest):
    """Whether a table has a column for each of `highest`, with no value above it."""
    cdef Py_ssize_t row, column
    cdef bint fits = table.shape[1] == highest.shape[0]
    for row in range(table.shape[0] if fits else 0):
        for column in range(table.shape[1]):
            fits &= table[row, column] <= highest[column]
    return fits


def all_finite(const float[:] values):
    cdef Py_ssize_t index
    cdef bint is_finite = True
    for index in range(values.shape[0]):
        is_finite &= isfinite(values[index]) != 0
    return is_finite


def widen_halves(float[::1] out, const uint16_t[::1] halves):
    """Finite half floats, given as their bits, as floats. NumPy converts them one by one."""
    cdef Py_ssize_t index
    cdef u32 magnitude, bits, small_bits
    cdef float small
    for index in range(min(out.shape[0], halves.shape[0])):
        magnitude = halves[index] & 0x7FFF
        # A subnormal one counts steps of 2^-24. Any other needs only its exponent's bias changed.
        small = <float><i32>magnitude / <float>(1 << 24)
        memcpy(&small_bits, &small, sizeof(float))
        bits = small_bits if magnitude < 0x400 else (magnitude << 13) + ((127 - 15) << 23)
        bits |= <u32>(halves[index] & 0x8000) << 16
        memcpy(&out[index], &bits, sizeof(float))
