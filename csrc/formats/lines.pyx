"""Passes over a whole file's bytes, where Python's own methods would take most of the reading."""

from libc.string cimport memchr, memcpy

from corefx._core.base.types cimport u8, u64


cdef enum:
    STRIDE = 128    # so that a byte can hold a run's count, and the compiler uses vectors


def count_byte(bytes data not None, bytes wanted not None):
    """The same as data.count(wanted), for a single byte."""
    cdef u8 byte = ord(wanted)
    cdef const u8* start = data
    cdef Py_ssize_t index, done = 0, total = 0, size = len(data)
    cdef u8 found
    with nogil:
        while done + STRIDE <= size:
            found = 0
            for index in range(STRIDE):
                found += start[done + index] == byte
            total += found
            done += STRIDE
        for index in range(done, size):
            total += start[index] == byte
    return total


def non_ascii_runs(bytes data not None):
    """Each run of high bytes with the byte before it: all that UTF-8 or NFC can object to."""
    cdef const u8* start = data
    cdef Py_ssize_t first, index = 0, size = len(data)
    cdef u64[4] words
    runs = bytearray()
    while index < size:
        if index + 32 <= size:
            memcpy(words, start + index, 32)
            if not (words[0] | words[1] | words[2] | words[3]) & 0x8080808080808080ULL:
                index += 32
                continue
        while index < size and start[index] < 0x80:
            index += 1
        first = max(index - 1, 0)
        while index < size and start[index] >= 0x80:
            index += 1
        runs += start[first:index]
    return runs


cdef bint starts_with(const u8* text, Py_ssize_t size, bytes prefix):
    cdef const u8* letters = prefix
    cdef Py_ssize_t index
    for index in range(len(prefix)):
        if index == size or (text[index] ^ letters[index]) & ~0x20:
            return False
    return True


def comment_lines(bytes data not None, tuple prefixes not None):
    """Where the lines start whose first # is followed, after any blanks, by one of `prefixes`.

    They are compared without the case bit: enough to spare a regex most lines.
    """
    cdef const u8* start = data
    cdef const u8* end = start + len(data)
    cdef const u8* line
    cdef const u8* position = <const u8*>memchr(start, b"#", end - start)
    offsets = []
    while position:
        line = position
        while line > start and (line - 1)[0] != b"\n":
            line -= 1
        while position < end and position[0] in b"# \t":
            position += 1
        for prefix in prefixes:
            if starts_with(position, end - position, <bytes?>prefix):
                offsets.append(line - start)
                break
        position = <const u8*>memchr(position, b"\n", end - position)
        if position:
            position = <const u8*>memchr(position, b"#", end - position)
    return offsets
