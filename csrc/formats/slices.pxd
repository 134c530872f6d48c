# Slices of a buffer of bytes. They own nothing, so the buffer must outlive them.

from libc.string cimport memchr, memcmp, strlen

from corefx._core.base.types cimport i32, u8


cdef struct Text:
    const u8* data
    Py_ssize_t size


cdef inline Text after(Text text, Py_ssize_t count) noexcept nogil:
    return Text(text.data + count, text.size - count)


cdef inline bint is_blank(u8 byte) noexcept nogil:
    return byte == b" " or byte == b"\t" or byte == b"\r"


cdef inline Text trim(Text text) noexcept nogil:
    while text.size and is_blank(text.data[0]):
        text = after(text, 1)
    while text.size and is_blank(text.data[text.size - 1]):
        text.size -= 1
    return text


cdef inline Text take(Text* rest, u8 separator) noexcept nogil:
    # Cuts off what stands before the separator. After the last piece, rest.size is negative.
    cdef const u8* found = <const u8*>memchr(rest.data, separator, rest.size)
    cdef Text piece = Text(rest.data, found - rest.data if found else rest.size)
    rest[0] = after(rest[0], piece.size + 1) if found else Text(rest.data, -1)
    return piece


cdef inline bint starts_with(Text text, const char* prefix) noexcept nogil:
    cdef Py_ssize_t size = strlen(prefix)
    return text.size >= size and memcmp(text.data, prefix, size) == 0


cdef inline bint equals(Text text, const char* other) noexcept nogil:
    return text.size == <Py_ssize_t>strlen(other) and starts_with(text, other)


cdef inline bint contains(Text text, u8 byte) noexcept nogil:
    return memchr(text.data, byte, text.size) != NULL


cdef inline i32 to_number(Text text) noexcept nogil:
    # -1 for anything but one to nine digits.
    cdef i32 number = 0
    cdef Py_ssize_t index
    if not 0 < text.size < 10:
        return -1
    for index in range(text.size):
        if not 0x30 <= text.data[index] <= 0x39:
            return -1
        number = 10 * number + text.data[index] - 0x30
    return number
