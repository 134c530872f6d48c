"""One document's columns, copied out of its batch so that keeping it does not keep the batch."""

cimport cython
from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize
from libc.string cimport memcpy

from corefx._core.base.types cimport i32, u8
from corefx._core.document.batch cimport (
    N_MENTION_COLUMNS, N_TOKEN_COLUMNS, Batch, Doc, mention_columns, token_columns
)
from corefx._core.document.lexicon cimport Lexicon

import numpy as np


cdef extern from "Python.h":
    void PyObject_GC_UnTrack(void* item)

# In the order of the struct Doc.
TOKEN_COLUMNS = ("form", "lemma", "upos", "xpos", "feats", "deprel", "speaker", "parent",
                 "start_char", "end_char", "sentence_starts")
MENTION_COLUMNS = ("start", "end", "head_end", "head", "entity", "antecedent", "type",
                   "confidence")


def annotation_of(Batch batch not None, Py_ssize_t index, list quotations=None):
    """What a batch holds so far of one of its documents."""
    cdef Doc* doc = batch.checked(index)
    cdef Lexicon lexicon = <Lexicon>doc.lexicon
    cdef Annotation copy = Annotation(None, doc.n_tokens, doc.n_sentences, doc.n_mentions,
                                      lexicon.size, quotations)
    copy.data = PyBytes_FromStringAndSize(NULL, copy.text_offset() + lexicon.text_size)
    cdef char* data = PyBytes_AS_STRING(copy.data)
    cdef Doc view = copy.view()
    cdef i32* lengths = <i32*>(data + copy.lengths_offset())
    cdef i32 column, string
    for column in range(N_TOKEN_COLUMNS):
        memcpy(token_columns(&view)[column], token_columns(doc)[column],
               (doc.n_tokens + 1) * sizeof(i32))
    for column in range(N_MENTION_COLUMNS):
        memcpy(mention_columns(&view)[column], mention_columns(doc)[column],
               doc.n_mentions * sizeof(i32))
    for string in range(lexicon.size):
        lengths[string] = <i32>lexicon.entries[string].length
    memcpy(view.flags, doc.flags, doc.n_tokens)
    memcpy(data + copy.text_offset(), lexicon.text, lexicon.text_size)
    return copy


@cython.final
cdef class Annotation:
    """One block of bytes: token columns, mention columns, string lengths, flags and strings."""

    def __cinit__(self, bytes data, i32 n_tokens, i32 n_sentences, i32 n_mentions, i32 n_strings,
                  list quotations=None):
        self.data = data
        self.n_tokens = n_tokens
        self.n_sentences = n_sentences
        self.n_mentions = n_mentions
        self.n_strings = n_strings
        self.quotations = quotations

    def __reduce__(self):
        return Annotation, (self.data, self.n_tokens, self.n_sentences, self.n_mentions,
                            self.n_strings, self.quotations)

    def columns(self):
        """Read-only views of all columns, by name."""
        cdef Py_ssize_t n_tokens = self.n_tokens
        numbers = np.frombuffer(self.data, np.int32, self.lengths_offset() // sizeof(i32))
        cut = N_TOKEN_COLUMNS * (n_tokens + 1)
        tokens = numbers[:cut].reshape(N_TOKEN_COLUMNS, -1)
        columns = dict(zip(TOKEN_COLUMNS, tokens[:, :n_tokens]))
        columns.update(zip(MENTION_COLUMNS, numbers[cut:].reshape(N_MENTION_COLUMNS, -1)))
        columns["sentence_starts"] = tokens[N_TOKEN_COLUMNS - 1, :self.n_sentences + 1]
        columns["confidence"] = columns["confidence"].view(np.float32)
        columns["flags"] = np.frombuffer(self.data, np.uint8, n_tokens, self.flags_offset())
        return columns

    def lexicon(self):
        cdef Lexicon lexicon = Lexicon()
        cdef const u8* text = <const u8*>PyBytes_AS_STRING(self.data)
        cdef const i32* lengths = <const i32*>(text + self.lengths_offset())
        cdef i32 string
        lexicon._reserve(self.n_strings, len(self.data) - self.text_offset())
        text += self.text_offset()
        for string in range(self.n_strings):
            lexicon.intern(text, lengths[string])
            text += lengths[string]
        return lexicon

    def char_spans(self, const i32[:, :] offsets=None):
        """Each mention's half-open range of characters, by its text or by the tokens' `offsets`."""
        cdef Doc view = self.view()
        cdef i32 mention
        if offsets is not None:
            return [(offsets[view.start[mention], 0], offsets[view.end[mention] - 1, 1])
                    for mention in range(self.n_mentions)]
        return [(view.start_char[view.start[mention]], view.end_char[view.end[mention] - 1])
                for mention in range(self.n_mentions)]

    def char_clusters(self, i32 min_size, const i32[:, :] offsets=None):
        """Those ranges by entity, for the entities with `min_size` mentions or more."""
        cdef Doc view = self.view()
        cdef i32[::1] room = np.zeros(2 * self.n_mentions + 1, dtype=np.int32)
        cdef i32* sizes = &room[0]
        cdef i32* places = sizes + self.n_mentions     # in `clusters`
        cdef i32 mention, entity, first, last
        cdef list clusters = []
        cdef tuple span
        for mention in range(self.n_mentions):
            if not 0 <= view.entity[mention] < self.n_mentions:
                raise ValueError("an entity is out of range")
            sizes[view.entity[mention]] += 1
        for entity in range(self.n_mentions):
            if sizes[entity] >= min_size:
                places[entity] = len(clusters)
                clusters.append([])
        for mention in range(self.n_mentions):
            entity = view.entity[mention]
            if sizes[entity] < min_size:
                continue
            first = view.start[mention]
            last = view.end[mention] - 1
            if offsets is None:
                span = view.start_char[first], view.end_char[last]
            else:
                span = offsets[first, 0], offsets[last, 1]
            # Two integers are in no cycle, so the collector need not visit them.
            PyObject_GC_UnTrack(<void*>span)
            (<list>clusters[places[entity]]).append(span)
        return clusters

    def entities(self):
        """The column `entity` alone, which is quicker than `columns`."""
        cdef Py_ssize_t offset = <char*>self.view().entity - PyBytes_AS_STRING(self.data)
        return np.frombuffer(self.data, np.int32, self.n_mentions, offset)

    cdef Doc view(self) noexcept:
        cdef Doc doc
        cdef i32* cursor = <i32*>PyBytes_AS_STRING(self.data)
        cdef i32 column
        for column in range(N_TOKEN_COLUMNS):
            token_columns(&doc)[column] = cursor
            cursor += self.n_tokens + 1
        for column in range(N_MENTION_COLUMNS):
            mention_columns(&doc)[column] = cursor
            cursor += self.n_mentions
        doc.flags = <u8*>(cursor + self.n_strings)
        return doc

    cdef Py_ssize_t lengths_offset(self) noexcept:
        return sizeof(i32) * (N_TOKEN_COLUMNS * (<Py_ssize_t>self.n_tokens + 1)
                              + N_MENTION_COLUMNS * <Py_ssize_t>self.n_mentions)

    cdef Py_ssize_t flags_offset(self) noexcept:
        return self.lengths_offset() + sizeof(i32) * self.n_strings

    cdef Py_ssize_t text_offset(self) noexcept:
        return self.flags_offset() + self.n_tokens
