"""The running text of a document that came as tokens."""

from libc.string cimport memcpy

from corefx._core.base.types cimport i32, u8
from corefx._core.document.flags cimport EMPTY_NODE, NO_SPACE_AFTER, STARTS_PARAGRAPH
from corefx._core.document.lexicon cimport Entry, Lexicon

import numpy as np


def join_tokens(Lexicon lexicon not None, const i32[::1] form, const u8[:] flags):
    """Running text for bare tokens, and their offsets in it. Empty nodes take no room."""
    cdef Py_ssize_t token, index, room = 1, size = 0, position = 0, gap = 0
    for token in range(form.shape[0]):
        room += lexicon.entries[form[token]].length + 2
    buffer, offsets = bytearray(room), np.empty((form.shape[0], 2), dtype=np.int32)
    cdef char* text = buffer
    cdef i32[:, ::1] edges = offsets
    cdef Entry* word
    for token in range(form.shape[0]):
        if flags[token] & EMPTY_NODE:
            edges[token, 0] = edges[token, 1] = position
            continue
        if flags[token] & STARTS_PARAGRAPH and position:
            text[size], text[size + 1], gap = b"\n", b"\n", 2
        else:
            text[size] = b" "
        size += gap
        position += gap
        word = &lexicon.entries[form[token]]
        memcpy(text + size, lexicon.text + word.offset, word.length)
        edges[token, 0] = position
        for index in range(size, size + word.length):
            position += text[index] & 0xC0 != 0x80
        edges[token, 1] = position
        size += word.length
        gap = not flags[token] & NO_SPACE_AFTER
    return text[:size].decode("utf-8", "surrogatepass"), offsets
