"""A batch of documents, to whose columns each stage of a pipeline adds in one call."""

cimport cython
from cpython.mem cimport PyMem_Free, PyMem_Realloc
from cpython.unicode cimport PyUnicode_DATA, PyUnicode_KIND
from libc.string cimport memset

from corefx._core.document.columns cimport find_head
from corefx._core.document.flags cimport EMPTY_NODE, LAYOUT_SHIFT
from corefx._core.document.lexicon cimport Lexicon

import numpy as np

cdef enum:
    MAX_ROWS = 0x7FFFFFFF
    # Above these sizes, `clear` gives memory back.
    MAX_KEPT_ROWS = 1 << 17
    MAX_KEPT_STRINGS = 2048


@cython.final
cdef class Batch:
    """Add texts or documents, run stages, copy each `Annotation` out, and `clear` for reuse."""

    def __cinit__(self):
        self.scratch = Arena()
        self.texts = []
        self.kept = []
        self.lexicons = []
        self.release_columns()

    def __dealloc__(self):
        PyMem_Free(self.docs)

    def clear(self):
        cdef i32 index
        for index in range(self.n_docs):
            if (<Lexicon>self.lexicons[index]).capacity > MAX_KEPT_STRINGS:
                self.lexicons[index] = Lexicon()
        self.n_docs = self.n_tokens = self.n_mentions = 0
        self.texts.clear()
        self.kept.clear()
        self.scratch.reset()
        if max(self.flags.shape[0], self.mention_columns.shape[1]) > MAX_KEPT_ROWS:
            self.release_columns()

    cdef int release_columns(self) except -1:
        self.token_columns = np.empty((N_TOKEN_COLUMNS, 1), dtype=np.int32)
        self.flags = np.empty(1, dtype=np.uint8)
        self.mention_columns = np.empty((N_MENTION_COLUMNS, 1), dtype=np.int32)
        return 0

    def add_text(self, str text not None):
        """Add a text that wants every stage."""
        cdef Doc* doc = self.open(text)
        doc.has_text = doc.wants_tokens = doc.wants_syntax = doc.wants_mentions = True

    def add(self, document, *, bint wants_syntax=False, bint wants_mentions=False):
        """Add a `Document`, and unless it wants others, the spans of its mentions."""
        is_raw = wants_syntax and document.offsets is not None and not document.upos.any()
        cdef Doc* doc = self.open(str(document.text) if is_raw else None)
        cdef i32 column
        (<Lexicon>doc.lexicon).assign(document.lexicon)
        doc.has_text = document.text is not None
        doc.wants_syntax = wants_syntax
        doc.wants_mentions = wants_mentions
        self.place_tokens(doc, len(document))
        values = (document.form, document.lemma, document.upos, document.xpos, document.feats,
                  document.deprel, document.speaker, document.parent)
        for column in range(N_STRING_COLUMNS + 1):
            copy_in(token_columns(doc)[column], values[column])
        if document.offsets is not None:
            copy_in(doc.start_char, document.offsets[:, 0])
            copy_in(doc.end_char, document.offsets[:, 1])
        doc.n_sentences = len(document.sentence_starts) - 1
        copy_in(doc.sentence_starts, document.sentence_starts)
        self.flags.base[doc.first_token:doc.first_token + doc.n_tokens] = document.flags
        if wants_mentions:
            doc.has_layout = document.flags.max(initial=0) >> LAYOUT_SHIFT
            return
        spans = document.mentions
        self.place_mentions(doc, len(spans))
        copy_in(doc.start, spans.start)
        copy_in(doc.end, spans.end)
        copy_in(doc.head_end, spans.end)
        for index, pieces in spans.parts.items():
            doc.head_end[index] = pieces[0][1]

    def set_mentions(self, Py_ssize_t index, const i32[:] start, const i32[:] end):
        """Replace a document's mentions with spans of its tokens, by start and longest first."""
        cdef Doc* doc = self.checked(index)
        self.place_mentions(doc, start.shape[0])
        copy_in(doc.start, start)
        copy_in(doc.end, end)
        copy_in(doc.head_end, end)

    def tokens_in(self, Py_ssize_t index):
        return self.checked(index).n_tokens

    def drop(self, Py_ssize_t index):
        """Leave a document without tokens or mentions, so that later stages pass over it."""
        cdef Doc* doc = self.checked(index)
        doc.n_tokens = doc.n_sentences = doc.n_mentions = 0

    def mention_starts(self):
        """Where each document's mentions start when all are listed in order, and their total."""
        cdef i32[::1] starts = np.zeros(self.n_docs + 1, dtype=np.int32)
        cdef i32 index
        for index in range(self.n_docs):
            starts[index + 1] = starts[index] + self.docs[index].n_mentions
        return starts.base

    def find_heads(self):
        """Set each mention's head from the parse, and leave it alone in an entity of no type."""
        cdef Doc* doc
        cdef i32 index, token, mention, punctuation
        cdef u8* is_minor
        with nogil:
            for index in range(self.n_docs):
                doc = &self.docs[index]
                self.scratch.reset()
                is_minor = <u8*>self.scratch.take(doc.n_tokens)
                punctuation = (<Lexicon>doc.lexicon).look_up(b"PUNCT", 5)
                for token in range(doc.n_tokens):
                    is_minor[token] = ((doc.upos[token] == punctuation)
                                       | (doc.flags[token] & EMPTY_NODE != 0))
                for mention in range(doc.n_mentions):
                    doc.head[mention] = find_head(
                        doc.parent, is_minor, doc.start[mention], doc.head_end[mention])
                    doc.entity[mention] = mention
                    doc.antecedent[mention] = doc.type[mention] = -1
                    doc.confidence[mention] = 1

    def set_entities(self, Py_ssize_t index, const i32[::1] labels, const i32[::1] antecedent,
                     const float[::1] confidence, const i32[::1] type):
        """Store a prediction for the mentions of one or more documents, from `index` on.

        Its labels and antecedents count through all of them, and never join two.
        """
        cdef Py_ssize_t first = 0, count = labels.shape[0]
        cdef i32 mention, link
        cdef Doc* doc
        if not count == antecedent.shape[0] == confidence.shape[0] == type.shape[0]:
            raise ValueError("the columns of a prediction differ in length")
        while first < count:
            doc = self.checked(index)
            if first + doc.n_mentions > count:
                raise ValueError("the prediction ends inside a document")
            for mention in range(doc.n_mentions):
                link = antecedent[first + mention]
                doc.entity[mention] = labels[first + mention] - labels[first]
                doc.antecedent[mention] = link - first if link >= 0 else -1
                doc.confidence[mention] = confidence[first + mention]
                doc.type[mention] = type[first + mention]
            first += doc.n_mentions
            index += 1

    cdef Doc* checked(self, Py_ssize_t index) except NULL:
        if not 0 <= index < self.n_docs:
            raise IndexError(f"no document {index} in a batch of {self.n_docs}")
        return &self.docs[index]

    cdef Doc* open(self, object text) except NULL:
        cdef void* grown
        if self.n_docs == len(self.lexicons):
            grown = PyMem_Realloc(self.docs, (self.n_docs + 1) * sizeof(Doc))
            if grown == NULL:
                raise MemoryError()
            self.docs = <Doc*>grown
            self.lexicons.append(Lexicon())
        cdef Doc* doc = &self.docs[self.n_docs]
        cdef Lexicon lexicon = self.lexicons[self.n_docs]
        memset(doc, 0, sizeof(Doc))
        lexicon.clear()
        doc.lexicon = <void*>lexicon
        self.texts.append(text)
        if text is not None:
            doc.characters = PyUnicode_DATA(text)
            doc.character_size = PyUnicode_KIND(text)
            doc.n_characters = len(text)
        self.n_docs += 1
        self.point(doc)
        return doc

    cdef int place_tokens(self, Doc* doc, i32 count) except -1 nogil:
        cdef i32 column
        if <Py_ssize_t>self.n_tokens + count + 2 > self.flags.shape[0]:
            self.grow(<Py_ssize_t>self.n_tokens + count + 2, 0)
        doc.first_token = self.n_tokens
        doc.n_tokens = count
        self.n_tokens += count + 1
        self.point(doc)
        for column in range(N_TOKEN_COLUMNS):
            memset(token_columns(doc)[column], 0, (count + 1) * sizeof(i32))
        memset(doc.parent, 0xFF, count * sizeof(i32))
        memset(doc.flags, 0, count + 1)
        return 0

    cdef int place_mentions(self, Doc* doc, i32 count) except -1 nogil:
        if <Py_ssize_t>self.n_mentions + count + 1 > self.mention_columns.shape[1]:
            self.grow(0, <Py_ssize_t>self.n_mentions + count + 1)
        doc.first_mention = self.n_mentions
        doc.n_mentions = count
        self.n_mentions += count
        self.point(doc)
        return 0

    cdef int grow(self, Py_ssize_t n_tokens, Py_ssize_t n_mentions) except -1 with gil:
        cdef i32 index
        if max(n_tokens, n_mentions) > MAX_ROWS:
            raise MemoryError()
        if n_tokens:
            columns = widened(self.token_columns.base, self.n_tokens, n_tokens)
            self.flags = widened(self.flags.base, self.n_tokens, n_tokens)
            self.token_columns = columns
        if n_mentions:
            self.mention_columns = widened(self.mention_columns.base, self.n_mentions, n_mentions)
        for index in range(self.n_docs):
            self.point(&self.docs[index])
        return 0

    cdef void point(self, Doc* doc) noexcept nogil:
        cdef i32 column
        for column in range(N_TOKEN_COLUMNS):
            token_columns(doc)[column] = &self.token_columns[column, doc.first_token]
        for column in range(N_MENTION_COLUMNS):
            mention_columns(doc)[column] = &self.mention_columns[column, doc.first_mention]
        doc.flags = &self.flags[doc.first_token]


cdef widened(columns, Py_ssize_t n_used, Py_ssize_t n_wanted):
    # An odd width keeps the columns out of each other's cache sets.
    width = min(max(n_wanted, 2 * n_used) | 1, MAX_ROWS)
    wider = np.empty((*columns.shape[:columns.ndim - 1], width), dtype=columns.dtype)
    wider[..., :n_used] = columns[..., :n_used]
    return wider


cdef void copy_in(i32* column, const i32[:] values):
    cdef Py_ssize_t index
    for index in range(values.shape[0]):
        column[index] = values[index]
