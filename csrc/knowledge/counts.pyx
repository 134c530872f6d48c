"""Counting word pairs. A pair's key is its antecedent's number << 32 | its anaphor's number."""

from libc.math cimport M_LN2, log1p
from libc.string cimport memcpy

from corefx._core.base.types cimport i32, i64, u8, u32, u64

import numpy as np


def fill_cells(u32[:, ::1] cells, i64[::1] row_sizes, const u64[::1] keys, const i64[::1] counts):
    """Write each pair's (anaphor, count), and add it to the size of its antecedent's row."""
    cdef Py_ssize_t pair
    with nogil:
        for pair in range(keys.shape[0]):
            row_sizes[keys[pair] >> 32] += 1
            cells[pair, 0] = <u32>keys[pair]
            cells[pair, 1] = <u32>counts[pair]


def merge_counts(const u64[::1] left, const i64[::1] left_counts,
                 const u64[::1] right, const i64[::1] right_counts):
    """Add two lists of rising keys and their counts until either runs out.

    Returns the keys, the counts, and how much was taken from the left and from the right.
    """
    merged = np.empty(left.shape[0] + right.shape[0], dtype=np.uint64)
    sums = np.empty(len(merged), dtype=np.int64)
    cdef u64[::1] keys = merged
    cdef i64[::1] counts = sums
    cdef Py_ssize_t a = 0, b = 0, size = 0
    cdef i64 takes_left, takes_right
    with nogil:
        while a < left.shape[0] and b < right.shape[0]:
            # Which side is next is a coin toss, so nothing branches on it.
            takes_left = left[a] <= right[b]
            takes_right = right[b] <= left[a]
            keys[size] = min(left[a], right[b])
            counts[size] = takes_left * left_counts[a] + takes_right * right_counts[b]
            a += takes_left
            b += takes_right
            size += 1
    return merged[:size], sums[:size], a, b


def select_words(const u8[::1] spelling, const i64[::1] rows):
    """Some words of a list that has a zero byte between each two, as such a list."""
    edges = np.r_[-1, np.flatnonzero(np.equal(spelling, 0)), spelling.shape[0]] + 1
    # Each word is copied without the byte after it, which stays zero.
    selected = np.zeros(np.diff(edges)[rows].sum(), dtype=np.uint8)
    cdef const i64[::1] starts = edges.astype(np.int64)
    cdef u8[::1] out = selected
    cdef Py_ssize_t index, position, size = 0
    with nogil:
        for index in range(rows.shape[0]):
            for position in range(starts[rows[index]], starts[rows[index] + 1] - 1):
                out[size] = spelling[position]
                size += 1
            size += 1
    return selected[:size - 1]


def find_counts(const i64[::1] row_starts, const u32[:, ::1] cells, i64 first_cell,
                const i32[::1] rows, const i32[::1] columns):
    """The count at each row and column, or 0, by binary search in compressed sparse rows.

    `cells`, of shape (n, 2), are the matrix's from `first_cell` on. A row's cells are
    (column, count), with rising columns; those outside `cells` are not searched.
    """
    result = np.zeros(rows.shape[0], dtype=np.int64)
    cdef i64[::1] counts = result
    cdef Py_ssize_t query
    cdef i64 low, size, half
    with nogil:
        for query in range(rows.shape[0]):
            low = max(row_starts[rows[query]] - first_cell, 0)
            size = min(row_starts[rows[query] + 1] - first_cell, cells.shape[0]) - low
            while size > 1:
                half = size >> 1
                low += half * (cells[low + half, 0] <= <u32>columns[query])
                size -= half
            if size > 0 and cells[low, 0] == <u32>columns[query]:
                counts[query] = cells[low, 1]
    return result


def signed_information(const i64[::1] counts, const i64[::1] row_totals,
                       const i64[::1] column_totals, i64 total):
    """Four-cell mutual information in bits: negated where two words meet less than by chance,
    and 0 where they never do."""
    result = np.zeros(counts.shape[0], dtype=np.float64)
    cdef double[::1] information = result
    cdef Py_ssize_t pair
    with nogil:
        for pair in range(counts.shape[0]):
            if counts[pair]:
                information[pair] = _information(
                    counts[pair], row_totals[pair], column_totals[pair], total
                )
    return result


def raise_maxima(double[:, ::1] maxima, double[::1] diagonal, const i64[:, ::1] totals, i64 total,
                 i64 min_count, const u64[::1] keys, const i64[::1] counts):
    """Raise each word's largest MI as antecedent, `maxima[0]`, and as anaphor, `maxima[1]`.

    A word's MI with itself goes to `diagonal`. Pairs under `min_count` are passed over, and so
    are those that an upper bound shows to raise nothing, which are most.
    """
    cdef Py_ssize_t pair
    cdef u32 first, second
    cdef double row, column, bits, lower_maximum
    with nogil:
        for pair in range(keys.shape[0]):
            if counts[pair] < min_count:
                continue
            first = keys[pair] >> 32
            second = <u32>keys[pair]
            row = totals[0, first]
            column = totals[1, second]
            lower_maximum = min(maxima[0, first], maxima[1, second])
            if first == second:
                diagonal[first] = max(_information(counts[pair], row, column, total), 0.0)
            elif not _is_below(lower_maximum, counts[pair], row, column, total):
                bits = _information(counts[pair], row, column, total)
                maxima[0, first] = max(maxima[0, first], bits)
                maxima[1, second] = max(maxima[1, second], bits)


cdef inline bint _is_below(double bits, double both, double row, double column,
                           double total) noexcept nogil:
    # As log(1 + x) <= x, each other cell gives at most its excess plus excess^2 / expected.
    cdef double expected = row * column * (1 / total)
    cdef double excess = both - expected
    cdef double smallest = min(row - expected, column - expected, total - row - column + expected)
    cdef double nats = both * _log_ceiling(both / expected) - excess
    return (excess < 0) | (3 * excess * excess < (bits * total * M_LN2 - nats) * smallest)


cdef inline double _log_ceiling(double value) noexcept nogil:
    # Read as an integer, a double is its base-2 logarithm, too low by at most 0.0861.
    cdef i64 pattern
    memcpy(&pattern, &value, sizeof(double))
    return (<double>pattern / (1LL << 52) - 1023 + 0.09) * M_LN2


cdef inline double _information(double both, double row, double column,
                                double total) noexcept nogil:
    # Every cell misses its expected count by the same amount, up to the sign.
    cdef double excess = both - row * column / total
    cdef double nats = (
        _cell(both, excess)
        + _cell(row - both, -excess)
        + _cell(column - both, -excess)
        + _cell(total - row - column + both, excess)
    )
    cdef double bits = max(nats, 0.0) / (total * M_LN2)
    return bits if excess >= 0 else -bits


cdef inline double _cell(double count, double excess) noexcept nogil:
    # count * log(count / expected), which stays exact when the two are close.
    if count <= 0 or count <= excess:
        return 0
    return count * log1p(excess / (count - excess))
