"""A batch's tokens as one passage, in which `PADDING` blanks stand around each document.

A token's place counts from the start of the passage. A blank has the hash 0.
"""

from libc.string cimport memcpy

from corefx._core.base.types cimport i32, i64, u8, u32, u64
from corefx._core.document.batch cimport Batch, Doc
from corefx._core.document.characters cimport folded
from corefx._core.document.lexicon cimport Entry, Lexicon, read_utf8, write_utf8

import numpy as np

# As far as a word's contexts reach, so that none lies in the next document.
cdef enum:
    PADDING = 5


def folded_words(Batch batch not None):
    """The folded hash at each place, and each document's first place."""
    starts = np.empty(batch.n_docs, dtype=np.int64)
    cdef i64[::1] start = starts
    cdef const Doc* doc
    cdef const Entry* entries
    cdef i64 size = PADDING
    cdef i32 index, token
    for index in range(batch.n_docs):
        start[index] = size
        if batch.docs[index].n_tokens:
            size += batch.docs[index].n_tokens + PADDING
    hashes = np.zeros(size, dtype=np.uint64)
    cdef u64[::1] words = hashes
    with nogil:
        for index in range(batch.n_docs):
            doc = &batch.docs[index]
            entries = (<Lexicon>doc.lexicon).entries
            for token in range(doc.n_tokens):
                words[start[index] + token] = entries[doc.form[token]].folded_hash
    return hashes, starts


def folded_spelling(Batch batch not None, const i64[::1] documents, const i64[::1] tokens):
    """Some tokens of some documents, folded, in UTF-8, each after a zero byte."""
    cdef const Doc* doc
    cdef const Entry* entry
    cdef const u8* text
    cdef Py_ssize_t index, position, size = 0
    for index in range(tokens.shape[0]):
        doc = batch.checked(documents[index])
        if not 0 <= tokens[index] < doc.n_tokens:
            raise IndexError("no such token")
        # Folding turns two bytes into at most three.
        size += 1 + 2 * (<Lexicon>doc.lexicon).entries[doc.form[tokens[index]]].length
    spelling = np.zeros(size, dtype=np.uint8)
    cdef u8[::1] out = spelling
    size = 0
    with nogil:
        for index in range(tokens.shape[0]):
            doc = &batch.docs[documents[index]]
            entry = &(<Lexicon>doc.lexicon).entries[doc.form[tokens[index]]]
            text = (<Lexicon>doc.lexicon).text + entry.offset
            size += 1
            position = 0
            while position < entry.length:
                size += write_utf8(<Py_UCS4>folded(<u32>read_utf8(text, &position)), &out[size])
    return spelling[:size]


def keep_rows(u8[:, ::1] rows not None, const i64[::1] kept):
    """Move some rows, given in rising order, to the front."""
    cdef Py_ssize_t index
    with nogil:
        for index in range(kept.shape[0]):
            if kept[index] != index:
                memcpy(&rows[index, 0], &rows[kept[index], 0], rows.shape[1])
